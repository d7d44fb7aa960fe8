package assemble

// A Span is a byte range of a file. Path has forward slashes and is relative to
// the project root; it is absolute only for a user-level file. The zero Span
// means that no file holds the text.
type Span struct {
	Path       string
	Start, End int
}

// Contains reports whether the offset is in the span or at its end, where a
// cursor still touches it.
func (s Span) Contains(path string, offset int) bool {
	return s.Path == path && s.Start <= offset && offset <= s.End
}

// A Step is one place that a value passes on its way to the prefix.
type Step struct {
	Span
	Note string
}

// An Origin is where something is written, and the steps by which it gets from
// there into the prefix.
type Origin struct {
	Span
	Steps []Step
}
