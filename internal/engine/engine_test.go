package engine

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"weak"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

type toyKey string

// toy reads each .toy file as an agent that is named by its first word, and in
// which NOW is a clock that passes through the file's last line.
func toy(v *workspace.View, _ facts.Options) (sets []*facts.Set) {
	for _, name := range v.Files() {
		if strings.HasSuffix(name, ".toy") {
			sets = append(sets, workspace.Memo(v, toyKey(name), func(v *workspace.View) *facts.Set { return toySet(v, name) }))
		}
	}
	return sets
}

func toySet(v *workspace.View, name string) *facts.Set {
	file, _ := v.Read(name)
	parts := []assemble.Part{{Text: "Be brief.", Origin: assemble.Origin{Span: file.Whole()}}}
	if i := strings.Index(file.Text, "NOW"); i >= 0 {
		last := assemble.Step{Span: file.Span(len(file.Text)-1, len(file.Text)), Note: "sent here"}
		origin := assemble.Origin{Span: file.Span(i, i+3), Steps: []assemble.Step{last}}
		cause := &assemble.Cause{Origin: origin, Source: assemble.Clock, Volatility: assemble.Request, What: "NOW"}
		parts = append(parts, assemble.Part{Form: assemble.Hole, Text: "NOW", Origin: origin, Causes: []*assemble.Cause{cause}})
	}
	segment := assemble.Segment{Kind: assemble.KindSystem, Role: "system", Parts: parts}
	agent := &assemble.Agent{Name: strings.Fields(file.Text)[0], Span: file.Whole(), Partial: true, Segments: []assemble.Segment{segment}}
	return &facts.Set{Files: []string{name}, Agents: []*assemble.Agent{agent}}
}

func openToy(files map[string]string, more ...facts.FrontEnd) *Engine {
	e := Open("/project", workspace.Options{FS: fstest.MapFS{}})
	e.frontEnds = append(more, toy)
	for name, content := range files {
		e.SetBuffer(name, content)
	}
	return e
}

func verdicts(r *Result) string {
	var words []string
	for _, f := range r.Findings {
		words = append(words, f.Path+":"+f.Severity.String())
	}
	return strings.Join(words, " ")
}

func TestSettingsApplyAndReload(t *testing.T) {
	e := openToy(map[string]string{"a.toy": "a NOW", "old/b.toy": "b NOW"})
	for _, c := range [][2]string{
		{"", "a.toy:warning old/b.toy:warning"},
		{"exclude = ['old']", "a.toy:warning"},
		{"rules.dynamic-prompt = 'off'", ""},
		{"rules.dynamic-prompt = 'error'\n[[overrides]]\npaths = ['old']\nrules.dynamic-prompt = 'hint'", "a.toy:error old/b.toy:hint"},
		{"[[ignore]]\nrule = 'dynamic-prompt'\npath = './a.toy'", "old/b.toy:warning"},
		{"exclude = ['old']\nbroken", "a.toy:warning old/b.toy:warning"},
	} {
		e.SetBuffer(".ctxls.toml", c[0])
		r := e.Check(Query{})
		if got := verdicts(r); got != c[1] || (len(r.Problems) == 1) != strings.HasSuffix(c[0], "broken") {
			t.Errorf("%q: got %q and %v, want %q", c[0], got, r.Problems, c[1])
		}
	}
}

func TestACommentAtAnyStepSilences(t *testing.T) {
	r := openToy(map[string]string{
		"a.toy": "a NOW # ctxls: ignore dynamic-prompt\n\nsend",
		"b.toy": "b NOW\n\nsend # ctxls: ignore dynamic-prompt",
		"c.toy": "c NOW\nx # ctxls: ignore dynamic-prompt\nsend",
	}).Check(Query{})
	if got := verdicts(r); got != "c.toy:warning" {
		t.Errorf("got %q", got)
	}
}

