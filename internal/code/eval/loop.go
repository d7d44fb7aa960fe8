package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// maxRounds is the longest list that a loop is run over item by item.
const maxRounds = 64

// rounds are the items that a loop runs for.
func (f *frame) rounds(loop *flow.Loop) ([]*Item, []*Taint) {
	items, order := []*Item{f.unknown(loop.Range).anyItem()}, []*Taint(nil)
	if loop.Over != nil && (!loop.Selects || !picksByRole(f.unit.Text(loop))) {
		over := f.shared(loop.Over)
		if over.Kind == Unknown && over.elem == nil && f.rangesOverNames(loop) {
			over = over.clone()
			over.hashed = true
		}
		switch keysOnly := loop.Source != nil && loop.Source.Value == nil; {
		case over.Kind == Record && keysOnly:
			items, order = over.Items(f.at(loop.Over))
		case over.Kind == Func && keysOnly: // the one variable of a Go iterator
			items, order = over.iterate(f.at(loop.Over))
			items = slices.Clone(items)
			for i, item := range items {
				items[i] = &Item{Site: item.Site, Presence: item.Presence, key: item.value, value: item.value}
			}
		default:
			items, order = over.iterate(f.at(loop.Over))
		}
	}
	if calls := f.callsOf(loop); len(calls) > 0 {
		items = calls
		if i := slices.IndexFunc(calls, func(call *Item) bool { return call.call.races(loop.Func) }); i >= 0 {
			order = union(order, []*Taint{calls[i].completion()})
		}
	}
	if arrivals := f.arrivals(loop); len(arrivals) > 0 { // a channel is made empty, but does not stay so
		items, order = []*Item{f.unknown(loop.Range).anyItem()}, arrivals
	}
	if loop.Concurrent != nil {
		order = union(order, []*Taint{f.at(loop.Concurrent).completion()})
	}
	if len(items) > maxRounds {
		all := items
		items = []*Item{{Site: all[0].Site, Presence: assemble.Repeated, value: once(func() *Value { return oneOf(all, (*Item).Value) })}}
	}
	return items, order
}

// rangesOverNames reports whether a Go loop over a field has names for keys. The
// field is then a map, even if its type is declared in a dependency.
func (f *frame) rangesOverNames(loop *flow.Loop) bool {
	_, isField := loop.Over.(*ir.Attr)
	return isField && f.language() == ir.Go && loop.Source != nil && loop.Source.Key != nil && loop.Source.Value != nil &&
		strings.HasSuffix(strings.ToLower(ir.LastName(loop.Source.Key)), "name")
}

// callsOf are the rounds of a nested function that its enclosing one calls by name.
func (f *frame) callsOf(loop *flow.Loop) (calls []*Item) {
	outer := f.function()
	if loop.Func == nil || loop.Over != nil || loop.Func.Name == "" || outer == nil {
		return nil
	}
	ir.Walk(outer.fn, func(n ir.Node) bool {
		if call, ok := n.(*ir.Call); ok && f.unit.Text(call.Fn) == loop.Func.Name {
			calls = append(calls, &Item{Site: f.at(call), Presence: assemble.Conditional, value: eager(nil), call: f.newCall(call)})
		}
		_, nested := n.(*ir.Func)
		return !nested || n == ir.Node(outer.fn)
	})
	return calls
}

// picksByRole reports whether code sorts messages by their roles, as an adapter
// does. Which message goes where is then unknown.
func picksByRole(code string) bool {
	return slices.ContainsFunc([]string{".role", ".Role", `"role"]`, `'role']`, `"role")`, `'role')`, `"role", `},
		func(use string) bool { return strings.Contains(code, use) })
}

// inRound is the frame of a loop's body for one item.
func (f *frame) inRound(loop *flow.Loop, scope ir.Range, item *Item) *frame {
	inner := &frame{e: f.e, unit: f.unit, outer: f, scope: scope}
	if loop.Func != nil {
		inner = f.enter(loop.Func, nil)
		if inner.call = item.call; loop.Over != nil {
			inner.call = item.callWith(item.Value, eager(item.unknown()))
		}
	}
	inner.loop, inner.round = loop, item
	inner.depth, inner.ascent, inner.once = f.depth, f.ascent, f.once
	return inner
}

