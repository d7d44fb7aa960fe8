package eval

import (
	"iter"
	"slices"

	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// maxWriterFiles is how many files may set a field before it counts as plumbing.
const maxWriterFiles = 4

// writtenOutside adds what code other than the class's methods stores in a field
// that holds a prompt or tools.
func (c *class) writtenOutside(name string, field *Value) *Value {
	e := c.frame.e
	if e.spent() || !template.HasWord(name, "prompt", "prompts", "instructions", "tools", "section", "sections") ||
		template.HasWord(c.node.Name, "request", "params") { // what is stored in a request is a sink of its own
		return field
	}
	files := c.frame.search(search{word: name, as: fieldWrite, with: c.node.Name})
	if len(files) > maxWriterFiles {
		return field
	}
	defer e.detour()()
	for _, file := range files {
		for at := range c.frame.nodesIn(file) {
			store, ok := at.node.(*ir.Assign)
			if !ok || store.Value == nil {
				continue
			}
			target, ok := store.Target.(*ir.Attr)
			if !ok || target.Name != name || ir.LastName(target.X) == "self" || ir.LastName(target.X) == "this" || e.spent() {
				continue
			}
			writer := c.frame.reachedFrom(at)
			if owner := writer.Beside(target.X).Value().owner; owner == c && !writer.frame.isSelfName(at.unit.Text(target.X)) {
				field = either(field, writer.Beside(store.Value).Value())
			}
		}
	}
	return field
}

// graphState is what the nodes of a graph return under a key of its state, or nil.
func (f *frame) graphState(state *Value, key string) (v *Value) {
	param, ok := state.Node.(*flow.Param)
	if !ok || key == "messages" || f.e.inTool || f.e.spent() || f.ascent >= maxAscent || param.Index < 0 || param.Func.Params[param.Index].Name() != "state" {
		return nil
	}
	files := f.search(search{word: key, as: recordKey, with: "state"})
	if len(files) > maxWriterFiles {
		return nil
	}
	defer f.e.detour()()
	for _, file := range files {
		for at := range f.nodesIn(file) {
			result, ok := at.node.(*ir.Return)
			if !ok {
				continue
			}
			update, ok := result.X.(*ir.Record)
			if !ok || !slices.ContainsFunc(update.Fields, func(field ir.Field) bool { return field.KeyName() == key }) {
				continue
			}
			node := f.reachedFrom(mention{at.unit, update})
			if fn := node.frame.fn; fn != nil && fn != param.Func && hasParam(fn, "state") {
				v = either(v, node.Value().member(key))
			}
		}
	}
	return v
}

// nodesIn yields every node of a file.
func (f *frame) nodesIn(file string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		module, more := f.e.module(file), true
		if module == nil {
			return
		}
		for _, stmt := range module.unit.Body {
			ir.Walk(stmt, func(n ir.Node) bool {
				more = more && yield(mention{module.unit, n})
				return more
			})
		}
	}
}