func TestAModelOfOnePassDoesNotStick(t *testing.T) {
	e := openToy(map[string]string{"a.toy": "a", ".ctxls.toml": "model = 'usual'"})
	for _, c := range [][2]string{{"other", "other"}, {"", "usual"}} {
		if got := e.Assemble(Query{Model: c[0]}).Agents[0].Model; got != c[1] {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}

func TestNamesAreUnique(t *testing.T) {
	agents := []*assemble.Agent{}
	for _, a := range [][2]string{{"x", "a"}, {"x", "b"}, {"x", "b"}, {"y", "a"}, {"y", "a"}, {"z", "a"}} {
		agents = append(agents, &assemble.Agent{Name: a[0], Span: assemble.Span{Path: a[1]}})
	}
	shared := agents[0]
	nameUniquely(agents)
	var names []string
	for _, a := range agents {
		names = append(names, a.Name)
	}
	if want := []string{"x@a", "x@b", "x@b#2", "y", "y#2", "z"}; !slices.Equal(names, want) || shared.Name != "x" {
		t.Errorf("got %v, and the shared agent is now %q", names, shared.Name)
	}
}

func TestAPanicCostsOneFrontEnd(t *testing.T) {
	r := openToy(map[string]string{"a.toy": "a NOW"}, func(*workspace.View, facts.Options) []*facts.Set { panic("boom") }).Check(Query{})
	if len(r.Findings) != 1 || len(r.Problems) != 1 || !SpoilsPass(r.Problems[0]) || !strings.Contains(r.Problems[0].Message, "boom") {
		t.Errorf("got %v and %v", r.Findings, r.Problems)
	}
}

func TestAnEditRedoesOneSetAndSparesOldResults(t *testing.T) {
	e := openToy(map[string]string{"a.toy": "a NOW", "b.toy": "b NOW"})
	first := e.Check(Query{})
	e.SetBuffer("a.toy", "a")
	e.SetBuffer("notes.txt", "changes the root's listing")
	second := e.Check(Query{})
	if first.digests[0] == second.digests[0] || first.Config != second.Config {
		t.Error("the edit was missed, or the settings were loaded again")
	}
	e.SetBuffer("a.toy", "a again")
	if third := e.Check(Query{}); second.digests[1] != third.digests[1] {
		t.Error("the untouched set was judged again")
	}
	if first.File("a.toy").Text != "a NOW" || verdicts(first) != "a.toy:warning b.toy:warning" || verdicts(second) != "b.toy:warning" {
		t.Errorf("results are %q and %q", verdicts(first), verdicts(second))
	}
}

func TestOldSettingsAreReleased(t *testing.T) {
	e := openToy(map[string]string{"a.toy": "a NOW", ".ctxls.toml": "model = 'first'"})
	first := weak.Make(e.Check(Query{}).Config)
	e.SetBuffer(".ctxls.toml", "model = 'second'")
	e.Check(Query{})
	runtime.GC()
	if first.Value() != nil {
		t.Error("the first settings are still held")
	}
	e.SetBuffer("a.toy", "a")
	if got := verdicts(e.Check(Query{})); got != "" {
		t.Errorf("a later edit was missed: %s", got)
	}
}

func TestAResultHasEveryFileThatItMentions(t *testing.T) {
	files := map[string]string{}
	for i := range 3 * maxSearches {
		files[fmt.Sprint(i, ".toy")] = fmt.Sprint("agent", i)
	}
	r := openToy(files).Assemble(Query{})
	for name, content := range files {
		if file := r.File(name); file == nil || file.Text != content || r.File("no"+name) != nil {
			t.Errorf("%s is %+v", name, file)
		}
	}
}

// Every one of the 2,000 files is an agent here, and one in twenty has a finding.
func BenchmarkPassAfterAnEdit(b *testing.B) {
	e := openToy(nil)
	for i := range 2000 {
		e.SetBuffer(fmt.Sprintf("d%d/%d.toy", i%50, i), fmt.Sprintf("agent%d %s", i, map[bool]string{true: "NOW"}[i%20 == 0]))
	}
	sets := toy(e.View(), facts.Options{})
	e.frontEnds = []facts.FrontEnd{func(v *workspace.View, _ facts.Options) []*facts.Set {
		sets[0] = toySet(v, "d0/0.toy")
		return sets
	}}
	e.Check(Query{})
	for i := 0; b.Loop(); i++ {
		e.SetBuffer("d0/0.toy", fmt.Sprint("agent0 NOW ", i))
		e.Check(Query{})
	}
}
