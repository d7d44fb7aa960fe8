package code

import (
	"cmp"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/tree"
)

// tools adds a list or a map of tools.
func (b *builder) tools(at eval.Site, v *eval.Value) {
	if inner := v.Field("tools"); inner != nil && (v.Made == nil || !v.Is(eval.Record)) && inner.Name[0] != '_' { // a tool config, or an MCP result
		v = inner.Value()
	}
	if (v.Is(eval.Record) || v.IsHashed()) && at.Unit().Language == ir.Go { // a map is sent in key order
		return
	}
	items, order := v.Items(at)
	b.sortsTools = b.sortsTools || v.IsSorted()
	segment := b.toolSegment(at, order)
	var tools [][]assemble.Part
	for _, item := range eval.Alternatives(items) {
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

// offeredTools reads a method that lists tools, for a map that it goes through itself.
func (b *builder) offeredTools(at eval.Site, v *eval.Value) {
	_, order := v.First().Items(at)
	b.orderOnly(at, slices.DeleteFunc(slices.Clone(order), func(t *eval.Taint) bool {
		return t.Source != assemble.HashOrder || t.Unit() != b.unit || !b.at.Node.Pos().Holds(t.Node.Pos())
	}))
}

// description reads a tool's description by itself, for what is sure to vary in it.
func (b *builder) description() {
	v := b.at.Value()
	if fn, ok := b.at.Node.(*ir.Func); ok {
		v = b.e.Function(b.unit, fn).Invoke()
	}
	parts := slices.DeleteFunc(b.parts(v.AsText(b.at), b.at), func(p assemble.Part) bool { return len(p.Causes) == 0 })
	if len(parts) > 0 {
		b.addSegment(assemble.Segment{Kind: assemble.KindTools, Name: "description", Parts: parts, Origin: assemble.Origin{Span: b.at.Span()}})
	}
}

// catalog reads a list of skills or tools in words, for a fault in its order. It
// gets to the prompt through registries, where a request's sink loses the trail.
func (b *builder) catalog(at eval.Site, v *eval.Value) {
	if !v.Is(eval.Text) {
		return
	}
	var unordered []*eval.Piece
	for _, p := range v.Pieces {
		if order := slices.DeleteFunc(slices.Clone(p.Taints), func(t *eval.Taint) bool { return !t.IsOrder() }); len(order) > 0 {
			unordered = append(unordered, p.Site.Hole(order))
		}
	}
	b.addText(unordered, at, "system", assemble.Always)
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
	w := &jsonWriter{builder: b, at: item.Site, key: item.Name}
	fields := toolFields(v)
	name := cmp.Or(fields.Member("name").String(), fields.Member("function", "tool_spec").Member("name").String(), item.Name)
	fn := toolFunction(v)
	switch {
	case fields.Field("description", "function", "tool_spec", "input_schema", "parameters") != nil:
		w.at = fields.Site
		w.value(fields, w.at, 0)
	case fn != nil:
		w.at = fn.Site
		name = cmp.Or(name, decoratorOption(fn, "", "name", "name_override").String(), fn.Node.(*ir.Func).Name)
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
