package eval

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

func (f *frame) callExpr(n *ir.Call) *Value {
	c := f.newCall(n)
	method, ok := n.Fn.(*ir.Attr)
	if !ok {
		return c.apply(f.shared(n.Fn))
	}
	if ir.LastName(method.X) == "super" {
		return c.apply(f.superMethod(method.Name))
	}
	receiver := f.receiver(method)
	if receiver.Kind == Symbol {
		return c.apply(f.at(method).symbol(receiver.Name + "." + method.Name))
	}
	if receiver.Kind == Func && method.Name == "bind" && len(n.Args) == 1 {
		return receiver
	}
	if callee := receiver.callable(method.Name); callee != nil {
		return c.apply(callee)
	}
	return c.libraryMethod(receiver, f.at(method.X))
}

// callable is the project's function or class that a member holds.
func (v *Value) callable(name string) *Value {
	var m *Value
	switch {
	case v.Kind == Unknown && v.owner != nil: // a Go type that is no struct
		m = v.owner.method(v, name)
	case v.Kind == Record && v.owner == nil && isCollectionMethod(name) && v.Field(name) == nil:
	case v.Kind != Unknown:
		m = v.member(name)
	}
	if m == nil || m.Kind < Func {
		return nil
	}
	return m
}

func (f *frame) superMethod(name string) *Value {
	for at := f.function(); at != nil; at = at.outer.function() {
		if at.owner != nil && len(at.owner.ancestors()) > 1 {
			return at.owner.ancestors()[1].method(at.receiverValue(), name)
		}
	}
	return nil
}

func (c *Call) apply(callee *Value) *Value {
	switch {
	case callee.Is(Func):
		v := c.projectFunction(callee)
		if !c.frame.e.inTool && (v.Is(Text) || v.Is(Unknown)) { // as with sections of a prompt
			for _, other := range callee.others {
				v = either(v, c.projectFunction(other))
			}
		}
		return v
	case callee.Is(Class) && callee.owner.node.Underlying != nil: // a Go conversion
		return c.Arg(0)
	case callee.Is(Class):
		return callee.owner.instance(c.Site, c)
	case callee.Is(Symbol):
		c.Name = callee.Name
		return c.libraryFunction()
	case callee.Is(Text): // a compiled template
		return c.render(callee, c.Site, guessed, c.variables())
	case callee.Is(Unknown) && callee.Made != nil && callee.Made.Arg(0).Is(Func): // wrapped, as by memoize(load)
		return c.projectFunction(callee.Made.Arg(0))
	case callee.Is(Module):
		if exported := callee.member("default"); exported != callee {
			return c.apply(exported)
		}
	}
	return c.unknownCall(nil)
}

func (c *Call) projectFunction(callee *Value) *Value {
	fn := callee.Node.(*ir.Func)
	if v := c.wholeRead(); v != nil {
		if inner := c.frameFor(callee); inner == nil || !inner.capsFile() {
			return v
		}
	}
	if v := c.commandOutput(); v != nil {
		return v
	}
	if c.requestsToolList() {
		return c.serverListing()
	}
	if c.frame.e.inTool && len(c.args) > 0 && !slices.ContainsFunc(c.taints(), from(Argument, WholeFile, fileLength)) {
		return callee.frame.resultType(c.unknown(), fn)
	}
	if c.frame.e.inTool && capsByName(fn.Name) {
		return c.unknown()
	}
	if isAbstract(fn) {
		if callee.owner != nil && !callee.owner.node.Interface && !c.frame.e.inTool {
			if v := c.dispatch(callee.owner); v != nil {
				return callee.frame.resultType(v, fn)
			}
		}
		return callee.frame.resultType(c.unknownCall(callee.self), fn)
	}
	if v := c.renderNamedFile(); v != nil && !c.frame.e.inTool { // loaders find their files in too many ways to follow
		return v
	}
	v := c.invoke(callee)
	if c.frame.e.inTool && v.Kind == Unknown && template.AnyAmong(template.Words(fn.Name), pathWords) {
		return c.unknown(union(v.Taints, keep(c.taints(), from(Argument)))...)
	}
	return v
}

func isAbstract(fn *ir.Func) bool {
	return !slices.ContainsFunc(fn.Body, func(s ir.Stmt) bool {
		switch s.(type) {
		case *ir.Jump, *ir.Other, *ir.Str, *ir.Const:
			return false
		}
		return true
	})
}

// invoke is what a project function returns for this call.
func (c *Call) invoke(callee *Value) *Value {
	if inner := c.frameFor(callee); inner != nil {
		return inner.result(c.Site)
	}
	return c.revised().or(c.unknown())
}

// frameFor is nil where a call is recursive or too deep.
func (c *Call) frameFor(callee *Value) *frame {
	fn := callee.Node.(*ir.Func)
	if c.frame.depth >= maxCallDepth || c.frame.e.spent() && !onlyReturnsText(fn) {
		return nil
	}
	for f, n := c.frame, 0; f != nil && n < maxCallDepth; f, n = f.next, n+1 {
		if f = f.function(); f == nil {
			break
		} else if f.fn == fn && f.call != nil {
			return nil
		}
	}
	c.frame.e.steps += 4
	inner := callee.frame.enter(fn, callee.owner)
	inner.call, inner.self = c, callee.self
	inner.calledFrom(c.Site)
	return inner
}

// onlyReturnsText reports whether a function is cheap enough to follow past the
// budget. Else its name alone would say what it returns.
func onlyReturnsText(fn *ir.Func) bool {
	if !isAbstract(&ir.Func{Body: fn.Body[:max(len(fn.Body)-1, 0)]}) || len(fn.Body) == 0 {
		return false
	}
	last, ok := fn.Body[len(fn.Body)-1].(*ir.Return)
	if !ok {
		return false
	}
	_, isConcat := last.X.(*ir.Concat)
	return isConcat || isLiteral(last.X)
}

func (f *frame) calledFrom(call Site) {
	if _, written := call.Node.(*ir.Call); written {
		f.via = call
		f.once = f.once || call.frame.once
	}
	f.next, f.depth, f.ascent = call.frame, call.frame.depth+1, call.frame.ascent
}

func (f *frame) result(call Site) *Value {
	var v *Value
	if f.summary.Yields != nil {
		v = f.shared(f.summary.Yields)
	} else {
		for _, r := range slices.Backward(f.summary.Returns) { // the last is the usual one
			if f.allows(r.Guard) {
				v = eitherResult(v, f.shared(r.X))
			}
		}
	}
	if v == nil {
		v = call.unknown()
	}
	return f.resultType(v, f.fn)
}

func (f *frame) resultType(v *Value, fn *ir.Func) *Value {
	if len(fn.Results) == 0 || v.isTuple() {
		return v
	}
	return f.typed(v, fn.Results[0], fn.Results[0].Type)
}

// Invoke is what a function returns when a framework calls it. Any other value
// is returned as it is.
func (v *Value) Invoke() *Value {
	if !v.Is(Func) {
		return v
	}
	inner := v.frame.enter(v.Node.(*ir.Func), v.owner)
	inner.self = v.self
	return inner.result(v.Site)
}

// Function is a function of a file as a value, bound to its class if it is a method.
func (e *Evaluator) Function(unit *Unit, fn *ir.Func) *Value {
	v := &Value{Kind: Func, Site: e.At(unit, fn)}
	if path := unit.Path(fn); len(path) >= 3 {
		if owner, ok := path[len(path)-3].(*ir.Class); ok {
			v.owner = v.frame.class(owner)
		}
	}
	return v
}
