package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// A request is the prefix as it passes down the stack.
type request struct {
	*Definition
	tools, system []assemble.Segment
	tail          *assemble.Breakpoint
	layers        []assemble.Layer
	// memories are the causes of the memory that has been added.
	memories []*assemble.Cause
	// unseen means that middleware of unknown effect has run.
	unseen bool
}

// Agent is the request that the definition sends.
func (d *Definition) Agent() *assemble.Agent {
	r := d.run()
	if !r.isSound() {
		r.advise()
	}
	agent := &assemble.Agent{
		Name: d.Name, Model: d.Model, Framework: "LangChain", Span: d.Span,
		Segments: slices.Concat(r.tools, r.system), Tail: r.tail, Stack: r.layers,
		MarkersKnown: !r.unseen && !d.Unmarked, Partial: r.unseen,
	}
	if d.Deep {
		agent.Framework = "DeepAgents"
	}
	return agent
}

func (d *Definition) run() *request {
	r, entries := &request{Definition: d}, d.entries()
	for _, e := range entries {
		r.tools = append(r.tools, present(d.toolsOf(e), e.Presence)...)
	}
	if d.Language == ir.Python {
		r.tools = slices.Concat(r.tools, d.Tools)
	} else {
		r.tools = slices.Concat(d.Tools, r.tools)
	}
	r.system = d.openingPrompt()
	for _, e := range entries {
		r.pass(e)
	}
	return r
}

// openingPrompt is the system prompt before any middleware has run.
func (d *Definition) openingPrompt() []assemble.Segment {
	system := slices.Clone(d.Prompt)
	if !d.Deep {
		return system
	}
	ownBlock := d.IsMessage || d.has(splitsPrompt) && !d.has(joinsAgain)
	add := func(name string, size int) {
		if size == 0 {
			return
		}
		if ownBlock && len(system) > 0 && d.has(joinsAgain) {
			system = append(system, assemble.Segment{Kind: assemble.KindSystem, Name: "separator", Role: "system", Parts: []assemble.Part{{Text: "\n\n"}}})
		}
		segment := builtIn(assemble.KindSystem, name, size)
		segment.Joined = !ownBlock && len(system) > 0
		system, ownBlock = append(system, segment), false
	}
	add("base prompt", d.release().text.base)
	if d.has(hasProfiles) {
		add("model profile", profileSuffix(d.Model[strings.IndexByte(d.Model, ':')+1:]))
	}
	return system
}

// pass lets one middleware change the request.
func (r *request) pass(e Entry) {
	layer := assemble.Layer{Name: e.Name, Job: e.Job, Span: e.Origin.Span, Trigger: e.Trigger}
	r.unseen = r.unseen || e.Unclear
	text := r.release().text
	switch e.Kind {
	case Unknown:
		r.unseen = true
	case Custom:
		r.rewrite(e)
	case Caching:
		marker := cmp.Or(e.Marker, &assemble.Breakpoint{})
		if r.Unmarked {
			break
		}
		r.tail = marker
		if r.marksPrefix() {
			layer.Job = assemble.PlacesMarkers
			r.mark(r.system, marker)
			if !r.PlainLastTool {
				r.mark(r.tools, marker)
			}
		}
	case cacheBreakpoint:
		if !r.Unmarked {
			layer.Job = assemble.PlacesMarkers
			r.mark(r.system, &assemble.Breakpoint{})
		}
	case Memory:
		layer.Job = assemble.AddsMemory
		r.addMemory(e, text.memory)
	case Skills:
		layer.Job = assemble.AddsSkills
		r.addBlock(e, r.listing(e, assemble.KindSkills, text.skills))
	case Todo:
		size, _ := r.todoSizes()
		r.addGuidance(e, "todo guidance", size)
	case Filesystem:
		r.addGuidance(e, "filesystem guidance", text.filesystem)
	case Subagents:
		r.addGuidance(e, "subagent guidance", text.subagents)
	case Summarization:
		layer.Job = assemble.Summarizes
	case ToolSelector:
		layer.Job = assemble.TrimsTools
	}
	if layer.Job == assemble.TrimsTools && !r.marksPrefix() { // no tool carries a marker to lose
		layer.Job = assemble.OtherJob
	}
	r.layers = append(r.layers, layer)
}

