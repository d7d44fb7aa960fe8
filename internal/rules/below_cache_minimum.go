package rules

import "fmt"

func belowCacheMinimum(p *pass) {
	for _, x := range p.prefixes {
		minimum, end := x.model.MinCacheTokens, x.lastMarker(len(x.Segments))
		// A marker on the conversation passes the minimum as that grows.
		if minimum == 0 || end.Segment == 0 || x.Tail != nil || !x.sized(end) {
			continue
		}
		size, known := x.preamble(), true
		for i := range x.Segments[:end.Segment] {
			if known = known && x.Segments[i].Known(); known && size < minimum {
				size += x.Segments[i].Tokens(x.counter)
			}
		}
		if known && size < minimum {
			p.report(Finding{
				Span:     x.Segments[end.Segment-1].Breakpoint.Span,
				Severity: Hint,
				Message: fmt.Sprintf("This marker does nothing yet: it closes %s, and %s caches no prefix under %s.",
					about(size), x.model.ID, number(minimum)),
			})
		}
	}
}
