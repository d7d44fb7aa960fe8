package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

func addCollectionFunctions(add func(string, model)) {
	add("list tuple reversed slices.Collect slices.Values", func(c *Call) *Value { return c.listOf(0) })
	add("Array.from", func(c *Call) *Value { return c.mapped(c.listOf(0), c.Arg(1), false) })
	add("set frozenset Set", func(c *Call) *Value {
		v := c.listOf(0)
		v.hashed = c.frame.language() == ir.Python
		return v
	})
	add("sorted natsorted slices.Sorted slices.SortedFunc slices.SortedStableFunc", func(c *Call) *Value { return c.sort(c.listOf(0)) })
	add("enumerate", func(c *Call) *Value {
		v := c.listOf(0)
		v.items = mapItems(v.items, func(item *Item) *Value { return item.tuple(eager(item.unknown()), item.Value) })
		return v
	})
	add("filter", func(c *Call) *Value { return c.filtered(c.listOf(1)) })
	add("map", func(c *Call) *Value { return c.mapped(c.listOf(1), c.Arg(0), false) })
	add("append", func(c *Call) *Value { return c.gather(c.args, func(i int) bool { return i == 0 }) })
	add("itertools.chain slices.Concat slices.AppendSeq", func(c *Call) *Value { return c.gather(c.args, func(int) bool { return true }) })
	add("asyncio.gather", func(c *Call) *Value { return c.gather(c.args, func(int) bool { return false }) })
	add("asyncio.as_completed futures.as_completed", func(c *Call) *Value {
		v := c.listOf(0)
		v.Taints = []*Taint{c.taint(assemble.CompletionOrder, assemble.Request)}
		return v
	})
	add("dict OrderedDict defaultdict Map Object.fromEntries Object.assign", (*Call).newRecord)
	add("Object.keys maps.Keys lo.Keys", func(c *Call) *Value { return c.view(c.find(0), (*Item).Key) })
	add("Object.values maps.Values lo.Values", func(c *Call) *Value { return c.view(c.find(0), (*Item).Value) })
	add("Object.entries", func(c *Call) *Value { return c.view(c.find(0), (*Item).pair) })
}

func (f *frame) listLiteral(n *ir.List) *Value {
	v := f.at(n).list(nil, nil)
	for _, x := range n.Items {
		v.add(f.entry(nil, x), false)
	}
	v.hashed = n.Set
	return f.typed(v, n, n.Type)
}

// add appends an item, or all of a spread, to a list that is still being made.
func (v *Value) add(item *Item, spread bool) {
	if !spread && !item.spread {
		v.items = append(v.items, item)
		return
	}
	at := item.Site
	if s, ok := at.Node.(*ir.Spread); ok {
		at.Node = s.X
	}
	items, order := item.Value().iterate(at)
	v.items = append(v.items, items[:min(len(items), max(maxParts-len(v.items), 0))]...)
	v.Taints = union(v.Taints, order)
	v.frame.e.steps += len(items) / 32
}

func (s Site) gather(args []*argument, spread func(position int) bool) *Value {
	v := s.list(nil, nil)
	for i, arg := range args {
		if arg.Name == "" {
			v.add(arg.Item, spread(i))
		}
	}
	return v
}

func (s Site) joinLists(lists ...Site) *Value {
	v := s.list(nil, nil)
	for _, at := range lists {
		v.add(at.item(at.Value), true)
	}
	return v
}

func (c *Call) listOf(position int) *Value {
	v := c.list(nil, nil)
	if arg := c.find(position); arg != nil {
		v.add(arg.Item, true)
		v.sorted = arg.Value().sorted
	}
	return v
}

func (c *Call) newRecord() *Value {
	v := c.record(nil)
	for _, arg := range c.positional() {
		from := arg.Value()
		if from.Kind == List {
			for _, pair := range from.items {
				v.fields = append(v.fields, &Item{
					Site: pair.Site, Presence: pair.Presence,
					key:   once(func() *Value { return pair.unpack(pair.Value(), 0) }),
					value: once(func() *Value { return pair.unpack(pair.Value(), 1) }),
				})
			}
		} else if from.Kind < Func {
			v.fields = append(v.fields, arg.spreadOf(from))
		}
		v.Taints = union(v.Taints, from.order(arg.Site))
	}
	v.fields = append(v.fields, c.named()...)
	return v
}

