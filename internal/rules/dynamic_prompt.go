package rules

import (
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func dynamicPrompt(p *pass) {
	unfilledClocks(p)
	for _, x := range p.prefixes {
		generatedStamps(p, x)
		for at := range x.sites() {
			if at.Source.IsOrder() || at.Source == assemble.Memory || !x.spoils(at) {
				continue
			}
			fault := fmt.Sprintf("%s changes %s %s", subject(at.What, "this value"), x.place(at.Position), howOften(at.Volatility))
			p.report(x.spoiled(at, fault, x.steadyAdvice(at), p.fixes(facts.Steady, at.Span)))
		}
	}
}

// spoils reports whether a change at a site keeps static text from being reused.
func (x *prefix) spoils(at site) bool {
	switch x.Segments[at.Segment].Kind {
	case assemble.KindTools:
		return true
	case assemble.KindMessage:
		// With nothing static after it, this is as good as the user's own turn.
		marked := x.lastMarker(len(x.Segments)).Segment > at.Segment
		return !x.alreadyVaries(at) && (x.staticFollows(at.Position) || marked && x.holdsStatic(x.lastMarker(at.Segment), at.Position))
	default:
		return !x.closedAhead(at.Position) || x.staticFollows(at.Position)
	}
}

// alreadyVaries reports whether the harness itself puts something as changeable
// just ahead of a site, so that the author has nothing to gain.
func (x *prefix) alreadyVaries(at site) bool {
	for _, s := range x.Segments[x.lastMarker(at.Segment).Segment:at.Segment] {
		for i := range s.Parts {
			for _, c := range s.Parts[i].Causes {
				if c.BuiltIn && c.Volatility >= at.Volatility {
					return true
				}
			}
		}
	}
	return false
}

func (x *prefix) steadyAdvice(at site) string {
	switch {
	case x.Segments[at.Segment].Kind == assemble.KindTools:
		return "keep definitions fixed, and pass the value in a message or a tool result"
	case at.Source == assemble.Clock && at.Volatility > assemble.Day:
		return "move it to the user turn, or round it to the day"
	case x.ignoresMarkers():
		return "move it to the user turn"
	default:
		return "move it to the user turn, or behind a cache marker"
	}
}
