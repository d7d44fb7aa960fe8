package template

import (
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// Past these limits, deeper blocks and further variables are not tracked.
const (
	maxDepth = 100
	maxPaths = 32
)

type scanner struct {
	src     string
	dialect Dialect
	done    int // the text before this offset is accounted for
	pieces  []Piece
	scopes  []scope
	globals map[string]Expr
}

// A scope is an open block.
type scope struct {
	guard    *Guard
	presence assemble.Presence
	block    string
	// names are the local variables; "." is the context of Go and Handlebars.
	names map[string]Expr
}

func (s *scanner) top() scope {
	if len(s.scopes) == 0 {
		return scope{}
	}
	return s.scopes[len(s.scopes)-1]
}

func (s *scanner) emit(kind Kind, start, end int, e Expr) {
	top := s.top()
	s.pieces = append(s.pieces, Piece{kind, start, end, e, top.presence, top.guard, top.block})
}

// literal emits the text that is pending up to end.
func (s *scanner) literal(end int) {
	if end > s.done {
		s.emit(Literal, s.done, end, Expr{Text: s.src[s.done:end]})
		s.done = end
	}
}

func (s *scanner) slot(start, end int, e Expr) {
	s.literal(start)
	s.emit(Slot, start, end, e)
	s.done = end
}

// open starts a block that always gives its text.
func (s *scanner) open() *scope {
	inner := s.top()
	inner.names = nil
	s.scopes = append(s.scopes, inner)
	return &s.scopes[len(s.scopes)-1]
}

// guard starts a condition or a loop.
func (s *scanner) guard(t tag, e Expr, loop bool) {
	inner := s.open()
	inner.presence = max(inner.presence, assemble.Conditional)
	if loop {
		inner.presence = assemble.Repeated
	}
	if len(s.scopes) <= maxDepth {
		inner.guard = &Guard{Expr: e, Loop: loop, Start: t.start, End: t.end, Close: len(s.src), Outer: inner.guard}
	}
}

func (s *scanner) close(t tag) *Guard {
	closed := s.top().guard
	if len(s.scopes) > 0 {
		s.scopes = s.scopes[:len(s.scopes)-1]
	}
	if closed == s.top().guard {
		return nil
	}
	closed.Close = t.end
	return closed
}

// branch starts an else. Without a condition of its own it has that of its if.
func (s *scanner) branch(t tag, condition string) {
	if len(s.scopes) == 0 {
		return
	}
	if closed := s.close(t); closed != nil && condition == "" {
		s.guard(t, closed.Expr, false)
	} else {
		s.guard(t, s.parse(condition), false)
	}
}

func (s *scanner) bind(name string, e Expr) {
	names := &s.globals
	if len(s.scopes) > 0 {
		names = &s.scopes[len(s.scopes)-1].names
	}
	if *names == nil {
		*names = map[string]Expr{}
	}
	(*names)[strings.Trim(name, " \t\r\n()")] = e
}

// lookUp finds a local variable, after passing over that many bindings of it.
func (s *scanner) lookUp(name string, skip int) (Expr, bool) {
	for i := min(len(s.scopes), maxDepth) - 1; i >= 0; i-- {
		if e, ok := s.scopes[i].names[name]; ok {
			if skip--; skip < 0 {
				return e, true
			}
		}
	}
	e, ok := s.globals[name]
	return e, ok
}

// scanBraces reads Python's format strings and their lenient relative.
func (s *scanner) scanBraces() {
	for i := 0; i < len(s.src); i++ {
		c := s.src[i]
		if c != '{' && c != '}' {
			continue
		}
		if s.dialect == PythonFormat && i+1 < len(s.src) && s.src[i+1] == c {
			i++
			s.literal(i)
			s.done++
			continue
		}
		size := strings.IndexAny(s.src[i+1:], "{}\n")
		if c == '}' || size < 0 || s.src[i+1+size] != '}' {
			continue
		}
		if e, ok := s.field(s.src[i+1 : i+1+size]); ok {
			s.slot(i, i+size+2, e)
			i += size + 1
		}
	}
}

// field reads what is between single braces. The path of a positional field is
// its number, or empty for "{}".
func (s *scanner) field(text string) (Expr, bool) {
	name, format, hasFormat := strings.Cut(text, ":")
	if s.dialect == Braces && hasFormat && !strings.Contains(format, "%") { // ADK's {user:name}
		name, hasFormat = name+"."+format, false
	}
	name, _, _ = strings.Cut(strings.TrimSuffix(name, "?"), "!")
	name = strings.NewReplacer("[", ".", "]", "").Replace(name)
	positional := s.dialect == PythonFormat && (name == "" || name[0]-'0' < 10)
	e := Expr{Text: text, Paths: []Path{strings.Split(name, ".")}}
	if hasFormat {
		e.Strings = []string{format}
	}
	return e, positional || isDottedName(strings.ReplaceAll(name, "-", "_"))
}

func (s *scanner) scanDollars() {
	for i := 0; i+1 < len(s.src); i++ {
		if s.src[i] != '$' {
			continue
		}
		switch end := nameEnd(s.src, i+1); {
		case s.src[i+1] == '$':
			i++
			s.literal(i)
			s.done++
		case s.src[i+1] == '{':
			size := strings.IndexByte(s.src[i:], '}')
			if size < 0 {
				return
			}
			s.slot(i, i+size+1, s.parse(s.src[i+2:i+size]))
			i += size
		case end > i+1:
			s.slot(i, end, s.parse(s.src[i+1:end]))
			i = end - 1
		}
	}
}

// nameEnd is the end of the identifier at start, and start if there is none.
func nameEnd(s string, start int) int {
	end := start
	for end < len(s) && (s[end]|0x20-'a' < 26 || s[end] == '_' || end > start && s[end]-'0' < 10) {
		end++
	}
	return end
}

func isDottedName(s string) bool {
	for i, name := range strings.Split(s, ".") {
		if i > 0 {
			name = "_" + name // an index is a field too
		}
		if name == "" || nameEnd(name, 0) != len(name) {
			return false
		}
	}
	return !strings.HasSuffix(s, ".")
}
