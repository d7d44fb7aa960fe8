package rules

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tokens"
)

const (
	// labelBytes is how much text may introduce varying values, as "Today is"
	// does, without being worth a cache entry of its own.
	labelBytes = 400
	// usualMinimum stands in for a model's minimum prefix, in tokens, where a rule
	// only asks whether text is worth caching.
	usualMinimum = 1024
	// instructionsRole carries the `instructions` field of OpenAI's Responses API.
	instructionsRole = "instructions"
)

// A prefix is an agent with what is known of its model.
type prefix struct {
	*assemble.Agent
	model   models.Model
	counter tokens.Counter
	// remembers means that some of it is memory that changes.
	remembers bool
}

func newPrefix(agent *assemble.Agent, model models.Model) *prefix {
	remembers := slices.ContainsFunc(agent.Segments, func(s assemble.Segment) bool { return slices.ContainsFunc(s.Parts, isMemory) })
	return &prefix{agent, model, tokens.For(model), remembers}
}

// A site is the first place at which a cause enters a segment, or a later one at
// which it changes more often, as with a date and then the time.
type site struct {
	assemble.Position
	*assemble.Cause
}

// sites yields the causes that the author can change and that can spoil a cache.
func (x *prefix) sites() iter.Seq[site] {
	return func(yield func(site) bool) {
		for i := range x.Segments {
			s := &x.Segments[i]
			if x.neverCached(s) {
				continue
			}
			seen := map[assemble.Span]assemble.Volatility{}
			offer := func(part int, c *assemble.Cause) bool {
				if c == nil || c.BuiltIn || !c.Volatility.Varies() || seen[c.Span] >= c.Volatility {
					return true
				}
				seen[c.Span] = c.Volatility
				return yield(site{assemble.Position{Segment: i, Part: part}, c})
			}
			if !offer(0, s.Order) {
				return
			}
			for j := range s.Parts {
				for _, c := range s.Parts[j].Causes {
					if !offer(j, c) {
						return
					}
				}
			}
		}
	}
}

func (x *prefix) neverCached(s *assemble.Segment) bool {
	return x.model.InstructionsUncached && s.Role == instructionsRole
}

// ignoresMarkers reports whether the provider is known to reuse any common prefix.
func (x *prefix) ignoresMarkers() bool {
	return x.model.Provider != "" && x.model.Provider != models.Anthropic && !x.model.NeedsMarkers
}

func (x *prefix) end() assemble.Position { return assemble.Position{Segment: len(x.Segments)} }

// lastMarker is the position just past the last marker ahead of a segment, and
// the start of the prefix if there is none.
func (x *prefix) lastMarker(segment int) assemble.Position {
	for segment > 0 && x.Segments[segment-1].Breakpoint == nil {
		segment--
	}
	return assemble.Position{Segment: segment}
}

// cachedEnd is the end of what is meant to be cached.
func (x *prefix) cachedEnd() assemble.Position {
	if last := x.lastMarker(len(x.Segments)); last.Segment > 0 && x.Tail == nil && !x.ignoresMarkers() {
		return last
	}
	return x.end()
}

// static yields the text between two positions that a cache could hold. The
// wrapper around changing memory is not part of it, since it moves with the memory.
func (x *prefix) static(from, to assemble.Position) iter.Seq2[*assemble.Segment, *assemble.Part] {
	return func(yield func(*assemble.Segment, *assemble.Part) bool) {
		for i := from.Segment; i <= to.Segment && i < len(x.Segments); i++ {
			s := &x.Segments[i]
			if s.Kind == assemble.KindMemory && slices.ContainsFunc(s.Parts, isMemory) {
				continue
			}
			for j := range s.Parts {
				at, part := assemble.Position{Segment: i, Part: j}, &s.Parts[j]
				wrapper := x.remembers && s.Kind == assemble.KindMemory && part.Origin.Path == ""
				if at.Before(from) || !at.Before(to) || part.Form == assemble.Hole || wrapper || isMemory(*part) {
					continue
				}
				if !yield(s, part) {
					return
				}
			}
		}
	}
}

func isMemory(p assemble.Part) bool {
	return slices.ContainsFunc(p.Causes, func(c *assemble.Cause) bool { return c.Source == assemble.Memory })
}

func partBytes(p *assemble.Part) int {
	if p.Form == assemble.Opaque {
		return p.Size
	}
	return len(strings.TrimSpace(p.Text))
}

func (x *prefix) staticBytes(from, to assemble.Position) (n int) {
	for _, part := range x.static(from, to) {
		n += partBytes(part)
	}
	return n
}

func (x *prefix) staticTokens(from, to assemble.Position) int {
	var kept assemble.Segment
	for _, part := range x.static(from, to) {
		kept.Parts = append(kept.Parts, *part)
	}
	return kept.Tokens(x.counter)
}

