package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// A Call is a call whose arguments are evaluated on demand.
type Call struct {
	Site
	// Name is the callee: dotted in full if it is from a library.
	Name string
	args []*argument
	// flat is args with the spreads laid out.
	flat []*argument
}

type argument struct {
	*Item
	// synthetic marks an argument that is not written at its site.
	synthetic bool
}

func (f *frame) newCall(n *ir.Call) *Call {
	c := &Call{Site: f.at(n), Name: ir.LastName(n.Fn), args: make([]*argument, len(n.Args))}
	for i, arg := range n.Args {
		c.args[i] = &argument{Item: f.entry(arg.Key, arg.Value)}
	}
	return c
}

// Call is the call written at a site.
func (s Site) Call() *Call { return s.frame.newCall(s.Node.(*ir.Call)) }

// callWith is a call, made by a library or a framework, of a function that it was given.
func (s Site) callWith(values ...lazy) *Call {
	c := &Call{Site: s}
	for _, v := range values {
		c.args = append(c.args, &argument{s.item(v), true})
	}
	return c
}

// Method is the callee's unqualified name.
func (c *Call) Method() string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] }

func (c *Call) hasSpread() bool {
	return slices.ContainsFunc(c.args, func(a *argument) bool { return a.spread })
}

func (c *Call) arguments() []*argument {
	if !c.hasSpread() {
		return c.args
	}
	if c.flat != nil {
		return c.flat
	}
	c.flat = []*argument{}
	var flat []*argument
	for _, arg := range c.args {
		if !arg.spread {
			flat = append(flat, arg)
			continue
		}
		items := arg.Value().Fields()
		if !strings.HasPrefix(arg.Unit().Text(arg.Node), "**") {
			items, _ = arg.Value().iterate(arg.Site)
		} else {
			items = slices.DeleteFunc(slices.Clone(items), func(i *Item) bool { return i.Name == "" })
		}
		for _, item := range items {
			flat = append(flat, &argument{item, true})
		}
	}
	c.flat = flat
	return flat
}

func (c *Call) find(position int, names ...string) *argument {
	var found *argument
	for _, arg := range c.arguments() {
		if arg.Name == "" {
			if position--; position == -1 {
				found = arg
			}
		} else if slices.Contains(names, arg.Name) {
			return arg
		}
	}
	return found
}

// Arg is the argument with one of the keywords, or else at the position, which
// is negative for none. It is nil if absent.
func (c *Call) Arg(position int, names ...string) *Value {
	if arg := c.find(position, names...); arg != nil {
		return arg.Value()
	}
	return nil
}

// Positional is the argument at a position, or nil.
func (c *Call) Positional(position int) *Item {
	if arg := c.find(position); arg != nil {
		return arg.Item
	}
	return nil
}

func (c *Call) positional() []*Item { return c.where(func(a *argument) bool { return a.Name == "" }) }

func (c *Call) named() []*Item { return c.where(func(a *argument) bool { return a.Name != "" }) }

func (c *Call) where(test func(*argument) bool) []*Item {
	var items []*Item
	for _, arg := range c.arguments() {
		if test(arg) {
			items = append(items, arg.Item)
		}
	}
	return items
}

// Options are the named arguments as a record, whether they are keywords or the
// fields of an object or a struct that is passed.
func (c *Call) Options() *Value {
	var fields []*Item
	for _, arg := range c.positional() {
		if v := arg.Value(); v.Kind == Record || c.frame.language() == ir.JavaScript && v.Kind == Unknown {
			fields = append(fields, arg.spreadOf(v))
		}
	}
	return c.record(append(fields, c.named()...))
}

// taints are those of all the arguments.
func (c *Call) taints() []*Taint {
	var taints []*Taint
	for _, arg := range c.arguments() {
		taints = union(taints, arg.Value().AllTaints(arg.Site))
	}
	return taints
}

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
		return c.projectFunction(callee)
	case callee.Is(Class) && callee.owner.node.Underlying != nil: // a Go conversion
		return c.Arg(0)
	case callee.Is(Class):
		return callee.owner.instance(c.Site, c)
	case callee.Is(Symbol):
		c.Name = callee.Name
		return c.libraryFunction()
	case callee.Is(Text): // a compiled template
		return c.render(callee, c.Site, guessed, c.variables())
	case callee.Is(Module):
		if exported := callee.member("default"); exported != callee {
			return c.apply(exported)
		}
	}
	return c.unknownCall(nil)
}

