package flow

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

func (a *analysis) expr(x ir.Node) {
	switch x := x.(type) {
	case nil:
	case *ir.Name:
		a.use(x)
	case *ir.Assign:
		a.assign(x)
	case *ir.Func:
		a.closure(x, nil, nil)
	case *ir.Class:
		a.class(x)
	case *ir.Call:
		a.call(x, false)
	case *ir.Comprehension:
		a.comprehension(x, x.Clauses)
	case *ir.Yield:
		a.expr(x.X)
		a.yield(x.Range, x.X)
	default:
		ir.Children(x, a.expr)
	}
}

func (a *analysis) use(name *ir.Name) {
	if v := a.find(name.ID); v != nil && v.def != nil {
		name.Def = a.read(v)
	} else if a.scope.outer != nil {
		name.Def = &Free{name.Range, name.ID, a.scope}
	}
}

// class links the expressions of a class body. Its members are found by name,
// and are no variables.
func (a *analysis) class(c *ir.Class) {
	for _, x := range slices.Concat(c.Decorators, c.Bases) {
		a.expr(x)
	}
	for _, stmt := range c.Body {
		if member, ok := stmt.(*ir.Assign); ok {
			a.expr(member.Value)
		}
	}
}

func (a *analysis) comprehension(c *ir.Comprehension, clauses []*ir.Loop) {
	if len(clauses) == 0 {
		a.expr(c.Key)
		a.expr(c.Value)
		return
	}
	// Its variables are its own, even in Python.
	outer := a.scope
	a.scope = &scope{fn: outer.fn, outer: outer, vars: map[string]*variable{}, summary: outer.summary}
	a.loop(clauses[0], func() { a.comprehension(c, clauses[1:]) })
	a.scope = outer
}

func (a *analysis) call(c *ir.Call, spawned bool) {
	var over ir.Node
	method, isMethod := c.Fn.(*ir.Attr)
	if isMethod && slices.Contains([]string{"forEach", "map", "flatMap", "Range"}, method.Name) {
		over = method.X
	}
	if fn, ok := c.Fn.(*ir.Func); ok && spawned {
		a.closure(fn, nil, c)
	} else {
		a.expr(c.Fn)
	}
	for _, arg := range c.Args {
		fn, ok := arg.Value.(*ir.Func)
		switch {
		case !ok:
			a.expr(arg.Value)
		case over != nil && awaits(fn), isMethod && (method.Name == "Go" || method.Name == "then") && len(a.loops) > a.loopsOutside():
			a.closure(fn, over, c)
		default:
			a.closure(fn, over, nil)
		}
	}
	if a.file.Language == ir.Go && ir.LastName(c.Fn) == "yield" && len(c.Args) > 0 {
		a.yield(c.Range, c.Args[len(c.Args)-1].Value)
	}
}

func awaits(fn *ir.Func) bool {
	return fn.Async && ir.Any(fn, func(n ir.Node) bool { wait, ok := n.(*ir.Unary); return ok && wait.Op == "await" })
}

// mutators are the methods that change their receiver in the three standard libraries.
var mutators = []string{
	"append", "extend", "insert", "add", "update", "setdefault", "sort", "clear", "write",
	"push", "unshift", "splice", "set", "Set", "Store", "Write", "WriteString", "WriteByte", "WriteRune",
}

// effects records that a call made for its effect may change what it was given.
func (a *analysis) effects(c *ir.Call) {
	name := ir.LastName(c.Fn)
	if method, ok := c.Fn.(*ir.Attr); ok && !a.isPackage(method.X) {
		mutates := slices.Contains(mutators, name)
		if mutates || a.isLocal(method.X) {
			a.update(method.X, &Change{c.Range, method.X, c, Receiver}, c.Range)
		}
		if mutates {
			return
		}
	}
	for i, arg := range c.Args {
		if a.isLocal(arg.Value) || i == 0 && IsSort(c) {
			a.update(arg.Value, &Change{c.Range, arg.Value, c, i}, c.Range)
		}
	}
}

// IsSort reports whether the call says by its name that it sorts.
func IsSort(c *ir.Call) bool {
	if method, ok := c.Fn.(*ir.Attr); ok && ir.LastName(method.X) == "sort" {
		return true
	}
	name := ir.LastName(c.Fn)
	return strings.Contains(name, "sort") || strings.Contains(name, "Sort") || name == "orderBy"
}

func (a *analysis) isPackage(x ir.Expr) bool {
	name, ok := x.(*ir.Name)
	return ok && a.file.Language == ir.Go && a.find(name.ID) == nil &&
		slices.ContainsFunc(a.file.Imports, func(i *ir.Import) bool { return importName(i) == name.ID })
}

// isLocal reports whether x is a function's variable, other than its receiver.
func (a *analysis) isLocal(x ir.Expr) bool {
	name, ok := x.(*ir.Name)
	if !ok || name.ID == "self" || name.ID == "this" {
		return false
	}
	v := a.find(name.ID)
	if v == nil || v.global {
		return false
	}
	switch def := v.def.(type) {
	case *ir.Import, *ir.Func, *ir.Class:
		return false
	case *Param:
		return def.Index != Receiver
	}
	return v.scope.fn == nil || v.scope.fn.Receiver == nil || v.scope.fn.Receiver.Name() != name.ID
}
