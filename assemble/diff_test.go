package assemble_test

import (
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

// agentOf reads "a b|c ^|d": bars part the segments, and a caret marks one.
func agentOf(layout string) *assemble.Agent {
	a := &assemble.Agent{Model: "m"}
	for text := range strings.SplitSeq(layout, "|") {
		text, marked := strings.CutSuffix(text, " ^")
		s := system("", text)
		if marked {
			s.Breakpoint = &assemble.Breakpoint{}
		}
		a.Segments = append(a.Segments, s)
	}
	return a
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		name, before, after  string
		needsMarkers         bool
		segment, invalidated int
	}{
		{"same", "a b|c", "a b|c", false, -1, 0},
		{"from the first changed word", "a b|c d e|f", "a b|c x e|f", false, 1, 3},
		{"back to the last marker", "a ^|b|c d ^", "a ^|b|c x ^", true, 2, 3},
		{"no marker survives", "a b|c ^", "a b|x ^", true, 1, 3},
		{"markers are placed elsewhere", "a b|c", "a b|x", true, 1, 1},
		{"appended", "a ^", "a ^|b", true, 1, 0},
		{"dropped from the end", "a|b c", "a", false, 1, 2},
		{"marker removed", "a ^|b ^", "a ^|b", true, 1, 1},
	} {
		d := assemble.Compare(agentOf(c.before), agentOf(c.after), words{}, c.needsMarkers)
		if d.Segment != c.segment || d.Invalidated != c.invalidated {
			t.Errorf("%s: segment %d invalidates %d, want %d and %d", c.name, d.Segment, d.Invalidated, c.segment, c.invalidated)
		}
		if changed := c.segment >= 0; d.Changed() != changed || (d.Unified() != "") != changed || (d.First() != nil) != changed {
			t.Errorf("%s: Changed, Unified and First disagree", c.name)
		}
	}
}

func TestAnotherModelSharesNoCache(t *testing.T) {
	before, after := agentOf("a b|c"), agentOf("a b|c")
	after.Model = "other"
	if d := assemble.Compare(before, after, words{}, false); d.Invalidated != 3 || !strings.Contains(d.Unified(), "+⟦model other⟧") {
		t.Errorf("invalidated %d:\n%s", d.Invalidated, d.Unified())
	}
}

func TestUnifiedNamesNoAbsolutePath(t *testing.T) {
	in := func(text string) *assemble.Agent {
		return &assemble.Agent{Segments: []assemble.Segment{{Parts: []assemble.Part{{Text: "/home/me/A.md", HashAs: "A.md"}, {Text: text}}}}}
	}
	if d := assemble.Compare(in(": old"), in(": new"), words{}, false); !strings.Contains(d.Unified(), "+A.md: new") {
		t.Error(d.Unified())
	}
}
