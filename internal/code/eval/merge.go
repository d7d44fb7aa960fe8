package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// maxParts bounds the pieces of a text and the items of a list.
const maxParts = 4000

// maxFunctions bounds the functions that one call may reach, beyond the first.
const maxFunctions = 5

// either is a value that may be a or b. What only one of them has is conditional.
func either(a, b *Value) *Value { return merge(a, b, assemble.Conditional) }

// merge gives what only one of two values has the presence p.
func merge(a, b *Value, p assemble.Presence) *Value {
	switch {
	case a.IsNil() || a == b:
		return cmp.Or(b, a)
	case b.IsNil():
		return a
	case a.isTuple() && (b.isTuple() && len(a.items) == len(b.items) || b.Kind == Unknown) || a.Kind == Unknown && b.isTuple():
		return eitherResult(a, b)
	case a.Kind == List && b.Kind != Record || b.Kind == List && a.Kind != Record:
		return mergeLists(a, b, p)
	case a.Kind == Record || b.Kind == Record:
		return mergeRecords(a, b, p)
	case a.Kind == Text || b.Kind == Text:
		pieces := mergeRuns(a.AsText(a.Site), b.AsText(b.Site), pieceKey, func(x *Piece) *Piece { return x.withPresence(p) })
		return &Value{Kind: Text, Site: a.Site, Pieces: pieces}
	case a.Kind == Func && b.Kind == Func && a.Node != b.Node && len(a.others) < maxFunctions:
		v := a.clone()
		v.others = slices.Concat(a.others, []*Value{b}, b.others)
		v.others = v.others[:min(len(v.others), maxFunctions)]
		return v
	case a.Kind >= Func:
		return a
	case b.Kind >= Func:
		return b
	case a.Kind == Scalar && b.Kind == Scalar && a.Name == b.Name:
		return a
	}
	known := a
	if a.Kind == Scalar || a.Made == nil && !a.hashed && a.elem == nil && b.Kind == Unknown {
		known = b
	}
	v := known.clone()
	v.Kind, v.Name, v.Taints = Unknown, "", union(a.Taints, b.Taints)
	return v
}

func mergeLists(a, b *Value, p assemble.Presence) *Value {
	if a.Kind != List {
		a, b = b, a
	}
	v := a.clone()
	others, order := b.items, b.Taints
	switch b.Kind {
	case List:
		v.hashed = a.hashed || b.hashed
	case Text:
		others = []*Item{b.item(eager(b))}
	default:
		others, order = []*Item{b.anyItem()}, keep(b.Taints, (*Taint).IsOrder)
	}
	v.items = mergeRuns(a.items, others, itemKey, func(x *Item) *Item { return x.withPresence(p) })
	v.Taints = union(a.Taints, order)
	v.sorted = (a.sorted || len(a.items) == 0) && b.sorted || a.sorted && len(others) == 0
	return v
}

func mergeRecords(a, b *Value, p assemble.Presence) *Value {
	if a.Kind != Record {
		a, b = b, a
	}
	v := a.clone()
	v.object = &object{alternatives: []*Value{a, b}, presence: p}
	v.mixed = b.Kind == Record && a.owner != nil && b.owner != nil && (a.owner != b.owner || a.mixed || b.mixed)
	v.Taints = union(a.Taints, keep(b.Taints, (*Taint).IsOrder))
	v.hashed = a.hashed || b.hashed
	if v.owner == nil && b.Kind == Record {
		v.owner = b.owner
	}
	return v
}

// mergeRuns keeps what a and b start and end with, and marks what lies between.
func mergeRuns[T any, K comparable](a, b []*T, key func(*T) K, mark func(*T) *T) []*T {
	head := 0
	for head < len(a) && head < len(b) && (a[head] == b[head] || key(a[head]) == key(b[head])) {
		head++
	}
	tail := 0
	for head+tail < len(a) && head+tail < len(b) && key(a[len(a)-1-tail]) == key(b[len(b)-1-tail]) {
		tail++
	}
	merged := slices.Clone(a[:head])
	seen := map[K]bool{}
	for _, x := range a[head : len(a)-tail] {
		seen[key(x)] = true
		merged = append(merged, mark(x))
	}
	for _, x := range b[head : len(b)-tail] {
		if !seen[key(x)] && len(merged) < maxParts {
			merged = append(merged, mark(x))
		}
	}
	return append(merged, a[len(a)-tail:]...)
}

type pieceIdentity struct {
	text   string
	hole   bool
	taints int
	first  assemble.Span
}

func pieceKey(p *Piece) pieceIdentity {
	id := pieceIdentity{text: p.Text, hole: p.Hole, taints: len(p.Taints)}
	if len(p.Taints) > 0 {
		id.first = p.Taints[0].Span
	}
	return id
}

func itemKey(i *Item) Site { return i.Site }

func (p *Piece) withPresence(presence assemble.Presence) *Piece {
	if p.Presence >= presence {
		return p
	}
	c := *p
	c.Presence = presence
	return &c
}

// oneOf merges the values of a few items.
func oneOf(items []*Item, value func(*Item) *Value) *Value {
	const sample = 12
	var v *Value
	for _, item := range items[:min(len(items), sample)] {
		v = either(v, value(item))
	}
	return v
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

// Alternatives replaces each item that is one of several records with all of them.
func Alternatives(items []*Item) []*Item {
	const most = 64
	var all []*Item
	for pending := slices.Clone(items); len(pending) > 0; {
		item := pending[0]
		pending = pending[1:]
		v := item.Value()
		if !v.Is(Record) || v.alternatives == nil || len(all)+len(pending) > len(items)+most || !v.alternatives[1].Is(Record) ||
			v.alternatives[0].Node == v.alternatives[1].Node {
			all = append(all, item)
			continue
		}
		for _, alternative := range slices.Backward(v.alternatives) {
			pending = slices.Insert(pending, 0, item.item(eager(alternative)).withPresence(max(item.Presence, assemble.Conditional)))
		}
	}
	return all
}
