// Package engine runs the front ends and the rules over a project, and applies
// its settings. The CLI and the server both call it, so they cannot disagree.
package engine

import (
	"fmt"

	"github.com/ctxls/ctxls/internal/code"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/harness"
	"github.com/ctxls/ctxls/internal/hook"
	"github.com/ctxls/ctxls/internal/manifest"
	"github.com/ctxls/ctxls/internal/workspace"
)

// frontEnds are all the readers. Their order is the order of a result's agents.
func frontEnds() []facts.FrontEnd {
	return []facts.FrontEnd{harness.Read, manifest.Read, hook.Read, code.Read}
}

// An Engine analyses one project. Tell its workspace of each change, and a pass
// redoes only the work that depends on it. It is not safe for concurrent use;
// its results are.
type Engine struct {
	*workspace.Workspace
	frontEnds []facts.FrontEnd
	// last holds the digests of the latest pass for each request.
	last     map[request][]*digest
	passes   int
	settings *settings // of the latest pass
}

// A Query is the inputs of a pass other than files. The zero Query covers the
// whole project as it is configured. The fields are those of [facts.Options].
type Query struct {
	Model, Dir, Home string
}

type request struct {
	Query
	judge bool
}

// Open returns the engine of the project at root, an absolute path.
func Open(root string, options workspace.Options) *Engine {
	return &Engine{Workspace: workspace.Open(root, options), frontEnds: frontEnds(), last: map[request][]*digest{}}
}

// Check assembles the agents and runs the rules.
func (e *Engine) Check(q Query) *Result { return e.run(request{q, true}) }

// Assemble is Check without the rules, so its result has no findings.
func (e *Engine) Assemble(q Query) *Result { return e.run(request{q, false}) }

// Settings is a result with only the config, the models and the config's problems.
func (e *Engine) Settings() *Result { return merge(loadSettings(e.View()), nil, nil) }

// A front end's whole answer is cached too, since most edits concern only one.
type frontEndKey struct {
	index   int
	options facts.Options
}

func (e *Engine) run(r request) *Result {
	v := e.View()
	s := loadSettings(v)
	options := facts.Options{Config: s.config, Model: r.Model, Dir: r.Dir, Home: r.Home}

	type outcome struct {
		sets    []*facts.Set
		failure []facts.Problem
	}
	keys := make([]frontEndKey, len(e.frontEnds))
	for i := range keys {
		keys[i] = frontEndKey{i, options}
	}
	sets := make([]*facts.Set, 0, len(e.last[r]))
	var failures []facts.Problem
	for _, o := range workspace.Map(v, keys, func(v *workspace.View, key frontEndKey) (o outcome) {
		defer contain(&o.failure, "reading the project")
		return outcome{sets: workspace.Memo(v, key, func(v *workspace.View) []*facts.Set { return e.frontEnds[key.index](v, options) })}
	}) {
		failures = append(failures, o.failure...)
		sets = append(sets, o.sets...)
	}
	digests := workspace.Map(v, sets, func(v *workspace.View, set *facts.Set) *digest {
		return digestOf(v, digestKey{set, s, r.Model, r.judge})
	})
	e.release(r, digests)
	if e.settings != nil && e.settings != s {
		e.Prune() // what is keyed by the old settings would never expire
	}
	e.settings = s
	return merge(s, digests, failures)
}

// release forgets the digests of sets that are gone. They are keyed by pointer,
// so nothing else would ever replace them.
func (e *Engine) release(r request, current []*digest) {
	e.passes++
	for _, d := range current {
		d.lastPass = e.passes
	}
	for _, d := range e.last[r] {
		if d.lastPass != e.passes {
			e.Forget(d.key)
		}
	}
	e.last[r] = current
}

// contain turns a panic into a problem with no path. It must be deferred.
func contain(problems *[]facts.Problem, doing string) {
	if r := recover(); r == (workspace.Interruption{}) {
		panic(r)
	} else if r != nil {
		*problems = append(*problems, facts.Problem{
			Message: fmt.Sprintf("a bug in ctxls stopped it %s, so results are missing: %v", doing, r),
		})
	}
}
