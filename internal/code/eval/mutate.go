package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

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

// mutate is a collection or a buffer after a call of one of its methods, or nil
// if the method is none of theirs.
func (c *Call) mutate(v *Value, at Site) *Value {
	if v.owner != nil && v.Kind == Record && !v.hashed {
		return nil
	}
	if c.Name == "sort" {
		return c.sort(v)
	}
	if len(c.args) == 0 {
		return nil
	}
	self := &argument{Item: at.item(eager(v))}
	if v.hashed && v.Kind == List { // adding to a set is not going through it
		self.value = eager(at.list(v.items, nil))
	}
	var list *Value
	switch c.Name {
	case "append", "push", "add", "extend":
		list = c.gather(append([]*argument{self}, c.args...), func(i int) bool { return i == 0 || c.Name == "extend" })
	case "unshift", "insert", "splice":
		list = c.insert(self)
	case "update":
		if v.Kind == List {
			list = c.gather([]*argument{self, c.args[0]}, func(int) bool { return true })
			break
		}
		return v.with(c.spreadOf(c.newRecord()))
	case "set", "setdefault", "Set", "Store":
		return v.with(&Item{Site: c.Site, key: c.args[0].Value, value: func() *Value { return c.Arg(1) }})
	case "write", "Write", "WriteString":
		return c.joinText(v.AsText(v.Site), c.argumentAsText(0).AsText(c.args[0].Site))
	case "WriteByte", "WriteRune":
		return c.joinText(v.AsText(v.Site), c.text(unquoteRune(c.Arg(0))).Pieces)
	default:
		return nil
	}
	list.hashed, list.elem, list.elemIn = v.hashed, v.elem, v.elemIn
	return list
}

func (c *Call) insert(self *argument) *Value {
	added, first := c.args, true
	if c.Name != "unshift" {
		first, added = c.args[0].Value().Name == "0", c.args[1:]
		if c.Name == "splice" && len(added) > 0 {
			added = added[1:]
		}
	}
	args := slices.Concat([]*argument{self}, added)
	if first {
		args = slices.Concat(added, []*argument{self})
	}
	return c.gather(args, func(i int) bool { return args[i] == self })
}

func unquoteRune(v *Value) string {
	if v.Is(Scalar) {
		return strings.ReplaceAll(strings.Trim(v.Name, "'"), `\n`, "\n")
	}
	return v.String()
}

// mutateArgument is an argument after a library's function has changed it, or nil.
func (c *Call) mutateArgument(v *Value, position int) *Value {
	if decoded := c.decodesArguments(position); decoded != nil {
		return decoded
	}
	if position != 0 {
		return nil
	}
	written := func(text *Value) *Value { return c.joinText(v.AsText(v.Site), text.AsText(c.Site)) }
	switch c.Name {
	case "Fprintf":
		return written(c.printfArguments(1))
	case "Fprint", "WriteString":
		return written(c.Arg(1))
	case "Fprintln":
		return c.joinText(written(c.Arg(1)).Pieces, c.text("\n").Pieces)
	case "Execute", "ExecuteTemplate":
		return written(c.executeGoTemplate())
	case "assign", "Copy":
		return v.with(c.spreadOf(c.Arg(len(c.args) - 1)))
	case "shuffle":
		shuffled := v.clone()
		shuffled.Taints = []*Taint{c.taint(assemble.HashOrder, assemble.Request)}
		return shuffled
	}
	if flow.IsSort(c.Node.(*ir.Call)) {
		return c.sort(v)
	}
	return nil
}
