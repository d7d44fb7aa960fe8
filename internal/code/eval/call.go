package eval

import (
	"slices"
	"strings"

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
