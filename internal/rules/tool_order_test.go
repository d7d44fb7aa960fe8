package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestToolOrder(t *testing.T) {
	tools := func(order *assemble.Cause) assemble.Segment {
		s := segment(assemble.KindTools, words(2000))
		s.Order = order
		return s
	}
	set := cause("names", assemble.HashOrder, assemble.Session)
	builtIn := *set
	builtIn.BuiltIn = true
	agentCases{
		{"a set", on(claude, tools(set)), "names warning: `names` has no fixed order, so the tool definitions can change from one session to the next"},
		{"an MCP listing", on(claude, tools(cause("list", assemble.ServerOrder, assemble.Machine))), "list info"},
		{"a list inside the prompt", on(claude, system(words(2000), hole(set))), "so the system prompt can change"},
		{"a list of unknown size", on(claude, segment(assemble.KindTools, hole(set))), "names warning"},
		{"behind the last marker", on(claude, marked(system(words(2000))), system(hole(set))), ""},
		{"the harness's own order", on(claude, tools(&builtIn)), ""},
		{"a literal", on(claude, tools(nil)), ""},
	}.run(t, "tool-order")
}
