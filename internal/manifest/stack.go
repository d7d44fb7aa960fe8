package manifest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
)

// A layer is one entry of a manifest's middleware list.
type layer struct {
	assemble.Layer
	node, settings *tree.Node
}

// readLayer takes "name", {name: ..., settings} and {name: {settings}}.
func readLayer(n *tree.Node) layer {
	l := layer{node: n, settings: n}
	name := cmp.Or(field(n, "name", "type", "class", "use"), firstKey(n), n)
	if name == firstKey(n) {
		l.settings = n.Children()[0]
	}
	l.settings = cmp.Or(field(l.settings, "config", "options", "params", "args"), l.settings)
	l.Name, l.Span = name.Text(), name.Span()
	if !field(n, "enabled").IsFalse() && !field(l.settings, "enabled").IsFalse() && !l.settings.IsFalse() {
		l.Job = jobOf(l.Name)
	}
	if l.Job == assemble.Summarizes {
		l.Trigger, _ = l.trigger().Int()
	}
	return l
}

func jobOf(name string) assemble.Job {
	switch {
	case template.HasWord(name, "cache", "caching") && !template.HasWord(name, "response", "tool", "result", "results", "semantic", "redis", "http", "memory"):
		return assemble.PlacesMarkers
	case template.HasWord(name, "summarization", "summarisation", "summarize", "summarise", "summarizer", "summary", "compaction", "compact"):
		return assemble.Summarizes
	case template.HasWord(name, "tool", "tools") && template.HasWord(name, "selector", "selection", "filter", "exclusion", "trim", "prune"):
		return assemble.TrimsTools
	case template.HasWord(name, "history", "messages", "message", "sliding") && template.HasWord(name, "trim", "truncate", "window", "drop", "prune"):
		return assemble.DropsHistory
	case template.HasWord(name, "memory"):
		return assemble.AddsMemory
	case template.HasWord(name, "skills", "skill"):
		return assemble.AddsSkills
	}
	return assemble.OtherJob
}

// trigger is the number of tokens at which a summary is made.
func (l layer) trigger() *tree.Node {
	n := field(l.settings, "triggertokens", "maxtokensbeforesummary", "tokenthreshold", "trigger")
	if items := n.Items(); len(items) == 2 && items[0].Text() == "tokens" {
		return items[1]
	}
	return cmp.Or(n.Get("tokens"), n)
}

// readStack adds skills, memory and markers in the order that the middleware
// does. Each appends to the system prompt, and caching marks what is there by then.
func (b *prompt) readStack(agent *tree.Node, toolSegments int) {
	var layers []layer
	if list := field(agent, "middleware", "middlewares"); list.Kind() == tree.List {
		for _, item := range list.Items() {
			layers = append(layers, readLayer(item))
			b.agent.Stack = append(b.agent.Stack, layers[len(layers)-1].Layer)
		}
	}
	index := func(job assemble.Job) int {
		return slices.IndexFunc(layers, func(l layer) bool { return l.Job == job })
	}
	caching := index(assemble.PlacesMarkers)
	skills, memory := field(agent, "skills"), field(agent, "memory", "memoryfiles", "memoryfile")
	if index(assemble.AddsSkills) < 0 {
		b.readSkills(skills)
	}
	if caching < 0 {
		b.readCacheSwitch(field(agent, "promptcaching", "promptcache", "cacheprompt", "cachesystemprompt"))
	}
	for i, l := range layers {
		switch {
		case i != index(l.Job):
		case l.Job == assemble.AddsSkills:
			b.readSkills(cmp.Or(skills, mapOnly(l.settings)))
		case l.Job == assemble.AddsMemory:
			b.readMemory(cmp.Or(memory, mapOnly(l.settings)), caching >= 0)
		case l.Job == assemble.PlacesMarkers:
			marker := markerAt(l.node, field(l.settings, "ttl"))
			marker.Span = l.Span
			b.mark(marker)
			b.agent.Tail = &marker
			if toolSegments > 0 && b.agent.Segments[toolSegments-1].Breakpoint == nil {
				b.agent.Segments[toolSegments-1].Breakpoint = &marker
			}
		}
		b.offerLayerFixes(l, i, caching)
	}
	if index(assemble.AddsMemory) < 0 {
		b.readMemory(memory, false)
	}
}

func mapOnly(n *tree.Node) *tree.Node {
	if n.Kind() != tree.Map {
		return nil
	}
	return n
}

func (b *prompt) readCacheSwitch(setting *tree.Node) {
	switch {
	case setting.IsTrue():
		b.mark(markerAt(setting, nil))
	case setting.IsFalse():
		b.agent.MarkersKnown = true
		b.set.Offer(facts.Mark, b.agent.Span, func() []facts.Fix { return fix("Turn prompt caching on", false, setting.SetValue(true)) })
	}
}

// readMemory adds the memory files. Unless the stack shows which side of the
// marker they are on, that is the loader's doing and not the manifest's.
func (b *prompt) readMemory(n *tree.Node, placed bool) {
	for _, source := range pathsIn(n) {
		if !isPromptPath(source.Text()) {
			continue
		}
		part := hole(source.Text(), source.Span())
		if file := b.follow(source.Text(), source.Span()); file != nil {
			part = known(file.Text, file.Whole())
			b.instruct(fileProse(file, 0, len(file.Text), template.Plain))
			b.offerRemove(source, source.Span())
		}
		part.Causes = []*assemble.Cause{{
			Origin: assemble.Origin{Span: source.Span()}, What: source.Text(),
			Source: assemble.Memory, Volatility: assemble.Session, BuiltIn: !placed,
		}}
		b.add(assemble.KindMemory, source.Text(), source.Span(), part)
	}
}

func (b *prompt) offerLayerFixes(l layer, at, caching int) {
	// Swapping two neighbours changes nothing but where the markers land.
	reorder := func(title string) func() []facts.Fix {
		return func() []facts.Fix { return fix(title, at-caching == 1 || caching-at == 1, l.node.MoveTo(caching)) }
	}
	model, options := b.agent.Model, b.options
	switch l.Job {
	case assemble.AddsMemory:
		b.set.Offer(facts.Steady, l.Span, reorder(fmt.Sprintf("Move `%s` after the caching middleware", l.Name)))
	case assemble.TrimsTools:
		b.set.Offer(facts.Reorder, l.Span, reorder(fmt.Sprintf("Move `%s` ahead of the caching middleware", l.Name)))
	case assemble.Summarizes:
		b.set.Offer(facts.Summarize, l.Span, func() []facts.Fix {
			trigger := lookUp(model, options).ContextWindow * 80 / 100
			if trigger == 0 {
				return nil
			}
			return fix("Summarise at 80% of the context window", false, l.trigger().SetValue(trigger))
		})
	default:
	}
}
