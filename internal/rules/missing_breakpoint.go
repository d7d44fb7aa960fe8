package rules

import (
	"cmp"
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

// highestMinimum stands in for a minimum that is not known, in tokens.
const highestMinimum = 4096

func missingBreakpoint(p *pass) {
	for _, x := range p.prefixes {
		uncachedInstructions(p, x)
		if !x.MarkersKnown || !x.model.NeedsMarkers || x.Tail != nil || x.lastMarker(len(x.Segments)).Segment > 0 {
			continue
		}
		// A marker would only help as far as the first thing that varies.
		end, _ := x.ReuseEnd(false)
		if !x.reaches(end, max(cmp.Or(x.model.MinCacheTokens, highestMinimum), usualMinimum)) {
			continue
		}
		var last assemble.Span
		for s := range x.static(assemble.Position{}, end) {
			last = cmp.Or(s.Origin.Span, last)
		}
		size := x.staticTokens(assemble.Position{}, end)
		p.report(Finding{
			Span:     p.firstLine(cmp.Or(x.Span, last)),
			Severity: x.uncachedSeverity(),
			Message: sentences(fmt.Sprintf("this request has no cache marker, so %s bills %s of static text in full every time%s",
				x.model.ID, about(size), x.price(size, "requests")), "mark the last static block"),
			Related: stepAt(last, "the static text ends here"),
			Fixes:   p.fixes(facts.Mark, last, x.Span),
		})
	}
}

func uncachedInstructions(p *pass, x *prefix) {
	var instructions assemble.Segment
	for i := range x.Segments {
		if s := &x.Segments[i]; x.neverCached(s) {
			instructions.Parts = append(instructions.Parts, s.Parts...)
			instructions.Origin.Span = cmp.Or(instructions.Origin.Span, s.Origin.Span)
		}
	}
	size := instructions.Tokens(x.counter)
	if size < cmp.Or(x.model.MinCacheTokens, usualMinimum) {
		return
	}
	p.report(Finding{
		Span:     p.firstLine(cmp.Or(instructions.Origin.Span, x.Span)),
		Severity: x.uncachedSeverity(),
		Message: sentences(fmt.Sprintf("%s never caches `instructions`, so %s are billed in full every time%s", x.model.ID, about(size), x.price(size, "requests")),
			"send the text as the first `developer` item of `input`"),
		Fixes: p.fixes(facts.Mark, instructions.Origin.Span, x.Span),
	})
}

// uncachedSeverity is lower for a lone request, which may be too rare to gain
// from a cache entry.
func (x *prefix) uncachedSeverity() Severity {
	if x.OneShot {
		return Info
	}
	return Warning
}
