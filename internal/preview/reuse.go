package preview

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
)

// Reason says why reuse ends where it does, and is empty if all is reused.
func (p *Preview) Reason() string { return p.reason(plain) }

func (p *Preview) reason(quote quoter) string {
	switch {
	case p.ReuseEnd.Segment >= len(p.Agent.Segments):
		return ""
	case p.Cause == nil && p.ReuseEnd.Segment == 0:
		return "there is no cache marker"
	case p.Cause == nil:
		return "no cache marker follows"
	}
	if change, _ := p.Agent.ReuseEnd(false); change != p.ReuseEnd && p.reusedUpTo(change) > p.Reusable {
		return describe(p.Cause, quote) + ", ahead of the next marker"
	}
	return describe(p.Cause, quote)
}

// reusedUpTo is the number of tokens ahead of a position.
func (p *Preview) reusedUpTo(at assemble.Position) int {
	n := p.upTo(at.Segment)
	if at.Part > 0 {
		head := assemble.Segment{Parts: p.Agent.Segments[at.Segment].Parts[:at.Part]}
		n += head.Tokens(p.counter)
	}
	return n
}

func (p *Preview) upTo(segment int) (n int) {
	for _, size := range p.Segments[:segment] {
		n += size
	}
	return n
}

// describe says what varies and how often.
func describe(c *assemble.Cause, quote quoter) string {
	what := quote(c.What)
	if c.Source.IsOrder() {
		what = "the order of " + what
	}
	return what + " " + changes(c.Volatility)
}

func changes(v assemble.Volatility) string {
	switch v {
	case assemble.Request:
		return "changes on every request"
	case assemble.Session:
		return "changes per session"
	case assemble.Day:
		return "changes daily"
	case assemble.Machine:
		return "differs between machines"
	case assemble.Unknown:
		return "has no known value"
	default:
		return "never changes"
	}
}

// worstCause is the most frequent reason that the parts vary, starting from worst.
func worstCause(worst *assemble.Cause, parts []assemble.Part) *assemble.Cause {
	for i := range parts {
		for _, c := range parts[i].Causes {
			if worst == nil || c.Volatility > worst.Volatility {
				worst = c
			}
		}
	}
	return worst
}

func hasMarker(s assemble.Segment) bool { return s.Breakpoint != nil }

// markersAssumed reports whether reuse rests on a marker that other code may add.
func (p *Preview) markersAssumed() bool {
	a := p.Agent
	return p.Model.NeedsMarkers && !a.MarkersKnown && a.Tail == nil && !slices.ContainsFunc(a.Segments, hasMarker)
}

// belowMinimum reports whether the reusable part is provably too short to cache.
func (p *Preview) belowMinimum() bool {
	if p.Agent.Partial || p.Reusable == 0 {
		return false
	}
	n := p.Reusable
	reused := p.Agent.Segments[:p.ReuseEnd.Segment]
	if slices.ContainsFunc(reused, func(s assemble.Segment) bool { return s.Kind == assemble.KindTools }) {
		n += p.Model.ToolPreamble
	}
	return n < p.Model.MinCacheTokens && !slices.ContainsFunc(reused, hasHole)
}

// reusedInConversation reports whether later turns of one conversation read the
// segment from the cache, even though the next conversation does not.
func (p *Preview) reusedInConversation(segment int) bool {
	if p.Agent.OneShot {
		return false
	}
	for i := range p.Agent.Segments {
		s := &p.Agent.Segments[i]
		if s.Volatility() == assemble.Request {
			return false
		}
		if i >= segment && (s.Breakpoint != nil || !p.Model.NeedsMarkers) {
			return true
		}
	}
	return p.Agent.Tail != nil || p.markersAssumed()
}

// caching says whether the text from first to last is read from the cache. It
// speaks only of reuse where the provider's rules are unknown.
func (p *Preview) caching(first, last assemble.Position, quote quoter) string {
	yes, no := "Cached", "Not cached"
	if p.Model.Provider == "" {
		yes, no = "Reusable", "Not reusable"
	}
	switch {
	case last.Before(p.ReuseEnd) && p.belowMinimum():
		return "Reusable, but that part is under the model's minimum of " + count(p.Model.MinCacheTokens, true)
	case last.Before(p.ReuseEnd) && p.markersAssumed():
		return "Cached if a cache marker follows it"
	case last.Before(p.ReuseEnd):
		return yes + " across conversations"
	case first.Before(p.ReuseEnd) && p.belowMinimum():
		return "Reusable only in part: " + p.reason(quote)
	case first.Before(p.ReuseEnd):
		return yes + " only in part: " + p.reason(quote)
	case p.reusedInConversation(last.Segment):
		return yes + " only within a conversation: " + p.reason(quote)
	default:
		return no + ": " + p.reason(quote)
	}
}
