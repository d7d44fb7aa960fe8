package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestMiddlewareOrder(t *testing.T) {
	trim, cache := layer("selector", assemble.TrimsTools), layer("caching", assemble.PlacesMarkers)
	agentCases{
		{"after", on(claude).stack(cache, trim), "selector warning"},
		{"ahead", on(claude).stack(trim, cache), ""},
		{"no caching", on(claude).stack(trim), ""},
		{"markers are ignored", on(gpt).stack(cache, trim), ""},
		{"the framework's own", on(claude).stack(cache, assemble.Layer{Job: assemble.TrimsTools}), ""},
	}.run(t, "middleware-order")
}
