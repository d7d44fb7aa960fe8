package eval

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// A class is a class or a named type of the project.
type class struct {
	node  *ir.Class
	frame *frame
	// lineage is the class and its ancestors in the project, nearest first.
	lineage   []*class
	goMethods map[string]Site
	// any is the instance that stands for all of them.
	any *Value
}

func (f *frame) class(n *ir.Class) *class {
	if f.e.classes[n] == nil {
		f.e.classes[n] = &class{node: n, frame: f}
	}
	return f.e.classes[n]
}

func (c *class) ancestors() []*class {
	if c.lineage == nil {
		c.lineage = []*class{c}
		for _, base := range c.node.Bases {
			if v := c.frame.shared(base); v.Kind == Class {
				for _, a := range v.owner.ancestors() {
					if !slices.Contains(c.lineage, a) {
						c.lineage = append(c.lineage, a)
					}
				}
			}
		}
	}
	return c.lineage
}

func (c *class) isRelated(other *class) bool {
	return slices.Contains(c.ancestors(), other) || slices.Contains(other.ancestors(), c)
}

// declaration finds a member in the class body or an ancestor's.
func (c *class) declaration(name string) (*ir.Assign, *class) {
	if member := c.own(name); member != nil {
		return member, c
	}
	for _, a := range c.ancestors()[1:] {
		if member := a.own(name); member != nil {
			return member, a
		}
	}
	return nil, nil
}

func (c *class) own(name string) (found *ir.Assign) {
	for _, stmt := range c.node.Body {
		member, ok := stmt.(*ir.Assign)
		if !ok || ir.LastName(member.Target) != name {
			continue
		}
		if fn, ok := member.Value.(*ir.Func); found == nil || !ok || !fn.DecoratedWith("setter") && len(fn.Body) > 0 {
			found = member
		}
	}
	return found
}

// member is a method or a class-level value.
func (c *class) member(self *Value, name string) *Value {
	if method := c.method(self, name); method != nil {
		return method
	}
	if member, owner := c.declaration(name); member != nil {
		return owner.frame.shared(member)
	}
	return nil
}

// method is a method bound to self, or the value of a property.
func (c *class) method(self *Value, name string) *Value {
	at, owner := c.findMethod(name)
	fn, ok := at.Node.(*ir.Func)
	if !ok {
		return nil
	}
	method := &Value{Kind: Func, Site: at, owner: owner, self: self}
	if self != nil && fn.DecoratedWith("property", "cached_property") {
		return (&Call{Site: at}).invoke(method)
	}
	return method
}

func (c *class) findMethod(name string) (Site, *class) {
	if member, owner := c.declaration(name); member != nil {
		return owner.frame.at(member.Value), owner
	}
	if c.frame.language() != ir.Go {
		return Site{}, nil
	}
	for _, a := range c.ancestors() {
		at, known := a.goMethods[name]
		if !known {
			for method := range a.receivers(name, methodDefinition) {
				if method.Node.(*ir.Func).Name == name {
					at = method
					break
				}
			}
			if a.goMethods == nil {
				a.goMethods = map[string]Site{}
			}
			a.goMethods[name] = at
		}
		if at.Node != nil {
			return at, a
		}
	}
	return Site{}, nil
}

// receivers yields a Go type's methods from the files that mention a word.
func (c *class) receivers(word string, as usage) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		for module := range c.frame.modules(search{word: word, as: as, with: c.node.Name, dir: path.Dir(c.frame.unit.Source.Path)}) {
			for _, stmt := range module.unit.Body {
				fn, ok := stmt.(*ir.Func)
				if ok && fn.Receiver != nil && fn.Receiver.Type.BaseName() == c.node.Name && !yield(module.at(fn)) {
					return
				}
			}
		}
	}
}

// methodsMentioning lists the methods whose text has .name in it.
func (c *class) methodsMentioning(name string) []*Value {
	var methods []*Value
	for _, a := range c.ancestors() {
		add := func(at Site) {
			if _, ok := at.Node.(*ir.Func); ok && strings.Contains(at.Unit().Text(at.Node), "."+name) {
				methods = append(methods, &Value{Kind: Func, Site: at, owner: a})
			}
		}
		if c.frame.language() == ir.Go {
			for at := range a.receivers(name, fieldWrite) {
				add(at)
			}
		}
		for _, stmt := range a.node.Body {
			if member, ok := stmt.(*ir.Assign); ok {
				add(a.frame.at(member.Value))
			}
		}
	}
	return methods
}

func (c *class) constructor() *Value {
	for _, name := range []string{"__init__", "constructor"} {
		if init := c.method(nil, name); init != nil {
			return init
		}
	}
	return nil
}

