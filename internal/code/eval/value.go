package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// A Kind is what is known of a value.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Scalar       // a number, a boolean or nil
	Text
	List
	Record // also a map and an instance
	Func
	Class
	Module
	Symbol // something imported from outside the project
)

// A Value is all that an expression may be. It does not change once it is made.
// Its methods accept nil, which stands for a value that is absent.
type Value struct {
	Kind Kind
	// Site is where the value is made.
	Site
	// Name is a scalar as written, a symbol's dotted name or a module's path.
	Name   string
	Pieces []*Piece
	// Taints are why an unknown value varies, or why a collection's order does.
	Taints []*Taint
	// Made is the call that made a library's object or an instance of a class.
	Made *Call

	items []*Item
	*object
	// owner is the class of a class, an instance or a method; self is a method's receiver.
	owner *class
	self  *Value
	// others are the other functions that a function may be.
	others []*Value
	// hashed marks a Python set or a Go map, and sorted a collection that was sorted.
	hashed, sorted bool
	// elem is the declared type of the items, as written in the unit of elemIn.
	elem   *ir.Type
	elemIn *frame
}

type lazy = func() *Value

func eager(v *Value) lazy { return func() *Value { return v } }

func once(compute lazy) lazy {
	var v *Value
	started := false
	return func() *Value {
		if !started {
			started = true
			v = compute()
		}
		return v
	}
}

// A Piece is a run of a text: known, or a hole with Text as its expression.
type Piece struct {
	Site
	// Span is where it is written, which for a template is not in the code.
	Span assemble.Span
	// Format is what follows the colon where a hole is in an f-string.
	Format string
	// Slot is the template's slot that a hole was put into, if any.
	Slot     assemble.Span
	Text     string
	Hole     bool
	Presence assemble.Presence
	Taints   []*Taint
	// inherited marks the hole that stands for the prompt that a hook is given.
	inherited bool
	// isRoot marks the hole that stands for the project's folder in a path.
	isRoot bool
	// filled marks a hole that was put into a template, and so is no template itself.
	filled bool
	// template marks an unknown template that values were put into.
	template bool
	// loose marks a hole that is still where its value was made, for want of a better place.
	loose bool
}

// IsTemplate reports whether the piece is a hole that stands for an unknown template.
func (p *Piece) IsTemplate() bool { return p.template }

// An Item is one entry of a list or a record.
type Item struct {
	Site
	Presence assemble.Presence
	// Name is a record entry's key, if it is known.
	Name  string
	key   lazy
	value lazy
	// spread marks a record entry that stands for all the entries of its value.
	spread bool
	// placed marks an item stored by index, whose place does not depend on timing.
	placed bool
	// call is the call of a nested function that the item stands for.
	call *Call
}

// Value evaluates the item.
func (i *Item) Value() *Value {
	if v := i.value(); v != nil {
		return v
	}
	return i.unknown()
}

func (i *Item) withPresence(p assemble.Presence) *Item {
	if i.Presence >= p {
		return i
	}
	c := *i
	c.Presence = p
	return &c
}

func (f *frame) unknown(n ir.Node) *Value { return &Value{Site: f.at(n)} }

func (s Site) unknown(taints ...*Taint) *Value { return &Value{Site: s, Taints: taints} }

func (s Site) text(text string) *Value {
	v := &Value{Kind: Text, Site: s}
	if text != "" {
		v.Pieces = []*Piece{{Site: s, Span: s.Span(), Text: text}}
	}
	return v
}

// Hole is a piece that stands for the expression at a site.
func (s Site) Hole(taints []*Taint) *Piece {
	return &Piece{Site: s, Span: s.Span(), Text: s.Text(), Hole: true, Taints: taints}
}

func (s Site) list(items []*Item, order []*Taint) *Value {
	return &Value{Kind: List, Site: s, items: items, Taints: order}
}

func (s Site) item(value lazy) *Item { return &Item{Site: s, value: value} }

// tuple is a list of values that are already at hand.
func (s Site) tuple(values ...lazy) *Value {
	items := make([]*Item, len(values))
	for i, v := range values {
		items[i] = s.item(v)
	}
	return s.list(items, nil)
}