// view lists the keys, values or pairs of a record.
func (c *Call) view(of *argument, part func(*Item) *Value) *Value {
	if of == nil {
		return nil
	}
	items, order := of.Value().Items(c.Site)
	v := c.list(mapItems(items, part), order)
	v.sorted = of.Value().sorted
	return v
}

// sort removes every unstable order, and sorts text that is known.
func (s Site) sort(v *Value) *Value {
	s.frame.e.Sorted = append(s.frame.e.Sorted, keep(v.Taints, (*Taint).IsOrder)...)
	c := v.clone()
	c.Taints, c.sorted, c.hashed = keep(v.Taints, isContent), true, false
	call, _ := s.Node.(*ir.Call)
	if call != nil && len(call.Args) <= 1 && !slices.ContainsFunc(c.items, func(i *Item) bool { return !isLiteral(i.Node) }) {
		c.items = slices.Clone(c.items)
		slices.SortStableFunc(c.items, func(a, b *Item) int { return strings.Compare(a.Value().String(), b.Value().String()) })
	}
	return c
}

func isLiteral(n ir.Node) bool {
	_, ok := n.(*ir.Str)
	return ok
}

func (c *Call) filtered(v *Value) *Value {
	test := c.Positional(0)
	switch {
	case test == nil || ir.LastName(test.Node) == "Boolean" || test.Value().IsNil(): // it only drops what is empty
		return v
	case picksByRole(test.Unit().Text(test.Node)):
		return c.unknown()
	}
	return c.slice(v, nil, c.unknown())
}

func (c *Call) mapped(list, fn *Value, flatten bool) *Value {
	if fn == nil {
		return list
	}
	v := c.list(nil, list.Taints)
	v.sorted = list.sorted
	for _, item := range mapItems(list.items, func(item *Item) *Value {
		return item.callWith(item.Value, eager(item.unknown())).apply(fn)
	}) {
		v.add(item, flatten && item.Value().Kind == List)
	}
	return v
}

func isCollectionMethod(name string) bool {
	return slices.Contains([]string{
		"get", "keys", "values", "items", "entries", "copy", "update", "pop", "set", "has", "map", "filter", "format", "join", "list",
	}, name)
}

func (c *Call) collectionMethod(v *Value, at Site) *Value {
	self := &argument{Item: at.item(eager(v))}
	asList := func() *Value {
		list := c.gather([]*argument{self}, func(int) bool { return true })
		list.sorted = v.sorted
		return list
	}
	switch c.Name {
	case "keys":
		return c.view(self, (*Item).Key)
	case "values":
		return c.view(self, (*Item).Value)
	case "items", "entries":
		return c.view(self, (*Item).pair)
	case "copy", "reverse", "toReversed", "flat", "result", "catch", "model_dump":
		return v
	case "sort", "toSorted":
		return c.sort(v)
	case "slice":
		return c.slice(v, c.Arg(0), c.Arg(1))
	}
	if len(c.args) == 0 {
		return nil
	}
	switch c.Name {
	case "get", "pop", "setdefault":
		if v.Kind == Record || v.Kind == Unknown && len(v.Taints) > 0 {
			return either(c.lookup(v, c.args[0].Value()), c.Arg(1))
		}
	case "map", "flatMap":
		return c.mapped(asList(), c.Arg(0), c.Name == "flatMap")
	case "filter":
		return c.filtered(asList())
	case "then":
		return c.callWith(eager(v)).apply(c.Arg(0))
	case "concat":
		return c.gather(append([]*argument{self}, c.args...), func(i int) bool { return i == 0 || c.args[i-1].Value().Kind != Record })
	case "union", "intersection", "difference":
		set := asList()
		set.Taints, set.hashed = nil, c.frame.language() == ir.Python
		return set
	}
	return nil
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
		return c.joinText(v.AsText(at), c.argumentAsText(0).AsText(c.args[0].Site))
	case "WriteByte", "WriteRune":
		return c.joinText(v.AsText(at), c.text(unquoteRune(c.Arg(0))).Pieces)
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
	if position == 1 && c.Name == "Unmarshal" {
		return c.unknown(keep(c.Arg(0).ownTaints(), from(Argument))...)
	}
	if position != 0 {
		return nil
	}
	written := func(text *Value) *Value { return c.joinText(v.AsText(c.args[0].Site), text.AsText(c.Site)) }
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
