package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

func addCollectionFunctions(add func(string, model)) {
	add("list tuple reversed slices.Collect slices.Values dict.fromkeys uniq uniqBy lodash.compact lo.Uniq lo.UniqBy lo.Compact", func(c *Call) *Value { return c.listOf(0) })
	add("Array.from lo.Map", func(c *Call) *Value { return c.mapped(c.listOf(0), c.Arg(1), false) })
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
	add("itertools.islice", func(c *Call) *Value { // the last argument is the end, unless there is a step
		if len(c.args) < 2 || len(c.args) > 3 {
			return nil
		}
		end := c.args[len(c.args)-1]
		if value, _ := end.frame.constant(end.Node); value == "nil" {
			return c.listOf(0)
		}
		return c.slice(c.listOf(0), nil, end.Value())
	})
	add("zip", (*Call).zipped)
	add("Promise.allSettled", func(c *Call) *Value {
		v := c.listOf(0)
		v.items = mapItems(v.items, func(item *Item) *Value {
			return item.record([]*Item{{Site: item.Site, Name: "value", value: item.Value}})
		})
		return v
	})
	add("asyncio.wait futures.wait", func(c *Call) *Value { // the tasks that are done are a set
		done := c.listOf(0)
		done.Taints = []*Taint{c.taint(assemble.CompletionOrder, assemble.Request)}
		return c.tuple(eager(done), eager(c.unknown()))
	})
	add("lo.Filter slices.DeleteFunc", func(c *Call) *Value { return c.slice(c.listOf(0), nil, c.unknown()) })
	add("lo.MapToSlice", func(c *Call) *Value { return c.view(c.find(0), func(i *Item) *Value { return i.unknown() }) })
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
	if !item.spread || !item.Value().hashed || at.frame.language() != ir.Go { // Go spreads no map, so it is another case of a type switch
		v.Taints = union(v.Taints, order)
	}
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

// zipped has the items and the order of its first list. What is paired with them is unknown.
func (c *Call) zipped() *Value {
	v := c.listOf(0)
	v.items = mapItems(v.items, func(item *Item) *Value { return item.tuple(item.Value, eager(item.unknown())) })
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

// reduced folds a list into a text. It is nil for any other fold.
func (c *Call) reduced(list *Value) *Value {
	start := c.Arg(1)
	if start == nil || start.Kind != Text && start.Kind != Unknown || len(list.items) > maxRounds {
		return nil
	}
	v := start
	for _, item := range list.items {
		next := item.callWith(eager(v), item.Value).apply(c.Arg(0))
		if !next.Is(Text) {
			return nil
		}
		v = next
	}
	if strings.Contains(c.Text(), "eplace") { // filling slots in any order gives one text
		return v
	}
	return withOrder(start, v, list.Taints)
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
		if v.Kind == Record || v.Kind == Unknown && (len(v.Taints) > 0 || v.elem != nil || ir.LastName(at.Node) == "state") {
			return either(c.lookup(v, c.args[0].Value()), c.Arg(1))
		}
	case "at":
		if v.Kind == List {
			return c.lookup(v, c.args[0].Value())
		}
	case "map", "flatMap":
		return c.mapped(asList(), c.Arg(0), c.Name == "flatMap")
	case "filter":
		return c.filtered(asList())
	case "submit": // to an executor
		if c.Arg(0).Is(Func) {
			return c.callArgument(0)
		}
	case "run_in_executor":
		return c.callArgument(1)
	case "run_until_complete", "create_task":
		return c.Arg(0)
	case "reduce":
		return c.reduced(asList())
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
