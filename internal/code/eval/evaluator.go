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
	stepBudget   = 60_000
	stepsPerFile = 300
	maxCallDepth = 14
)

// An Evaluator follows the values of one sink.
type Evaluator struct {
	view    *workspace.View
	steps   int
	modules map[string]*frame
	roots   map[*ir.Func]*frame
	classes map[*ir.Class]*class
	// toolCalled means that values may hold a tool's arguments.
	toolCalled bool
	// inHook is set while a LangChain hook is followed.
	inHook bool
	// Sorted are the unstable orders that were met and then sorted.
	Sorted []*Taint
}

// New returns an evaluator with a full budget.
func New(v *workspace.View) *Evaluator {
	return &Evaluator{view: v, modules: map[string]*frame{}, roots: map[*ir.Func]*frame{}, classes: map[*ir.Class]*class{}}
}

// View is the workspace that the evaluator reads.
func (e *Evaluator) View() *workspace.View { return e.view }

// At is a node of a file, in whichever call its function gets.
func (e *Evaluator) At(unit *Unit, n ir.Node) Site {
	return Site{n, e.enclosing(unit, n, nil)}
}

func (e *Evaluator) spent() bool { return e.steps > stepBudget }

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
