package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func TestDynamicPrompt(t *testing.T) {
	now := hole(cause("now", assemble.Clock, assemble.Request))
	git := cause("git", assemble.Environment, assemble.Request)
	git.BuiltIn = true
	message := func(parts ...assemble.Part) assemble.Segment { return segment(assemble.KindMessage, parts...) }
	instructions := system(words(10), now)
	instructions.Role = instructionsRole
	agentCases{
		{"text after it", on(gpt, system(words(100), now, words(3000))), "now warning: `now` changes the system prompt on every request; about 3,000 tokens are never reused"},
		{"text ahead in its block", on(claude, marked(system(words(2000), now))), "about 2,000 tokens are never reused (~$5.40 per 1,000 requests)"},
		{"a date", on(claude, system(words(2000), hole(cause("today", assemble.Clock, assemble.Day)))), "today info"},
		{"closed by a marker", on(claude, marked(system(words(20))), system(words(3), now)).with(withTail), ""},
		{"only the tools are closed", on(claude, marked(segment(assemble.KindTools, words(2000))), marked(system(words(3), now))), "now warning"},
		{"a marked block follows", on(claude, marked(system(words(2000))), system(now), marked(system(words(20)))), "now warning"},
		{"in a tool", on(claude, marked(segment(assemble.KindTools, words(2000), now))), "changes the tool definitions"},
		{"under the minimum", on(claude, system(words(20), now)), "now info"},
		{"short but partial", on(claude, system(words(20), now)).with(partial), "now warning"},
		{"short but with an unknown part", on(claude, system(hole(), now)), "now warning"},
		{"a short lone request", on("", system(words(20), now)).with(oneShot), "now info"},
		{"a long lone request", on("", system(now, words(2000))).with(oneShot), "now warning"},
		{"a hook ahead of memory", on(claude, message(now), segment(assemble.KindMemory, words(2000))), "the opening messages"},
		{"a hook after memory", on(gpt, segment(assemble.KindMemory, words(2000)), message(now)), ""},
		{"after the harness's own", on(claude, message(hole(git)), message(now), message(words(2000))), ""},
		{"instructions that are never cached", on("gpt-6.2", instructions), ""},
		{"an unknown value", on(claude, system(hole(), words(2000))), ""},
	}.run(t, "dynamic-prompt")
}

func TestUnfilledClock(t *testing.T) {
	const text = "Today is {{date}}.\n"
	for readBy, want := range map[string]string{"Codex": "AGENTS.md hint: `{{date}}` is never filled in: Codex", "": ""} {
		set := &facts.Set{Instructions: []facts.Instruction{{Span: assemble.Span{Path: "AGENTS.md", End: len(text)}, ReadBy: readBy}}}
		expect(t, readBy, findings("dynamic-prompt", set, "AGENTS.md", text), want)
	}
}

func TestGeneratedStamp(t *testing.T) {
	const text = "<!-- Generated 2026-03-01 09:30 -->\nBe brief.\n"
	for sent, want := range map[string]string{text: "AGENTS.md info: `2026-03-01 09:30`", "Be brief.": ""} {
		part := assemble.Part{Text: sent, Origin: assemble.Origin{Span: assemble.Span{Path: "AGENTS.md", End: len(text)}}}
		expect(t, sent, findings("dynamic-prompt", on(claude, segment(assemble.KindMemory, part)).set(), "AGENTS.md", text), want)
	}
}
