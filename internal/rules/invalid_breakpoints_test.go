package rules

import (
	"testing"
	"time"

	"github.com/ctxls/ctxls/assemble"
)

func TestInvalidBreakpoints(t *testing.T) {
	short, long := marked(system(words(10))), marked(system(words(10)))
	long.Breakpoint.TTL = time.Hour
	optional := short
	optional.Presence = assemble.Conditional
	agentCases{
		{"five", on(claude, short, short, short, short).with(withTail), "marker error: This request has 5 cache markers"},
		{"four", on(claude, short, short, short).with(withTail), ""},
		{"one is in a branch", on(claude, short, short, short, optional).with(withTail), ""},
		{"an unknown model", on("", short, short, short, short, long), ""},
		{"rising lifetimes", on(claude, short, long), "marker error: A 1h cache marker follows a 5m one"},
		{"falling lifetimes", on(claude, long, short), ""},
	}.run(t, "invalid-breakpoints")
}
