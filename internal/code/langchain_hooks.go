package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/stack"
	"github.com/ctxls/ctxls/internal/template"
)

// readOwn reads middleware that the project wrote: a class, a decorated function
// or the object given to createMiddleware.
func (c *langchainCall) readOwn(entry *stack.Entry, v *eval.Value) {
	hooks, code := v, v.Declaration()
	var hook, prompt *eval.Value
	switch maker := v.MadeBy(); {
	case code.Node != nil:
	case v.Is(eval.Func):
		code, hooks = v.Site, nil
		if fn := v.Node.(*ir.Func); fn.DecoratedWith("dynamic_prompt") {
			prompt = v
		} else if fn.DecoratedWith("wrap_model_call") {
			hook = v
		}
	case maker == "createMiddleware":
		code, hooks = v.Made.Site, v.Made.Options()
		entry.Name = cmp.Or(hooks.Member("name").String(), entry.Name)
	case maker == "dynamic_prompt" || maker == "dynamicSystemPromptMiddleware":
		code, hooks, prompt = v.Made.Site, nil, v.Made.Arg(0)
	case maker == "wrap_model_call":
		code, hooks, hook = v.Made.Site, nil, v.Made.Arg(0)
	default:
		return
	}
	entry.Kind = stack.Custom
	if hooks != nil {
		hook = hooks.Member("awrap_model_call", "wrap_model_call", "wrapModelCall") // where there are both, the first is the one that servers run
		if tools := hooks.Member("tools"); tools.Is(eval.List) {
			entry.Tools = c.toolList(tools, tools.Site)
		}
	}
	if prompt.Is(eval.Func) {
		c.readDynamicPrompt(entry, prompt)
	} else if hook != nil && !c.follow(entry, hook) {
		entry.Unclear = true
	}
	source := code.Unit().Text(code.Node)
	marks := slices.ContainsFunc(entry.Rewrite, func(s assemble.Segment) bool { return s.Breakpoint != nil })
	entry.Unclear = entry.Unclear || !marks && (strings.Contains(source, "cache_control") || template.HasWord(entry.Name, "cache", "caching"))
	if dropsHistory(source) {
		entry.Job = assemble.DropsHistory
	}
	if template.HasWord(entry.Name, "memory", "memories") && slices.ContainsFunc(entry.Rewrite, addsUnknownText) {
		entry.Kind, entry.Renamed = stack.Memory, entry.Name != "MemoryMiddleware"
	}
}

func addsUnknownText(s assemble.Segment) bool {
	return slices.ContainsFunc(s.Parts, func(p assemble.Part) bool { return p.Form == assemble.Hole && !stack.IsInherited(p) })
}

func inheritedBlock() assemble.Segment {
	return assemble.Segment{Parts: []assemble.Part{{Form: assemble.Hole, Text: stack.Inherited}}}
}

// readDynamicPrompt reads a function whose result replaces the system prompt in
// Python, and is added to it in JavaScript.
func (c *langchainCall) readDynamicPrompt(entry *stack.Entry, fn *eval.Value) {
	entry.Rewrite = c.segments(func() { c.prompt(fn, fn.Site, "system") })
	if c.Language != ir.Python || readsPrompt(fn) {
		entry.Rewrite = slices.Insert(entry.Rewrite, 0, inheritedBlock())
	}
}

func readsPrompt(fn *eval.Value) bool {
	source := fn.Unit().Text(fn.Node)
	return slices.ContainsFunc([]string{".system_prompt", ".system_message", ".systemPrompt", ".systemMessage"},
		func(attr string) bool { return strings.Contains(source, attr) })
}

// follow reads what a model-call hook passes on, and reports whether it could.
func (c *langchainCall) follow(entry *stack.Entry, hook *eval.Value) bool {
	if !hook.Is(eval.Func) {
		return false
	}
	changed, ok := hook.RunAsHook(stack.Inherited)
	if !ok {
		return false
	}
	if changed.Tools != nil && isFilter(changed.Tools.Node) {
		entry.Job = assemble.TrimsTools
	}
	if changed.System == nil {
		return true
	}
	defer func(slowest assemble.Volatility) { c.slowest = slowest }(c.slowest)
	c.slowest = assemble.Request
	at := hook.Beside(hook.Node.(*ir.Func).NameRange)
	entry.Rewrite = c.segments(func() { c.blocks(changed.System, at, "system") })
	for i := range entry.Rewrite {
		entry.Rewrite[i].Name = entry.Name
	}
	// What could not be followed may well hold the old prompt.
	inherits := slices.ContainsFunc(entry.Rewrite, func(s assemble.Segment) bool { return slices.ContainsFunc(s.Parts, stack.IsInherited) })
	if !inherits && (entry.Rewrite == nil || slices.ContainsFunc(entry.Rewrite, addsUnknownText) && (readsPrompt(hook) || !changed.System.Is(eval.Text))) {
		entry.Rewrite, entry.Unclear = slices.Insert(entry.Rewrite, 0, inheritedBlock()), true
	}
	return true
}

func isFilter(n ir.Node) bool {
	if list, ok := n.(*ir.Comprehension); ok {
		return slices.ContainsFunc(list.Clauses, func(l *ir.Loop) bool { return l.While != nil })
	}
	_, isCall := n.(*ir.Call)
	return isCall && ir.LastName(n) == "filter"
}

// dropsHistory reports whether middleware keeps only the latest messages, and no summary.
func dropsHistory(source string) bool {
	has := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(source, text) })
	}
	keepsLatest := has("essages[-", "essages.slice(-") && has("RemoveMessage") && has(":]", ".slice(-")
	return (keepsLatest || has("trim_messages(", "trimMessages(")) && !has("ummar", "ompact")
}
