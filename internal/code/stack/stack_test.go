package stack

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/workspace"
)

// What real packages send is checked in conformance/langchain. These tests cover
// what a captured request cannot show.

func prompt(marker *assemble.Breakpoint) []assemble.Segment {
	return []assemble.Segment{{Kind: assemble.KindSystem, Parts: []assemble.Part{{Text: "Be brief."}}, Breakpoint: marker}}
}

func TestCuresAndAdvice(t *testing.T) {
	memory, caching := Entry{Kind: Memory}, Entry{Kind: Caching}
	hour := Entry{Kind: Caching, Marker: &assemble.Breakpoint{TTL: time.Hour}}
	for name, c := range map[string]struct {
		Definition
		cures  []Cure
		advice string // empty if the memory is not at fault
	}{
		"ordered":    {Definition{Language: ir.Python, Middleware: []Entry{caching, memory}}, nil, ""},
		"misordered": {Definition{Language: ir.Python, Middleware: []Entry{memory, caching}}, []Cure{Reorder, MarkPrompt}, "after the caching"},
		"static text after the marker": {
			Definition{Language: ir.Python, Middleware: []Entry{memory, caching, {Kind: Skills}}}, []Cure{ReorderBoth}, "and then the memory"},
		"old caching middleware": {
			Definition{Language: ir.Python, Anthropic: "1.3.5", Middleware: []Entry{memory, caching}}, []Cure{MarkPrompt}, "reordering"},
		"no caching":        {Definition{Language: ir.Python, Middleware: []Entry{memory}}, []Cure{MarkPrompt}, ""},
		"another provider":  {Definition{Language: ir.Python, Unmarked: true, Middleware: []Entry{memory, caching}}, nil, ""},
		"unseen middleware": {Definition{Language: ir.JavaScript, Middleware: []Entry{caching, {}, memory}}, []Cure{MarkPrompt}, ""},
		"deep": {
			Definition{Language: ir.JavaScript, Deep: true, Middleware: []Entry{memory}}, []Cure{MoveToArgument, AddArgument, MarkPrompt}, "`memory` instead"},
		"the argument's marker would come before a longer one": {
			Definition{Language: ir.Python, Deep: true, Middleware: []Entry{memory, hour}}, []Cure{AddArgument, MarkPrompt}, "also pass"},
		"subclass": {
			Definition{Language: ir.Python, Deep: true, Middleware: []Entry{{Kind: Memory, Renamed: true}}, Arguments: []Entry{{Kind: Skills}}}, nil, "give it the name"},
		"old release": {Definition{Language: ir.Python, Deep: true, DeepAgents: "0.4.x", Arguments: []Entry{memory}}, nil, "upgrade deepagents to 0.5.0"},
	} {
		c.Prompt = prompt(nil)
		if got := c.Cures(); !slices.Equal(got, c.cures) {
			t.Errorf("%s: cures %v, want %v", name, got, c.cures)
		}
		segments := c.Agent().Segments
		cause := segments[slices.IndexFunc(segments, isMemory)].Parts[0].Causes[0]
		if blamed := cause.Advice != "" && !cause.BuiltIn; blamed != (c.advice != "") || !strings.Contains(cause.Advice, c.advice) {
			t.Errorf("%s: got %+v, want advice with %q", name, cause, c.advice)
		}
		if c.Prompt[0].Breakpoint != nil {
			t.Errorf("%s: the definition was changed", name)
		}
	}
}

func TestLoader(t *testing.T) {
	skill := func(front string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("---\n" + front + "\n---\nBody")}
	}
	view := workspace.Open("/project", workspace.Options{FS: fstest.MapFS{
		"app/AGENTS.md":          {Data: []byte("Kept<!-- cut -->, <!-- open\n")},
		"app/base/a/SKILL.md":    skill("name: a\ndescription: Old"),
		"app/base/b/SKILL.md":    skill("name: b\ndescription: Second"),
		"app/base/bare/SKILL.md": skill("name: bare"),
		"app/own/a/SKILL.md":     skill("name: a\ndescription: New"),
	}}).View()
	show := func(parts []assemble.Part) string { return (&assemble.Segment{Parts: parts}).Display() }
	known := func(path string) Source { return Source{Path: path, Known: true} }
	l := Loader{&Definition{Language: ir.Python}, view, Backend{Roots: []string{".", "app"}}}

	want := "/AGENTS.md\n\nKept, <!-- open⟨memory from /missing.md⟩⟨memory from notes⟩"
	if got := show(l.Memory([]Source{known("/AGENTS.md"), known("/missing.md"), {Path: "notes"}})); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got := show(l.Skills([]Source{known("/base/"), known("own")}))
	if !strings.HasPrefix(got, "- **a**: New\n  -> Read `/own/a/SKILL.md`") || strings.Count(got, "- **") != 2 {
		t.Errorf("got %q", got)
	}
	l.Backend.Virtual = new(false)
	if got := show(l.Memory([]Source{known("/AGENTS.md")})); got != "⟨memory from /AGENTS.md⟩" {
		t.Errorf("an absolute path was looked for under the root: %q", got)
	}
	if parts := l.Skills([]Source{known("own")}); !strings.Contains(parts[1].Text, "/project/") || strings.Contains(parts[1].HashAs, "/project/") {
		t.Errorf("the absolute path is not kept out of the hash: %+v", parts[1])
	}
}
