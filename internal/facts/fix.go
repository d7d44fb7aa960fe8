package facts

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/text"
)

// A Fix is a set of edits, in any files, that removes one finding.
type Fix struct {
	Title string
	// Safe means that behaviour is kept and the new code cannot raise.
	Safe  bool
	Edits []text.Edit
	// Moves means that the fix takes text out of a prompt and gives it to one agent.
	Moves bool
}

// SoundFor is the fixes that also suit another agent with the same fault, given
// that agent's own. It would lose a text that is moved to where it does not look.
func SoundFor(fixes, others []Fix) []Fix {
	return slices.DeleteFunc(slices.Clone(fixes), func(fix Fix) bool {
		return fix.Moves && !slices.ContainsFunc(others, func(other Fix) bool { return slices.Equal(fix.Edits, other.Edits) })
	})
}

// A Remedy is the kind of change that a fix makes.
type Remedy uint8

// The remedies that front ends offer.
const (
	Sort      Remedy = iota // put a list in a stable order
	Steady                  // move varying text out of the cached part, or make it vary less
	Bound                   // cap a read
	Load                    // have a harness load what was meant
	Catalogue               // list a skill in place of its body
	Standby                 // load a tool on demand
	Summarize               // summarise history in time
	Reorder                 // move a middleware that trims tools
	Mark                    // add, remove or change a cache marker
	Remove                  // drop a second copy
)

// An Offer holds the fixes for one fact, should a rule find fault with it. Only
// the front end knows the syntax, so it writes the edits.
type Offer struct {
	Remedy Remedy
	// At is the span of the fact: a cause, read, loss, layer, marker or segment.
	At assemble.Span
	// Fixes returns the sound fixes, best first. It runs only for a finding, and
	// must not use a workspace view.
	Fixes func() []Fix
}

// Offer records the fixes for the fact at a span.
func (s *Set) Offer(remedy Remedy, at assemble.Span, fixes func() []Fix) {
	s.Offers = append(s.Offers, Offer{remedy, at, fixes})
}

// An OfferIndex finds a set's offers by their spans.
type OfferIndex map[assemble.Span][]Offer

// IndexOffers indexes the offers so far.
func (s *Set) IndexOffers() OfferIndex {
	index := OfferIndex{}
	for _, o := range s.Offers {
		index[o.At] = append(index[o.At], o)
	}
	return index
}

// FixesAt returns the first fixes that are offered for the fact at a span.
func (x OfferIndex) FixesAt(remedy Remedy, at assemble.Span) (fixes []Fix) {
	var all [][]Fix
	for _, o := range x[at] {
		if o.Remedy != remedy {
			continue
		}
		offered := o.Fixes()
		if all = append(all, offered); len(fixes) == 0 {
			fixes = offered
		}
		if len(fixes) > 0 && !slices.ContainsFunc(fixes, func(fix Fix) bool { return fix.Moves }) {
			break
		}
	}
	for _, offered := range all {
		fixes = SoundFor(fixes, offered)
	}
	return fixes
}
