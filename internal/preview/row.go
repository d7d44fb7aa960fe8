package preview

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
)

// A Row is one segment with its figures.
type Row struct {
	*assemble.Segment
	// At is the best place to edit the segment.
	At assemble.Span
	// Size is its tokens, and Reused those ahead of the end of reuse.
	Size, Reused int
	Exact        bool
	// Cause says what varies in it, if anything does.
	Cause  string
	Tags   []string
	Marker *Marker
}

// A Marker is a breakpoint, with the size and hash of all that it closes.
type Marker struct {
	assemble.Span
	// TTL is empty if unknown.
	TTL    string
	Hash   assemble.Hash
	Tokens int
}

// An Item is one tool, skill or subagent of a segment.
type Item struct {
	assemble.Span
	Name   string
	Tokens int
}

// Rows are the segments in wire order.
func (p *Preview) Rows() []Row {
	rows := make([]Row, len(p.Agent.Segments))
	total := 0
	for i := range rows {
		s := &p.Agent.Segments[i]
		size := p.Segments[i]
		rows[i] = Row{Segment: s, At: home(s), Size: size, Reused: min(max(p.Reusable-total, 0), size), Exact: p.isExact(s), Tags: tags(s)}
		total += size
		if c := worstCause(s.Order, s.Parts); c != nil {
			rows[i].Cause = describe(c, plain)
		}
		rows[i].Marker = p.marker(s.Breakpoint, p.hashes[i], total)
	}
	return rows
}

// Tail is the marker at the end of the conversation, or nil.
func (p *Preview) Tail() *Marker { return p.marker(p.Agent.Tail, p.Hash, p.Tokens) }

func (p *Preview) marker(b *assemble.Breakpoint, hash assemble.Hash, tokens int) *Marker {
	if b == nil {
		return nil
	}
	m := &Marker{Span: b.Span, TTL: p.Model.TTL, Hash: hash, Tokens: tokens}
	if b.TTL != 0 {
		m.TTL = display.Duration(b.TTL)
	}
	return m
}

// Label names the segment for people.
func (r Row) Label() string { return label(r.Segment) }

func label(s *assemble.Segment) string {
	if s.Name == string(s.Kind) {
		return s.Name
	}
	return join(string(s.Kind), oneLine(s.Name, maxQuote))
}

// Excerpt is the start of the segment's text, on one line.
func (r Row) Excerpt() string { return oneLine(r.Display(), 2*maxQuote) }

// Items are the tools or skills of a segment.
func (p *Preview) Items(s *assemble.Segment) []Item {
	var items []Item
	for _, r := range runs(s) {
		if name := s.Parts[r.from].Item; name != "" {
			items = append(items, Item{r.Span, name, p.count(s.Parts[r.from:r.to])})
		}
	}
	return items
}

func (p *Preview) count(parts []assemble.Part) int {
	return (&assemble.Segment{Parts: parts}).Tokens(p.counter)
}

// home is the segment's origin, unless that only names the file that has its text.
func home(s *assemble.Segment) assemble.Span {
	at, most := s.Origin.Span, 0
	var main *assemble.Part
	for i := range s.Parts {
		if part := &s.Parts[i]; part.Origin.Path != "" && part.Form == assemble.Text && len(part.Text) > most {
			main, most = part, len(part.Text)
		}
	}
	if main != nil && main.Item == "" && main.Origin.Path != at.Path {
		return main.Origin.Span
	}
	for i := 0; at.Path == "" && i < len(s.Parts); i++ {
		at = s.Parts[i].Origin.Span
	}
	return at
}

func tags(s *assemble.Segment) []string {
	var tags []string
	if s.Presence != assemble.Always {
		tags = append(tags, s.Presence.String())
	}
	if s.Local {
		tags = append(tags, "local")
	}
	if slices.ContainsFunc(s.Parts, func(p assemble.Part) bool { return p.Form == assemble.Opaque }) {
		tags = append(tags, "built in")
	}
	if s.Order != nil {
		tags = append(tags, "unstable order")
	}
	return tags
}

// A run is the parts of one item, or parts that are written one after another.
type run struct {
	assemble.Span
	from, to int
}

// maxGap is the most source bytes, such as quotes and braces, inside a run.
const maxGap = 4

func runs(s *assemble.Segment) []run {
	var all []run
	for i := range s.Parts {
		part := &s.Parts[i]
		at := part.Origin.Span
		if len(all) > 0 && s.Parts[i-1].Item == part.Item {
			last := &all[len(all)-1]
			adjacent := at.Path == last.Path && last.Start <= at.Start && at.Start <= last.End+maxGap
			if adjacent || part.Item != "" {
				last.to = i + 1
				if adjacent {
					last.End = max(last.End, at.End)
				} else if last.Path == "" {
					last.Span = at
				}
				continue
			}
		}
		all = append(all, run{at, i, i + 1})
	}
	return all
}
