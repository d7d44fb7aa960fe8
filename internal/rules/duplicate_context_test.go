package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestDuplicateContext(t *testing.T) {
	lines := func(n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "- Rule %d is about keeping each change small.\n", i)
		}
		return text.String()
	}
	file := func(path, text string) assemble.Segment {
		return segment(assemble.KindMemory, from(path, assemble.Part{Text: text}))
	}
	first, branch := file("a.md", lines(30)), file("b.md", lines(30))
	branch.Presence = assemble.Conditional
	agentCases{
		{"a shared stretch", on(gpt, first, file("b.md", "# Other\n"+strings.ReplaceAll(lines(20), "\n", "\r\n"))), "b.md info: From here, about"},
		{"one file twice", on(gpt, first, first), "`a.md` is loaded twice"},
		{"a short repeat", on(gpt, first, file("b.md", lines(5)+words(200).Text)), ""},
		{"in a branch", on(gpt, first, branch), ""},
	}.run(t, "duplicate-context")
}
