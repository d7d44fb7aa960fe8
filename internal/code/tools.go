package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/tree"
)

// tools adds a list or a map of tools.
func (b *builder) tools(at eval.Site, v *eval.Value) {
	if inner := v.Field("tools"); inner != nil { // a tool config, or an MCP result
		v = inner.Value()
	}
	if v.Is(eval.Record) && at.Unit().Language == ir.Go { // a map is sent in key order
		return
	}
	items, order := v.Items(at)
	segment := b.toolSegment(at, order)
	var tools [][]assemble.Part
	for _, item := range items {
		tool := item.Value()
		if mark := marker(tool); mark != nil {
			segment.Breakpoint = mark
		}
		if !tool.IsNil() && !tool.Member("defer_loading").IsTrue() && tool.Field("cache_point") == nil {
			tools = append(tools, b.tool(item))
		}
	}
	if len(order) > 0 {
		slices.SortStableFunc(tools, func(x, y []assemble.Part) int { return cmp.Compare(x[0].Item, y[0].Item) })
	}
	if segment.Parts = append(slices.Concat(tools...), segment.Parts...); len(segment.Parts) > 0 {
		b.addSegment(segment)
	}
}

// toolSegment starts a segment whose items come in an order with these faults.
func (b *builder) toolSegment(at eval.Site, order []*eval.Taint) assemble.Segment {
	segment := assemble.Segment{Kind: assemble.KindTools, Name: cmp.Or(ir.LastName(at.Node), "tools"), Origin: assemble.Origin{Span: at.Span()}}
	for _, t := range order {
		cause := b.cause(use{Taint: t, block: at}, at.Span(), at)
		if segment.Order == nil {
			segment.Order = cause
		} else { // a segment has room for one
			segment.Parts = append(segment.Parts, assemble.Part{Form: assemble.Hole, Text: t.What, Origin: cause.Origin, Causes: []*assemble.Cause{cause}})
		}
	}
	return segment
}

// orderOnly adds a list of which nothing is known but a fault in its order.
func (b *builder) orderOnly(at eval.Site, order []*eval.Taint) {
	if len(order) > 0 {
		segment := b.toolSegment(at, order)
		segment.Parts = append(segment.Parts, assemble.Part{Form: assemble.Hole, Text: at.Text(), Origin: segment.Origin})
		b.addSegment(segment)
	}
}

// serverTools reads a function that loads MCP tools, alone or among other results.
func (b *builder) serverTools(at eval.Site, v *eval.Value) {
	items, order := v.Items(at)
	if len(order) == 0 && len(items) > 0 && items[0].Presence == assemble.Always {
		_, order = items[0].Value().Items(at)
	}
	b.orderOnly(at, slices.DeleteFunc(slices.Clone(order), func(t *eval.Taint) bool { return t.Source == assemble.HashOrder }))
}

// registration reads a call that adds a tool to an MCP server, which lists its
// tools in the order they were added.
func (b *builder) registration() {
	if b.unit.Language != ir.Go { // the Go SDKs sort
		b.orderOnly(b.at, slices.DeleteFunc(b.at.LoopOrder(), func(t *eval.Taint) bool { return t.Source == assemble.ServerOrder }))
	}
}

func (b *builder) schemaArray(key string) {
	if b.at.Value().Is(eval.Record) { // a property that happens to have the name
		return
	}
	_, order := b.at.Value().Items(b.at)
	if b.orderOnly(b.at, order); len(order) > 0 {
		b.last().Name = key
	}
}

// tool writes one tool much as it is sent, as JSON with holes. It gives at least one part.
func (b *builder) tool(item *eval.Item) []assemble.Part {
	v := item.Value()
	w := &jsonWriter{builder: b, at: item.Site}
	fields := toolFields(v)
	name := cmp.Or(fields.Member("name").String(), fields.Member("function", "tool_spec").Member("name").String(), item.Name)
	fn := toolFunction(v)
	switch {
	case fields.Field("description", "function", "tool_spec", "input_schema", "parameters") != nil:
		w.at = fields.Site
		w.value(fields, w.at, 0)
	case fn != nil:
		w.at = fn.Site
		name = cmp.Or(name, fn.Node.(*ir.Func).Name)
		w.function(fn, name)
	case v.Is(eval.Record) && v.Member("description").Is(eval.Text):
		name = cmp.Or(name, v.MadeBy())
		w.literal(`{"name":` + tree.Quote(name) + `,"description":`)
		w.value(v.Member("description"), item.Site, 0)
		w.literal("}")
	case v.Is(eval.Text):
		w.value(v, item.Site, 0)
	default:
		w.out = append(w.out, assemble.Part{Form: assemble.Hole, Text: item.Text(), Origin: assemble.Origin{Span: item.Span()}})
	}
	for i := range w.out {
		w.out[i].Item = cmp.Or(name, ir.LastName(item.Node))
		w.out[i].Presence = max(w.out[i].Presence, item.Presence)
	}
	if fn != nil {
		b.toolResult(fn, name)
	}
	return w.out
}

// toolFields are the fields of a tool, or the options of the call that made it.
func toolFields(v *eval.Value) *eval.Value {
	if v.Made != nil && !v.Is(eval.Record) {
		return v.Made.Options()
	}
	return v
}

// toolFunction is the function that a tool is, or was made from.
func toolFunction(v *eval.Value) *eval.Value {
	if v.Made != nil && !v.Is(eval.Record) {
		v = v.Made.Arg(0, "func", "fn")
	}
	if v.Is(eval.Func) {
		return v
	}
	return nil
}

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
