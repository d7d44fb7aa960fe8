// Package logs finds and reads the logs that agents keep, and reduces each to
// a stream of turns. It states what a log shows and draws no conclusion.
package logs

import (
	"time"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/request"
)

// A Turn is one request to a model. A zero field is one that the log lacks.
type Turn struct {
	// ID is equal for the copies of a request that forks leave in other logs.
	ID string
	// Copied marks a turn that is known to be in another of the logs.
	Copied bool
	Kind   Kind
	// Time is when the request was sent.
	Time  time.Time
	Model string
	Usage models.Usage

	// Thread tells the conversations of one log apart. After is the thread whose
	// latest turn this one should be compared with, which is Thread unless Opens.
	Thread, After int
	// Opens marks the start of a conversation that has a forerunner in the log.
	Opens bool
	// Fresh is the share of the request, from 0 to 1, that is known to be new.
	Fresh float64

	// Tools and System are nil if unknown. Their slices are shared and never change.
	Tools, System []request.Block
	Settings      []request.Setting
	// TTL is the cache lifetime that the request asked for.
	TTL time.Duration
	// Unmarked means that the provider needs cache markers, and the request had
	// none after its system text.
	Unmarked bool
	// Diagnosis is the provider's own reason for a miss, such as "tools_changed".
	Diagnosis string

	History History
	// Results are the tool results that are new in this request.
	Results []Result
	// Calls are the tools that the reply called.
	Calls []string
}

// Prompt is all the input tokens of the request.
func (t *Turn) Prompt() int {
	return t.Usage.Input + t.Usage.CacheRead + t.Usage.CacheWrite + t.Usage.LongCacheWrite
}

// A Kind is what a request was for.
type Kind uint8

// Only conversation requests are numbered and can miss. The others are paid for.
const (
	Conversation Kind = iota
	Side              // a summary or the like
	KeepWarm          // renews the conversation's cache entry
)

// History is what became of the earlier messages since the turn before.
type History uint8

// Each value outranks those above it.
const (
	Kept   History = iota
	Edited         // rewound, branched or changed in place
	Compacted
)

// A Result is the size of what a tool returned.
type Result struct {
	Tool  string
	Bytes int
}

// Skipped counts the lines of a log that were not used.
type Skipped struct {
	// CutOff counts unfinished last lines, and Malformed any others that could
	// not be read.
	CutOff    int `json:"cut_off"`
	Malformed int `json:"malformed"`
	// Oversized counts lines longer than MaxLine.
	Oversized int `json:"oversized"`
	// Unknown counts records by their type.
	Unknown map[string]int `json:"unknown_types"`
}
