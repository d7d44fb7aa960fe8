package langchain

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
)

// A block is a tool or a system block.
type block struct {
	kind string
	size int
	// words are a tool's name and the words like PROMPT_TEXT in a block.
	words string
	ttl   time.Duration // zero if it has no marker
}

// A shape is a request without its text. Its last block is the conversation.
type shape []block

var ownWord = regexp.MustCompile(`[A-Z]+_TEXT`)

func newBlock(kind, name, text string, size int) block {
	return block{kind: kind, size: size, words: strings.TrimSpace(name + " " + strings.Join(ownWord.FindAllString(text, -1), " "))}
}

func (s shape) String() string {
	var out strings.Builder
	for _, b := range s {
		line := fmt.Sprintf("%-12s %5d %s", b.kind, b.size, b.words)
		if b.ttl > 0 {
			line += fmt.Sprintf(" ^%.0fm", b.ttl.Minutes())
		}
		out.WriteString(strings.TrimSpace(line) + "\n")
	}
	return out.String()
}

func parseShape(text string) shape {
	var s shape
	for line := range strings.Lines(text) {
		line, marker, _ := strings.Cut(strings.TrimSpace(line), "^")
		fields := strings.Fields(line)
		b := block{kind: fields[0], words: strings.Join(fields[2:], " ")}
		b.size, _ = strconv.Atoi(fields[1])
		b.ttl, _ = time.ParseDuration(marker)
		s = append(s, b)
	}
	return s
}

func lifetime(marker *assemble.Breakpoint) time.Duration {
	if marker == nil {
		return 0
	}
	return cmp.Or(marker.TTL, 5*time.Minute)
}

func predicted(agent *assemble.Agent) shape {
	type run struct {
		kind, name, text string
		size             int
		ttl              time.Duration
	}
	var runs []*run
	for _, s := range agent.Segments {
		for i, part := range s.Parts {
			switch {
			case s.Kind == assemble.KindTools && (i == 0 || part.Item != s.Parts[i-1].Item):
				runs = append(runs, &run{kind: "tool", name: part.Item})
			case s.Kind != assemble.KindTools && i == 0 && !s.Joined:
				runs = append(runs, &run{kind: "system"})
			}
			last := runs[len(runs)-1]
			last.text, last.size = last.text+part.Text, last.size+cmp.Or(part.Size, len(part.Text))
		}
		if s.Breakpoint != nil {
			runs[len(runs)-1].ttl = lifetime(s.Breakpoint)
		}
	}
	var s shape
	for _, r := range runs {
		b := newBlock(r.kind, r.name, r.text, r.size)
		b.ttl = r.ttl
		s = append(s, b)
	}
	return append(s, block{kind: "conversation", ttl: lifetime(agent.Tail)})
}

// agrees reports whether a prediction has the blocks and markers that were sent.
// Sizes are estimates, and may be off by a fifth or by 250 bytes.
func (s shape) agrees(sent shape) bool {
	if len(s) != len(sent) {
		return false
	}
	for i, b := range s {
		slack := max(sent[i].size/5, 250)
		if b.size < sent[i].size-slack || b.size > sent[i].size+slack {
			return false
		}
		if b.size = sent[i].size; b != sent[i] {
			return false
		}
	}
	return true
}

// reusesPrompt reports whether the system text can be read from the cache when
// the memory differs: a marker closes it, and none of it comes after the memory.
func (s shape) reusesPrompt() bool {
	for i, b := range s {
		if strings.Contains(b.words, "MEMORY_TEXT") {
			return strings.HasPrefix(b.words, "MEMORY_TEXT") && s[i-1].kind == "system" && s[i-1].ttl > 0 && s[i+1].kind != "system"
		}
	}
	return true
}

// accepted applies Anthropic's documented limits: four markers, longer lifetimes first.
func (s shape) accepted() bool {
	count, shortest := 0, time.Hour
	for _, b := range s {
		if b.ttl > shortest {
			return false
		}
		if b.ttl > 0 {
			count, shortest = count+1, b.ttl
		}
	}
	return count <= 4
}
