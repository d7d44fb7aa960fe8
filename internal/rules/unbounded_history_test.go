package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestUnboundedHistory(t *testing.T) {
	const haiku = "claude-haiku-4-5"
	summary := func(trigger int) assemble.Layer {
		l := layer("summary", assemble.Summarizes)
		l.Trigger = trigger
		return l
	}
	trim := layer("trim", assemble.DropsHistory)
	agentCases{
		{"too late", on(haiku).stack(summary(300_000)), "summary warning: `summary` waits for 300,000 tokens, but claude-haiku-4-5 takes 200,000"},
		{"in time", on(haiku).stack(summary(170_000)), ""},
		{"an unknown window", on("").stack(summary(9_000_000)), ""},
		{"dropped", on(haiku).stack(trim), "trim warning"},
		{"dropped and summarised", on(haiku).stack(summary(0), trim), ""},
	}.run(t, "unbounded-history")
}
