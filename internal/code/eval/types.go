package eval

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// declared is a value with a declared type. x may be nil.
func (f *frame) declared(n, x ir.Node, t *ir.Type) *Value {
	if x == nil {
		if zero := f.zero(n, t); zero != nil {
			return zero
		}
		if t == nil && f.language() == ir.JavaScript {
			return f.at(n).nothing().Value()
		}
		return f.ofType(n, t)
	}
	return f.typed(f.shared(x), n, t)
}

// typed adds what a declaration says to a value that does not show it.
func (f *frame) typed(v *Value, n ir.Node, t *ir.Type) *Value {
	if t == nil || v != nil && v.Kind != Unknown && !v.IsNil() && (v.Kind != List && !v.hashed || v.elem != nil) {
		return v
	}
	return v.orType(f.ofType(n, t))
}

// orType fills in what is not known of a value from an unknown value of its type.
func (v *Value) orType(declared *Value) *Value {
	switch {
	case declared == nil || declared.Kind == Unknown && !declared.hashed && declared.elem == nil:
		return v
	case v.IsNil(), v.Kind == Unknown && declared.Kind == Record && len(v.Taints) == 0:
		return declared
	case v.Kind != Unknown && v.Kind != List && v.Kind != Record || declared.Kind == Record:
		return v
	}
	c := v.clone()
	c.hashed = v.hashed || declared.hashed && v.Kind != List
	c.elem, c.elemIn = declared.elem, declared.elemIn
	return c
}

// ofType is an unknown value of a type.
func (f *frame) ofType(n ir.Node, t *ir.Type) *Value {
	v := f.unknown(n)
	for hops := 0; t != nil && t.Kind == ir.NamedType && hops < 4; hops++ {
		c := f.classOf(t)
		if c == nil {
			v.hashed = t.Name == "sync.Map"
			return v
		}
		if c.node.Underlying == nil {
			return c.instance(f.at(n), nil)
		}
		f, t = c.frame, c.node.Underlying
		v.owner = c
	}
	if t != nil {
		v.hashed = t.Kind == ir.MapType && f.language() == ir.Go || t.Kind == ir.SetType && f.language() == ir.Python
		v.elem, v.elemIn = t.Elem, f
	}
	return v
}

// zero is the empty value that Go gives a string, a slice, a buffer or a struct.
func (f *frame) zero(n ir.Node, t *ir.Type) *Value {
	if t == nil || f.language() != ir.Go {
		return nil
	}
	at := f.at(n)
	switch {
	case t.Kind == ir.StringType || t.Name == "strings.Builder" || t.Name == "bytes.Buffer":
		return at.text("")
	case t.Kind == ir.ListType:
		return at.list(nil, nil).orType(f.ofType(n, t))
	case t.Kind == ir.NumberType:
		return &Value{Kind: Scalar, Site: at, Name: "0"}
	}
	return nil
}

func (f *frame) classOf(t *ir.Type) *class {
	if t == nil || t.Kind != ir.NamedType {
		return nil
	}
	names := strings.Split(t.Name, ".")
	v := f.global(names[0], ir.Range{})
	for _, name := range names[1:] {
		v = v.member(name)
	}
	if !v.Is(Class) {
		return nil
	}
	return v.owner
}

// HoldsStrings reports whether a collection is declared to hold strings.
func (v *Value) HoldsStrings() bool { return v.elem != nil && v.elem.Kind == ir.StringType }

// IsHashed reports whether the value is a Python set or a Go map.
func (v *Value) IsHashed() bool { return v != nil && v.hashed }

// IsSorted reports whether the value is a collection that was sorted.
func (v *Value) IsSorted() bool { return v != nil && v.sorted }
