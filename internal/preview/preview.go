// Package preview explains a prefix to people: as figures, as a document, and
// as notes on the source that it comes from. It knows no protocol.
package preview

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Files returns the file that the agent's spans refer to, or nil.
type Files func(path string) *workspace.File

// A Preview is an agent, measured for its model.
type Preview struct {
	Agent *assemble.Agent
	Model models.Model
	assemble.Measure
	Hash assemble.Hash
	// Exact means that the totals are the model's own counts.
	Exact bool
	// Edit is what the unsaved changes do, and nil if there are none.
	Edit *Edit
	// Paused is a half-typed file, for which its last good text stands in.
	Paused string

	hashes  []assemble.Hash
	counter tokens.Counter
	files   Files
}

// New measures an agent.
func New(a *assemble.Agent, model models.Model, files Files) *Preview {
	p := &Preview{Agent: a, Model: model, hashes: a.Hashes(), counter: tokens.For(model), files: files}
	p.Measure = a.Measure(p.counter, model.NeedsMarkers)
	p.Hash = p.hashes[len(a.Segments)]
	p.Exact = p.counter.Exact() && !a.Approximate && !a.Partial
	for i := range a.Segments {
		p.Exact = p.Exact && p.isExact(&a.Segments[i])
	}
	return p
}

// Providers render tool schemas in a form of their own, so those are estimates.
func (p *Preview) isExact(s *assemble.Segment) bool {
	return p.counter.Exact() && s.Known() && s.Kind != assemble.KindTools
}

// Summary is the prefix in one short line.
func (p *Preview) Summary() string {
	return fmt.Sprintf("%s · %s reusable · %s", count(p.Tokens, p.Exact), display.Percent(p.Reusable, p.Tokens), p.Hash.Short())
}

// Source is a place as "path:line", and empty for the zero span.
func (p *Preview) Source(at assemble.Span) string {
	if at.Path == "" {
		return ""
	}
	if file := p.files(at.Path); file != nil {
		return at.Path + ":" + strconv.Itoa(file.Lines().At(at.Start)+1)
	}
	return at.Path
}

// Cost prices the whole prefix, and is empty if the model's prices are unknown.
func (p *Preview) Cost() string { return p.cost(p.Tokens, p.Exact) }

func (p *Preview) cost(n int, exact bool) string {
	cached, uncached, ok := p.Model.PerThousand(n)
	if !ok || n == 0 {
		return ""
	}
	mark := "~"
	if exact {
		mark = ""
	}
	return fmt.Sprintf("%s%s cached, %s%s uncached, per 1,000 requests", mark, cached, mark, uncached)
}

// Notes say what the figures assume or leave out.
func (p *Preview) Notes() []string {
	var notes []string
	switch {
	case p.Model.ID == "":
		notes = append(notes, "No model is named, so counts are estimates and there are no prices.")
	case p.Model.Provider == "":
		notes = append(notes, "The model is unknown, so counts are estimates and its cache may work otherwise.")
	case p.belowMinimum():
		notes = append(notes, fmt.Sprintf("The reusable part is under the model's minimum of %s.", count(p.Model.MinCacheTokens, true)))
	}
	if p.Agent.Approximate {
		notes = append(notes, "The order and the text around each segment are approximate.")
	}
	if p.Agent.Partial {
		notes = append(notes, "The request holds more than is shown here.")
	}
	if p.markersAssumed() {
		notes = append(notes, "This model needs a cache marker. None is visible here; the figures assume one.")
	}
	if slices.ContainsFunc(p.Agent.Segments, hasHole) {
		notes = append(notes, "An ⟨expression⟩ has no known value and counts as no tokens.")
	}
	return notes
}

func hasHole(s assemble.Segment) bool {
	return slices.ContainsFunc(s.Parts, func(part assemble.Part) bool { return part.Form == assemble.Hole })
}
