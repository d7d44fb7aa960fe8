package engine

import (
	"path"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Scope is the files and folders that the user named, as workspace paths.
type Scope []string

// Holds reports whether the path is within the scope.
func (s Scope) Holds(name string) bool {
	return name != "" && slices.ContainsFunc(s, func(named string) bool { return workspace.Within(name, named) })
}

// Agents are those that the scope defines or gives any text.
func (s Scope) Agents(r *Result) []*assemble.Agent {
	return slices.DeleteFunc(slices.Clone(r.Agents), func(a *assemble.Agent) bool { return !s.reaches(a) })
}

// Files counts the examined files in the scope, and the named ones that a value
// only passes through.
func (s Scope) Files(r *Result) int {
	names := slices.DeleteFunc(r.Examined(), func(name string) bool { return !s.Holds(name) })
	for _, name := range s {
		if r.File(name) != nil && !r.Config.Excludes(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return len(slices.Compact(names))
}

func (s Scope) reaches(a *assemble.Agent) bool {
	return s.Holds(a.Span.Path) || slices.ContainsFunc(a.Segments, func(segment assemble.Segment) bool {
		return s.Holds(segment.Origin.Path) ||
			slices.ContainsFunc(segment.Parts, func(p assemble.Part) bool { return s.Holds(p.Origin.Path) })
	})
}

// AgentsAt assembles the agents of one path. A folder is where harnesses start,
// and selects the other agents within it. A file selects the agents that it is
// part of, with harnesses started at the root if they load it from there.
func (e *Engine) AgentsAt(name string, q Query) (r *Result, agents []*assemble.Agent) {
	scope := Scope{name}
	if e.View().IsDir(name) {
		q.Dir = name
		r = e.Assemble(q)
		return r, slices.DeleteFunc(slices.Clone(r.Agents), func(a *assemble.Agent) bool {
			return !slices.Contains(config.Harnesses, a.Framework) && !scope.reaches(a)
		})
	}
	for _, q.Dir = range slices.Compact([]string{".", path.Dir(name), ""}) {
		r = e.Assemble(q)
		if agents = scope.Agents(r); len(agents) > 0 {
			break
		}
	}
	return r, agents
}
