package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// eval never returns nil.
func (f *frame) eval(n ir.Node) *Value {
	if f.e.steps++; f.e.exhausted() {
		return f.unknown(n)
	}
	if v := f.expression(n); v != nil {
		return v
	}
	return f.unknown(n)
}

func (f *frame) expression(n ir.Node) *Value {
	at := f.at(n)
	switch n := n.(type) {
	case *ir.Str:
		return at.text(n.Value)
	case *ir.Const:
		return &Value{Kind: Scalar, Site: at, Name: n.Value}
	case *ir.Name:
		return at.named(f.name(n))
	case *ir.Attr:
		return at.named(f.attr(n))
	case *ir.Index:
		return at.named(f.index(n))
	case *ir.Call:
		return at.named(f.callExpr(n))
	case *ir.Slice:
		return at.slice(f.eval(n.X), f.optional(n.Low), f.optional(n.High))
	case *ir.Concat:
		return f.concat(n)
	case *ir.Binary:
		return f.binary(n)
	case *ir.Unary:
		return f.unary(n)
	case *ir.Cond:
		if f.isOptionalBound(n) {
			return at.noBound()
		}
		return f.choose(n.If, n.Then, n.Else)
	case *ir.List:
		return f.listLiteral(n)
	case *ir.Record:
		return f.recordLiteral(n)
	case *ir.Comprehension:
		return f.comprehension(n)
	case *ir.Spread:
		return f.eval(n.X)
	case *ir.Typed:
		return f.declared(n, n.X, n.Type)
	case *ir.Assign:
		if n.Embed != "" {
			return at.embedded(n.Embed)
		}
		return f.declared(n, n.Value, n.Type)
	case *ir.Func:
		return &Value{Kind: Func, Site: at}
	case *ir.Class:
		return &Value{Kind: Class, Site: at, owner: f.class(n)}
	case *ir.Import:
		return f.imported(n)
	}
	return f.definition(n)
}

func (f *frame) definition(n ir.Node) *Value {
	switch n := n.(type) {
	case *flow.Param:
		return f.frameOf(n.Func).param(n)
	case *flow.Free:
		if def := n.Local(); def != nil {
			return f.shared(def)
		}
		return f.global(n.Name, n)
	case *flow.Merge:
		return f.choose(n.Cond, n.Then, n.Else)
	case *flow.Head:
		return f.loopHead(n)
	case *flow.Exit:
		return f.loopExit(n)
	case *flow.Element:
		return f.element(n)
	case *flow.Store:
		return f.store(n)
	case *flow.Change:
		return f.change(n)
	case *flow.Unpack:
		return f.at(n).unpack(f.shared(n.X), n.Index)
	}
	return nil
}

func (f *frame) optional(n ir.Node) *Value {
	if n == nil {
		return nil
	}
	return f.shared(n)
}

func (f *frame) name(n *ir.Name) *Value {
	if n.Def == nil {
		return f.global(n.ID, n)
	}
	return f.shared(n.Def)
}

func (f *frame) choose(cond, then, otherwise ir.Node) *Value {
	if holds, known := f.truth(cond); known && holds {
		return f.shared(then)
	} else if known {
		return f.shared(otherwise)
	}
	return either(f.shared(then), f.shared(otherwise))
}

func (f *frame) concat(n *ir.Concat) *Value {
	v := &Value{Kind: Text, Site: f.at(n)}
	for _, part := range n.Parts {
		slot, ok := part.(*ir.Slot)
		if !ok {
			v.Pieces = append(v.Pieces, f.eval(part).AsText(f.at(part))...)
			continue
		}
		value := f.shared(slot.X)
		if strings.Contains(slot.Spec, "%") {
			value = f.at(slot).showClock(value, layoutPrecision(slot.Spec))
		}
		for _, piece := range value.writtenAt(f.at(slot.X)) {
			if piece.Hole && slot.Spec != "" {
				formatted := *piece
				formatted.Format, piece = slot.Spec, &formatted
			}
			v.Pieces = append(v.Pieces, piece)
		}
	}
	return v
}

func (f *frame) unary(n *ir.Unary) *Value {
	switch n.Op {
	case "await":
		return f.shared(n.X)
	case "-":
		return &Value{Kind: Scalar, Site: f.at(n), Name: f.unit.Text(n)}
	}
	return nil
}

func (f *frame) binary(n *ir.Binary) *Value {
	at := f.at(n)
	switch n.Op {
	case "||", "??":
		if constant, known := f.constant(n.X); known && (truthy(constant) || n.Op == "??" && constant != "nil") {
			return f.shared(n.X)
		} else if known {
			return f.shared(n.Y)
		}
		return either(f.shared(n.X), f.shared(n.Y))
	case "&&":
		if holds, known := f.truth(n.X); known && !holds {
			return &Value{Kind: Scalar, Site: at, Name: "nil"}
		}
		return f.shared(n.Y)
	case "+", "-", "*", "/", "//", "%", "|", "&", "^":
		return at.operate(n.Op, at.Beside(n.X), at.Beside(n.Y))
	}
	return nil
}

func (s Site) operate(op string, left, right Site) *Value {
	x, y := left.Value(), right.Value()
	python := s.frame.language() == ir.Python
	switch {
	case op == "+" && (x.Kind == List || y.Kind == List) && python:
		return s.joinLists(left, right)
	case op == "+" && (x.Kind == Text || y.Kind == Text):
		return s.joinText(x.writtenAt(left), y.writtenAt(right))
	case op == "%" && x.Kind == Text:
		return s.printf(x, percentArguments(y))
	case op == "/" && python && (x.Kind == Text || y.Kind == Text):
		return s.joinPath([]*Value{x, y})
	case op == "|" && (x.Kind == Record || y.Kind == Record):
		return s.record([]*Item{left.spreadOf(x), right.spreadOf(y)})
	case python && op != "+" && (x.hashed || y.hashed || isKeysView(left.Node) || isKeysView(right.Node)):
		v := s.joinLists(left, right)
		v.Taints, v.hashed = nil, true
		return v
	case op == "*" && x.Kind == Text:
		return s.repeatText(x, y)
	}
	taints := union(x.ownTaints(), y.ownTaints())
	if op == "-" && x.has(assemble.Clock) && y.has(assemble.Clock) {
		taints = drop(taints, assemble.Clock) // a duration, which may well be steady
	}
	const secondsInDay = 24 * 60 * 60
	if (op == "/" || op == "//") && slices.Contains([]int{secondsInDay, 1000 * secondsInDay}, s.frame.number(right.Node, 0)) {
		return s.showClock(s.unknown(taints...), assemble.Day)
	}
	return s.unknown(taints...)
}

// isKeysView reports whether an operand is a dict's keys, on which operators give a set.
func isKeysView(n ir.Node) bool {
	_, isCall := n.(*ir.Call)
	return isCall && ir.LastName(n) == "keys"
}

func (s Site) joinText(runs ...[]*Piece) *Value {
	pieces := slices.Concat(runs...)
	s.frame.e.steps += len(pieces) / 32
	return &Value{Kind: Text, Site: s, Pieces: pieces[:min(len(pieces), maxParts)]}
}
