package report

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/preview"
	"github.com/ctxls/ctxls/internal/tokens"
)

// A Diff is what a change does to each prefix. It is its own JSON form.
type Diff struct {
	// From and To are revisions. To is empty for the working tree.
	From   string      `json:"from"`
	To     string      `json:"to"`
	Agents []AgentDiff `json:"agents"`
}

// The values of [AgentDiff.Status].
const (
	unchanged = "unchanged"
	changed   = "changed"
	added     = "added"
	removed   = "removed"
)

// An AgentDiff is what a change does to one agent.
type AgentDiff struct {
	Name      string        `json:"name"`
	Status    string        `json:"status"`
	OldModel  string        `json:"old_model"`
	NewModel  string        `json:"new_model"`
	OldHash   assemble.Hash `json:"old_hash"`
	NewHash   assemble.Hash `json:"new_hash"`
	OldTokens int           `json:"old_tokens"`
	NewTokens int           `json:"new_tokens"`
	Exact     bool          `json:"exact"`
	// First is nil unless a segment of an agent on both sides differs.
	First       *firstChange `json:"first_change"`
	Invalidated int          `json:"invalidated_tokens"`
	// OldCost and NewCost are nil where a price is unknown.
	OldCost *cost  `json:"old_cost"`
	NewCost *cost  `json:"new_cost"`
	Unified string `json:"diff"`
}

type firstChange struct {
	Segment int           `json:"segment"` // counted from 1
	Kind    assemble.Kind `json:"kind"`
	Name    string        `json:"name"`
	Path    string        `json:"path"`
}

// A cost is the price of a prefix in 1,000 requests.
type cost struct {
	Cached   models.Dollars `json:"cached"`
	Uncached models.Dollars `json:"uncached"`
}

// NewDiff compares the agents of two results.
func NewDiff(from, to string, before, after *engine.Result) *Diff {
	d := &Diff{From: from, To: to, Agents: []AgentDiff{}}
	for _, p := range pair(before.Agents, after.Agents) {
		d.Agents = append(d.Agents, compare(before, after, p[0], p[1]))
	}
	return d
}

// Changed reports whether any prefix differs.
func (d *Diff) Changed() bool {
	return slices.ContainsFunc(d.Agents, func(a AgentDiff) bool { return a.Status != unchanged })
}

// pair matches old agents with new ones, or with nil. A name alone is not
// enough: it gains a suffix when a namesake appears, and a rename changes it.
func pair(before, after []*assemble.Agent) [][2]*assemble.Agent {
	bareName := func(a *assemble.Agent) string { return a.Name[:strings.IndexAny(a.Name+"#", "@#")] }
	pairs := make([][2]*assemble.Agent, len(after))
	taken := map[*assemble.Agent]bool{}
	for _, key := range []func(*assemble.Agent) string{
		func(a *assemble.Agent) string { return bareName(a) + "\x00" + a.Span.Path + "\x00" + string(a.Hash()) },
		func(a *assemble.Agent) string { return a.Name },
		func(a *assemble.Agent) string { return bareName(a) + "\x00" + a.Span.Path },
		func(a *assemble.Agent) string { return string(a.Hash()) },
	} {
		waiting := map[string][]*assemble.Agent{}
		for _, a := range before {
			if !taken[a] {
				k := key(a)
				waiting[k] = append(waiting[k], a)
			}
		}
		for i, a := range after {
			if pairs[i][1] = a; pairs[i][0] != nil {
				continue
			}
			if k := key(a); len(waiting[k]) > 0 {
				pairs[i][0], waiting[k] = waiting[k][0], waiting[k][1:]
				taken[pairs[i][0]] = true
			}
		}
	}
	for _, a := range before {
		if !taken[a] {
			pairs = append(pairs, [2]*assemble.Agent{a, nil})
		}
	}
	return pairs
}

func compare(before, after *engine.Result, a, b *assemble.Agent) AgentDiff {
	out := AgentDiff{Status: unchanged, Exact: true}
	var old *preview.Preview
	if a == nil {
		a, out.Status = &assemble.Agent{}, added
	} else {
		old = measure(before, a)
		out.Name, out.OldModel, out.OldHash, out.OldTokens, out.OldCost = a.Name, a.Model, old.Hash, old.Tokens, costOf(old)
		out.Exact = old.Exact
	}
	if b == nil {
		b, out.Status = &assemble.Agent{}, removed
	} else {
		m := measure(after, b)
		out.Name, out.NewModel, out.NewHash, out.NewTokens, out.NewCost = b.Name, b.Model, m.Hash, m.Tokens, costOf(m)
		out.Exact = out.Exact && m.Exact
	}
	switch {
	case out.Status != unchanged:
		out.Unified = (&assemble.Diff{Old: a, New: b, OldHash: out.OldHash, NewHash: out.NewHash}).Unified()
	case out.OldHash != out.NewHash:
		d := assemble.Compare(a, b, tokens.For(old.Model), old.Model.NeedsMarkers)
		out.Status, out.Invalidated, out.Unified = changed, d.Invalidated, d.Unified()
		if s := d.First(); s != nil {
			out.First = &firstChange{d.Segment + 1, s.Kind, s.Name, d.Source().Path}
		}
	}
	return out
}

func costOf(p *preview.Preview) *cost {
	cached, uncached, ok := p.Model.PerThousand(p.Tokens)
	if !ok {
		return nil
	}
	return &cost{cached, uncached}
}
