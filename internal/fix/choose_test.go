package fix

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/text"
)

const digits = "0123456789"

func readDigits(string) (string, bool) { return digits, true }

func edit(name string, start, end int, s string) text.Edit {
	return text.Edit{Span: assemble.Span{Path: name, Start: start, End: end}, New: s}
}

// finding is at its first edit.
func finding(safe bool, edits ...text.Edit) rules.Finding {
	return rules.Finding{Span: edits[0].Span, Rule: "r", Fixes: []facts.Fix{{Title: "t", Safe: safe, Edits: edits}}}
}

func result(findings ...rules.Finding) *engine.Result {
	return &engine.Result{Config: &config.Config{Exclude: []config.Glob{"legacy"}}, Findings: findings}
}

func TestChoose(t *testing.T) {
	a, b, imports := edit("f", 2, 4, "A"), edit("f", 6, 8, "B"), edit("f", 0, 0, "import\n")
	for name, c := range map[string]struct {
		findings []rules.Finding
		want     string
	}{
		"apart":            {[]rules.Finding{finding(true, a), finding(true, b)}, "01A45B89"},
		"unsafe":           {[]rules.Finding{finding(false, a)}, digits},
		"overlapping":      {[]rules.Finding{finding(true, a), finding(true, b, edit("f", 3, 5, "C"))}, "01A456789"},
		"one place":        {[]rules.Finding{finding(true, a, edit("f", 9, 9, "(")), finding(true, b, edit("f", 9, 9, "("))}, "01A45678(9"},
		"a shared import":  {[]rules.Finding{finding(true, a, imports), finding(true, b, imports)}, "import\n01A45B89"},
		"outside the root": {[]rules.Finding{finding(true, a, edit("../g", 0, 0, "x")), finding(true, b, edit("/g", 0, 0, "x"))}, digits},
		"excluded":         {[]rules.Finding{finding(true, a, edit("legacy/g", 0, 0, "x"))}, digits},
		"past the end":     {[]rules.Finding{finding(true, edit("f", 9, 11, "x"))}, digits},
	} {
		round := newChooser(Options{}).choose(result(c.findings...), readDigits)
		if got, err := text.Apply(digits, round.edits["f"]); got != c.want {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, c.want)
		}
	}
}

func TestAFixThatBreaksTheFileIsSingledOut(t *testing.T) {
	before := result(finding(true, edit("f", 2, 4, "bad")), finding(true, edit("f", 6, 8, "good")))
	broken := result()
	broken.Problems = []facts.Problem{{Span: assemble.Span{Path: "f"}}}
	c := newChooser(Options{})
	for _, want := range []int{2, 1} {
		if round := c.choose(before, readDigits); len(round.picks) != want || c.review(round, before, broken) {
			t.Fatalf("the round is %+v, or it passed", round)
		}
	}
	if edits := c.choose(before, readDigits).edits["f"]; len(edits) != 1 || edits[0].New != "good" {
		t.Errorf("edits are %v", edits)
	}
}

func TestAFixThatLeavesItsFindingIsDropped(t *testing.T) {
	before := result(finding(true, edit("f", 2, 4, "wrap(23)")))
	for span, want := range map[[2]int]bool{{7, 9}: false, {2, 10}: false, {12, 14}: true} {
		c := newChooser(Options{})
		after := result(finding(true, edit("f", span[0], span[1], "")))
		if got := c.review(c.choose(before, readDigits), before, after); got != want {
			t.Errorf("with a finding at %v afterwards, the review gave %v", span, got)
		}
		if again := c.choose(before, readDigits); (len(again.picks) == 1) != want {
			t.Errorf("with a finding at %v afterwards, the next picks are %v", span, again.picks)
		}
	}
}
