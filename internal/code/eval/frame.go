package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// A frame is one run of a file's top level, a function or a loop's body.
type frame struct {
	e    *Evaluator
	unit *Unit
	// outer is the frame of the enclosing code, and scope the code of this one.
	// A top level has neither.
	outer *frame
	scope ir.Range
	memo  map[ir.Node]*Value

	fn      *ir.Func
	summary *flow.Summary
	owner   *class
	self    *Value
	// call holds the arguments. Without it they come from the function's callers,
	// or from the model if the function is a tool.
	call    *Call
	callers *[]*Call
	// guard is what a call must allow for the sink in this function to run.
	guard  *flow.Guard
	isTool bool
	// branch is the part of the function that is the tool, if it runs many.
	branch ir.Range

	// round is the item that a loop's body runs for, and head its variable so far.
	loop  *flow.Loop
	round *Item
	head  *flow.Head
	sofar *Value

	// via is the call through which this frame's values get to next, on their
	// way to the sink.
	via  Site
	next *frame
	// depth counts calls entered, and ascent callers looked up.
	depth, ascent int
	// once means that the code runs once for a process or an object.
	once bool
}

// root is the frame of a function whose caller is not given.
func (f *frame) root(fn *ir.Func, owner *class, next *frame) *frame {
	if known := f.e.roots[fn]; known != nil {
		return known
	}
	inner := f.enter(fn, owner)
	if next != nil {
		inner.next, inner.depth, inner.ascent = next, next.depth, next.ascent+1
	}
	f.e.roots[fn] = inner
	return inner
}

func (f *frame) enter(fn *ir.Func, owner *class) *frame {
	if fn.Receiver != nil && owner == nil {
		owner = f.classOf(fn.Receiver.Type)
	}
	return &frame{
		e: f.e, unit: f.unit, outer: f, scope: fn.Range,
		fn: fn, summary: f.unit.Summary(fn), owner: owner,
		once: f.runsOnce(fn),
	}
}

// runsOnce reports whether a function runs once for a process or an object.
func (f *frame) runsOnce(fn *ir.Func) bool {
	if isConstructor(fn) || fn.DecoratedWith("cache", "lru_cache", "cached_property") {
		return true
	}
	startsWith := func(word string) bool {
		return len(fn.Name) >= len(word) && strings.EqualFold(fn.Name[:len(word)], word)
	}
	if f.language() == ir.Go && startsWith("new") {
		return !template.HasWord(fn.Name, "request", "message", "messages", "context", "prompt", "turn")
	}
	return (startsWith("init") || startsWith("setup")) && template.HasWord(fn.Name, "init", "initialize", "setup")
}

func isConstructor(fn *ir.Func) bool {
	return fn.Name == "__init__" || fn.Name == "constructor" || fn.Name == "__post_init__"
}

func (f *frame) at(n ir.Node) Site { return Site{n, f} }

func (f *frame) language() ir.Language { return f.unit.Language }

// shared evaluates a node once, in the outermost frame that holds it.
func (f *frame) shared(n ir.Node) *Value {
	for f.outer != nil && !f.scope.Holds(n.Pos()) {
		f = f.outer
	}
	if v, known := f.memo[n]; known {
		if v == nil { // it depends on itself
			return f.unknown(n)
		}
		return v
	}
	if f.memo == nil {
		f.memo = map[ir.Node]*Value{}
	}
	f.memo[n] = nil
	v := f.eval(n)
	f.memo[n] = v
	return v
}

func (f *frame) lazy(n ir.Node) lazy { return func() *Value { return f.shared(n) } }

// function is the frame of the nearest enclosing function, or nil.
func (f *frame) function() *frame {
	for f != nil && f.fn == nil {
		f = f.outer
	}
	return f
}

func (f *frame) frameOf(fn *ir.Func) *frame {
	for at := f; at != nil; at = at.outer {
		if at.fn == fn {
			return at
		}
	}
	return f.root(fn, nil, f)
}

// chain lists the calls from a frame to the sink.
func (f *frame) chain() []Site {
	var calls []Site
	for at := f; at != nil && len(calls) < 4*maxCallDepth; {
		if at.via.Node != nil {
			calls = append(calls, at.via)
		}
		if at.next != nil {
			at = at.next
		} else {
			at = at.outer
		}
	}
	return calls
}

// Steps is the way from a taint's source, through the place where it is written
// into a value, to the sink.
func (t *Taint) Steps(written assemble.Span, in Site) []assemble.Step {
	shared := in.frame.chain()
	var steps []assemble.Step
	add := func(span assemble.Span, note string) {
		if span != t.Span && !slices.ContainsFunc(steps, func(s assemble.Step) bool { return s.Span == span }) {
			steps = append(steps, assemble.Step{Span: span, Note: note})
		}
	}
	through := func(call Site) {
		if name := ir.LastName(call.Node); name != "" {
			add(call.Span(), "passes through `"+name+"`")
		} else {
			add(call.Span(), "is stored here")
		}
	}
	for _, call := range t.frame.chain() {
		if !slices.Contains(shared, call) {
			through(call)
		}
	}
	add(written, "is used here")
	for _, call := range shared {
		through(call)
	}
	return steps
}
