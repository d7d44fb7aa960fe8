package engine

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// dropSharedMoves withdraws each fix that gives one agent text from a prompt
// that others load too. They may have no finding of their own, and would lose it.
func dropSharedMoves(findings []rules.Finding, digests []*digest) {
	isShared := func(e text.Edit) bool {
		return e.Start < e.End && !workspace.IsSource(e.Path) && loaders(digests, e.Span) > 1
	}
	takesShared := func(fix facts.Fix) bool { return fix.Moves && slices.ContainsFunc(fix.Edits, isShared) }
	for i := range findings {
		if f := &findings[i]; slices.ContainsFunc(f.Fixes, takesShared) {
			f.Fixes = slices.DeleteFunc(slices.Clone(f.Fixes), takesShared)
		}
	}
}

// loaders counts the agents, excluded ones too, that have text from a span.
func loaders(digests []*digest, at assemble.Span) (n int) {
	overlaps := func(p assemble.Part) bool {
		return p.Origin.Path == at.Path && p.Origin.Start < at.End && at.Start < p.Origin.End
	}
	for _, d := range digests {
		if d.files[at.Path] == nil && len(d.agents) == len(d.key.set.Agents) {
			continue
		}
		for _, a := range d.key.set.Agents {
			if slices.ContainsFunc(a.Segments, func(s assemble.Segment) bool { return slices.ContainsFunc(s.Parts, overlaps) }) {
				n++
			}
		}
	}
	return n
}