// instance makes an object. Without a call its arguments come from wherever the
// class is constructed.
func (c *class) instance(at Site, made *Call) *Value {
	return &Value{Kind: Record, Site: at, Made: made, owner: c, object: &object{isInstance: true}}
}

func (c *class) anyInstance() *Value {
	if c.any == nil {
		c.any = c.instance(c.frame.at(c.node), nil)
	}
	return c.any
}

// instanceField is what construction leaves in a field, with all that the
// methods may do to it later.
func (v *Value) instanceField(name string) *Value {
	c := v.owner
	member, declarer := c.declaration(name)
	var declared *Value
	if member != nil {
		declared = declarer.frame.ofType(member, member.Type)
		if c.frame.language() == ir.Go && (declared.hashed || declared.Kind == Record) || member.Type != nil && member.Type.Kind == ir.BoolType {
			return declared // the type says all that matters
		}
	}
	if v.passed != nil && !isSetting(name) {
		if passed := v.passed(); passed.Is(Record) {
			if m := passed.member(name); m != nil && (c.frame.language() != ir.Go || passed.Field(name) != nil) {
				return m
			}
		}
	}
	if v.Made == nil && v != c.anyInstance() {
		return c.anyInstance().member(name)
	}
	if v.frame.e.spent() {
		return declared
	}
	field := v.constructed(name)
	if field == nil && member != nil && v.Made == nil && member.Value == nil {
		field = declared // it may be set where we cannot see
	} else if field == nil && member != nil {
		field = declarer.frame.shared(member)
	}
	field = field.orType(declared)
	if v.frame.e.inTool || isSetting(name) || field.Is(Record) && field.isInstance {
		return field
	}
	for _, method := range c.methodsMentioning(name) {
		fn := method.Node.(*ir.Func)
		if isConstructor(fn) && fn.Name != "__post_init__" || v.frame.e.spent() && field.Is(Unknown) {
			continue
		}
		writer := method.frame.enter(fn, method.owner)
		writer.self, writer.next, writer.ascent = v, v.frame, v.frame.ascent+1
		v.remember(name, field)
		if after := writer.leftIn(name); after != nil && after != field {
			field = writer.afterWrite(field, after, name)
		}
	}
	return field.orType(declared)
}

// leftIn is the value that this method leaves in a field of its receiver, or nil
// if it does not write to it.
func (f *frame) leftIn(field string) *Value {
	changed := f.summary.Changed[f.selfName()]
	if changed == nil {
		return nil
	}
	self := f.shared(f.lastTouching(changed, field))
	if self == f.self {
		return nil
	}
	return self.member(field)
}

func (v *Value) constructed(name string) *Value {
	init := v.owner.constructor()
	if init == nil {
		return v.givenAtConstruction(name)
	}
	if v.init == nil {
		v.init = init.frame.enter(init.Node.(*ir.Func), init.owner)
		v.init.self, v.init.call = v, v.Made
		if v.Made != nil {
			v.init.calledFrom(v.Made.Site)
		}
	}
	for f, hops := v.init, 0; f != nil && hops < 4; f, hops = f.superInit(), hops+1 {
		if field := f.leftIn(name); field != nil {
			return field
		}
	}
	return nil
}

// superInit is the frame of the ancestor's constructor that this one calls.
func (f *frame) superInit() *frame {
	for _, stmt := range f.fn.Body {
		call, ok := stmt.(*ir.Call)
		if !ok || !strings.HasPrefix(f.unit.Text(call), "super(") || len(f.owner.ancestors()) < 2 {
			continue
		}
		if init := f.owner.ancestors()[1].constructor(); init != nil {
			init.self = f.self
			return f.newCall(call).frameFor(init)
		}
	}
	return nil
}

// givenAtConstruction reads a field of a data class or a struct.
func (v *Value) givenAtConstruction(name string) *Value {
	c := v.owner
	if v.Made != nil {
		position := slices.IndexFunc(c.node.Body, func(s ir.Stmt) bool {
			member, ok := s.(*ir.Assign)
			return ok && ir.LastName(member.Target) == name
		})
		if len(c.ancestors()) > 1 {
			position = -1
		}
		return v.Made.Arg(position, name)
	}
	if member, _ := c.declaration(name); member == nil || c.node.Interface || c.frame.e.inTool || isSetting(name) {
		return nil
	}
	defer c.frame.e.detour()()
	var given *Value
	for _, at := range c.constructions(name) {
		if field := at.Value().Field(name); field != nil {
			given = either(given, field.Value())
		}
	}
	return given
}

func (c *class) zeroField(at Site, name string) *Value {
	member, declarer := c.declaration(name)
	if member == nil {
		return nil
	}
	if zero := declarer.frame.zero(member, member.Type); zero != nil && len(c.methodsMentioning(name)) == 0 {
		return zero
	}
	return c.instance(at, &Call{Site: at}).member(name)
}
