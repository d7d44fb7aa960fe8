package eval

import (
	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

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
