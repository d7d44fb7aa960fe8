package eval

import (
	"slices"
	"strconv"
	"strings"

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

func (f *frame) attr(n *ir.Attr) *Value {
	if n.Name == "url" || n.Name == "dirname" {
		if v := f.at(n).importMeta(); v != nil {
			return v
		}
	}
	return f.at(n).member(f.receiver(n), n.Name)
}

// receiver evaluates the object of an attribute. On self it passes over the
// statements that do not mention the attribute, which in a long method is most.
func (f *frame) receiver(n *ir.Attr) *Value {
	name, ok := n.X.(*ir.Name)
	if !ok || name.Def == nil || !f.isSelfName(name.ID) {
		return f.shared(n.X)
	}
	return f.shared(f.lastTouching(name.Def, n.Name))
}

func (f *frame) lastTouching(def ir.Node, member string) ir.Node {
	for {
		var before ir.Node
		switch d := def.(type) {
		case *ir.Name:
			before = d.Def
		case *flow.Head:
			before = d.Before
		case *flow.Store:
			if key, ok := d.Key.(*ir.Str); ok && key.Value != member {
				before = d.Base
			}
		case *flow.Exit:
			if !strings.Contains(f.unit.Text(d), member) {
				before = d.Head.Before
			}
		case *flow.Merge:
			if !strings.Contains(f.unit.Text(d), member) {
				before = d.Else
			}
		}
		if before == nil {
			return def
		}
		def = before
	}
}

func (f *frame) index(n *ir.Index) *Value {
	at, v, key := f.at(n), f.shared(n.X), f.shared(n.Key)
	if v.Kind >= Func && v.Kind != Module { // type arguments
		return v
	}
	return at.lookup(v, key)
}

func (s Site) lookup(v, key *Value) *Value {
	if name, ok := key.Known(); ok {
		return s.member(v, name)
	}
	if i, ok := v.position(key); ok && v.items[i].Presence == assemble.Always {
		return v.items[i].Value().without(WholeFile)
	}
	if s.frame.language() == ir.Python && v.has(assemble.Clock) && v.Kind == Unknown {
		return s.showClock(v, assemble.Day) // a field of a time, or the date that a split leaves first
	}
	item := oneOf(slices.Concat(v.items, v.Fields()), (*Item).Value)
	if item == nil {
		item = v.anyItem().Value()
	}
	return item.without(WholeFile)
}

func (s Site) unpack(v *Value, i int) *Value {
	switch {
	case v.Kind == List && i < len(v.items) && (s.frame.language() != ir.Go || v.isTuple()):
		return v.items[i].Value()
	case s.frame.language() != ir.Go:
		return s.unknown(keep(v.ownTaints(), isContent)...)
	case i == 0: // the rest is an error or an ok
		return v
	}
	return nil
}

// member is v.name written at a site. It is never nil.
func (s Site) member(v *Value, name string) *Value {
	if m := v.member(name); m != nil {
		return m
	}
	switch {
	case v.Kind == Symbol:
		return s.symbol(v.Name + "." + name)
	case name == "length" || name == "size":
		return s.lengthOf(v)
	case name == "parent" && v.Kind == Text:
		return s.parentPath(v)
	case v.has(assemble.Clock):
		return s.clockField(v, name)
	}
	for v.object != nil && v.base != nil {
		v = v.base
	}
	var taints []*Taint
	for _, t := range v.Taints {
		if t.survives(name) {
			taints = append(taints, t)
		}
	}
	return s.unknown(taints...)
}

// Member is the first of the named fields, methods or constructor arguments that
// the value is known to have. Case and underscores in a name do not matter.
func (v *Value) Member(names ...string) *Value {
	for _, name := range names {
		if name == "" {
			continue
		}
		if field := v.Field(name); field != nil {
			return field.Value()
		}
		if m := v.member(name); m != nil {
			return m
		}
	}
	return nil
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

func (v *Value) member(name string) *Value { return v.memberOf(v, name) }

// memberOf looks in v, which is self or one of the values that self is built on.
func (v *Value) memberOf(self *Value, name string) *Value {
	switch {
	case v == nil:
		return nil
	case v.Kind == Module:
		return v.moduleMember(name)
	case v.Kind == Class:
		return v.owner.member(nil, name)
	case v.Kind == Unknown && v.Made != nil:
		return v.Made.Arg(-1, name)
	case v.Kind != Record:
		return nil
	}
	if v.owner != nil {
		if method := v.owner.method(self, name); method != nil {
			return method
		}
	}
	m, known := v.members[name]
	if !known && !v.frame.e.exhausted() {
		v.frame.e.steps++
		v.remember(name, nil) // in case it depends on itself
		m = v.findMember(self, name)
		v.remember(name, m)
	}
	return m
}

func (o *object) remember(name string, v *Value) {
	if o.members == nil {
		o.members = map[string]*Value{}
	}
	o.members[name] = v
}

func (v *Value) findMember(self *Value, name string) *Value {
	for _, field := range slices.Backward(v.fields) {
		if field.spread {
			if m := field.Value().member(name); m != nil {
				return m
			}
		} else if field.name() == name {
			return field.Value()
		}
	}
	var m *Value
	for _, alternative := range v.alternatives {
		m = merge(m, alternative.memberOf(self, name), v.presence)
	}
	switch {
	case v.isInstance:
		return v.instanceField(name)
	case v.base != nil && v.adjust != nil:
		return v.adjust(name, v.base.memberOf(self, name))
	case v.base != nil:
		return v.base.memberOf(self, name)
	case m == nil && v.owner != nil && v.alternatives == nil: // a Go struct that leaves the field out
		return v.owner.zeroField(v.Site, name)
	}
	return m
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
	places := map[any]int{}
	add := func(field *Item) {
		var key any = field.Site
		if name := field.name(); name != "" {
			named := *field
			named.Name, named.value = name, func() *Value { return v.member(name) }
			field, key = &named, name
		}
		if i, seen := places[key]; seen {
			all[i] = field
		} else if len(all) < maxParts {
			places[key], all = len(all), append(all, field)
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

// spreadOrder is the unstable order that a record takes from those spread into it.
func (v *Value) spreadOrder() []*Taint {
	if v == nil || v.object == nil || v.sorted || v.frame.e.exhausted() {
		return nil
	}
	v.frame.e.steps++
	order := v.base.spreadOrder()
	for _, alternative := range v.alternatives {
		order = union(order, alternative.spreadOrder())
	}
	for _, field := range v.fields {
		if field.spread {
			order = union(order, field.Value().order(field.Site))
		}
	}
	return order
}