// mark puts a marker on the last of the segments, in place of any that it has.
func (r *request) mark(segments []assemble.Segment, marker *assemble.Breakpoint) {
	if len(segments) > 0 && marker != nil && !r.Unmarked {
		segments[len(segments)-1].Breakpoint = marker
	}
}

func (r *request) addBlock(e Entry, segments ...assemble.Segment) {
	r.system = append(r.system, present(segments, e.Presence)...)
}

func (r *request) addGuidance(e Entry, name string, size int) {
	if e.Guidance != nil {
		r.addBlock(e, e.Guidance...)
	} else if size > 0 {
		r.addBlock(e, builtIn(assemble.KindSystem, name, size))
	}
}

// listing is a block with an entry's memory or skills inside their guidance.
func (r *request) listing(e Entry, kind assemble.Kind, size int) assemble.Segment {
	guidance := builtIn(kind, string(kind)+" guidance", size).Parts
	if e.Guidance != nil {
		guidance = nil
		for _, s := range e.Guidance {
			guidance = append(guidance, s.Parts...)
		}
	}
	parts := slices.Concat(guidance, e.Listing)
	if kind == assemble.KindMemory {
		parts = slices.Concat(e.Listing, guidance)
	}
	return assemble.Segment{Kind: kind, Name: string(kind), Role: "system", Parts: parts, Origin: e.Origin, Order: e.Order}
}

func (r *request) addMemory(e Entry, size int) {
	cause := &assemble.Cause{Origin: e.Origin, Source: assemble.Memory, Volatility: assemble.Session, What: e.Name}
	r.memories = append(r.memories, cause)
	if e.Rewrite != nil {
		e.Rewrite = asMemory(e.Rewrite, cause)
		r.rewrite(e)
		return
	}
	e.Listing = slices.Clone(e.Listing)
	if len(e.Listing) == 0 {
		e.Listing = []assemble.Part{{Form: assemble.Hole, Text: "memory", Origin: e.Origin}}
	}
	for i := range e.Listing {
		e.Listing[i].Causes = []*assemble.Cause{cause}
	}
	block := r.listing(e, assemble.KindMemory, size)
	if !r.has(memoryAppended) {
		r.system = append(present([]assemble.Segment{block}, e.Presence), r.system...)
		return
	}
	r.addBlock(e, block)
	r.mark(r.system, e.Marker)
}

// toolsOf is the tools that a middleware brings.
func (d *Definition) toolsOf(e Entry) []assemble.Segment {
	sizes := d.release().tools
	segment := assemble.Segment{Kind: assemble.KindTools, Name: e.Name, Origin: e.Origin}
	add := func(name string, size int) {
		if size > 0 {
			segment.Parts = append(segment.Parts, assemble.Part{Form: assemble.Opaque, Text: name, Item: name, Size: size})
		}
	}
	switch e.Kind {
	case Todo:
		_, size := d.todoSizes()
		add("write_todos", size)
	case Filesystem:
		add("ls", sizes.ls)
		add("read_file", sizes.read)
		add("write_file", sizes.write)
		add("edit_file", sizes.edit)
		add("delete", sizes.remove)
		add("glob", sizes.glob)
		add("grep", sizes.grep)
	case Subagents:
		add("task", sizes.task)
		for _, part := range e.Listing { // subagents are listed in this tool's description
			part.Item = "task"
			segment.Parts = append(segment.Parts, part)
		}
		segment.Order = e.Order
	default:
		return e.Tools
	}
	return append([]assemble.Segment{segment}, e.Tools...)
}

func builtIn(kind assemble.Kind, name string, size int) assemble.Segment {
	return assemble.Segment{Kind: kind, Name: name, Role: "system", Parts: []assemble.Part{{Form: assemble.Opaque, Text: name, Size: size}}}
}

// present copies segments, as no more certain than the entry that adds them.
func present(segments []assemble.Segment, presence assemble.Presence) []assemble.Segment {
	segments = slices.Clone(segments)
	for i := range segments {
		segments[i].Presence = max(segments[i].Presence, presence)
	}
	return segments
}
