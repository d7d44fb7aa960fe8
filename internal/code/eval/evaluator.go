// Package eval is the one abstract evaluator for every source language. It is
// driven by demand: it starts at an expression and follows its value backwards
// through variables, functions, fields, callers and imports, and it evaluates
// nothing that the value does not depend on. What it cannot tell is unknown.
package eval

import (
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/workspace"
)

// The limits of one evaluator. They count work, not time, and nothing is shared
// between evaluators, so a result is the same on every run and in any order.
const (
	// Past stepBudget no more calls, callers or files are followed, and past
	// maxSteps not even the function at hand is finished.
	stepBudget   = 30_000
	maxSteps     = 2 * stepBudget
	stepsPerFile = 300
	maxCallDepth = 14
)

// An Evaluator follows the values of one sink.
type Evaluator struct {
	view  *workspace.View
	steps int
	// limit is the budget, or the part of it that the current detour may use.
	limit   int
	modules map[string]*frame
	roots   map[*ir.Func]*frame
	classes map[*ir.Class]*class
	// inHook is set while a LangChain hook is followed.
	inHook bool
	// inTool means that a tool's result is being followed, where all that matters
	// is what comes of its arguments.
	inTool bool
	// Sorted are the unstable orders that were met and then sorted.
	Sorted []*Taint
}

// New returns an evaluator with a full budget.
func New(v *workspace.View) *Evaluator {
	return &Evaluator{view: v, limit: stepBudget, modules: map[string]*frame{}, roots: map[*ir.Func]*frame{}, classes: map[*ir.Class]*class{}}
}

// View is the workspace that the evaluator reads.
func (e *Evaluator) View() *workspace.View { return e.view }

// At is a node of a file, in whichever call its function gets.
func (e *Evaluator) At(unit *Unit, n ir.Node) Site {
	f := e.enclosing(unit, n, nil)
	if f.fn != nil && f.callers == nil {
		f.guard = unit.GuardOf(n)
	}
	return Site{n, f}
}

func (e *Evaluator) spent() bool { return e.steps > e.limit }

func (e *Evaluator) exhausted() bool { return e.steps > maxSteps }

// detour lets a search of the project use a share of what is left, so that one
// far-reaching value cannot starve those after it. Call the result when it ends.
func (e *Evaluator) detour() (end func()) {
	limit := e.limit
	e.limit = e.steps + (limit-e.steps)*2/5
	return func() { e.limit = limit }
}

// Reserve makes sure that a share of a full budget is left, for a sink with many
// parts of which none may starve the rest.
func (e *Evaluator) Reserve(percent int) { e.steps = min(e.steps, stepBudget-stepBudget*percent/100) }

// module is the frame of a file's top level, or nil if it cannot be read.
func (e *Evaluator) module(name string) *frame {
	f, known := e.modules[name]
	if !known && !e.spent() {
		if unit := Load(e.view, name); unit != nil {
			return e.moduleOf(unit)
		}
		e.modules[name] = nil
	}
	return f
}

func (e *Evaluator) moduleOf(unit *Unit) *frame {
	f := e.modules[unit.Source.Path]
	if f == nil {
		e.steps += stepsPerFile
		f = &frame{e: e, unit: unit, once: true}
		e.modules[unit.Source.Path] = f
	}
	return f
}

// enclosing is the frame that a node runs in when no call is given. next is the
// frame that asked, if the node is one of its callers.
func (e *Evaluator) enclosing(unit *Unit, n ir.Node, next *frame) *frame {
	f := e.moduleOf(unit)
	var owner *class
	for _, outer := range unit.Path(n) {
		switch outer := outer.(type) {
		case *ir.Class:
			owner = f.class(outer)
		case *ir.Func:
			if outer != n {
				f = f.root(outer, owner, next)
				owner = nil
			}
		}
	}
	return f
}