func (c *Call) projectFunction(callee *Value) *Value {
	fn := callee.Node.(*ir.Func)
	if v := c.wholeRead(); v != nil && !Caps(callee.Site) {
		return v
	}
	if c.frame.e.inTool && len(c.args) > 0 && !slices.ContainsFunc(c.taints(), from(Argument, WholeFile, fileLength)) {
		return callee.frame.resultType(c.unknown(), fn)
	}
	if isAbstract(fn) {
		return callee.frame.resultType(c.unknownCall(callee.self), fn)
	}
	v := c.invoke(callee)
	if capsByName(fn.Name) {
		return v.without(WholeFile)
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
	return c.unknown()
}

// frameFor is nil where a call is recursive or too deep.
func (c *Call) frameFor(callee *Value) *frame {
	fn := callee.Node.(*ir.Func)
	if c.frame.depth >= maxCallDepth || c.frame.e.spent() {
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

// isTuple reports whether the value is several results, as opposed to a list.
func (v *Value) isTuple() bool {
	list, ok := v.Node.(*ir.List)
	if !ok || v.Kind != List || list.Type != nil || len(v.items) != len(list.Items) || len(v.items) < 2 {
		return false
	}
	return v.frame.language() == ir.Go || v.frame.language() == ir.Python && !strings.HasPrefix(v.Unit().Text(list), "[") && !list.Set
}

// eitherResult merges several results place by place.
func eitherResult(a, b *Value) *Value {
	switch {
	case a == nil || !a.isTuple() && !b.isTuple():
		return either(a, b)
	case !a.isTuple():
		a, b = b, a
	}
	v := a.clone()
	v.items = make([]*Item, len(a.items))
	for i, item := range a.items {
		v.items[i] = item.item(once(func() *Value { return either(item.Value(), b.unpack(b, i)) }))
	}
	return v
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

// WholeFiles are the files that a function returns in full when the model calls it as a tool.
func (v *Value) WholeFiles() []*Taint {
	inner := v.frame.enter(v.Node.(*ir.Func), v.owner)
	inner.self, inner.isTool = v.self, true
	v.frame.e.inTool = true
	defer func() { v.frame.e.inTool = false }()
	return inner.result(v.Site).wholeFiles(4)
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

// Self is the object that a method belongs to, or nil for a plain function.
func (v *Value) Self() *Value {
	if v.self != nil || v.owner == nil {
		return v.self
	}
	return v.owner.anyInstance()
}

func (f *frame) isSelf(param int) bool {
	return param == 0 && f.owner != nil && f.language() == ir.Python && !f.fn.DecoratedWith("staticmethod")
}

// position is where a parameter comes among the arguments.
func (f *frame) position(param int) int {
	if f.isSelf(0) {
		return param - 1
	}
	return param
}

func (f *frame) selfName() string {
	switch {
	case f.fn.Receiver != nil:
		return f.fn.Receiver.Name()
	case f.isSelf(0) && len(f.fn.Params) > 0:
		return f.fn.Params[0].Name()
	}
	return "this"
}

func (f *frame) isSelfName(name string) bool {
	for at := f.function(); at != nil; at = at.outer.function() {
		if at.owner != nil {
			return at.selfName() == name
		}
	}
	return false
}

func (f *frame) receiverValue() *Value {
	switch {
	case f.owner != nil && f.fn.DecoratedWith("classmethod"):
		return &Value{Kind: Class, Site: f.owner.frame.at(f.owner.node), owner: f.owner}
	case f.self != nil:
		return f.self
	case f.owner == nil:
		return nil
	case f.owner.node.Underlying != nil:
		return f.ofType(f.fn.Receiver, f.fn.Receiver.Type)
	}
	return f.owner.anyInstance()
}

func (f *frame) param(p *flow.Param) *Value {
	if p.Index == flow.Receiver || f.isSelf(p.Index) {
		return f.receiverValue()
	}
	param, at := f.fn.Params[p.Index], f.at(p)
	switch {
	case f.call != nil:
		return f.typed(f.argument(f.call, p.Index), p, param.Type)
	case f.isTool:
		return at.unknown(at.taint(Argument, assemble.Unknown))
	case f.summary.Loop != nil && f.summary.Loop.Over != nil && p.Index == 0:
		return f.element(&flow.Element{Range: p.Range, Loop: f.summary.Loop})
	}
	passed := once(func() *Value { return f.passedByCallers(p.Index) })
	declared := f.ofType(p, param.Type)
	switch {
	case declared.Kind == Record:
		declared.passed = passed
		return declared
	case declared.hashed && f.language() == ir.Go:
		return declared
	}
	return passed().orType(declared)
}

// argument is what one call passes for a parameter.
func (f *frame) argument(c *Call, index int) *Value {
	param := f.fn.Params[index]
	switch {
	case param.Rest:
		items := c.positional()
		return f.at(param).list(items[min(f.position(index), len(items)):], nil)
	case param.Keywords:
		return f.at(param).record(c.where(func(a *argument) bool { return a.Name != "" && !hasParam(f.fn, a.Name) }))
	}
	if v := c.Arg(f.position(index), param.Name()); v != nil {
		return v
	}
	if param.Default == nil && f.language() == ir.JavaScript && !c.hasSpread() {
		return f.at(param).nothing().Value()
	}
	return f.optional(param.Default)
}

// change is a value after a call that was made for its effect.
func (f *frame) change(n *flow.Change) *Value {
	base, c := f.shared(n.Base), f.newCall(n.Call)
	if n.Arg == flow.Receiver {
		if v := c.mutate(base, f.at(n.Base)); v != nil {
			return v
		}
	} else if v := c.mutateArgument(base, n.Arg); v != nil {
		return v
	}
	if base.Kind != List && base.Kind != Record && (base.Kind != Text || f.language() != ir.Go) || base.object != nil && base.isInstance && base.Made == nil {
		return base
	}
	callee := f.shared(n.Call.Fn)
	if callee.Kind != Func {
		return base
	}
	inner := c.frameFor(callee)
	if inner == nil {
		return base
	}
	if changed := inner.summary.Changed[inner.paramFor(n)]; changed != nil {
		return inner.shared(changed)
	}
	return base
}

// paramFor names the parameter that receives what a change is about.
func (f *frame) paramFor(n *flow.Change) string {
	if n.Arg == flow.Receiver {
		return f.selfName()
	}
	if keyword := n.Call.Args[n.Arg].KeyName(); keyword != "" {
		return keyword
	}
	for i, p := range f.fn.Params {
		if f.position(i) == n.Arg && !p.Rest {
			return p.Name()
		}
	}
	return ""
}
