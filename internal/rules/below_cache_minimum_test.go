package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestBelowCacheMinimum(t *testing.T) {
	short := marked(system(words(600)))
	agentCases{
		{"short", on(claude, short), "marker hint: This marker does nothing yet: it closes about 600 tokens"},
		{"with the hidden tool text", on(claude, segment(assemble.KindTools, words(10)), short), ""},
		{"a later marker is past it", on(claude, short, short), ""},
		{"the conversation is marked", on(claude, short).with(withTail), ""},
		{"a hole", on(claude, system(hole()), short), ""},
		{"partial", on(claude, short).with(partial), ""},
		{"an unknown model", on("", short), ""},
	}.run(t, "below-cache-minimum")
}
