package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/rewrite"
	"github.com/ctxls/ctxls/internal/code/stack"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
)

func (c *langchainCall) readMiddleware() {
	field := c.options.Field("middleware")
	if field == nil {
		if c.options.IsOpen() {
			c.items, c.Middleware = []*eval.Item{c.at.Item()}, []stack.Entry{{Name: "other arguments"}}
		}
		return
	}
	if field.Value().IsNil() {
		return
	}
	items, _ := field.Value().Items(field.Site)
	places := map[ir.Node]int{}
	for _, item := range items {
		places[item.Node]++
	}
	// Every entry is identified before any is looked into, which may spend the budget.
	var placed []bool
	for _, item := range items {
		v := item.Value()
		if v.IsNil() {
			continue
		}
		// Entries that share a place came through a loop, and are better known by where
		// they are made. Where a loop has put those of other files is not certain.
		looped := places[item.Node] > 1 && v.Made != nil
		if looped {
			made := *item
			made.Site = v.Made.Site
			item = &made
		}
		c.items, c.Middleware = append(c.items, item), append(c.Middleware, identify(item))
		placed = append(placed, !looped || item.Unit() == c.unit)
	}
	for i, item := range c.items {
		if i < maxFollowed {
			c.e.Reserve(10)
		}
		switch entry := &c.Middleware[i]; {
		case !placed[i]:
			entry.Kind = stack.Unknown
		case entry.Kind == stack.Unknown:
			c.readOwn(entry, item.Value())
		default:
			c.readOptions(entry, item.Value())
		}
	}
}

// maxFollowed is how many entries are sure of a budget of their own.
const maxFollowed = 50

// identify knows the libraries' middleware and its subclasses. A class of the
// project's that only shares a name with one of them is not one.
func identify(item *eval.Item) stack.Entry {
	v := item.Value()
	entry := stack.Entry{Name: cmp.Or(v.MadeBy(), ir.LastName(item.Node), item.Text()), Origin: assemble.Origin{Span: item.Span()}, Presence: item.Presence}
	class := v.Declaration()
	if class.Node == nil || strings.Contains(class.Unit().Source.Path, "deepagents/middleware/") {
		entry.Kind = stack.KindOf(v.MadeBy())
		return entry
	}
	for _, base := range v.Lineage()[1:] {
		if entry.Kind = stack.KindOf(base); entry.Kind != stack.Unknown {
			entry.Renamed = cmp.Or(v.Member("name").String(), entry.Name) != base
			break
		}
	}
	return entry
}

func (c *langchainCall) readOptions(entry *stack.Entry, v *eval.Value) {
	if v.Made == nil {
		return
	}
	options := v.Made.Options()
	if guidance := options.Field("system_prompt"); guidance != nil && entry.Kind != stack.ToolSelector {
		entry.Guidance = append([]assemble.Segment{}, c.text(guidance)...)
	}
	switch entry.Kind {
	case stack.Caching:
		if ttl := options.Field("ttl"); ttl != nil {
			lifetime, _ := time.ParseDuration(ttl.Value().String()) // zero stands for the default
			entry.Marker = &assemble.Breakpoint{TTL: lifetime, Span: ttl.Span()}
		}
		if options.Member("enable_caching").Is(eval.Scalar) && !options.Member("enable_caching").IsTrue() {
			entry.Kind = stack.Inert
		}
	case stack.Memory:
		if marks := options.Field("add_cache_control"); marks != nil && marks.Value().IsTrue() {
			entry.Marker = &assemble.Breakpoint{Span: marks.Span()}
		}
		c.readListing(entry, options.Field("sources"), options.Member("backend"))
	case stack.Skills:
		c.readListing(entry, options.Field("sources"), options.Member("backend"))
	case stack.Subagents:
		c.readListing(entry, options.Field("subagents"), nil)
	case stack.Filesystem:
		c.readLimits(entry, options)
	case stack.Summarization:
		c.readTrigger(entry, options)
	}
}

func number(v *eval.Value) (float64, bool) {
	if !v.Is(eval.Scalar) {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(v.Name, "_", ""), 64)
	return n, err == nil
}

