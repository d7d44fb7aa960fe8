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

// Items are the entries of a list or the values of a record, with the reasons
// that their order is unstable when they are gone through at a site.
func (v *Value) Items(at Site) ([]*Item, []*Taint) {
	if v.IsNil() {
		return nil, nil
	}
	if v.Kind == Record && (v.owner == nil || v.hashed) {
		return v.entries(), v.order(at)
	}
	return v.iterate(at)
}

// entries are a record's fields, or one that stands for them all.
func (v *Value) entries() []*Item {
	if fields := v.Fields(); len(fields) > 0 {
		return fields
	}
	return []*Item{v.anyItem()}
}

// iterate is what the language's own loop gets from the value.
func (v *Value) iterate(at Site) ([]*Item, []*Taint) {
	switch {
	case v.IsNil():
		return nil, nil
	case v.Kind == List:
		return v.items, v.order(at)
	case v.Kind == Func: // a Go iterator
		if yielded := v.Invoke(); yielded.Kind == List {
			order := drop(yielded.Taints, assemble.HashOrder)
			if len(order) < len(yielded.Taints) { // a container is not at fault; its user is
				order = append(order, at.taint(assemble.HashOrder, assemble.Request))
			}
			return yielded.items, order
		}
	case v.Kind == Record && v.frame.language() == ir.Python:
		return mapItems(v.entries(), (*Item).Key), v.order(at)
	case v.Kind == Record && v.frame.language() == ir.JavaScript:
		return mapItems(v.entries(), (*Item).pair), v.order(at)
	case v.Kind == Record:
		return v.entries(), v.order(at)
	}
	return []*Item{v.anyItem()}, v.order(at)
}

func (i *Item) pair() *Value { return i.tuple(i.Key, i.Value) }

func mapItems(items []*Item, value func(*Item) *Value) []*Item {
	mapped := make([]*Item, len(items))
	for n, item := range items {
		mapped[n] = &Item{Site: item.Site, Presence: item.Presence, value: once(func() *Value { return value(item) })}
	}
	return mapped
}

// anyItem stands for all the items of a value whose items are not known.
func (v *Value) anyItem() *Item {
	item := v.item(once(func() *Value {
		element := v.unknown(keep(v.ownTaints(), isContent)...)
		if v.elem != nil {
			return element.orType(v.elemIn.ofType(ir.Range{}, v.elem))
		}
		return element
	}))
	item.Presence = assemble.Repeated
	return item
}

// order is why going through the value at a site gives an unstable order.
func (v *Value) order(at Site) []*Taint {
	if v.Kind == Text {
		return nil
	}
	if !v.hashed {
		return union(keep(v.Taints, (*Taint).IsOrder), v.spreadOrder())
	}
	if v.Kind == List && len(v.items) <= 1 && (len(v.items) == 0 || v.items[0].Presence != assemble.Repeated) {
		return nil
	}
	volatility := assemble.Session // Python draws its hash seed once
	if at.frame.language() == ir.Go {
		volatility = assemble.Request
	}
	t := at.taint(assemble.HashOrder, volatility)
	t.Of = v
	return []*Taint{t}
}

