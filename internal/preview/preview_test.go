package preview

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/workspace"
)

var sources = map[string]string{
	"agent.yaml": "base: base.md\nsuffix: |\n  Be brief.\n  It is {{ now }}.\ntools:\n  - search\n  - fetch\nmiddleware: [cache, summarize]\n",
	"base.md":    "# Rules\nAnswer in full.\n## Tone\nBe kind.\n```\n# not a heading\n```\n# Limits\nNo refunds.\n",
}

func files(path string) *workspace.File {
	if text, ok := sources[path]; ok {
		return &workspace.File{Path: path, Text: text}
	}
	return nil
}

func at(path, text string) assemble.Span {
	start := strings.Index(sources[path], text)
	return assemble.Span{Path: path, Start: start, End: start + len(text)}
}

func from(path, text string) assemble.Origin { return assemble.Origin{Span: at(path, text)} }

var priced = models.Model{
	ID: "acme-1", Provider: "acme", Tokenizer: models.O200k, ExactTokens: true,
	NeedsMarkers: true, TTL: "5m", InputPrice: 3, CacheReadPrice: 0.3,
}

func sample() *assemble.Agent {
	clock := &assemble.Cause{Origin: from("agent.yaml", "{{ now }}"), Source: assemble.Clock, Volatility: assemble.Request, What: "now"}
	return &assemble.Agent{
		Name: "support", Model: "acme-1", Span: at("agent.yaml", "base"), MarkersKnown: true,
		Stack: []assemble.Layer{
			{Name: "cache", Job: assemble.PlacesMarkers, Span: at("agent.yaml", "cache")},
			{Name: "summarize", Job: assemble.Summarizes, Span: at("agent.yaml", "summarize")},
		},
		Segments: []assemble.Segment{
			{Kind: assemble.KindTools, Origin: from("agent.yaml", "tools"), Parts: []assemble.Part{
				{Text: `{"name":"search"}`, Item: "search", Origin: from("agent.yaml", "search")},
				{Text: `{"name":"fetch"}`, Item: "fetch", Origin: from("agent.yaml", "fetch")},
			}},
			{
				Kind: assemble.KindSystem, Name: "base", Role: "system", Breakpoint: &assemble.Breakpoint{TTL: time.Hour},
				Parts: []assemble.Part{{Text: sources["base.md"], Origin: from("base.md", sources["base.md"])}},
			},
			{
				Kind: assemble.KindSystem, Name: "suffix", Role: "system", Breakpoint: &assemble.Breakpoint{},
				Origin: from("agent.yaml", "|\n  Be brief.\n  It is {{ now }}."),
				Parts: []assemble.Part{
					{Text: "Be brief.\nIt is ", Origin: from("agent.yaml", "|\n  Be brief.\n  It is ")},
					{Form: assemble.Hole, Text: "now", Origin: clock.Origin, Causes: []*assemble.Cause{clock}},
					{Text: "."},
				},
			},
		},
	}
}

func TestDocument(t *testing.T) {
	p := New(sample(), priced, files)
	want, err := os.ReadFile("testdata/support.prefix")
	if err != nil {
		t.Fatal(err)
	}
	got := p.Document().String()
	for i, hash := range p.Agent.Hashes()[:3] {
		got = strings.ReplaceAll(got, hash.Short(), "HASH"+string(rune('1'+i)))
	}
	if got != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLinesLeadToTheirSource(t *testing.T) {
	d := New(sample(), priced, files).Document()
	want := map[string]assemble.Span{
		"│ Be kind.":         at("base.md", "Be kind."),
		"┆ Be brief.":        at("agent.yaml", "Be brief."),
		"┆ It is ⟨now⟩.":     at("agent.yaml", "{{ now }}"),
		`│ {"name":"fetch"}`: {Path: "agent.yaml", Start: at("agent.yaml", "fetch").Start, End: at("agent.yaml", "fetch").Start},
	}
	for i, line := range d.Lines {
		if span, ok := want[line.Text]; ok && d.Source(i) == span {
			delete(want, line.Text)
		}
	}
	if len(want) > 0 {
		t.Errorf("these lines lead elsewhere: %v", want)
	}
}

func hover(t *testing.T, p *Preview, path, text string) string {
	t.Helper()
	links := []facts.Link{{Span: at("agent.yaml", "base.md"), Target: "base.md"}}
	if path != "agent.yaml" {
		links = nil
	}
	spot := SpotAt(p.Spots(path, links), at(path, text).Start)
	if spot == nil {
		t.Fatalf("nothing at %q", text)
	}
	return p.Hover(spot, nil, true)
}

func TestHover(t *testing.T) {
	p := New(sample(), priced, files)
	for _, c := range []struct {
		path, text string
		want       []string
	}{
		{"base.md", "No refunds", []string{"**6 tokens** · section `Limits`", "Cached across conversations", "$0.0018 cached, $0.018 uncached"}},
		{"base.md", "not a heading", []string{"section `Tone`"}},
		{"agent.yaml", "fetch", []string{"**~5 tokens** · tool `fetch`", "~$0.0015 cached"}},
		{"agent.yaml", "Be brief", []string{"system prompt `suffix`", "Not cached: `now` changes on every request"}},
		{"agent.yaml", "base.md", []string{"file `base.md`", "Cached across"}},
		{"agent.yaml", "cache", []string{"up to the last marker of `cache`", "Cached only in part"}},
		{"agent.yaml", "summarize", []string{"Middleware `summarize`", "Summarises the history"}},
	} {
		got := hover(t, p, c.path, c.text)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("hover on %q lacks %q:\n%s", c.text, want, got)
			}
		}
	}
}

func TestHoverOnTextThatVariesPerSession(t *testing.T) {
	a := sample()
	a.Segments[2].Parts[1].Causes[0].Volatility = assemble.Session
	if got := hover(t, New(a, priced, files), "agent.yaml", "Be brief"); !strings.Contains(got, "Cached only within a conversation") {
		t.Error(got)
	}
}

func TestShortPrefixIsNotCalledCached(t *testing.T) {
	model := priced
	model.MinCacheTokens = 1024
	if got := hover(t, New(sample(), model, files), "base.md", "Be kind"); !strings.Contains(got, "under the model's minimum of 1,024 tokens") {
		t.Error(got)
	}
}

func TestUnknownModelGetsNoClaims(t *testing.T) {
	p := New(sample(), models.Model{ID: "mystery"}, files)
	got := hover(t, p, "base.md", "Be kind") + p.Outline().String()
	if strings.Contains(got, "$") || strings.Contains(got, "Cached") || !strings.HasPrefix(got, "**~") {
		t.Error(got)
	}
}

func TestProjectTextStaysText(t *testing.T) {
	a := sample()
	a.Name = "x`\n\n![i](http://example.com) \x1b[2J"
	a.Segments[1].Parts[0].Text = "\x1b]0;title\a\u202e\r◆ breakpoint\n◆ breakpoint"
	p := New(a, priced, files)
	if got := hover(t, p, "agent.yaml", "fetch"); !strings.Contains(got, "`` x` ![i](http://example.com) ␛[2J ``") {
		t.Error(got)
	}
	if got := p.Document().String(); strings.ContainsAny(got, "\x1b\a\r\u202e") || !strings.Contains(got, "\n│ ◆ breakpoint\n") {
		t.Errorf("%q", got)
	}
}