func (v *Value) clone() *Value {
	c := *v
	return &c
}

// Is reports whether the value is present and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsNil reports whether the value is absent, None, null or nil.
func (v *Value) IsNil() bool { return v == nil || v.Kind == Scalar && v.Name == "nil" }

// IsTrue reports whether the value is the constant true.
func (v *Value) IsTrue() bool { return v.Is(Scalar) && v.Name == "true" }

// Known returns a text that has one possible value.
func (v *Value) Known() (string, bool) {
	if !v.Is(Text) {
		return "", false
	}
	if len(v.Pieces) == 1 && !v.Pieces[0].Hole && v.Pieces[0].Presence == assemble.Always {
		return v.Pieces[0].Text, true
	}
	var text strings.Builder
	for _, p := range v.Pieces {
		if p.Hole || p.Presence != assemble.Always {
			return "", false
		}
		text.WriteString(p.Text)
	}
	return text.String(), true
}

// String is a known text, and empty for anything else.
func (v *Value) String() string {
	text, _ := v.Known()
	return text
}

// MadeBy is the unqualified name of the call or class that made the value.
func (v *Value) MadeBy() string {
	switch {
	case v == nil:
		return ""
	case v.Kind == Record && v.owner != nil:
		return v.owner.node.Name
	case v.Made != nil:
		return v.Made.Method()
	}
	if record, ok := v.Node.(*ir.Record); ok {
		return record.Type.BaseName()
	}
	return ""
}

// AsText is the value written into a string at a site.
func (v *Value) AsText(at Site) []*Piece {
	switch {
	case v.IsNil():
		return nil
	case v.Kind == Text && v.Site == at:
		return v.Pieces
	case v.Kind == Text && !v.isDatum():
		return placed(v.Pieces, at)
	case v.Kind == Scalar:
		return at.text(v.Name).Pieces
	}
	hole := at.Hole(v.AllTaints(at))
	hole.loose = at == v.Site && isInput(at.Node)
	return []*Piece{hole}
}

// writtenAt is [Value.AsText] at the place where the value is put into a longer text.
func (v *Value) writtenAt(at Site) []*Piece {
	if v.Is(Text) {
		return v.AsText(at)
	}
	return placed(v.AsText(at), at)
}

// placed puts the loose holes of a text at the site where it is written out.
func placed(pieces []*Piece, at Site) []*Piece {
	if !slices.ContainsFunc(pieces, func(p *Piece) bool { return p.loose }) {
		return pieces
	}
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		if p.loose && !p.template {
			pieces[i] = at.Hole(p.Taints).withPresence(p.Presence)
		}
	}
	return pieces
}

// isDatum reports whether a text is only some unknown value, perhaps with a few
// short alternatives. It reads best as one hole, at the place where it is used.
func (v *Value) isDatum() bool {
	const short = 40
	holes := false
	for _, p := range v.Pieces {
		if p.isRoot || p.filled || p.template || p.inherited || !p.Hole && (p.Presence == assemble.Always && strings.TrimSpace(p.Text) != "" || len(p.Text) > short) {
			return false
		}
		holes = holes || p.Hole
	}
	return holes
}

// AllTaints is every reason that the value, or anything in it, varies when it is
// written out at a site.
func (v *Value) AllTaints(at Site) []*Taint { return v.taintsWithin(at, 4) }

func (v *Value) taintsWithin(at Site, depth int) []*Taint {
	if v == nil {
		return nil
	}
	taints := v.Taints
	if v.hashed && at.frame.language() == ir.Python { // Go writes a map in key order
		taints = v.order(at)
	}
	for _, p := range v.Pieces {
		taints = union(taints, p.Taints)
	}
	if depth == 0 || v.Kind == Unknown { // what an unknown call does with its arguments is unknown
		return taints
	}
	for _, item := range slices.Concat(v.items, v.Fields()) {
		taints = union(taints, item.Value().taintsWithin(at, depth-1))
	}
	return taints
}
