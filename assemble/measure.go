package assemble

// A Counter counts tokens for one model.
type Counter interface {
	Count(text string) int
	// Estimate gives the tokens in that many bytes of text that is not at hand.
	Estimate(size int) int
}

// Tokens counts a part. A hole counts as nothing.
func (p *Part) Tokens(c Counter) int {
	switch p.Form {
	case Text:
		return c.Count(p.Text)
	case Opaque:
		return c.Estimate(p.Size)
	default:
		return 0
	}
}

// Tokens counts the segment's known text as one string, plus its opaque parts.
func (s *Segment) Tokens(c Counter) int {
	n := c.Count(s.Text())
	for i := range s.Parts {
		if p := &s.Parts[i]; p.Form == Opaque {
			n += p.Tokens(c)
		}
	}
	return n
}

// A Position is the start of one part of one segment. The end of a prefix is
// the position just past its last segment.
type Position struct{ Segment, Part int }

// Before reports whether p comes earlier in the prefix than q.
func (p Position) Before(q Position) bool {
	return p.Segment < q.Segment || p.Segment == q.Segment && p.Part < q.Part
}

// A Measure is the size of a prefix and how much of it is reused.
type Measure struct {
	// Segments are the tokens of each segment, and Tokens is their sum.
	Segments []int
	Tokens   int
	// ReuseEnd is where reuse between conversations ends, and Reusable is the
	// number of tokens ahead of it.
	ReuseEnd Position
	Reusable int
	// Cause is the first thing that varies, or nil.
	Cause *Cause
}

// Measure counts the prefix. needsMarkers says that the provider caches only up
// to a marker.
func (a *Agent) Measure(c Counter, needsMarkers bool) Measure {
	var m Measure
	m.ReuseEnd, m.Cause = a.ReuseEnd(needsMarkers)
	for i := range a.Segments {
		s := &a.Segments[i]
		n := s.Tokens(c)
		m.Segments = append(m.Segments, n)
		m.Tokens += n
		if i < m.ReuseEnd.Segment {
			m.Reusable += n
		} else if i == m.ReuseEnd.Segment {
			head := Segment{Parts: s.Parts[:m.ReuseEnd.Part]}
			m.Reusable += min(n, head.Tokens(c))
		}
	}
	return m
}

// ReuseEnd is where reuse between conversations ends, with the first thing that
// varies. Text that only differs between days or machines is still reused, since
// it outlasts any cache entry.
func (a *Agent) ReuseEnd(needsMarkers bool) (Position, *Cause) {
	end, cause := a.firstChange()
	if !needsMarkers || cause == nil && a.Tail != nil {
		return end, cause
	}
	marked := false
	var lastMarker Position
	for i := range a.Segments {
		if a.Segments[i].Breakpoint == nil {
			continue
		}
		marked = true
		if i < end.Segment {
			lastMarker = Position{Segment: i + 1}
		}
	}
	if !marked && !a.MarkersKnown {
		return end, cause
	}
	return lastMarker, cause
}

func (a *Agent) firstChange() (Position, *Cause) {
	for i := range a.Segments {
		s := &a.Segments[i]
		if s.Order != nil && s.Order.Volatility >= Session {
			return Position{Segment: i}, s.Order
		}
		for j := range s.Parts {
			for _, c := range s.Parts[j].Causes {
				if c.Volatility >= Session {
					return Position{i, j}, c
				}
			}
		}
	}
	return Position{Segment: len(a.Segments)}, nil
}
