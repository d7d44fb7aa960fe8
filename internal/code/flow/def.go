// Package flow links each use of a name to the definition that reaches it, so
// that a value can be followed backwards without running statements.
//
// A definition is an expression of the source or one of the nodes here. A
// function is analysed only when it is first asked for.
package flow

import "github.com/ctxls/ctxls/internal/code/ir"

// Receiver stands for the receiver where an argument's position is expected.
const Receiver = -1

type (
	// Param is the value passed for a parameter, or for this.
	Param struct {
		ir.Range
		Func  *ir.Func
		Index int
	}

	// Free is a name that is not defined yet where it is used. It has the final
	// value from the nearest scope that defines it, or else is global.
	Free struct {
		ir.Range
		Name  string
		scope *scope
	}

	// Merge is Then if Cond holds, and else Else. Cond may be nil.
	Merge struct {
		ir.Range
		Cond, Then, Else ir.Node
	}

	// Head is a variable's value at the top of a loop's body.
	Head struct {
		ir.Range
		Loop   *Loop
		Name   string
		Before ir.Node
		// Written means that the loop changes the variable, and Count is the
		// statement by which it counts up or down, if it does.
		Written bool
		Count   *ir.Assign
	}

	// Exit is a variable's value after a loop that changes it.
	Exit struct {
		ir.Range
		Head  *Head
		After ir.Node
	}

	// Element is the current key or value of a loop.
	Element struct {
		ir.Range
		Loop *Loop
		Key  bool
	}

	// Store is Base with Key set to Value.
	Store struct {
		ir.Range
		Base, Key, Value ir.Node
	}

	// Change is Base after a call that got it as argument Arg or as the Receiver.
	Change struct {
		ir.Range
		Base ir.Node
		Call *ir.Call
		Arg  int
	}

	// Unpack is one of the several values of X.
	Unpack struct {
		ir.Range
		X     ir.Node
		Index int
	}
)

// A Loop is a loop of the source, or a nested function, which may run any number
// of times.
type Loop struct {
	ir.Range
	// Over is what it goes through, if known.
	Over ir.Node
	// One of Source and Func is set.
	Source *ir.Loop
	Func   *ir.Func
	// Concurrent is the call that makes the rounds end in any order, or nil.
	Concurrent *ir.Call
	// Selects means that the body has a branch, so it may skip items or stop early.
	Selects bool
}

// A Summary is what a function hands back and what it changes.
type Summary struct {
	Returns []Return
	// Yields is the list of all that a generator yields, or nil.
	Yields ir.Node
	// Changed has the final value of each parameter, receiver or global that the
	// function changes, by name.
	Changed map[string]ir.Node
	// Loop is set for a nested function.
	Loop *Loop
}

// A Return is one value that a function may return.
type Return struct {
	X     ir.Node
	Guard *Guard
}

// A Guard is a condition that must be Want for a statement to run.
type Guard struct {
	Cond  ir.Node
	Want  bool
	Outer *Guard
}

// Local is the final definition in an enclosing function, or nil for a global.
func (f *Free) Local() ir.Node {
	for s := f.scope; s != nil && s.fn != nil; s = s.outer {
		if v := s.vars[f.Name]; v != nil && !v.global {
			return v.def
		}
	}
	return nil
}
