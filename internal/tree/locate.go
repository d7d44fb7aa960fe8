package tree

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ctxls/ctxls/assemble"
)

// A Locator maps offsets in a string's decoded value back to the file.
type Locator struct {
	node *Node
	runs []run
}

// A run is a stretch of the value, and the bytes of the file that it came from.
type run struct{ value, start, end int }

// Locate prepares to map ranges of the node's value. It takes time in proportion
// to the value, so keep the result for several ranges.
func (n *Node) Locate() Locator {
	l := Locator{node: n}
	if n.Kind() != String {
		return l
	}
	src := n.doc.File.Text[:n.end]
	at, indent := n.contentStart(), n.blockIndent()
	verbatim := false // whether the last run is a copy of the file
	for i := 0; i < len(n.value) && at < len(src); {
		if n.style == block && src[at-1] == '\n' {
			at += min(indent, leadingSpaces(src[at:]))
		}
		read, written := n.step(src[at:], n.value[i])
		switch same := read == 1 && written == 1; {
		case same && verbatim && l.runs[len(l.runs)-1].end == at:
			l.runs[len(l.runs)-1].end++
		case written > 0:
			l.runs, verbatim = append(l.runs, run{i, at, at + read}), same
		}
		at, i = at+read, i+written
	}
	return l
}

// step says how many bytes at the start of src give how many bytes of the value,
// whose next byte is want.
func (n *Node) step(src string, want byte) (read, written int) {
	switch {
	case src == "":
		return 1, 0
	case n.style == escaped && src[0] == '\\' && len(src) > 1:
		return escapeSize(src)
	case n.style == single && n.doc.Syntax != TOML && strings.HasPrefix(src, "''"):
		return 2, 1
	case src[0] == want:
		return 1, 1
	case strings.HasPrefix(src, "\r\n") && isSpace(want):
		return 2, 1
	case src[0] == '\n' && want == ' ': // a folded line
		return 1, 1
	case isSpace(src[0]):
		return 1, 0
	}
	return 1, 1
}

func escapeSize(src string) (read, written int) {
	var digits int
	switch src[1] {
	case '\n', '\r':
		return len(src) - len(strings.TrimLeft(src[1:], " \t\r\n")), 0
	case 'x':
		digits = 2
	case 'u':
		digits = 4
	case 'U':
		digits = 8
	case 'N', '_':
		return 2, 2
	case 'L', 'P':
		return 2, 3
	default:
		return 2, 1
	}
	read = min(2+digits, len(src))
	code, _ := strconv.ParseUint(src[2:read], 16, 31)
	if code >= 0xD800 && code < 0xDC00 && strings.HasPrefix(src[read:], `\u`) { // a surrogate pair
		return min(read+6, len(src)), utf8.UTFMax
	}
	return read, len(string(rune(code)))
}

// contentStart is the offset after a string's opening quotes or header line.
func (n *Node) contentStart() int {
	src := n.doc.File.Text[:n.end]
	switch {
	case n.style == block:
		return past(src, n.start, "\n")
	case n.style == plain:
		return n.start
	case !n.isTripleQuoted():
		return n.start + 1
	case strings.HasPrefix(src[n.start+3:], "\n") || strings.HasPrefix(src[n.start+3:], "\r\n"):
		return past(src, n.start, "\n")
	}
	return n.start + 3
}

func (n *Node) isTripleQuoted() bool {
	src := n.doc.File.Text[n.start:n.end]
	return n.doc.Syntax == TOML && (strings.HasPrefix(src, `"""`) || strings.HasPrefix(src, "'''"))
}

// blockIndent is the number of spaces that YAML strips from a block's lines.
func (n *Node) blockIndent() int {
	if n.style != block {
		return 0
	}
	firstIndent := func(s string) int {
		blank := s[:len(s)-len(strings.TrimLeft(s, " \r\n"))]
		return len(blank) - strings.LastIndexByte(blank, '\n') - 1
	}
	return max(firstIndent(n.doc.File.Text[n.contentStart():n.end])-firstIndent(n.value), 0)
}

func leadingSpaces(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }

// Span is where the bytes from start to end of the value are written.
func (l Locator) Span(start, end int) assemble.Span {
	if len(l.runs) == 0 {
		return l.node.Span()
	}
	from, _ := l.find(start)
	to := from
	if end > start {
		_, to = l.find(end - 1)
	}
	return l.node.doc.File.Span(from, max(from, to))
}

// find returns the bytes of the file that give one byte of the value.
func (l Locator) find(offset int) (start, end int) {
	i := max(sort.Search(len(l.runs), func(i int) bool { return l.runs[i].value > offset })-1, 0)
	r, next := l.runs[i], len(l.node.value)
	if i+1 < len(l.runs) {
		next = l.runs[i+1].value
	}
	into := offset - r.value
	if offset >= next {
		return r.end, r.end
	}
	if written := l.node.doc.File.Text[r.start:r.end]; written == "\r\n" || written == "''" && next-r.value == 1 || l.node.style == escaped && written[0] == '\\' {
		return r.start, r.end
	}
	return min(r.start+into, r.end), min(r.start+into+1, r.end)
}
