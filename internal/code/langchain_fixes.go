package code

import (
	"slices"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/rewrite"
	"github.com/ctxls/ctxls/internal/code/stack"
	"github.com/ctxls/ctxls/internal/facts"
)

func (c *langchainCall) offerStackFixes() {
	c.offerMemoryFixes()
	c.offerMarkerFixes()
	caching := c.first(stack.Caching)
	for i, entry := range c.Middleware {
		if trims := entry.Kind == stack.ToolSelector || entry.Job == assemble.TrimsTools; trims && !c.Deep && 0 <= caching && caching < i {
			c.offer(facts.Reorder, entry.Origin.Span, c.move("Trim the tools ahead of the caching middleware", i, caching))
		}
	}
	if caching < 0 && c.first(stack.Memory) < 0 && !c.Deep && !c.Unmarked {
		c.offer(facts.Mark, c.Span, rewrite.In(c.unit).AddCaching(c.at.Node.(*ir.Call)))
	}
}

func (c *langchainCall) first(kind stack.Kind) int {
	return slices.IndexFunc(c.Middleware, func(e stack.Entry) bool { return e.Kind == kind })
}

// move takes one entry to the far side of another.
func (c *langchainCall) move(title string, entry, past int) []facts.Fix {
	unit := c.items[entry].Unit()
	if c.items[past].Unit() != unit {
		return nil
	}
	var others []ir.Node
	for i, item := range c.items {
		if i != entry && item.Unit() == unit {
			others = append(others, item.Node)
		}
	}
	return rewrite.In(unit).MovePast(title, c.items[entry].Node, c.items[past].Node, others)
}

// moveBoth takes caching and memory past the static text. If that comes from
// elsewhere, the next entry that can be passed does as well.
func (c *langchainCall) moveBoth(memory, caching int) []facts.Fix {
	const title = "Move the caching middleware and the memory after the static text"
	last := c.LastStatic()
	for past := last; past < len(c.items) && past != memory; past++ {
		first, second := c.move(title, caching, past), []facts.Fix{{}}
		if memory < last {
			second = c.move(title, memory, past)
		}
		if first == nil || second == nil {
			continue
		}
		for _, edit := range second[0].Edits {
			if !slices.Contains(first[0].Edits, edit) { // both may add the same comma
				first[0].Edits = append(first[0].Edits, edit)
			}
		}
		return first
	}
	return nil
}

func (c *langchainCall) offerMemoryFixes() {
	memory := c.first(stack.Memory)
	var fixes []facts.Fix
	for _, cure := range c.Cures() {
		switch cure {
		case stack.Reorder:
			fixes = append(fixes, c.move("Move the memory after the caching middleware", memory, c.first(stack.Caching))...)
		case stack.ReorderBoth:
			fixes = append(fixes, c.moveBoth(memory, c.first(stack.Caching))...)
		case stack.MoveToArgument:
			fixes = append(fixes, c.moveToArgument(c.items[memory])...)
		case stack.AddArgument:
			fixes = append(fixes, c.addArgument(c.items[memory])...)
		case stack.MarkPrompt:
			if prompt := c.promptField(); fixes == nil && prompt.Value().Is(eval.Text) && c.holds(prompt.Site) {
				fixes = rewrite.In(c.unit).MarkPrompt(prompt.Node, c.PromptMarker().TTL == time.Hour)
			}
		}
	}
	for _, entry := range slices.Concat(c.Middleware, c.Arguments) {
		if entry.Kind == stack.Memory {
			c.offer(facts.Steady, entry.Origin.Span, fixes)
		}
	}
}

// holds reports whether a site is written inside the call.
func (c *langchainCall) holds(at eval.Site) bool {
	return at.Unit() == c.unit && c.at.Node.Pos().Holds(at.Node.Pos())
}

// sources is code for a memory entry's sources that means the same inside the call.
func (c *langchainCall) sources(entry *eval.Item) (string, bool) {
	made := entry.Value().Made
	if made == nil || entry.Presence != assemble.Always || !c.holds(c.options.Field("middleware").Site) {
		return "", false
	}
	field := made.Options().Field("sources")
	if field == nil {
		return "", false
	}
	list, isList := field.Node.(*ir.List)
	literal := isList && !slices.ContainsFunc(list.Items, func(x ir.Expr) bool { return !isLiteral(x) })
	code := field.Unit().Text(field.Node)
	return code, c.holds(field.Site) || literal && !strings.Contains(code, "\n")
}

func (c *langchainCall) moveToArgument(entry *eval.Item) []facts.Fix {
	sources, ok := c.sources(entry)
	if !ok || !c.holds(entry.Value().Made.Site) {
		return nil
	}
	// The argument reads from the agent's backend, so that must be the entry's too.
	own, agents := entry.Value().Made.Options().Field("backend"), c.options.Field("backend")
	if own == nil || agents == nil || own.Unit().Text(own.Node) != agents.Unit().Text(agents.Node) {
		return nil
	}
	return rewrite.In(c.unit).MoveToOption("Pass the memory as the `memory` argument", entry.Node, "memory", sources)
}

func (c *langchainCall) addArgument(entry *eval.Item) []facts.Fix {
	sources, ok := c.sources(entry)
	if !ok {
		return nil
	}
	return rewrite.In(c.unit).AddOption("Add the `memory` argument, whose place this entry takes", c.options.Field("middleware").Node, "memory", sources)
}

// offerMarkerFixes offers the single changes that turn a rejected request into an accepted one.
func (c *langchainCall) offerMarkerFixes() {
	if c.Accepted() {
		return
	}
	if i := c.first(stack.Caching); i >= 0 && c.Middleware[i].Marker != nil {
		changed := c.Definition
		changed.Middleware = slices.Clone(c.Middleware)
		changed.Middleware[i].Marker = nil
		if ttl := c.items[i].Value().Made.Options().Field("ttl"); changed.Accepted() {
			c.offer(facts.Mark, ttl.Span(), rewrite.In(ttl.Unit()).ReplaceText("Use the five-minute lifetime of the other markers", ttl.Node, "5m"))
		}
	}
	for i, block := range c.Prompt {
		if block.Breakpoint == nil {
			continue
		}
		changed := c.Definition
		changed.Prompt = slices.Clone(c.Prompt)
		changed.Prompt[i].Breakpoint = nil
		if span := block.Breakpoint.Span; changed.Accepted() && span.Path == c.unit.Source.Path {
			c.offer(facts.Mark, span, rewrite.In(c.unit).RemoveField("Remove this cache marker", ir.Range{Start: span.Start, End: span.End}))
		}
	}
}
