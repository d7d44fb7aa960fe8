package harness

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

// A request is compared as one text, in which each wire block opens with its role
// between these two marks.
const (
	blockMark = "␞"
	roleEnd   = "␟"
	omitted   = "⋯"
	canary    = "zq"
)

// A run is known text with nothing unknown inside it. Each of its steps is a set
// of texts that follow each other in any order; most sets have one.
type run [][]string

// runsOf turns an agent into what its request must hold, in order.
func runsOf(agent *assemble.Agent) []run {
	var runs []run
	var current run
	gap := func() {
		if len(current) > 0 {
			runs, current = append(runs, current), nil
		}
	}
	for i, s := range agent.Segments {
		if !s.Known() || s.Presence != assemble.Always {
			gap()
			continue
		}
		if s.Kind == assemble.KindTools && strings.HasPrefix(s.Text(), `{"name"`) {
			gap()
			runs = append(runs, toolRuns(agent, s)...)
			continue
		}
		if !s.Joined && s.Role != "" {
			gap()
			current = run{{blockMark + s.Role + roleEnd}}
		}
		switch {
		case s.Order == nil:
			current = append(current, []string{s.Text()})
		case len(current) > 0 && agent.Segments[i-1].Order == s.Order:
			current[len(current)-1] = append(current[len(current)-1], itemsOf(s)...)
		default:
			current = append(current, itemsOf(s))
		}
		if s.Role != "" && (i+1 == len(agent.Segments) || !agent.Segments[i+1].Joined) {
			current = append(current, []string{"\n" + blockMark})
			gap()
		}
	}
	gap()
	return runs
}

func itemsOf(s assemble.Segment) []string {
	var items []string
	for i, part := range s.Parts {
		if i == 0 || part.Item != s.Parts[i-1].Item {
			items = append(items, "")
		}
		items[len(items)-1] += part.Text
	}
	return items
}

// toolRuns are MCP tools. Claude Code sends them as ctxls shows them. The others
// add fields that depend on the provider, so names and descriptions are compared.
func toolRuns(agent *assemble.Agent, s assemble.Segment) []run {
	var runs []run
	for _, part := range s.Parts {
		var tool struct{ Name, Description string }
		if agent.Framework == "claude-code" || json.Unmarshal([]byte(part.Text), &tool) != nil {
			runs = append(runs, run{{part.Text}})
		} else {
			runs = append(runs, run{{tool.Name}}, run{{tool.Description}})
		}
	}
	return runs
}

// matchAt returns how far the run matches the start of the text, and the texts
// that it then lacks, if any.
func (r run) matchAt(text string) (length int, lacking []string) {
	for _, step := range r {
		for left := step; len(left) > 0; {
			i := slices.IndexFunc(left, func(want string) bool { return strings.HasPrefix(text[length:], want) })
			if i < 0 {
				return length, left
			}
			length += len(left[i])
			left = slices.Concat(left[:i], left[i+1:])
		}
	}
	return length, nil
}

// match finds the agent's known text in a request, and returns the request with
// everything else left out.
func match(agent *assemble.Agent, request string) (string, error) {
	var kept strings.Builder
	skip := func(text string) error {
		if i := strings.Index(text, canary); i >= 0 {
			return fmt.Errorf("sent but not predicted: %q", text[max(0, i-150):min(len(text), i+80)])
		}
		if text != "" {
			kept.WriteString(omitted)
		}
		return nil
	}
	for _, r := range runsOf(agent) {
		start, length, err := r.find(request)
		if err == nil {
			err = skip(request[:start])
		}
		if err != nil {
			return "", err
		}
		// The mark that ends a block also opens the next.
		found := strings.TrimSuffix(request[start:start+length], blockMark)
		kept.WriteString(found)
		if request = request[start+len(found):]; len(found) < length && len(request) > 0 {
			kept.WriteString(blockMark)
		}
	}
	err := skip(request)
	return strings.ReplaceAll(kept.String(), blockMark+blockMark, blockMark), err
}

func (r run) find(text string) (start, length int, err error) {
	best, bestEnd, want := -1, 0, r[0]
	for start := range text {
		length, lacking := r.matchAt(text[start:])
		if lacking == nil {
			return start, length, nil
		}
		for _, candidate := range lacking {
			if n := sharedLength(text[start+length:], candidate); length+n > best {
				best, bestEnd = length+n, start+length+n
				want = []string{candidate[max(0, n-80):min(len(candidate), n+120)]}
			}
		}
	}
	return 0, 0, fmt.Errorf("predicted %.300q\nbut the nearest is %q", want[0], text[max(0, bestEnd-80):min(len(text), bestEnd+120)])
}

func sharedLength(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func markersOf(agent *assemble.Agent) (n int) {
	for _, s := range agent.Segments {
		if s.Breakpoint != nil {
			n++
		}
	}
	if agent.Tail != nil {
		n++
	}
	return n
}

func TestMatchRejectsWrongPredictions(t *testing.T) {
	text := func(s string) assemble.Segment {
		return assemble.Segment{Role: "user", Joined: true, Parts: []assemble.Part{{Text: s}}}
	}
	unknown := assemble.Segment{Role: "user", Parts: []assemble.Part{{Form: assemble.Opaque}}}
	agent := &assemble.Agent{Segments: []assemble.Segment{unknown, text("one "), text("two")}}
	for sent, right := range map[string]bool{
		"vendor one two":       true,
		"vendor two one ":      false,
		"vendor one extra two": false,
		"vendor one two extra": false,
		"vendor one Two":       false,
		"zq1 one two":          false,
	} {
		kept, err := match(agent, blockMark+"user"+roleEnd+sent+"\n"+blockMark)
		if (err == nil) != right || strings.Contains(kept, "vendor") {
			t.Errorf("%q: kept %q, error %v", sent, kept, err)
		}
	}
}
