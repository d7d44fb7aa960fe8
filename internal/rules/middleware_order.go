package rules

import (
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func middlewareOrder(p *pass) {
	for _, x := range p.prefixes {
		caching := x.layer(assemble.PlacesMarkers)
		if caching < 0 || x.ignoresMarkers() {
			continue
		}
		for _, layer := range x.Stack[caching:] {
			if layer.Job != assemble.TrimsTools {
				continue
			}
			p.report(Finding{
				Span:     layer.Span,
				Severity: Warning,
				Message: sentences(fmt.Sprintf("%s trims the tools after %s has marked the last one, so the marker can be dropped with its tool",
					code(layer.Name), code(x.Stack[caching].Name)), "put it ahead of the caching middleware"),
				Related: stepAt(x.Stack[caching].Span, "the markers are placed here"),
				Fixes:   p.fixes(facts.Reorder, layer.Span),
			})
		}
	}
}
