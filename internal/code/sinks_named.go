package code

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// The sinks here are known by the name of a variable, a field or a function.

func (f *finder) assign(n *ir.Assign) {
	if _, isFunc := n.Value.(*ir.Func); n.Value == nil || isFunc {
		return
	}
	name := ir.LastName(n.Target)
	if results, ok := n.Target.(*ir.List); ok && f.unit.Language == ir.Go && namesSystemPrompt(ir.LastName(results.Items[0])) {
		f.systemPrompt(n, &flow.Unpack{Range: n.Value.Pos(), X: n.Value}, built)
	}
	holder := ""
	switch target := n.Target.(type) {
	case *ir.Attr:
		holder = ir.LastName(target.X)
	case *ir.Index:
		holder = ir.LastName(target.X)
	}
	switch {
	case holder != "" && (toolKeys.has(name) || ir.SameName(name, "system")) && template.HasWord(holder, requestWords...):
		if toolKeys.has(name) {
			f.toolList(n, n.Value, carried)
		} else {
			f.systemPrompt(n, n.Value, carried)
		}
	case contentKeys.has(name) && f.isSystemMessage(n.Target):
		f.add(n, carried, func(b *builder) { b.addition(n.Value) })
	case holder != "" && promptKeys.has(name) && !isPassedOn(n.Value) && !f.inMiddleware():
		f.systemPrompt(n, n.Value, carried)
	case holder != "":
		f.schemaArray(name, n.Value)
	case namesSystemPrompt(name) && !f.inMiddleware():
		f.systemPrompt(n, n.Value, built)
	}
}

func (f *finder) function(n *ir.Func) {
	owner := f.owner(n)
	returned := func(b *builder) *eval.Value { return b.e.Function(b.unit, n).Invoke() }
	switch {
	case len(n.Body) == 0 || n.Name == "":
	case n.DecoratedWith("system_prompt", "instructions") && !strings.Contains(f.unit.Source.Text, "cache_instructions"),
		n.DecoratedWith("dynamic_prompt"), namesSystemPrompt(n.Name) && !f.inMiddleware():
		f.add(n, built, func(b *builder) { b.blocks(returned(b), b.at.Beside(n.NameRange), "system") })
	case n.DecoratedWith("list_tools"):
		f.add(n, carried, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "definitions", "defs", "schemas", "specs", "declarations") && template.HasWord(owner+" "+n.Name, "tool", "tools", "toolbox"):
		f.add(n, built, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "tools") && template.HasWord(n.Name, "get", "load") && template.HasWord(f.unit.Source.Path+" "+owner+" "+n.Name, "mcp"):
		f.add(n, built, func(b *builder) { b.serverTools(b.at.Beside(n.NameRange), returned(b)) })
	}
}