// reaches reports whether the static text up to a position has that many tokens.
// A token is at least one byte, so short text is not counted.
func (x *prefix) reaches(to assemble.Position, want int) bool {
	size := 0
	for _, part := range x.static(assemble.Position{}, to) {
		size += max(part.Size, len(part.Text))
	}
	return size >= want && x.staticTokens(assemble.Position{}, to) >= want
}

// wrapperBytes is the text that may explain varying values which their author has
// put behind the last marker: less than a provider would cache on its own.
const wrapperBytes = 4000

// holdsStatic reports whether a stretch has more than the labels of varying
// values: a block that is all static, or a sizeable amount of text.
func (x *prefix) holdsStatic(from, to assemble.Position) bool {
	size, allowed := 0, labelBytes
	if end := x.lastMarker(len(x.Segments)); end.Segment > 0 && !from.Before(end) && x.Segments[end.Segment-1].Kind == assemble.KindSystem {
		allowed = wrapperBytes
	}
	var last *assemble.Segment
	for s, part := range x.static(from, to) {
		n := partBytes(part)
		size += n
		if size > allowed {
			return true
		}
		if n > 0 && s != last {
			last = s
			if x.isStaticBlock(s) {
				return true
			}
		}
	}
	return false
}

// isStaticBlock reports whether nothing varies in the wire block of a segment.
func (x *prefix) isStaticBlock(s *assemble.Segment) bool {
	static, found := true, false
	for i := range x.Segments {
		other := &x.Segments[i]
		if !other.Joined {
			if found {
				break
			}
			static = true
		}
		found = found || other == s
		static = static && other.Volatility() == assemble.Static
	}
	return static
}

// closedAhead reports whether a marker closes all the static text ahead of a
// position. A marker on the tools does nothing for the prompt that follows them.
func (x *prefix) closedAhead(at assemble.Position) bool {
	marker := x.lastMarker(at.Segment)
	return marker.Segment > 0 && x.Segments[marker.Segment-1].Kind != assemble.KindTools && !x.holdsStatic(marker, at)
}

// staticFollows reports whether static text follows a position in the cached part.
// An author who marks a block of unknown text says that it is static.
func (x *prefix) staticFollows(at assemble.Position) bool {
	return x.holdsStatic(at, x.cachedEnd()) || slices.ContainsFunc(x.Segments[at.Segment+1:], func(s assemble.Segment) bool {
		return s.Kind == assemble.KindSystem && !s.Joined && s.Breakpoint != nil && s.Breakpoint.Span.Path != "" && s.Volatility() == assemble.Unknown
	})
}

// lostTokens is the static text that a change at a site keeps from being reused.
// Where reuse goes by markers, that starts at the marker ahead of it.
func (x *prefix) lostTokens(at site) int {
	marked := x.Tail != nil || x.lastMarker(len(x.Segments)).Segment > 0
	if !x.ignoresMarkers() && (marked || x.model.NeedsMarkers || at.Source == assemble.Memory) {
		return x.staticTokens(x.lastMarker(at.Segment), x.end())
	}
	return x.staticTokens(at.Position, x.end())
}

// sized reports whether the size of the segments ahead of a position is known,
// apart from single varying values.
func (x *prefix) sized(to assemble.Position) bool {
	if x.Partial || x.Approximate {
		return false
	}
	for i := range x.Segments[:to.Segment] {
		s := &x.Segments[i]
		if s.Presence == assemble.Repeated {
			return false
		}
		for j := range s.Parts {
			part := &s.Parts[j]
			isValue := slices.ContainsFunc(part.Causes, func(c *assemble.Cause) bool { return !c.Source.IsOrder() })
			if part.Presence == assemble.Repeated || part.Form == assemble.Opaque || part.Form == assemble.Hole && !isValue {
				return false
			}
		}
	}
	return true
}

// preamble is the hidden text that the provider adds to a request with tools.
func (x *prefix) preamble() int {
	if slices.ContainsFunc(x.Segments, func(s assemble.Segment) bool { return s.Kind == assemble.KindTools && len(s.Parts) > 0 }) {
		return x.model.ToolPreamble
	}
	return 0
}

func (x *prefix) underMinimum() bool {
	return x.model.MinCacheTokens > 0 && x.sized(x.end()) && !x.reaches(x.end(), x.model.MinCacheTokens-x.preamble())
}

func (x *prefix) worthCaching() bool {
	return x.reaches(x.end(), cmp.Or(x.model.MinCacheTokens, usualMinimum))
}

// layer is the index of the first middleware with a job, or -1.
func (x *prefix) layer(job assemble.Job) int {
	return slices.IndexFunc(x.Stack, func(l assemble.Layer) bool { return l.Job == job })
}
