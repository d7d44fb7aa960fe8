package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

func (f *frame) attr(n *ir.Attr) *Value {
	if n.Name == "url" || n.Name == "dirname" {
		if v := f.at(n).importMeta(); v != nil {
			return v
		}
	}
	if self, ok := n.X.(*ir.Name); ok && f.e.inTool && n.Name == "params" && f.isSelfName(self.ID) { // an object stands for one call
		return f.at(n).unknown(f.at(n).taint(Argument, assemble.Unknown))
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
	if v.Kind == Unknown && v.has(WholeFile) && f.visitsEveryLine(n.Key) {
		return v
	}
	return at.lookup(v, key)
}

func (s Site) lookup(v, key *Value) *Value {
	if name, ok := key.Known(); ok {
		m := s.member(v, name)
		if v.elem != nil {
			return m.orType(v.elemIn.ofType(s.Node, v.elem))
		}
		return m
	}
	if drawn := keep(key.ownTaints(), from(assemble.Random)); len(drawn) > 0 && v.Kind != Record && !drawn[0].isID() {
		return s.unknown(drawn...)
	}
	if v.Kind == List && key.has(assemble.Clock) { // as with the names of the days
		return s.unknown(keep(key.ownTaints(), from(assemble.Clock))...)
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
	m := v.member(name)
	if (m == nil || m.Kind == Unknown && len(m.Taints) == 0) && name != "" {
		m = either(m, s.frame.graphState(v, name))
	}
	if m != nil {
		return m
	}
	switch {
	case v.Kind == Symbol && slices.Contains(editorState, v.Name+"."+name):
		return s.unknown(s.taint(assemble.Caller, assemble.Request))
	case v.Kind == Symbol && v.Name == "process" && name == "pid":
		return s.unknown(s.taint(assemble.Random, assemble.Session))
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
	if v.owner != nil && !v.mixed {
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
		if v.mixed {
			self = alternative
		}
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

// First is the first of a function's several results, or else the value itself.
func (v *Value) First() *Value {
	if v.isTuple() {
		return v.items[0].Value()
	}
	return v
}