// rounds are the items that a loop runs for.
func (f *frame) rounds(loop *flow.Loop) ([]*Item, []*Taint) {
	items, order := []*Item{f.unknown(loop.Range).anyItem()}, []*Taint(nil)
	if loop.Over != nil && (!loop.Selects || !picksByRole(f.unit.Text(loop))) {
		over := f.shared(loop.Over)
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
	if loop.Concurrent != nil {
		order = union(order, []*Taint{f.at(loop.Concurrent).completion()})
	}
	if len(items) > maxRounds {
		all := items
		items = []*Item{{Site: all[0].Site, Presence: assemble.Repeated, value: once(func() *Value { return oneOf(all, (*Item).Value) })}}
	}
	return items, order
}

// picksByRole reports whether code sorts messages by their roles, as an adapter
// does. Which message goes where is then unknown.
func picksByRole(code string) bool {
	return slices.ContainsFunc([]string{".role", ".Role", `"role"]`, `'role']`, `"role")`, `'role')`, `"role", `},
		func(use string) bool { return strings.Contains(code, use) })
}

func (s Site) completion() *Taint {
	call := s.Node.(*ir.Call)
	if fn, ok := call.Fn.(*ir.Func); ok {
		s.Node = ir.Range{Start: fn.Start, End: max(fn.ParamsRange.End, fn.Start)}
	} else {
		s.Node = call.Fn
	}
	return s.taint(assemble.CompletionOrder, assemble.Request)
}

// inRound is the frame of a loop's body for one item.
func (f *frame) inRound(loop *flow.Loop, scope ir.Range, item *Item) *frame {
	inner := &frame{e: f.e, unit: f.unit, outer: f, scope: scope}
	if loop.Func != nil {
		inner = f.enter(loop.Func, nil)
		if loop.Over != nil {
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
	if n.Loop.Selects && v.has(WholeFile) {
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
	v := before
	for _, item := range items {
		round := f.inRound(loop, loop.Range, item)
		round.head, round.sofar = n.Head, v
		after := round.shared(n.After)
		if item.Presence == assemble.Always && (grew(v, after) || !loop.Selects) {
			v = after
		} else {
			v = merge(v, after, max(item.Presence, assemble.Conditional))
		}
	}
	return withOrder(before, v, order)
}

// grew reports whether after is before with something added.
func grew(before, after *Value) bool {
	if before == nil {
		return after.Kind == List && len(after.items) > 0
	}
	switch after.Kind {
	case List:
		return len(after.items) > 0 && (len(after.items) > len(before.items) || itemKey(after.items[len(after.items)-1]) != itemKey(before.items[len(before.items)-1]))
	case Text:
		old := before.AsText(before.Site)
		return len(after.Pieces) > len(old) && slices.EqualFunc(old, after.Pieces[:len(old)], func(a, b *Piece) bool { return a.Text == b.Text })
	case Record:
		return after.object != before.object
	}
	return false
}

// withOrder puts the order in which things were added on a collection or a text.
func withOrder(before, after *Value, order []*Taint) *Value {
	if len(order) == 0 || after == nil || after.sorted || !grew(before, after) {
		return after
	}
	v := after.clone()
	switch v.Kind {
	case List:
		if v.items[len(v.items)-1].placed {
			order = drop(order, assemble.CompletionOrder)
		}
		v.Taints = union(v.Taints, order)
	case Text:
		first := len(before.AsText(before.Site))
		if i := slices.IndexFunc(v.Pieces[first:], func(p *Piece) bool { return p.Hole }); i >= 0 {
			first += i
		}
		piece := *v.Pieces[first]
		piece.Taints = union(piece.Taints, order)
		v.Pieces = slices.Clone(v.Pieces)
		v.Pieces[first] = &piece
	default:
		v.object = &object{base: after, adjust: func(name string, m *Value) *Value { return withOrder(before.member(name), m, order) }}
		if fields := after.Fields(); !v.hashed && len(fields) > 0 && fields[len(fields)-1].key != nil {
			v.Taints = union(v.Taints, order)
		}
	}
	return v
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

// callOrder is why the calls of this function come in an unstable order, as when
// a registry is filled from a listing.
func (f *frame) callOrder(depth int) []*Taint {
	if depth > 2 {
		return nil
	}
	var inLoops, others []mention
	for _, m := range f.callsByName() {
		if slices.ContainsFunc(m.unit.Path(m.node), repeats) {
			inLoops = append(inLoops, m)
		} else {
			others = append(others, m)
		}
	}
	var order []*Taint
	for _, c := range slices.Concat(f.callersAmong(inLoops, maxCallers), f.callersAmong(others, 2)) {
		order = union(order, c.LoopOrder())
		if caller := c.frame.function(); caller != nil && caller.call == nil {
			order = union(order, caller.callOrder(depth+1))
		}
		if loop := c.frame.summaryLoop(); f.fn.Async && loop != nil && loop.Over != nil {
			order = union(order, []*Taint{c.taint(assemble.CompletionOrder, assemble.Request)})
		}
	}
	return order
}

func repeats(n ir.Node) bool {
	_, isLoop := n.(*ir.Loop)
	return isLoop || ir.LastName(n) == "map" || ir.LastName(n) == "forEach"
}

func (f *frame) summaryLoop() *flow.Loop {
	if f.summary == nil {
		return nil
	}
	return f.summary.Loop
}

// LoopOrder is why the loops around a site run it in an unstable order.
func (s Site) LoopOrder() []*Taint {
	var order []*Taint
	for _, outer := range s.Unit().Path(s.Node) {
		var loop *flow.Loop
		switch outer := outer.(type) {
		case *ir.Loop:
			loop = s.Unit().Loop(outer)
		case *ir.Func:
			loop = s.Unit().Summary(outer).Loop
		}
		if loop != nil && (loop.Over == nil || !loop.Over.Pos().Holds(s.Node.Pos())) {
			_, unstable := s.frame.rounds(loop)
			order = union(order, unstable)
		}
	}
	return order
}
