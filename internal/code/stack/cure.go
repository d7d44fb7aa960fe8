package stack

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// A Cure is a change to a definition that gets its static prompt cached apart
// from its memory.
type Cure uint8

// The cures, best first.
const (
	// Reorder moves the memory entry to just after the caching entry.
	Reorder Cure = iota
	// ReorderBoth moves the caching entry, and then the memory entry, to just after
	// the entry [Definition.LastStatic].
	ReorderBoth
	// MoveToArgument gives a deep agent the memory argument in place of the entry.
	MoveToArgument
	// AddArgument keeps the entry and adds the argument, whose place it then takes.
	AddArgument
	// MarkPrompt makes the prompt a SystemMessage with the marker [Definition.PromptMarker].
	MarkPrompt
)

// Cures lists the changes that work for the definition, found by trying each. It
// is empty if none does or none is needed.
func (d *Definition) Cures() []Cure {
	if d.run().isSound() {
		return nil
	}
	var cures []Cure
	for cure := range MarkPrompt + 1 {
		changed := *d
		if !changed.apply(cure) {
			continue
		}
		if r := changed.run(); r.isSound() && r.isAccepted() {
			cures = append(cures, cure)
		}
	}
	return cures
}

// LastStatic is the index of the last of the author's entries that adds static
// text, or -1.
func (d *Definition) LastStatic() int {
	for i, e := range slices.Backward(d.Middleware) {
		alone := &request{Definition: d}
		if alone.pass(e); slices.ContainsFunc(alone.system, isStatic) {
			return i
		}
	}
	return -1
}

// PromptMarker is a marker that may precede the one on the conversation.
func (d *Definition) PromptMarker() *assemble.Breakpoint {
	if tail := d.run().tail; tail != nil && tail.TTL > defaultTTL {
		return &assemble.Breakpoint{TTL: tail.TTL}
	}
	return &assemble.Breakpoint{}
}

// apply makes a change without touching what the definition shares with its original.
func (d *Definition) apply(cure Cure) bool {
	if cure == MarkPrompt {
		d.Prompt, d.IsMessage = slices.Clone(d.Prompt), true
		if len(d.Prompt) > 0 {
			d.Prompt[len(d.Prompt)-1].Breakpoint = d.PromptMarker()
		}
		return len(d.Prompt) > 0 && !d.Unmarked
	}
	memory, caching := index(d.Middleware, Memory), index(d.Middleware, Caching)
	if memory < 0 {
		return false
	}
	entry := d.Middleware[memory]
	others := slices.Delete(slices.Clone(d.Middleware), memory, memory+1)
	if cure == Reorder {
		if memory < caching {
			d.Middleware = slices.Insert(others, caching, entry)
		}
		return memory < caching
	}
	if cure == ReorderBoth {
		last := d.LastStatic()
		if caching < 0 || last < caching {
			return false
		}
		var ahead []Entry
		for i, e := range d.Middleware[:last+1] {
			if i != caching && i != memory {
				ahead = append(ahead, e)
			}
		}
		behind := slices.Concat([]Entry{d.Middleware[caching]}, d.Middleware[last+1:])
		if memory < last {
			behind = slices.Insert(behind, 1, entry)
		}
		d.Middleware = append(ahead, behind...)
		return true
	}
	if !d.Deep || index(d.Arguments, Memory) >= 0 || entry.Renamed {
		return false
	}
	d.Arguments = append(slices.Clip(d.Arguments), entry)
	if cure == MoveToArgument {
		d.Middleware = others
		return entry.Guidance == nil && entry.Rewrite == nil
	}
	return d.has(replacesByName)
}

// isSound reports whether all the static text can be reused when memory changes.
func (r *request) isSound() bool {
	memory := slices.IndexFunc(r.system, isMemory)
	switch {
	case memory < 0:
		return true
	case slices.ContainsFunc(r.system[memory:], isStatic):
		return false
	case r.Unmarked:
		return true
	}
	for _, s := range slices.Backward(r.system[:memory]) {
		if s.Breakpoint != nil {
			return true
		}
		if isStatic(s) {
			return false
		}
	}
	return !r.marksAfterMemory() && (len(r.tools) == 0 || r.tools[len(r.tools)-1].Breakpoint != nil)
}

