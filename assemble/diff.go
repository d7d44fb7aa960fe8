package assemble

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/linediff"
)

// A Diff is what an edit does to a prefix.
type Diff struct {
	Old, New         *Agent
	OldHash, NewHash Hash
	// OldTokens and NewTokens are the sizes of the two prefixes.
	OldTokens, NewTokens int
	// Segment is the index of the first segment that differs, and -1 if none
	// does. It is past the end of one agent if the other only has more.
	Segment int
	// Invalidated is the tokens of the old prefix that the new one cannot read
	// from the cache.
	Invalidated int
}

// Compare finds where two versions of an agent part. needsMarkers says that the
// provider caches only up to a marker, so a change costs all since the last one.
func Compare(before, after *Agent, c Counter, needsMarkers bool) Diff {
	a, b := before.Hashes(), after.Hashes()
	old := before.Measure(c, needsMarkers)
	d := Diff{
		Old: before, New: after, OldHash: a[len(a)-1], NewHash: b[len(b)-1],
		OldTokens: old.Tokens, NewTokens: old.Tokens, Segment: -1,
	}
	if !d.Changed() {
		return d
	}
	d.NewTokens = after.Measure(c, needsMarkers).Tokens
	d.Segment = 0
	for d.Segment < min(len(a), len(b))-1 && a[d.Segment] == b[d.Segment] {
		d.Segment++
	}
	d.Invalidated = old.Tokens - d.kept(c, old.Segments, needsMarkers)
	return d
}

// Changed reports whether the prefixes differ.
func (d *Diff) Changed() bool { return d.OldHash != d.NewHash }

// First is the first segment that differs: the new agent's, or the old one's if
// it was dropped from the end. It is nil if no segment differs.
func (d *Diff) First() *Segment {
	for _, a := range []*Agent{d.New, d.Old} {
		if d.Segment >= 0 && d.Segment < len(a.Segments) {
			return &a.Segments[d.Segment]
		}
	}
	return nil
}

// Source is where the first part that differs is written, in the same agent as
// [Diff.First]. It is zero if no file holds it.
func (d *Diff) Source() Span {
	s := d.First()
	if s == nil {
		return Span{}
	}
	part := 0
	if d.Segment < min(len(d.Old.Segments), len(d.New.Segments)) {
		_, part = commonHead(s, &d.Old.Segments[d.Segment])
	}
	if len(s.Parts) > 0 {
		return cmp.Or(s.Parts[min(part, len(s.Parts)-1)].Origin.Span, s.Origin.Span)
	}
	return s.Origin.Span
}

// kept counts the old tokens that are still read from the cache.
func (d *Diff) kept(c Counter, sizes []int, needsMarkers bool) int {
	if d.Old.Model != d.New.Model {
		return 0
	}
	ahead, atMarker, marked := 0, 0, d.Old.MarkersKnown
	for i := range d.Old.Segments {
		hasMarker := d.Old.Segments[i].Breakpoint != nil
		marked = marked || hasMarker
		if i < d.Segment {
			if ahead += sizes[i]; hasMarker {
				atMarker = ahead
			}
		}
	}
	switch {
	case d.Segment == len(sizes):
		return ahead
	case needsMarkers && marked:
		return atMarker
	case d.Segment == len(d.New.Segments):
		return ahead
	}
	head, _ := commonHead(&d.Old.Segments[d.Segment], &d.New.Segments[d.Segment])
	return ahead + min(head.Tokens(c), sizes[d.Segment])
}

// commonHead is the start that two segments share, and how many of a's parts it
// holds whole.
func commonHead(a, b *Segment) (head Segment, whole int) {
	if a.Role != b.Role || a.Joined != b.Joined {
		return head, 0
	}
	rest := b.Display()
	for _, p := range a.Parts {
		shown := p.Display()
		n := 0
		for n < len(shown) && n < len(rest) && shown[n] == rest[n] {
			n++
		}
		if n < len(shown) {
			if p.Form == Text {
				head.Parts = append(head.Parts, Part{Text: strings.ToValidUTF8(shown[:n], "")})
			}
			break
		}
		head.Parts, rest, whole = append(head.Parts, p), rest[n:], whole+1
	}
	return head, whole
}

// Unified gives the hunks of a unified diff of the assembled text, in which a
// line in brackets stands for the model, the start of a segment or a marker.
func (d *Diff) Unified() string {
	if !d.Changed() {
		return ""
	}
	return linediff.Unified(d.Old.listing(), d.New.listing())
}

func (a *Agent) listing() string {
	var out strings.Builder
	if a.Model != "" {
		fmt.Fprintf(&out, "⟦model %s⟧\n", a.Model)
	}
	for i := range a.Segments {
		s := &a.Segments[i]
		block := "continued"
		if !s.Joined {
			block = "new " + cmp.Or(s.Role, string(s.Kind)) + " block"
		}
		fmt.Fprintf(&out, "⟦%s, %s⟧\n", cmp.Or(s.Name, string(s.Kind)), block)
		out.WriteString(s.lines())
		if s.Breakpoint != nil {
			ttl := ""
			if s.Breakpoint.TTL != 0 {
				ttl = " for " + s.Breakpoint.TTL.String()
			}
			fmt.Fprintf(&out, "⟦cache marker%s⟧\n", ttl)
		}
	}
	return out.String()
}

// lines is the segment's display with each tool or skill on a line of its own,
// since tool lists are sent with no line breaks. Paths are relative, as in the
// hash, so that a diff can be shared without naming the user's folders.
func (s *Segment) lines() string {
	var out strings.Builder
	for i := range s.Parts {
		p := &s.Parts[i]
		if i > 0 && p.Item != "" && p.Item != s.Parts[i-1].Item && !strings.HasSuffix(out.String(), "\n") {
			out.WriteByte('\n')
		}
		if p.Form == Text {
			out.WriteString(cmp.Or(p.HashAs, p.Text))
		} else {
			out.WriteString(p.Display())
		}
	}
	return out.String() + "\n"
}
