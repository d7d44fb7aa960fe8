package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
)

// A jsonWriter writes a value as compact JSON.
type jsonWriter struct {
	*builder
	at  eval.Site
	out []assemble.Part
	// key names a tool that is an entry of a map.
	key string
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
		if v.Made != nil { // such as a Zod schema, which may be only named here
			w.out[len(w.out)-1].HashAs = ir.Canonical(v.Made.Node)
		}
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
	if depth == 0 && w.key != "" && v.Field("name", "function", "tool_spec") == nil {
		w.literal(`"name":` + tree.Quote(w.key))
		written++
	}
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
	w.literal(`{"name":` + tree.Quote(name) + `,"description":`)
	switch description := decoratorOption(v, "description", "description_override"); {
	case description != nil:
		w.value(description, description.Site, 1)
	case fn.Doc != nil:
		w.literal(tree.Quote(strings.TrimSpace(fn.Doc.Value)))
	default:
		w.literal(`""`)
	}
	var properties, declared []string
	for _, p := range fn.Params {
		if p.Name() != "" && p.Name() != "self" && !p.Rest && !p.Keywords {
			properties = append(properties, tree.Quote(p.Name())+`:{"type":"`+schemaType(p.Type)+`"}`)
			declared = append(declared, strings.Join(strings.Fields(v.Unit().Text(p)), ""))
		}
	}
	// Defaults and the detail of types are sent too, in a form that is the framework's.
	w.out = append(w.out, assemble.Part{
		Text:   `,"parameters":{"type":"object","properties":{` + strings.Join(properties, ",") + "}}}",
		HashAs: "(" + strings.Join(declared, ",") + ")",
		Origin: assemble.Origin{Span: w.at.Span()},
	})
}

// decoratorOption is an argument of a function's tool decorator, or nil. The key
// "" stands for one that is given by position.
func decoratorOption(fn *eval.Value, keys ...string) *eval.Value {
	for _, decorator := range fn.Node.(*ir.Func).Decorators {
		if call, ok := decorator.(*ir.Call); ok && template.HasWord(ir.LastName(call), "tool") {
			if i := slices.IndexFunc(call.Args, func(f ir.Field) bool { return slices.Contains(keys, f.KeyName()) }); i >= 0 {
				return fn.Beside(call.Args[i].Value).Value()
			}
		}
	}
	return nil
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
