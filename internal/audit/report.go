// Package audit explains what a prompt cache did in real runs: what was hit,
// why each miss happened, and what would have been cheaper. A report holds
// names of logs, models and tools, and no text of any conversation.
package audit

import (
	"time"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/models"
)

// A Report is the result of an audit. Its JSON is a fixed interface.
type Report struct {
	Totals
	// Advice is the most valuable things to change, best first.
	Advice []Advice       `json:"advice"`
	Causes []*CauseTotal  `json:"causes"`
	Models []*ModelTotals `json:"models"`
	Logs   []*LogTotals   `json:"logs"`
	Misses []Miss         `json:"misses"`
	// LargeReads are costliest first.
	LargeReads []*LargeRead `json:"large_reads"`
	Tools      []*ToolUse   `json:"tools"`

	// Repeats counts the requests that another log had already given.
	Repeats int          `json:"repeated_turns"`
	Skipped logs.Skipped `json:"skipped"`
	// Passed are the files that were not read, each with the reason.
	Passed []string `json:"skipped_files"`
}

// Totals sum up some requests.
type Totals struct {
	// Turns counts the requests of conversations. Those that are neither hits nor
	// misses report no input, as when the user interrupts one.
	Turns  int `json:"turns"`
	Hits   int `json:"hit_turns"`
	Missed int `json:"missed_turns"`
	// Usage and Cost also cover side requests, such as those for a summary.
	Usage   Usage `json:"usage"`
	Cost    Cost  `json:"cost"`
	HitRate struct {
		Turns  float64 `json:"turns"`
		Tokens float64 `json:"tokens"`
	} `json:"hit_rate"`
}

// Usage is tokens by the way they are billed. Input excludes cached tokens.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

func usageOf(u models.Usage) Usage {
	return Usage{u.Input, u.Output, u.CacheRead, u.CacheWrite + u.LongCacheWrite}
}

// Prompt is all the input, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

func (t *Totals) add(o Totals) {
	t.Turns += o.Turns
	t.Hits += o.Hits
	t.Missed += o.Missed
	t.Usage.Input += o.Usage.Input
	t.Usage.Output += o.Usage.Output
	t.Usage.CacheRead += o.Usage.CacheRead
	t.Usage.CacheWrite += o.Usage.CacheWrite
	t.Cost = t.Cost.plus(o.Cost)
	t.HitRate.Turns = ratio(t.Hits, t.Hits+t.Missed)
	t.HitRate.Tokens = ratio(t.Usage.CacheRead, t.Usage.Prompt())
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// ModelTotals are the totals of one model.
type ModelTotals struct {
	Model string `json:"model"`
	Totals
}

// LogTotals are the totals of one log.
type LogTotals struct {
	Log    string      `json:"log"`
	Format logs.Format `json:"format"`
	Start  time.Time   `json:"start,omitzero"`
	Totals

	// bars has each numbered turn, and misses is this log's part of the report's.
	bars   []bar
	misses []Miss
}

// A bar is a turn's input. It is small, as a gigabyte of logs can have a million.
type bar struct{ read, written, uncached uint32 }

// A Cause is why a turn missed the cache.
type Cause string

// The causes.
const (
	FirstTurn    Cause = "first-turn"
	BelowMinimum Cause = "below-minimum"
	Idle         Cause = "idle"
	ToolsChanged Cause = "tools"
	System       Cause = "system"
	Settings     Cause = "settings"
	Compaction   Cause = "compaction"
	Unknown      Cause = "unknown"
)

// A Miss is a turn that read much less from the cache than it had sent before.
type Miss struct {
	Log string `json:"log"`
	// Turn counts from 1 in its log.
	Turn  int   `json:"turn"`
	Cause Cause `json:"cause"`
	// Tokens were not read from the cache, and Cost is what that added.
	Tokens int  `json:"tokens"`
	Cost   Cost `json:"cost"`
	// Evidence is what the log shows.
	Evidence string `json:"evidence"`
}

// A CauseTotal sums up the misses of one cause.
type CauseTotal struct {
	Cause  Cause `json:"cause"`
	Misses int   `json:"misses"`
	Tokens int   `json:"tokens"`
	Cost   Cost  `json:"cost"`
}

// A LargeRead is a tool result that is paid for again on every later turn.
type LargeRead struct {
	Log string `json:"log"`
	// Turn is the first that carried the result.
	Turn int    `json:"turn"`
	Tool string `json:"tool"`
	// Tokens is an estimate from the size.
	Tokens     int  `json:"tokens"`
	Rereads    int  `json:"rereads"`
	WriteCost  Cost `json:"write_cost"`
	RereadCost Cost `json:"reread_cost"`
	// CompactedAt is the turn that followed the next compaction, if there was one.
	CompactedAt int `json:"compacted_at,omitempty"`
}

// Cost is what the result cost in all.
func (r *LargeRead) Cost() Cost { return r.WriteCost.plus(r.RereadCost) }