func (f *frame) roundOf(loop *flow.Loop) *frame {
	for f != nil && f.loop != loop {
		f = f.outer
	}
	return f
}

func (f *frame) element(n *flow.Element) *Value {
	part := (*Item).Value
	if n.Key {
		part = (*Item).Key
	}
	var v *Value
	if round := f.roundOf(n.Loop); round != nil {
		v = part(round.round)
	} else if at := f.at(n); ir.LastName(n.Loop.Over) == "range" && namesCounter(at.Text()) {
		return at.unknown(at.tally())
	} else {
		items, _ := f.rounds(n.Loop)
		v = oneOf(items, part)
	}
	if n.Loop.Selects && v.has(WholeFile) && f.keepsFew(n.Loop) {
		return v.without(WholeFile)
	}
	return v
}

func (s Site) tally() *Taint {
	t := s.taint(assemble.Tally, assemble.Request)
	if count, ok := s.Node.(*ir.Assign); ok {
		t.What = s.Beside(count.Target).Text()
	}
	return t
}

func (f *frame) loopHead(n *flow.Head) *Value {
	round := f.roundOf(n.Loop)
	switch {
	case round != nil && round.head == n:
		return round.sofar
	case n.Count != nil && round == nil && namesCounter(n.Name): // the sink is inside the loop
		return f.at(n.Count).unknown(f.at(n.Count).tally())
	case n.Count != nil:
		return nil
	}
	return f.optional(n.Before)
}

func (f *frame) loopExit(n *flow.Exit) *Value {
	loop := n.Head.Loop
	before := f.optional(n.Head.Before)
	if before == nil {
		before = f.at(n).nothing().Value()
	}
	if n.Head.Count != nil {
		return nil
	}
	items, order := f.rounds(loop)
	v, added, sorts := before, false, len(f.e.Sorted)
	for _, item := range items {
		round := f.inRound(loop, loop.Range, item)
		round.head, round.sofar = n.Head, v
		after := round.shared(n.After)
		added = added || len(order) > 0 && grew(v, after)
		if item.Presence == assemble.Always && (grew(v, after) || !loop.Selects) {
			v = after
		} else {
			v = merge(v, after, max(item.Presence, assemble.Conditional))
		}
	}
	if v.Kind == List && !added && slices.ContainsFunc(f.e.Sorted[sorts:], func(t *Taint) bool { return slices.Contains(before.Taints, t) }) {
		return f.at(n).sort(before) // the loop is a sort
	}
	if !added || v.Kind == Text && strings.Contains(f.unit.Text(loop), "eplace") { // filling slots in any order gives one text
		return v
	}
	return withOrder(before, v, order)
}

func (f *frame) comprehension(n *ir.Comprehension) *Value {
	var items []*Item
	var order []*Taint
	var run func(f *frame, clauses []*ir.Loop, presence assemble.Presence)
	run = func(f *frame, clauses []*ir.Loop, presence assemble.Presence) {
		if len(clauses) == 0 {
			item := f.entry(n.Key, n.Value)
			item.Presence = presence
			items = append(items, item)
			return
		}
		loop := f.unit.Loop(clauses[0])
		if loop == nil {
			return
		}
		rounds, unstable := f.rounds(loop)
		order = union(order, unstable)
		if loop.Selects {
			presence = max(presence, assemble.Conditional)
		}
		for _, item := range rounds {
			if f.e.steps++; len(items) < maxParts {
				inner := f.inRound(loop, n.Range, item)
				run(inner, clauses[1:], max(presence, item.Presence))
			}
		}
	}
	run(f, n.Clauses, assemble.Always)
	v := f.at(n).list(items, order)
	if n.Key != nil {
		v = f.at(n).record(items)
		v.Taints = order
	}
	v.hashed = n.Set
	return v
}
