package preview

import (
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
)

// An Edit is what the unsaved changes do to a prefix.
type Edit struct {
	Changed bool
	// SavedHash is empty for an agent that is not saved yet.
	SavedHash assemble.Hash
	// Segment is the first one that differs, or -1, and At is its source.
	Segment int
	At      assemble.Span
	// Invalidated is the tokens of the saved prefix that are no longer read from the cache.
	Invalidated int
	Summary     string

	effect string
	diff   assemble.Diff
}

// CompareWith sets Edit from the agent as it is saved, which is nil for a new one.
func (p *Preview) CompareWith(saved *assemble.Agent) {
	if saved == nil {
		p.Edit = &Edit{Changed: true, Summary: "a new agent", diff: assemble.Compare(&assemble.Agent{}, p.Agent, p.counter, false)}
		return
	}
	d := assemble.Compare(saved, p.Agent, p.counter, p.Model.NeedsMarkers)
	e := &Edit{Changed: d.Changed(), SavedHash: d.OldHash, Segment: d.Segment, Invalidated: d.Invalidated, Summary: "prefix unchanged", diff: d}
	p.Edit = e
	if !e.Changed {
		return
	}
	where := "the model"
	if first := d.First(); first != nil && saved.Model == p.Agent.Model {
		where = label(first)
		if d.Segment < len(p.Agent.Segments) {
			e.At = home(first)
		}
	}
	e.effect = fmt.Sprintf("changes %s, invalidating %s", where, count(d.Invalidated, p.Exact || d.Invalidated == 0))
	e.Summary = fmt.Sprintf("%s → %s: %s", d.OldHash.Short(), d.NewHash.Short(), e.effect)
}

// Diff is a unified diff from the saved prefix to this one, under a line that
// sums it up.
func (p *Preview) Diff() string {
	switch {
	case p.Edit == nil:
		return "No unsaved changes.\n"
	case !p.Edit.Changed:
		return "The unsaved changes leave the prefix as it is.\n"
	}
	return fmt.Sprintf("%s\n\n--- saved\n+++ unsaved\n%s", p.Edit.Summary, display.Lines(p.Edit.diff.Unified()))
}
