package code

import (
	"strings"

	"github.com/ctxls/ctxls/assemble"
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
	case contentKeys.has(name) && f.isSystemMessage(n):
		f.add(n, carried, func(b *builder) { b.addition(f.added(n)) })
	case holder != "" && promptKeys.has(name) && !isPassedOn(n.Value) && !f.inMiddleware():
		f.systemPrompt(n, n.Value, carried)
	case name == "description" && (holder == "self" || holder == "this") && f.enclosingClass() != nil && strings.HasSuffix(f.enclosingClass().Name, "Tool"):
		f.description(n.Value)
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
		n.DecoratedWith("dynamic_prompt"), (namesSystemPrompt(n.Name) || getsSystemMessage(n)) && !f.inMiddleware():
		f.add(n, built, func(b *builder) { b.blocks(returned(b), b.at.Beside(n.NameRange), "system") })
	case n.DecoratedWith("list_tools"):
		f.add(n, carried, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "definitions", "defs", "schemas", "specs", "declarations") && template.HasWord(owner+" "+n.Name+" "+elementType(n), "tool", "tools", "toolbox"):
		f.add(n, built, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "tools") && template.HasWord(n.Name, "get", "load") && template.HasWord(f.unit.Source.Path+" "+owner+" "+n.Name, "mcp"):
		f.add(n, built, func(b *builder) { b.serverTools(b.at.Beside(n.NameRange), returned(b)) })
	case ir.SameName(n.Name, "description") && strings.HasSuffix(owner, "Tool") && !returnsLiteral(n):
		f.description(n)
	case writesCatalog(n):
		f.add(n, built, func(b *builder) { b.catalog(b.at.Beside(n.NameRange), returned(b).First()) })
	case listsOwnTools(n):
		f.add(n, built, func(b *builder) { b.offeredTools(b.at.Beside(n.NameRange), returned(b)) })
	}
}

// persona finds a text that opens as system prompts do, for a clock in it.
func (f *finder) persona(text *ir.Concat) {
	if len(text.Parts) < 2 || template.HasWord(f.variable()+" "+f.name(text), "user", "human", "message") {
		return
	}
	if first, ok := text.Parts[0].(*ir.Str); ok && strings.HasPrefix(strings.TrimSpace(first.Value), "You are ") && scan(f.unit.Source.Text).formatsClock() {
		f.add(text, worded, (*builder).persona)
	}
}

func (b *builder) persona() {
	b.system(b.at, "system")
	b.agent.OneShot = true // no conversation is in sight
	for _, u := range b.uses {
		if u.Source != assemble.Clock {
			u.cause.Volatility = assemble.Unknown
		}
	}
}

// added is what an assignment such as x = x + y adds, and else all of its value.
func (f *finder) added(n *ir.Assign) ir.Expr {
	if sum, ok := n.Value.(*ir.Binary); ok && sum.Op == "+" && f.unit.Text(sum.X) == f.unit.Text(n.Target) {
		return sum.Y
	}
	return n.Value
}

// writesCatalog reports whether a function is named for the part of a prompt that lists skills or tools.
func writesCatalog(fn *ir.Func) bool {
	return fn.Receiver != nil && fn.Name == "Instructions" ||
		template.HasWord(fn.Name, "skills", "tools") && template.HasWord(fn.Name, "prompt") ||
		template.HasWord(fn.Name, "skills") && template.HasWord(fn.Name, "available") && template.HasWord(fn.Name, "build", "format", "generate", "render")
}

var listerNames = names{"tools", "get_tools", "all_tools", "list_tools", "list", "all", "get_all"}

// listsOwnTools reports whether a Go method is like Tools() []Tool. Such methods are
// called through interfaces and stored results, where a request's sink loses the trail.
func listsOwnTools(fn *ir.Func) bool {
	return fn.Receiver != nil && listerNames.has(fn.Name) && strings.HasSuffix(elementType(fn), "Tool")
}

// elementType names what a function is declared to return a list of, if anything.
func elementType(fn *ir.Func) string {
	if len(fn.Results) == 0 || fn.Results[0].Type == nil || fn.Results[0].Type.Kind != ir.ListType {
		return ""
	}
	return fn.Results[0].Type.Elem.BaseName()
}

func returnsLiteral(fn *ir.Func) bool {
	last, ok := fn.Body[len(fn.Body)-1].(*ir.Return)
	return ok && isLiteral(last.X)
}
