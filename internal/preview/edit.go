package preview

import "github.com/ctxls/ctxls/assemble"

// An Edit is what the unsaved changes do to a prefix.
type Edit struct {
	Changed bool
	// SavedHash is empty for an agent that is not saved yet.
	SavedHash assemble.Hash
	// Segment is the first one that differs, or -1, and At is its source.
	Segment int
	At      assemble.Span
	// Invalidated is the tokens that must be cached anew.
	Invalidated int
	Summary     string
}
