package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestMissingBreakpoint(t *testing.T) {
	prompt := system(words(2000))
	instructions := prompt
	instructions.Role = instructionsRole
	now := system(hole(cause("now", assemble.Clock, assemble.Request)))
	agentCases{
		{"none", on(claude, prompt).with(markersKnown), "agent warning: This request has no cache marker, so claude-sonnet-4-6 bills about 2,000 tokens"},
		{"a lone request", on(claude, prompt).with(markersKnown).with(oneShot), "agent info"},
		{"other code may add one", on(claude, prompt), ""},
		{"marked", on(claude, marked(prompt)).with(markersKnown), ""},
		{"marked at the end", on(claude, prompt).with(markersKnown).with(withTail), ""},
		{"short", on(claude, system(words(500))).with(markersKnown), ""},
		{"a marker would not help", on(claude, now, prompt).with(markersKnown), ""},
		{"not needed", on(gpt, prompt).with(markersKnown), ""},
		{"instructions", on("gpt-6.2", instructions), "never caches `instructions`"},
		{"instructions that are cached", on(gpt, instructions), ""},
	}.run(t, "missing-breakpoint")
}
