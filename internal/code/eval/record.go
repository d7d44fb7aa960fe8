package eval

import (
	"slices"
	"strconv"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// An object is the content of a record. A member is worked out only when asked for.
type object struct {
	// fields are laid over base.
	fields []*Item
	base   *Value
	// alternatives are the values that a merged record may be.
	alternatives []*Value
	presence     assemble.Presence
	// mixed means that they are objects of different classes, each with its own methods.
	mixed bool
	// adjust changes each member that base gives.
	adjust func(name string, v *Value) *Value
	// passed is what callers pass for a parameter whose class is declared.
	passed lazy
	// isInstance means that the class gives the members that nothing else does.
	isInstance bool
	init       *frame

	members map[string]*Value
	listed  *[]*Item
}

func (s Site) record(fields []*Item) *Value {
	return &Value{Kind: Record, Site: s, object: &object{fields: fields}}
}

func (s Site) spreadOf(v *Value) *Item { return &Item{Site: s, value: eager(v), spread: true} }

func (f *frame) recordLiteral(n *ir.Record) *Value {
	fields := make([]*Item, len(n.Fields))
	for i, field := range n.Fields {
		fields[i] = f.entry(field.Key, field.Value)
	}
	v := f.at(n).record(fields)
	if n.Type == nil {
		return v
	}
	if typed := f.ofType(n, n.Type); typed.Kind == Record {
		v.owner, v.hashed = typed.owner, typed.hashed
	} else if typed.hashed {
		v.hashed, v.elem, v.elemIn = true, typed.elem, typed.elemIn
	} else if zero := f.zero(n, n.Type); len(fields) == 0 && zero != nil {
		return zero
	}
	return v
}

func (f *frame) entry(key, value ir.Node) *Item {
	item := f.at(value).item(f.lazy(value))
	switch key := key.(type) {
	case nil:
		_, item.spread = value.(*ir.Spread)
	case *ir.Str:
		item.Name = key.Value
	default:
		item.key = f.lazy(key)
	}
	return item
}

// name is a record entry's key, if it has one known value.
func (i *Item) name() string {
	if i.key == nil {
		return i.Name
	}
	return i.key().String()
}

// Key is a record entry's key as a value.
func (i *Item) Key() *Value {
	if i.key != nil {
		return i.key()
	}
	if i.Name == "" {
		return i.unknown()
	}
	return i.text(i.Name)
}

// with is the value with more fields.
func (v *Value) with(fields ...*Item) *Value {
	c := v.clone()
	c.Kind, c.object = Record, &object{base: v, fields: fields}
	c.Taints, c.items, c.Pieces, c.sorted = keep(v.Taints, (*Taint).IsOrder), nil, nil, false
	return c
}

func (f *frame) store(n *flow.Store) *Value {
	base, entry := f.shared(n.Base), f.entry(n.Key, n.Value)
	entry.Site = f.at(n)
	if base.Kind == Unknown && base.has(assemble.Environment) { // an option of a command that is yet to run
		return base
	}
	if base.Kind != List {
		return base.with(entry)
	}
	v := base.clone()
	if i, ok := base.position(entry.Key()); ok {
		entry.Presence = base.items[i].Presence
		v.items = slices.Clone(base.items)
		v.items[i] = entry
	} else {
		entry.placed, entry.Presence = true, assemble.Conditional
		v.items = append(slices.Clip(base.items), entry)
	}
	return v
}

// position turns a constant index into a place in the list, where that is certain.
func (v *Value) position(index *Value) (int, bool) {
	i, err := strconv.Atoi(index.Name)
	if !index.Is(Scalar) || err != nil {
		return 0, false
	}
	if i < 0 {
		i += len(v.items)
	}
	return i, 0 <= i && i < len(v.items)
}

// Field is the first of the named entries that a record or a constructor call
// was given. Case and underscores in a name do not matter.
func (v *Value) Field(names ...string) *Item {
	for _, name := range names {
		for _, field := range v.Fields() {
			if name != "" && ir.SameName(field.Name, name) {
				return field
			}
		}
	}
	return nil
}

// Fields are the entries of a record, or the named arguments that made an object.
func (v *Value) Fields() []*Item {
	switch {
	case v == nil:
		return nil
	case v.Made != nil && (v.Kind != Record || v.isInstance):
		return v.Made.named()
	case v.Kind != Record:
		return nil
	case v.listed == nil:
		v.listed = new([]*Item)
		*v.listed = v.listFields()
	}
	return *v.listed
}

// IsOpen reports whether a record may have more entries than [Value.Fields] lists.
func (v *Value) IsOpen() bool {
	if !v.Is(Record) || v.isInstance {
		return !v.IsNil()
	}
	return v.base != nil && v.base.IsOpen() || slices.ContainsFunc(v.alternatives, (*Value).IsOpen) ||
		slices.ContainsFunc(v.fields, func(f *Item) bool { return f.spread && f.Value().IsOpen() || !f.spread && f.name() == "" })
}

func (v *Value) listFields() []*Item {
	var all []*Item
	byName, bySite := map[string]int{}, map[Site]int{}
	add := func(field *Item) {
		if name := field.name(); name == "" {
			all = putField(all, bySite, field.Site, field)
		} else {
			named := *field
			named.Name, named.value = name, func() *Value { return v.member(name) }
			all = putField(all, byName, name, &named)
		}
	}
	inherited := v.base.Fields()
	for _, alternative := range v.alternatives {
		inherited = slices.Concat(inherited, alternative.Fields())
	}
	for _, field := range slices.Concat(inherited, v.fields) {
		if !field.spread {
			add(field)
			continue
		}
		for _, inner := range field.Value().Fields() {
			add(inner)
		}
	}
	v.frame.e.steps += len(all) / 8
	return all
}

// putField replaces the entry that has the key, or else adds one.
func putField[K comparable](fields []*Item, places map[K]int, key K, field *Item) []*Item {
	if i, seen := places[key]; seen {
		fields[i] = field
	} else if len(fields) < maxParts {
		places[key], fields = len(fields), append(fields, field)
	}
	return fields
}
