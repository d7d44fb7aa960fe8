package report

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/mcptools"
	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
	"github.com/ctxls/ctxls/internal/tokens"
)

// WriteServers shows what starting each server would do.
func WriteServers(t *Terminal, client mcptools.Client, servers []mcptools.Server) error {
	for _, s := range servers {
		putServer(t, s)
		t.line(plain, "")
		for _, line := range client.Describe(s) {
			t.line(plain, "  "+line)
		}
	}
	t.line(plain, "")
	return t.flush()
}

// WriteListings shows what each server answered. The counts are estimates, since
// each harness and provider renders a tool in its own way.
func WriteListings(t *Terminal, results []mcptools.Result, counter tokens.Counter) error {
	for _, r := range results {
		putServer(t, r.Server)
		if r.Err != nil {
			t.line(red, " "+r.Err.Error())
			continue
		}
		total := counter.Count(r.Entry.Instructions)
		for _, tool := range r.Entry.Tools {
			total += counter.Count(tool.Definition(tool.Name))
		}
		t.line(plain, fmt.Sprintf(" has %s, %s tokens", display.Count(len(r.Entry.Tools), "tool"), tokens.Format(total, false)))
		if changed := changes(r.Entry); len(changed) > 0 {
			t.line(yellow, "  changed between two starts: "+strings.Join(changed, ", "))
		}
	}
	return t.flush()
}

func putServer(t *Terminal, s mcptools.Server) {
	t.put(bold, s.Name)
	t.put(faint, " ("+strings.Join(s.Sources, ", ")+")")
}

func changes(s snapshot.Server) []string {
	var changed []string
	if s.OrderVaries {
		changed = append(changed, "the order of tools")
	}
	if s.InstructionsVary {
		changed = append(changed, "the instructions")
	}
	for _, tool := range s.Tools {
		if tool.Varies {
			changed = append(changed, tool.Name)
		}
	}
	return changed
}
