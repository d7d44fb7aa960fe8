package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func memoryBeforeCache(p *pass) {
	for _, x := range p.prefixes {
		misordered := memoryAheadInStack(p, x)
		for at := range x.sites() {
			if at.Source != assemble.Memory || misordered && x.Segments[at.Segment].Kind == assemble.KindMemory {
				continue
			}
			if fault, advice := x.memoryFault(at); fault != "" {
				p.report(x.spoiled(at, fault, advice, p.fixes(facts.Steady, at.Span)))
			}
		}
	}
}

func (x *prefix) memoryFault(at site) (fault, advice string) {
	memory := "this memory"
	if at.What != "" {
		memory = "memory from " + code(at.What)
	}
	switch {
	case x.Segments[at.Segment].Kind == assemble.KindMessage && !x.spoils(at):
		return "", ""
	case x.staticFollows(at.Position):
		return fmt.Sprintf("%s comes ahead of static text in %s", memory, x.place(at.Position)),
			"put it after all the static text, or in the user turn"
	case x.ignoresMarkers() || x.closedAhead(at.Position) || x.staticBytes(x.lastMarker(at.Segment), at.Position) == 0:
		return "", ""
	default:
		return memory + " shares a cache entry with the static text ahead of it",
			"end the static text with a cache marker, and put the memory after it"
	}
}

// memoryAheadInStack reports memory middleware that runs before the markers are
// placed, and says whether it did.
func memoryAheadInStack(p *pass, x *prefix) bool {
	memory, caching := x.layer(assemble.AddsMemory), x.layer(assemble.PlacesMarkers)
	if memory < 0 || caching < memory || x.ignoresMarkers() {
		return false
	}
	layer := x.Stack[memory]
	at := site{x.end(), &assemble.Cause{Source: assemble.Memory, Volatility: assemble.Session}}
	for s := range x.sites() {
		if s.Source == assemble.Memory && x.Segments[s.Segment].Kind == assemble.KindMemory {
			at = s
			break
		}
	}
	if at.Position != x.end() && x.closedAhead(at.Position) {
		return false // the author marked the static text by hand
	}
	fault := fmt.Sprintf("%s runs ahead of %s, so the cache marker lands after the memory and the static prompt is reused only while memory is the same",
		code(layer.Name), code(x.Stack[caching].Name))
	fixes := p.fixes(facts.Steady, layer.Span, at.Span)
	if fixes == nil {
		fixes = p.fixes(facts.Reorder, layer.Span)
	}
	f := x.spoiled(at, fault, "put it after the caching middleware", fixes)
	f.Span = cmp.Or(layer.Span, at.Span)
	f.Related = slices.Concat(f.Related, stepAt(x.Stack[caching].Span, "the markers are placed here"))
	p.report(f)
	return true
}
