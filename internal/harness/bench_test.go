package harness_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/workspace"
)

func prose(bytes int) string {
	var text strings.Builder
	for i := 0; text.Len() < bytes; i++ {
		fmt.Fprintf(&text, "## Part %d\n\nKeep `step%d` short, and **test** it with the [guide](docs/%d.md) at hand.\n\n- Ask about it first.\n- Use `@scope/lib`.\n\n", i, i, i)
	}
	return text.String()
}

func BenchmarkEditLargeMemory(b *testing.B) {
	memory := "See @docs/guide.md\n\n<!-- a note -->\n\n" + prose(56_000)
	disk := fstest.MapFS{"CLAUDE.md": {Data: []byte(memory)}, "docs/guide.md": {Data: []byte("A guide.\n")}}
	for i := range 20 {
		header := fmt.Appendf(nil, "---\nname: n%d\ndescription: Does job %d\n---\n", i, i)
		disk[fmt.Sprintf(".claude/skills/n%d/SKILL.md", i)] = &fstest.MapFile{Data: append(header, prose(4000)...)}
		disk[fmt.Sprintf(".claude/agents/n%d.md", i/4)] = &fstest.MapFile{Data: append(header, "You do the job.\n"...)}
	}
	e := engine.Open(b.TempDir(), workspace.Options{FS: disk})
	e.Check(engine.Query{})
	for i := 0; b.Loop(); i++ {
		e.SetBuffer("CLAUDE.md", fmt.Sprint(memory, i))
		e.Check(engine.Query{})
	}
}
