package rules

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

const (
	claude = "claude-sonnet-4-6"
	gpt    = "gpt-5"
)

// at is a span that stands for a place, named by its path.
func at(name string) assemble.Span { return assemble.Span{Path: name, End: 1} }

func origin(name string) assemble.Origin { return assemble.Origin{Span: at(name)} }

// words is text of n tokens.
func words(n int) assemble.Part { return assemble.Part{Text: strings.Repeat(" word", n)} }

func from(path string, part assemble.Part) assemble.Part {
	part.Origin = origin(path)
	return part
}

func cause(name string, source assemble.Source, v assemble.Volatility) *assemble.Cause {
	return &assemble.Cause{Origin: origin(name), What: name, Source: source, Volatility: v}
}

func hole(causes ...*assemble.Cause) assemble.Part {
	return assemble.Part{Form: assemble.Hole, Causes: causes}
}

func segment(kind assemble.Kind, parts ...assemble.Part) assemble.Segment {
	return assemble.Segment{Kind: kind, Parts: parts}
}

func system(parts ...assemble.Part) assemble.Segment { return segment(assemble.KindSystem, parts...) }

func marked(s assemble.Segment) assemble.Segment {
	s.Breakpoint = &assemble.Breakpoint{Span: at("marker")}
	return s
}

func layer(name string, job assemble.Job) assemble.Layer {
	return assemble.Layer{Name: name, Job: job, Span: at(name)}
}

type agent struct{ *assemble.Agent }

func on(model string, segments ...assemble.Segment) agent {
	return agent{&assemble.Agent{Model: model, Span: at("agent"), Segments: segments}}
}

func (a agent) with(change func(*assemble.Agent)) agent {
	change(a.Agent)
	return a
}

func (a agent) stack(layers ...assemble.Layer) agent {
	a.Stack = layers
	return a
}

func (a agent) set() *facts.Set { return &facts.Set{Agents: []*assemble.Agent{a.Agent}} }

func withTail(a *assemble.Agent)     { a.Tail = &assemble.Breakpoint{} }
func markersKnown(a *assemble.Agent) { a.MarkersKnown = true }
func oneShot(a *assemble.Agent)      { a.OneShot = true }
func partial(a *assemble.Agent)      { a.Partial = true }

// findings runs one rule. files are pairs of a path and its text.
func findings(rule string, set *facts.Set, files ...string) (found []Finding) {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	view := workspace.Open("/project", workspace.Options{FS: fsys}).View()
	for _, f := range Merge(Check(view, set, Env{Config: config.Default()})) {
		if f.Rule == rule {
			found = append(found, f)
		}
	}
	return found
}

// expect wants no finding for "", and else one whose "PATH SEVERITY: MESSAGE" holds want.
func expect(t *testing.T, name string, found []Finding, want string) {
	t.Helper()
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Path, f.Severity, f.Message))
	}
	if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

type agentCases []struct {
	name  string
	agent agent
	want  string
}

func (cases agentCases) run(t *testing.T, rule string) {
	t.Helper()
	for _, c := range cases {
		expect(t, c.name, findings(rule, c.agent.set()), c.want)
	}
}

func TestFindingHasThePathAndFixesOfItsCause(t *testing.T) {
	clock := cause("now", assemble.Clock, assemble.Request)
	clock.Steps, clock.Advice = []assemble.Step{{Span: at("sink")}}, "set inject_date to false"
	set := on(claude, system(words(2000), hole(clock))).set()
	set.Offer(facts.Steady, clock.Span, func() []facts.Fix { return []facts.Fix{{Title: "Move it"}} })
	f := findings("dynamic-prompt", set)[0]
	if len(f.Related) != 1 || len(f.Fixes) != 1 || !strings.HasSuffix(f.Message, ". Set inject_date to false.") {
		t.Errorf("got %+v", f)
	}
}
