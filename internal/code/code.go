// Package code is the front end for Python, TypeScript, JavaScript and Go. It
// finds the places where a prompt or a tool list is handed over, the sinks, and
// asks package eval what reaches each one.
package code

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A result is the facts from one sink.
type result struct {
	*facts.Set
	rank rank
	// spans are where the text and the causes of its agent are written.
	spans []assemble.Span
	// sorted are the unstable orders that are sorted on the way to this sink.
	sorted []assemble.Span
	// sortsTools means that its tools are sorted, wherever they come from.
	sortsTools bool
	// unused marks a method that nothing in the project refers to.
	unused bool
}

type (
	fileKey struct {
		name    string
		options facts.Options
	}
	// Each sink is cached by itself, so an edit spares those that did not read the file.
	sinkKey struct {
		fileKey
		index int
	}
	sourcesKey struct{}
)

// Read finds the agents and tools that the project's code defines.
func Read(v *workspace.View, options facts.Options) []*facts.Set {
	options = facts.Options{Config: options.Config}
	sources := workspace.Memo(v, sourcesKey{}, func(v *workspace.View) []string {
		return slices.DeleteFunc(slices.Clone(v.Files()), func(name string) bool { return !workspace.IsSource(name) })
	})
	byFile := workspace.Map(v, sources, func(v *workspace.View, name string) []*result {
		return workspace.Memo(v, fileKey{name, options}, func(v *workspace.View) []*result { return readFile(v, name, options) })
	})
	return distinct(slices.Concat(byFile...))
}

func readFile(v *workspace.View, name string, options facts.Options) []*result {
	file, err := v.Read(name)
	switch {
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, workspace.ErrTooLarge):
		return []*result{{Set: facts.Skip(name, err)}}
	case err != nil || !scan(file.Text).mayHaveSink(name, options.Config.Sinks):
		return nil
	case eval.IsTooLarge(file.Text):
		return []*result{{Set: facts.Skip(name, eval.ErrTooLarge)}}
	}
	unit := eval.Load(v, name)
	if unit == nil {
		return nil
	}
	examined := &facts.Set{Files: []string{name}}
	for _, broken := range unit.Errors {
		examined.Problems = append(examined.Problems, facts.Problem{Span: unit.Span(broken), Message: "syntax error", Quiet: true})
	}
	sinks := findSinks(unit, options.Config.Sinks)
	keys := make([]sinkKey, len(sinks))
	for i := range keys {
		keys[i] = sinkKey{fileKey{name, options}, i}
	}
	results := workspace.Map(v, keys, func(v *workspace.View, key sinkKey) *result {
		return workspace.Memo(v, key, func(v *workspace.View) *result {
			v.Checkpoint()
			return sinks[key.index].read(v, eval.Load(v, name))
		})
	})
	return append([]*result{{Set: examined}}, slices.DeleteFunc(results, func(r *result) bool { return r == nil })...)
}

// distinct drops each result that a surer sink already covers. A prompt is often
// seen where it is built, where it is passed on and where it is sent, and only
// the last knows the model and the markers.
func distinct(results []*result) []*facts.Set {
	slices.SortStableFunc(results, func(a, b *result) int { return int(a.rank) - int(b.rank) })
	covered := map[assemble.Span]bool{}
	sorted := map[assemble.Span]bool{}
	var sends, sortsTools bool
	sets := make([]*facts.Set, 0, len(results))
	for _, r := range results {
		for _, span := range r.sorted {
			sorted[span] = true
		}
		isNew := func(s assemble.Span) bool { return !covered[s] }
		sortsTools = sortsTools || r.sortsTools
		// Text that is written keeps its order, whatever is sorted afterwards.
		sortedLater := r.rank >= built && r.isToolOrder() && (sortsTools || slices.ContainsFunc(r.spans, func(s assemble.Span) bool { return sorted[s] }))
		sends = sends || r.rank < built && len(r.Agents) > 0
		isDead := r.unused && sends // else its callers may be in another project
		if r.rank == sent || len(r.Reads) > 0 || slices.ContainsFunc(r.spans, isNew) && !sortedLater && !isDead {
			sets = append(sets, r.Set)
		}
		for _, span := range r.spans {
			covered[span] = true
		}
	}
	return sets
}

func (r *result) isToolOrder() bool {
	if len(r.Agents) == 0 || len(r.Agents[0].Segments) == 0 {
		return false
	}
	tools := r.Agents[0].Segments[0]
	return tools.Kind == assemble.KindTools && tools.Order != nil
}
