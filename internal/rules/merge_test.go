package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func TestMerge(t *testing.T) {
	span := func(path string, start, end int) assemble.Span {
		return assemble.Span{Path: path, Start: start, End: end}
	}
	clock := func(at assemble.Span, severity Severity, path ...assemble.Span) Finding {
		f := Finding{Span: at, Rule: "dynamic-prompt", Severity: severity, source: assemble.Clock}
		for _, step := range path {
			f.Related = append(f.Related, assemble.Step{Span: step})
		}
		return f
	}
	call, slot := span("b.py", 0, 14), span("a.j2", 10, 19)
	inTemplate := clock(slot, Warning)
	inTemplate.Fixes = []facts.Fix{{Title: "Move it"}}

	got := Merge([]Finding{clock(call, Info), inTemplate, clock(call, Info, span("a.j2", 13, 16))})
	if len(got) != 1 || got[0].Span != call || got[0].Severity != Warning || len(got[0].Related) != 1 || len(got[0].Fixes) != 1 {
		t.Errorf("one cause: got %+v", got)
	}
	if got := Merge([]Finding{clock(call, Info, slot), clock(slot, Info, call)}); len(got) != 1 {
		t.Errorf("each on the other's path: got %+v", got)
	}

	random := inTemplate
	random.source = assemble.Random
	for name, pair := range map[string][]Finding{
		"another source":       {clock(call, Info, slot), random},
		"inside a longer step": {clock(call, Info, span("a.j2", 0, 200)), inTemplate},
	} {
		if got := Merge(pair); len(got) != 2 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