func (r *request) marksAfterMemory() bool {
	return slices.ContainsFunc(r.layers[max(r.layerOf(assemble.AddsMemory), 0):], func(l assemble.Layer) bool { return l.Job == assemble.PlacesMarkers })
}

func isMemory(s assemble.Segment) bool { return s.Kind == assemble.KindMemory }

func isStatic(s assemble.Segment) bool {
	return !isMemory(s) && !s.Volatility().Varies() && strings.TrimSpace(s.Display()) != ""
}

// advise tells the memory's causes what would help, or that nothing is known to be wrong.
func (r *request) advise() {
	memory := slices.IndexFunc(r.system, isMemory)
	misordered := slices.ContainsFunc(r.system[memory:], isStatic) || r.marksAfterMemory()
	// With no marker at all there is no cache to lose, or the model needs none. And
	// middleware that cannot be seen may well be the missing marker.
	blameless := !misordered && (r.tail == nil || r.unseen)
	advice := r.advice()
	for _, cause := range r.memories {
		cause.Advice, cause.BuiltIn = advice, blameless
	}
}

func (r *request) layerOf(job assemble.Job) int {
	return slices.IndexFunc(r.layers, func(l assemble.Layer) bool { return l.Job == job })
}

func (r *request) advice() string {
	argument, prompt := "`memory=`", "`system_prompt`"
	if r.Language != ir.Python {
		argument, prompt = "`memory`", "`systemPrompt`"
	}
	mark := "make " + prompt + " a `SystemMessage` whose last block has `cache_control`"
	if cures := r.Cures(); len(cures) > 0 {
		return [...]string{
			Reorder:        "put it after the caching middleware",
			ReorderBoth:    "put the caching middleware, and then the memory, after all the middleware that adds static text",
			MoveToArgument: "pass its sources as " + argument + " instead, which a deep agent puts behind the marker",
			AddArgument:    "also pass " + argument + ", so that this entry takes that argument's place behind the marker",
			MarkPrompt:     mark + "; reordering the middleware does not help",
		}[cures[0]]
	}
	own := index(r.Middleware, Memory)
	switch {
	case !r.has(memoryBehindMarker) && (r.Deep || !r.has(memoryAppended)):
		return "upgrade deepagents to " + r.since(memoryBehindMarker) + " or later, which puts memory behind the marker"
	case r.Deep && own >= 0 && r.Middleware[own].Renamed && r.has(replacesByName):
		return "give it the name `MemoryMiddleware` and pass " + argument + " too, so that it takes that argument's place behind the marker"
	case r.Deep && own >= 0:
		return "pass its sources as " + argument + " instead, and give the agent a " + prompt + " to carry the marker"
	case len(r.Prompt) == 0 && r.Deep:
		return "give the agent a " + prompt + ", which carries the marker that closes the tools"
	case r.Unmarked:
		return "put it after all the middleware that adds static text"
	case r.marksPrefix():
		return "order the middleware as static text, then caching, then memory"
	}
	return "put the memory last, and " + mark + " or mark the last static block in a middleware of your own"
}

// Anthropic's limits on the markers of one request.
const (
	maxMarkers = 4
	defaultTTL = 5 * time.Minute
)

// isAccepted reports whether Anthropic takes the request's markers.
func (r *request) isAccepted() bool {
	var lifetimes []time.Duration
	for _, s := range slices.Concat(r.tools, r.system, []assemble.Segment{{Breakpoint: r.tail}}) {
		if s.Breakpoint != nil {
			lifetimes = append(lifetimes, cmp.Or(s.Breakpoint.TTL, defaultTTL))
		}
	}
	slices.Reverse(lifetimes)
	return len(lifetimes) <= maxMarkers && slices.IsSorted(lifetimes)
}

// Accepted reports whether Anthropic takes the markers that the definition sends.
func (d *Definition) Accepted() bool { return d.run().isAccepted() }
