package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestToolBloat(t *testing.T) {
	tool := func(name string, tokens int) assemble.Part {
		part := from(name, words(tokens))
		part.Item = name
		return part
	}
	tools := func(parts ...assemble.Part) agent { return on(gpt, segment(assemble.KindTools, parts...)) }
	optional := tool("b", 8000)
	optional.Presence = assemble.Conditional
	agentCases{
		{"over", tools(tool("a", 3000), tool("b", 8000)), "b info: Tool schemas take about 11,000 tokens of every request, over the budget of 10,000. Load the heaviest on demand: `b` (~8,000), `a` (~3,000)."},
		{"under", tools(tool("a", 3000), tool("b", 6000)), ""},
		{"not always loaded", tools(tool("a", 3000), optional), ""},
		{"a vendor's own", tools(assemble.Part{Form: assemble.Opaque, Size: 90_000}), ""},
	}.run(t, "tool-bloat")
}
