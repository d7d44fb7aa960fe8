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
	items, unplaced := c.locate(items)
	// Every entry is identified before any is looked into, which may spend the budget.
	entries := make([]stack.Entry, len(items))
	for i, item := range items {
		entries[i] = identify(item)
	}
	for i, item := range items {
		if !isOtherBranch(entries, items, i) {
			c.items, c.Middleware = append(c.items, item), append(c.Middleware, entries[i])
		}
	}
	for i, item := range c.items {
		if i < maxFollowed {
			c.e.Reserve(10)
		}
		switch entry := &c.Middleware[i]; {
		case unplaced[item]:
			entry.Kind = stack.Unknown
		case entry.Kind == stack.Unknown:
			c.readOwn(entry, item.Value())
		default:
			c.readOptions(entry, item.Value())
		}
	}
}

// locate drops the entries that are nil. Those that share a place came through a
// loop, and are moved to where they are made. Where the loop has put those of
// other files is not certain.
func (c *langchainCall) locate(items []*eval.Item) (located []*eval.Item, unplaced map[*eval.Item]bool) {
	places, unplaced := map[ir.Node]int{}, map[*eval.Item]bool{}
	for _, item := range items {
		places[item.Node]++
	}
	for _, item := range items {
		v := item.Value()
		if v.IsNil() {
			continue
		}
		if places[item.Node] > 1 && v.Made != nil {
			made := *item
			made.Site = v.Made.Site
			item, unplaced[&made] = &made, made.Unit() != c.unit
		}
		located = append(located, item)
	}
	return located, unplaced
}

// isOtherBranch reports whether an entry is only there because the lists of two
// branches were merged. LangChain refuses the same middleware twice. Memory gets
// the benefit of the doubt, and keeps its later place.
func isOtherBranch(entries []stack.Entry, items []*eval.Item, i int) bool {
	if entries[i].Kind == stack.Memory {
		return entries[i].Presence != assemble.Always &&
			slices.ContainsFunc(entries[i+1:], func(e stack.Entry) bool { return e.Name == entries[i].Name })
	}
	return slices.ContainsFunc(items[:i], func(earlier *eval.Item) bool { return earlier.Value().Site == items[i].Value().Site })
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
