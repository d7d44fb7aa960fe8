package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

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
		if m := v.passedField(name); m != nil {
			return m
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
	if v.Made == nil {
		v.remember(name, field)
		field = c.writtenOutside(name, field)
		if field.Is(List) && field.hashed && len(field.items) == 0 { // a set that starts empty is filled somewhere
			field = field.unknown()
			field.hashed = true
		}
	}
	return field.orType(declared)
}

// passedField is what the callers put in a field of a parameter, or nil.
func (v *Value) passedField(name string) *Value {
	passed := v.passed()
	if !passed.Is(Record) {
		return nil
	}
	defer v.frame.e.detour()() // fields are worked out late, after the search for the callers has ended
	if m := passed.member(name); m != nil && (v.owner.frame.language() != ir.Go || passed.Field(name) != nil) {
		return m
	}
	return nil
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

// afterWrite merges a field or a global with its value after one call of this
// function, which may come at any time.
func (f *frame) afterWrite(before, after *Value, name string) *Value {
	if count := countOf(f.fn, name, before); count != nil {
		return f.at(count).unknown(f.at(count).tally())
	}
	if grew(before, after) && after.Kind == List && after.hashed { // each call adds another
		after = after.clone()
		last := len(after.items) - 1
		after.items = append(slices.Clone(after.items[:last]), after.items[last].withPresence(assemble.Repeated))
	}
	if grew(before, after) && !template.HasWord(f.fn.Name, "remove", "unregister", "delete", "discard") { // what is left keeps its order
		order := f.callOrder(0, flow.Receiver)
		if after.Kind != List && !template.HasWord(f.fn.Name, "register", "add") { // setting a key that is there already keeps its place
			order = drop(order, assemble.CompletionOrder)
		}
		after = withOrder(before, after, order)
	}
	return either(before, after)
}

// countOf finds the statement by which a function counts a variable up or down.
func countOf(fn *ir.Func, name string, before *Value) (count *ir.Assign) {
	number := before.Is(Scalar) && !before.IsNil()
	ir.Walk(fn, func(n ir.Node) bool {
		if s, ok := n.(*ir.Assign); ok && ir.LastName(s.Target) == name && (flow.Counts(s) || number && s.Op == "+") {
			count = s
		}
		return count == nil
	})
	return count
}
