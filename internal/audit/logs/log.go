package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/ctxls/ctxls/internal/models"
)

// A Format is the program that wrote a log.
type Format string

// The formats that can be read.
const (
	Pi         Format = "pi"
	ClaudeCode Format = "claude-code"
	Codex      Format = "codex"
	GeminiCLI  Format = "gemini-cli"
	Pairs      Format = "pairs"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Log is a file whose format is known.
type Log struct {
	Path   string
	Format Format
	Size   int64
	// Start is the time of the first record that has one.
	Start time.Time

	// stream is the content of a log that is no file.
	stream io.Reader
	// dir is the folder that the agent ran in, if the log says.
	dir string
	// parent is the file name of the log that this one was forked from, and
	// hasParent means that it is among those being read.
	parent    string
	hasParent bool
}

var errNotALog = errors.New("not a log of Pi, Claude Code, Codex or Gemini CLI, nor JSON Lines with a request and a response on each")

// head has the fields by which a format is known.
type head struct {
	Type          string `json:"type"`
	Timestamp     moment `json:"timestamp"`
	StartTime     moment `json:"startTime"`
	Cwd           string `json:"cwd"`
	SessionID     string `json:"sessionId"`
	ProjectHash   string `json:"projectHash"`
	ParentSession string `json:"parentSession"`
	BranchedFrom  string `json:"branchedFrom"`
	Request       size   `json:"request"`
	Response      size   `json:"response"`
	Tokens        size   `json:"tokens"`
	Message       size   `json:"message"`
	Payload       *struct {
		Cwd string `json:"cwd"`
	} `json:"payload"`
}

func (h *head) format() Format {
	switch {
	case h.Request > 0 && h.Response > 0:
		return Pairs
	case h.Payload != nil && (h.Type == "session_meta" || h.Type == "turn_context" || h.Type == "event_msg"):
		return Codex
	case h.Type == "session" && h.Cwd != "", h.Type == "message" && h.Message > 0:
		return Pi
	case h.ProjectHash != "" && h.SessionID != "", h.Type == "gemini" && h.Tokens > 0:
		return GeminiCLI
	case (h.Type == "user" || h.Type == "assistant") && h.Message > 0:
		return ClaudeCode
	}
	return ""
}

// headLines is how far into a file the search for a telling record goes.
const headLines = 500

// open reads the start of a file to learn its format.
func open(path string) (*Log, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file; give - to read a pipe")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return identify(&Log{Path: path, Size: info.Size()}, file)
}

// openStream does the same for standard input, and keeps what that takes from it.
func openStream(in io.Reader) (*Log, error) {
	var start bytes.Buffer
	log := &Log{Path: Stdin, stream: io.MultiReader(&start, in)}
	return identify(log, io.TeeReader(io.LimitReader(in, 2*MaxLine), &start))
}

// Open returns the log's content. That of standard input can be read only once.
func (l *Log) Open() (io.ReadCloser, error) {
	if l.stream != nil {
		return io.NopCloser(l.stream), nil
	}
	return os.Open(l.Path)
}

func identify(log *Log, content io.Reader) (*Log, error) {
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, MaxLine)
	for n := 0; n < headLines && lines.Scan(); n++ {
		if n == 0 && (bytes.HasPrefix(lines.Bytes(), []byte("\xff\xfe")) || bytes.HasPrefix(lines.Bytes(), []byte("\xfe\xff"))) {
			return nil, errors.New("the file is UTF-16; save it as UTF-8")
		}
		var h head
		if unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte(bom)), &h) != nil {
			continue
		}
		log.Start = cmp.Or(log.Start, h.Timestamp.at, h.StartTime.at)
		if log.Format = h.format(); log.Format != "" {
			log.dir = h.Cwd
			if h.Payload != nil {
				log.dir = h.Payload.Cwd
			}
			// The parent's path may be another system's.
			parent := cmp.Or(h.ParentSession, h.BranchedFrom)
			log.parent = parent[strings.LastIndexAny(parent, `/\`)+1:]
			return log, nil
		}
	}
	return nil, cmp.Or(lines.Err(), errNotALog)
}

// A reading is one pass over one log.
type reading struct {
	log     *Log
	src     io.Reader
	catalog *models.Catalog
	skipped *Skipped
	use     func(*Turn)
}

// unknown counts a record by its type. The names are bounded, as a damaged log
// could have anything there.
func (r *reading) unknown(kind string) {
	if r.skipped.Unknown == nil {
		r.skipped.Unknown = map[string]int{}
	}
	if _, listed := r.skipped.Unknown[kind]; !listed && (len(kind) > 40 || len(r.skipped.Unknown) >= 50) {
		kind = "(other)"
	}
	r.skipped.Unknown[cmp.Or(kind, "(none)")]++
}

// Read gives use each turn of the log, whose content is src, and adds the lines
// that it passes over to skipped.
func (l *Log) Read(src io.Reader, catalog *models.Catalog, skipped *Skipped, use func(*Turn)) error {
	read := map[Format]func(*reading) error{
		Pi: readPi, ClaudeCode: readClaudeCode, Codex: readCodex, GeminiCLI: readGeminiCLI, Pairs: readPairs,
	}[l.Format]
	return read(&reading{l, src, catalog, skipped, use})
}
