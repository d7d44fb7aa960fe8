package stack

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// entries is the stack that runs, outermost first.
func (d *Definition) entries() []Entry {
	if !d.Deep {
		return d.Middleware
	}
	var entries []Entry
	rest, slot := slices.Clone(d.Middleware), 0
	for _, kind := range d.release().order {
		if kind == authorSlot {
			slot = len(entries)
			continue
		}
		entry, present := d.defaultEntry(kind)
		replaceable := present && d.has(replacesByName) || kind == Skills && d.has(skillsKeepTheirPlace)
		rest = slices.DeleteFunc(rest, func(e Entry) bool {
			replaces := replaceable && e.Kind == kind && !e.Renamed
			if replaces {
				entry, present = e, true
			}
			return replaces
		})
		if present {
			entries = append(entries, entry)
		}
	}
	return slices.Insert(entries, slot, rest...)
}

// defaultEntry is a deep agent's own middleware of a kind, if it adds one.
func (d *Definition) defaultEntry(kind Kind) (Entry, bool) {
	entry, given := Entry{Kind: kind}, index(d.Arguments, kind)
	if given >= 0 {
		entry = d.Arguments[given]
	}
	entry.Name = d.defaultName(kind)
	if kind == Memory && d.has(memoryMarked) {
		entry.Marker = &assemble.Breakpoint{}
	}
	return entry, given >= 0 || kind != Memory && kind != Skills
}

func (d *Definition) defaultName(kind Kind) string {
	if kind == Caching && d.Language == ir.Python {
		return "AnthropicPromptCachingMiddleware"
	}
	return [...]string{
		Caching: "PromptCaching", Memory: "Memory", Skills: "Skills", Todo: "TodoList", Filesystem: "Filesystem",
		Subagents: "SubAgent", Summarization: "Summarization", cacheBreakpoint: "CacheBreakpoint",
	}[kind] + "Middleware"
}

func index(entries []Entry, kind Kind) int {
	return slices.IndexFunc(entries, func(e Entry) bool { return e.Kind == kind })
}
