package eval

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// order is why going through the value at a site gives an unstable order.
func (v *Value) order(at Site) []*Taint { return v.orderBeyond(at, map[*object]bool{}) }

// orderBeyond skips the records already seen. Branches share the record that they
// started from, so the ways to reach one double with each branch.
func (v *Value) orderBeyond(at Site, seen map[*object]bool) []*Taint {
	if v.Kind == Text {
		return nil
	}
	if !v.hashed {
		return union(keep(v.Taints, (*Taint).IsOrder), v.spreadOrder(seen))
	}
	if v.Kind == List && len(v.items) <= 1 && (len(v.items) == 0 || v.items[0].Presence != assemble.Repeated) {
		return nil
	}
	volatility := assemble.Session // Python draws its hash seed once
	if at.frame.language() == ir.Go {
		if isDeclaredList(at.Node) {
			return nil
		}
		volatility = assemble.Request
	}
	t := at.taint(assemble.HashOrder, volatility)
	t.Of = v
	return []*Taint{t}
}

// isDeclaredList reports whether a Go variable is a slice, and so holds a map only
// in a case of a type switch that does not run.
func isDeclaredList(n ir.Node) bool {
	name, ok := n.(*ir.Name)
	if !ok {
		return false
	}
	var declared *ir.Type
	switch def := name.Def.(type) {
	case *ir.Typed:
		declared = def.Type
	case *flow.Param:
		if def.Index != flow.Receiver {
			declared = def.Func.Params[def.Index].Type
		}
	}
	return declared != nil && declared.Kind == ir.ListType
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
		if before.Kind == Unknown { // its hole is named after wherever it was used
			return len(after.Pieces) > 1 && after.Pieces[0].Hole && !after.Pieces[0].template
		}
		old := before.AsText(before.Site)
		return len(after.Pieces) > len(old) && slices.EqualFunc(old, after.Pieces[:len(old)], func(a, b *Piece) bool { return a.Text == b.Text || a.Hole && b.Hole })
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
		v.object = &object{base: after, adjust: func(name string, m *Value) *Value {
			if field := after.Field(name); field != nil && field.key != nil || after.hashed && !isAddedBeside(m, order[0]) { // copied by its key, not added to
				return m
			}
			return withOrder(before.member(name), m, order)
		}}
		if fields := after.Fields(); !v.hashed && v.frame.language() != ir.Go && (len(fields) > 0 && fields[len(fields)-1].key != nil || after.endsInOpenSpread()) {
			v.Taints = union(v.Taints, order)
		}
	}
	return v
}

// callOrder is why the calls of this function come in an unstable order, as when
// a registry is filled from a listing. holder is the parameter with the registry.
func (f *frame) callOrder(depth, holder int) []*Taint {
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
		next := flow.Receiver
		switch origin := c.origin(f, holder).(type) {
		case *flow.Element: // each round fills a registry of its own
			continue
		case *flow.Param:
			if !c.frame.frameOf(origin.Func).isSelf(origin.Index) {
				next = origin.Index
			}
		}
		order = union(order, c.LoopOrder())
		if caller := c.frame.function(); caller != nil && caller.call == nil {
			order = union(order, caller.callOrder(depth+1, next))
		}
		if loop := c.frame.summaryLoop(); f.fn.Async && loop != nil && loop.Over != nil || c.races(f.fn) {
			order = union(order, []*Taint{c.taint(assemble.CompletionOrder, assemble.Request)})
		}
	}
	return order
}

// origin is where the variable comes from that a call passes for a parameter of
// the callee. It is nil if no variable is passed.
func (c *Call) origin(callee *frame, param int) (def ir.Node) {
	if method, ok := c.Node.(*ir.Call).Fn.(*ir.Attr); ok && param == flow.Receiver {
		def = method.X
	} else if 0 <= param && param < len(callee.fn.Params) {
		if arg := c.find(callee.position(param), callee.fn.Params[param].Name()); arg != nil {
			def = arg.Node
		}
	}
	for {
		switch d := def.(type) {
		case *ir.Name:
			def = d.Def
		case *ir.Attr:
			def = d.X
		case *flow.Change:
			def = d.Base
		case *flow.Store:
			def = d.Base
		case *flow.Merge:
			def = d.Else
		case *flow.Head:
			def = d.Before
		case *flow.Exit:
			def = d.Head.Before
		case *flow.Unpack:
			def = d.X
		default:
			return def
		}
	}
}

func repeats(n ir.Node) bool {
	switch n.(type) {
	case *ir.Loop, *ir.Comprehension:
		return true
	}
	return ir.LastName(n) == "map" || ir.LastName(n) == "forEach"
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

// spreadOrder is the unstable order that a record takes from those spread into it.
func (v *Value) spreadOrder(seen map[*object]bool) []*Taint {
	if v == nil || v.object == nil || v.sorted || seen[v.object] || v.frame.e.exhausted() {
		return nil
	}
	seen[v.object] = true
	v.frame.e.steps++
	order := v.base.spreadOrder(seen)
	for _, alternative := range v.alternatives {
		order = union(order, alternative.spreadOrder(seen))
	}
	for _, field := range v.fields {
		if field.spread {
			order = union(order, field.Value().orderBeyond(field.Site, seen))
		}
	}
	return order
}

// isAddedBeside reports whether a list's last item is written after a loop's
// start, in the same function.
func isAddedBeside(list *Value, loop *Taint) bool {
	if !list.Is(List) || len(list.items) == 0 {
		return false
	}
	last := list.items[len(list.items)-1]
	return last.SharesFunction(loop.Site) && last.Span().Start > loop.Span.Start
}

// endsInOpenSpread reports whether the last change to a record merged in entries that are not known.
func (v *Value) endsInOpenSpread() bool {
	if v.alternatives != nil { // a loop's round may not run
		v = v.alternatives[1]
	}
	if !v.Is(Record) || v.base == nil || len(v.fields) == 0 {
		return false
	}
	last := v.fields[len(v.fields)-1]
	return last.spread && last.Value().IsOpen()
}
