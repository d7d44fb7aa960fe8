package assemble_test

import (
	"testing"
	"time"

	"github.com/ctxls/ctxls/assemble"
)

func systemOf(parts ...assemble.Part) assemble.Segment {
	return assemble.Segment{Kind: assemble.KindSystem, Role: "system", Parts: parts}
}

func TestHashFollowsWhatIsSent(t *testing.T) {
	build := func(change func(*assemble.Agent)) assemble.Hash {
		a := &assemble.Agent{Model: "m", Segments: []assemble.Segment{systemOf(assemble.Part{Text: "ab"}), systemOf(assemble.Part{Text: "c"})}}
		change(a)
		return a.Hash()
	}
	base := build(func(*assemble.Agent) {})
	for name, c := range map[string]struct {
		change func(*assemble.Agent)
		same   bool
	}{
		"a name":           {func(a *assemble.Agent) { a.Name, a.Segments[0].Name = "x", "y" }, true},
		"a split of parts": {func(a *assemble.Agent) { a.Segments[0].Parts = []assemble.Part{{Text: "a"}, {Text: "b"}} }, true},
		"a checkout":       {func(a *assemble.Agent) { a.Segments[1].Parts[0] = assemble.Part{Text: "/home/c", HashAs: "c"} }, true},
		"the model":        {func(a *assemble.Agent) { a.Model = "n" }, false},
		"a block's edge":   {func(a *assemble.Agent) { a.Segments[0].Parts[0].Text, a.Segments[1].Parts[0].Text = "a", "bc" }, false},
		"joined blocks":    {func(a *assemble.Agent) { a.Segments[1].Joined = true }, false},
		"a hole":           {func(a *assemble.Agent) { a.Segments[1].Parts[0].Form = assemble.Hole }, false},
		"a marker":         {func(a *assemble.Agent) { a.Segments[0].Breakpoint = &assemble.Breakpoint{TTL: time.Hour} }, false},
	} {
		if same := build(c.change) == base; same != c.same {
			t.Errorf("with %s changed, the same hash is %v, want %v", name, same, c.same)
		}
	}
}

func TestReuseEnd(t *testing.T) {
	varying := func(v assemble.Volatility) assemble.Segment {
		return systemOf(assemble.Part{Text: "at"}, assemble.Part{Form: assemble.Hole, Causes: []*assemble.Cause{{Volatility: v}}})
	}
	plain, marked := systemOf(assemble.Part{Text: "rules"}), systemOf(assemble.Part{Text: "rules"})
	marked.Breakpoint = &assemble.Breakpoint{}
	for name, c := range map[string]struct {
		segments     []assemble.Segment
		needsMarkers bool
		want         assemble.Position
	}{
		"an automatic cache ends at the change": {[]assemble.Segment{plain, varying(assemble.Request)}, false, assemble.Position{Segment: 1, Part: 1}},
		"a marked one at the marker before it":  {[]assemble.Segment{marked, varying(assemble.Request)}, true, assemble.Position{Segment: 1}},
		"a marker after it is no use":           {[]assemble.Segment{varying(assemble.Session), marked}, true, assemble.Position{}},
		"a date outlasts the cache":             {[]assemble.Segment{varying(assemble.Day), marked}, true, assemble.Position{Segment: 2}},
		"no marker, no reuse":                   {[]assemble.Segment{plain}, true, assemble.Position{}},
	} {
		a := &assemble.Agent{Segments: c.segments, MarkersKnown: true}
		if got, _ := a.ReuseEnd(c.needsMarkers); got != c.want {
			t.Errorf("%s: reuse ends at %v, want %v", name, got, c.want)
		}
	}
}
