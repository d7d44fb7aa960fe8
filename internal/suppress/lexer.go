package suppress

import "strings"

// A lexer follows the strings and comments of code, which is far quicker than
// parsing it. The zero lexer reads Go and JSONC.
type lexer struct {
	python bool
	script bool // JavaScript and TypeScript
}

// allows reports whether a line starts outside every string and comment.
func (l lexer) allows(source string, at int, _ string) bool {
	before := source[:at]
	if strings.HasSuffix(before, "\\\n") || strings.HasSuffix(before, "\\\r\n") {
		return false
	}
	// In a template literal, each entry counts the braces open in one ${...}.
	var holes []int
	for i := 0; i < len(before); {
		n := l.skip(before, i)
		switch c := before[i]; {
		case n != 0:
		case c == '`' || c == '}' && len(holes) > 0 && holes[len(holes)-1] == 0:
			if c == '}' {
				holes = holes[:len(holes)-1]
			}
			if n = until(before[i:], 1, true, "`", "${"); n > 0 && before[i+n-1] == '{' {
				holes = append(holes, 0)
			}
		case c == '{' && len(holes) > 0:
			holes[len(holes)-1]++
		case c == '}' && len(holes) > 0:
			holes[len(holes)-1]--
		}
		if n < 0 {
			return false
		}
		i += max(n, 1)
	}
	return len(holes) == 0
}

// skip is the length of the string, comment or regular expression at i: zero if
// none starts there, and negative if it does not end.
func (l lexer) skip(source string, i int) int {
	s := source[i:]
	switch c := s[0]; {
	case l.python && (strings.HasPrefix(s, `"""`) || strings.HasPrefix(s, "'''")):
		return until(s, 3, true, s[:3])
	case c == '"' || c == '\'':
		return until(s, 1, true, s[:1], "\n")
	case l.python && c == '#', !l.python && strings.HasPrefix(s, "//"):
		return until(s, 1, false, "\n")
	case !l.python && strings.HasPrefix(s, "/*"):
		return until(s, 2, false, "*/")
	case !l.script && c == '`':
		return until(s, 1, false, "`")
	case l.script && c == '/' && expectsValue(source[:i]):
		return regexpLength(s)
	}
	return 0
}

// until is the offset just past the first closer at or after from, or -1.
func until(s string, from int, escapes bool, closers ...string) int {
	for i := from; i < len(s); i++ {
		for _, closer := range closers {
			if strings.HasPrefix(s[i:], closer) {
				return i + len(closer)
			}
		}
		if escapes && s[i] == '\\' {
			i++
		}
	}
	return -1
}

// expectsValue tells the slash of a regular expression from a division.
func expectsValue(before string) bool {
	before = strings.TrimRight(before, " \t\r\n")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "(,=:[!&|?{;>") || strings.HasSuffix(before, "return")
}

func regexpLength(s string) int {
	for i, inClass := 1, false; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '\n' || c == '/' && !inClass:
			return i + 1
		}
	}
	return -1
}
