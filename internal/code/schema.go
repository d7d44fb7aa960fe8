package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/tree"
)

// A jsonWriter writes a value as compact JSON.
type jsonWriter struct {
	*builder
	at  eval.Site
	out []assemble.Part
}

func (w *jsonWriter) literal(text string) {
	if n := len(w.out) - 1; n >= 0 && w.out[n].Form == assemble.Text && len(w.out[n].Causes) == 0 {
		w.out[n].Text += text
		return
	}
	w.out = append(w.out, assemble.Part{Text: text, Origin: assemble.Origin{Span: w.at.Span()}})
}

func (w *jsonWriter) pieces(pieces []*eval.Piece, at eval.Site) {
	for _, p := range pieces {
		sure := *p
		sure.Taints = slices.DeleteFunc(slices.Clone(p.Taints), func(t *eval.Taint) bool { return t.Guessed })
		if !p.Hole {
			quoted := tree.Quote(p.Text)
			sure.Text = quoted[1 : len(quoted)-1]
		}
		if p.Hole || len(sure.Taints) > 0 {
			w.out = append(w.out, w.parts([]*eval.Piece{&sure}, at)...)
		} else {
			w.literal(sure.Text)
		}
	}
}

func (w *jsonWriter) value(v *eval.Value, at eval.Site, depth int) {
	const deepest = 8
	items, order := v.Items(at)
	switch {
	case v.Is(eval.Text):
		w.literal(`"`)
		w.pieces(v.Pieces, at)
		w.literal(`"`)
	case v.Is(eval.Scalar):
		w.literal(strings.ReplaceAll(v.Name, "nil", "null"))
	case depth > deepest || !v.Is(eval.List) && len(v.Fields()) == 0 || v.Is(eval.Unknown):
		w.pieces([]*eval.Piece{at.Hole(v.Taints)}, at)
	case v.Is(eval.List):
		w.literal("[")
		if len(order) > 0 {
			w.pieces([]*eval.Piece{at.Hole(order)}, at)
			items = nil
		}
		for i, item := range items {
			w.separate(i)
			w.value(item.Value(), item.Site, depth+1)
		}
		w.literal("]")
	default:
		w.record(v, depth)
	}
}

// sentKeys are the keys of a tool that reach the model. The rest are its code and settings.
var sentKeys = names{"type", "name", "description", "function", "tool_spec", "parameters", "input_schema", "schema", "strict"}

func (w *jsonWriter) record(v *eval.Value, depth int) {
	w.literal("{")
	written := 0
	for _, field := range v.Fields() {
		if depth == 0 && !sentKeys.has(field.Name) || field.Name == "" {
			continue
		}
		w.separate(written)
		written++
		w.literal(tree.Quote(field.Name) + ":")
		w.value(field.Value(), field.Site, depth+1)
	}
	w.literal("}")
}

func (w *jsonWriter) separate(position int) {
	if position > 0 {
		w.literal(",")
	}
}

// function writes the schema that frameworks derive from a signature and a docstring.
func (w *jsonWriter) function(v *eval.Value, name string) {
	fn := v.Node.(*ir.Func)
	doc := ""
	if fn.Doc != nil {
		doc = strings.TrimSpace(fn.Doc.Value)
	}
	var properties []string
	for _, p := range fn.Params {
		if p.Name() != "" && p.Name() != "self" && !p.Rest && !p.Keywords {
			properties = append(properties, tree.Quote(p.Name())+`:{"type":"`+schemaType(p.Type)+`"}`)
		}
	}
	w.literal(`{"name":` + tree.Quote(name) + `,"description":` + tree.Quote(doc) +
		`,"parameters":{"type":"object","properties":{` + strings.Join(properties, ",") + "}}}")
}

func schemaType(t *ir.Type) string {
	if t == nil {
		return "string"
	}
	return [...]string{
		ir.NamedType: "object", ir.ListType: "array", ir.SetType: "array", ir.MapType: "object",
		ir.StringType: "string", ir.NumberType: "number", ir.BoolType: "boolean",
	}[t.Kind]
}
