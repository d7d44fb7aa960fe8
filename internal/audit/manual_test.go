package audit

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The manual's run has a system prompt that changes every tenth turn, and one large tool result.
func TestManualSummary(t *testing.T) {
	page, err := os.ReadFile("../../docs/audit.md")
	if err != nil {
		t.Fatal(err)
	}
	var run []exchange
	says, sent := []string{"ask", "call", "result"}, 0
	for turn := range 40 {
		says = append(says, fmt.Sprint(turn))
		e := exchange{minute: turn, system: fmt.Sprint(turn / 10), says: says, read: sent, write: 1000, out: 200}
		switch {
		case turn == 0:
			e.says, e.write = says[:1], 10_000
		case turn == 1:
			e.write = 40_000
		case turn%10 == 0:
			e.read, e.write = 0, sent+1000
		}
		run, sent = append(run, e), e.read+e.write
	}
	var out strings.Builder
	if err := auditLogs(t, lines(run...)).WriteText(&out, false); err != nil {
		t.Fatal(err)
	}
	if advice, _, _ := strings.Cut(out.String(), "\n\n"); !strings.Contains(string(page), "```text\n"+advice+"\n```") {
		t.Errorf("the manual is out of date; got\n%s", advice)
	}
}