func (c *langchainCall) readLimits(entry *stack.Entry, options *eval.Value) {
	for _, limit := range stack.Limits {
		field := options.Field(limit.Option)
		if field == nil {
			continue
		}
		// None that arrives through a parameter may be only its default.
		_, written := field.Node.(*ir.Const)
		n, isNumber := number(field.Value())
		if !isNumber && (!written || !field.Value().IsNil()) {
			continue
		}
		c.set.Reads = append(c.set.Reads, facts.Read{
			Origin: assemble.Origin{Span: field.Span()}, Kind: facts.RaisedLimit, What: field.Name, By: entry.Name, Limit: int(n), Default: limit.Default,
		})
		if written {
			c.offer(facts.Bound, field.Span(), rewrite.In(field.Unit()).Replace("Restore the default limit", field.Node, strconv.Itoa(limit.Default)))
		}
	}
}

// usualTrigger is the share of the window, in percent, at which a deep agent summarises.
const usualTrigger = 85

// readTrigger reads a trigger that is one amount of tokens or one share of the
// window. With a list of triggers, another may well fire in time.
func (c *langchainCall) readTrigger(entry *stack.Entry, options *eval.Value) {
	unit, amount := "tokens", options.Field("max_tokens_before_summary")
	if field := options.Field("trigger"); field != nil {
		trigger := field.Value()
		pair, _ := trigger.Items(field.Site)
		switch {
		case trigger.Is(eval.List) && len(pair) == 2:
			unit, amount = pair[0].Value().String(), pair[1]
		case trigger.Field("type") != nil:
			unit, amount = trigger.Member("type").String(), trigger.Field("value")
		case trigger.Field("fraction") != nil:
			unit, amount = "fraction", trigger.Field("fraction")
		default:
			amount = trigger.Field("tokens")
		}
	}
	if amount == nil {
		return
	}
	n, _ := number(amount.Value())
	model, _ := (*models.Catalog)(nil).Lookup(c.Model)
	better := strconv.Itoa(model.ContextWindow / 100 * usualTrigger)
	switch unit {
	case "tokens":
		entry.Trigger = int(n)
	case "fraction":
		entry.Trigger, better = int(n*float64(model.ContextWindow)), "0."+strconv.Itoa(usualTrigger)
	}
	if _, written := amount.Node.(*ir.Const); written && model.ContextWindow > 0 {
		c.offer(facts.Summarize, entry.Origin.Span, rewrite.In(amount.Unit()).Replace("Summarise at 85% of the context window", amount.Node, better))
	}
}

// readOwn reads middleware that the project wrote: a class, a decorated function
// or the object given to createMiddleware.
func (c *langchainCall) readOwn(entry *stack.Entry, v *eval.Value) {
	hooks, code, name := v, v.Declaration(), entry.Name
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
		entry.Name = cmp.Or(hooks.Member("name").String(), name)
	case maker == "dynamic_prompt" || maker == "dynamicSystemPromptMiddleware":
		code, hooks, prompt = v.Made.Site, nil, v.Made.Arg(0)
	case maker == "wrap_model_call":
		code, hooks, hook = v.Made.Site, nil, v.Made.Arg(0)
	default:
		return
	}
	entry.Kind = stack.Custom
	if hooks != nil {
		hook = hooks.Member("wrap_model_call", "wrapModelCall")
		if async := hooks.Member("awrap_model_call"); async != nil && !c.follow(entry, async) {
			hook = cmp.Or(hook, async)
		} else if async != nil {
			hook = nil
		}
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
	entry.Unclear = entry.Unclear || !marks && (strings.Contains(source, "cache_control") || hasWord(entry.Name, "cache", "caching"))
	if dropsHistory(source) {
		entry.Job = assemble.DropsHistory
	}
	if hasWord(entry.Name, "memory", "memories") && slices.ContainsFunc(entry.Rewrite, addsUnknownText) {
		entry.Kind, entry.Renamed = stack.Memory, entry.Name != "MemoryMiddleware"
	}
}

func isInherited(p assemble.Part) bool { return p.Form == assemble.Hole && p.Text == stack.Inherited }

func addsUnknownText(s assemble.Segment) bool {
	return slices.ContainsFunc(s.Parts, func(p assemble.Part) bool { return p.Form == assemble.Hole && !isInherited(p) })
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
	inherits := slices.ContainsFunc(entry.Rewrite, func(s assemble.Segment) bool { return slices.ContainsFunc(s.Parts, isInherited) })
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
