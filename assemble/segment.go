package assemble

import (
	"strings"
	"time"
)

// A Kind is what a segment holds.
type Kind string

// The kinds of segment.
const (
	KindTools   Kind = "tools"
	KindSystem  Kind = "system"
	KindMemory  Kind = "memory"
	KindSkills  Kind = "skills"
	KindMessage Kind = "message"
)

// Presence is whether text is in every request.
type Presence uint8

// Branches in the source merge into conditional text; they never multiply agents.
const (
	Always Presence = iota
	Conditional
	Repeated
)

func (p Presence) String() string { return [...]string{"always", "conditional", "repeated"}[p] }

// A Form is how much is known of a part.
type Form uint8

// The forms of a part.
const (
	Text   Form = iota // known byte for byte
	Hole               // an expression whose value is unknown
	Opaque             // a vendor's built-in text: a name and a size, never its words
)

func (f Form) String() string { return [...]string{"text", "hole", "opaque"}[f] }

// A Part is a run of a segment with one origin.
type Part struct {
	Form Form
	// Text is the text as sent, a hole's expression or an opaque part's name.
	Text string
	// HashAs stands in for Text in the hash where Text holds an absolute path,
	// so that two checkouts hash alike.
	HashAs string
	// Size is an opaque part's estimated size in bytes.
	Size int
	// Item names the tool, skill or subagent that the part belongs to.
	Item     string
	Origin   Origin
	Presence Presence
	// Causes are the known reasons that the part varies.
	Causes []*Cause
}

// Volatility is how often the part changes.
func (p *Part) Volatility() Volatility {
	v := Static
	if p.Form == Hole {
		v = Unknown
	}
	for _, c := range p.Causes {
		v = max(v, c.Volatility)
	}
	return v
}

// Display is the part's text, with brackets around what only stands for text.
func (p *Part) Display() string {
	if p.Form == Text {
		return p.Text
	}
	return "⟨" + p.Text + "⟩"
}

// A Breakpoint is a cache marker.
type Breakpoint struct {
	// TTL is zero for the provider's default.
	TTL time.Duration
	// Span is the marker in the source, if the author placed it.
	Span Span
}

// A Segment is one stretch of the prefix, such as a tool list or a memory file.
type Segment struct {
	Kind Kind
	// Name is a short label for people, such as "base" or "CLAUDE.md".
	Name string
	// Role is the message role that carries the segment, and empty for tools.
	Role string
	// Joined means that the segment continues the wire block of the one before.
	Joined   bool
	Parts    []Part
	Origin   Origin
	Presence Presence
	// Order is why a list's items come in an unstable order, and nil if they do
	// not. Front ends give the items of such a list sorted.
	Order *Cause
	// Breakpoint is the marker that follows the segment, if any.
	Breakpoint *Breakpoint
	// Local marks text from a git-ignored or user-level file.
	Local bool
}

// Volatility is how often the segment's text or order changes.
func (s *Segment) Volatility() Volatility {
	v := Static
	if s.Order != nil {
		v = s.Order.Volatility
	}
	for i := range s.Parts {
		v = max(v, s.Parts[i].Volatility())
	}
	return v
}

// Known reports whether all of the segment is known text.
func (s *Segment) Known() bool {
	for i := range s.Parts {
		if s.Parts[i].Form != Text {
			return false
		}
	}
	return true
}

// Text is the segment's known text as sent, without holes and opaque parts.
func (s *Segment) Text() string {
	return s.join(func(p *Part) string {
		if p.Form != Text {
			return ""
		}
		return p.Text
	})
}

// Display is the segment's text with holes and opaque parts in brackets.
func (s *Segment) Display() string { return s.join((*Part).Display) }

func (s *Segment) join(show func(*Part) string) string {
	texts := make([]string, len(s.Parts))
	for i := range s.Parts {
		texts[i] = show(&s.Parts[i])
	}
	return strings.Join(texts, "")
}
