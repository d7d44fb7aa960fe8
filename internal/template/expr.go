package template

import (
	"slices"
	"strings"
)

// parse lists what an expression reads and calls. It reads words, not grammar,
// which is enough for every dialect and never fails.
func (s *scanner) parse(src string) Expr {
	src = strings.Trim(src, space)
	e := Expr{Text: src}
	for i := 0; i < len(src); {
		switch c := src[i]; {
		case c == '"' || c == '\'' || c == '`':
			var literal string
			literal, i = readString(src, i)
			e.Strings = append(e.Strings, literal)
		case c-'0' < 10:
			i = max(i+1, nameEnd(src, i+1))
		case c == '.' || c == '$' || c == '@' || nameEnd(src, i) > i:
			i = s.reference(&e, i)
		default:
			i++
		}
	}
	return e
}

func readString(src string, start int) (literal string, end int) {
	for end = start + 1; end < len(src) && src[end] != src[start]; end++ {
		if src[end] == '\\' {
			end++
		}
	}
	end = min(end, len(src))
	return src[start+1 : end], min(end+1, len(src))
}

// readPath reads a name with its fields, as in a.b['c']. A leading dot gives a
// first name that is empty.
func readPath(src string, start int) (p Path, end int) {
	end = start
	if src[end] == '$' || src[end] == '@' {
		end++
	}
	end = nameEnd(src, end)
	p = Path{src[start:end]}
	for end+1 < len(src) {
		switch next := src[end+1]; {
		case src[end] == '.' && nameEnd(src, end+1) > end+1:
			p, end = append(p, src[end+1:nameEnd(src, end+1)]), nameEnd(src, end+1)
		case src[end] == '?' && next == '.':
			end++
		case src[end] == '[' && (next == '"' || next == '\''):
			var key string
			key, end = readString(src, end+1)
			p, end = append(p, key), min(end+1, len(src))
		default:
			return p, max(end, start+1)
		}
	}
	return p, max(end, start+1)
}

// reference adds the variable or call at start, and returns its end.
func (s *scanner) reference(e *Expr, start int) int {
	src, outward := e.Text, 0
	for ; strings.HasPrefix(src[start:], "../") && start+3 < len(src); start += 3 {
		outward++
	}
	p, end := readPath(src, start)
	before, after := strings.TrimRight(src[:start], space), strings.TrimLeft(src[end:], space)
	called := strings.HasPrefix(src[end:], "(")
	switch {
	case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "=="): // a named argument
	case s.dialect == Go && p[0] != "" && p[0][0] != '$':
		e.Calls = append(e.Calls, p...)
	case s.dialect == Go && p[0] == "" && strings.HasSuffix(src[:start], ")"):
		e.Calls = append(e.Calls, p[1:]...)
	case s.dialect == Go || s.dialect == Handlebars:
		s.contextual(e, p, outward, (before == "" || strings.HasSuffix(before, "(")) && after != "" && after[0] != ')')
	case p[0] == "" && called:
		e.Calls = append(e.Calls, p[1:]...)
	case p[0] == "": // a field of a call's result
		s.read(e, append(Path{"()"}, p[1:]...))
	case s.dialect == Jinja && (strings.HasSuffix(before, "|") || strings.HasSuffix(before, " is") || strings.HasSuffix(before, " is not")):
		e.Calls = append(e.Calls, p...)
	case len(p) == 1 && isKeyword(p[0]):
	case called:
		e.Calls = append(e.Calls, p[len(p)-1])
		s.read(e, p[:max(len(p)-1, 1)])
	default:
		s.read(e, p)
	}
	return end
}

// contextual reads a name in the dialects where a block changes what names mean.
func (s *scanner) contextual(e *Expr, p Path, outward int, hasArguments bool) {
	switch {
	case p[0] == "$" || p[0] == "@root":
		e.Paths = append(e.Paths, p[1:])
		return
	case strings.HasPrefix(p[0], "@") || isKeyword(p[0]):
		return
	case hasArguments && s.dialect == Handlebars:
		e.Calls = append(e.Calls, p...)
		return
	case p[0] == "" || p[0] == "this":
		p = p[1:]
	default:
		if _, ok := s.lookUp(p[0], 0); ok {
			s.read(e, p)
			return
		}
	}
	context, ok := s.lookUp(".", outward)
	if !ok {
		context.Paths = []Path{nil}
	}
	e.extend(context, p)
}

func (s *scanner) read(e *Expr, p Path) {
	if local, ok := s.lookUp(p[0], 0); ok {
		e.extend(local, p[1:])
	} else {
		e.Paths = append(e.Paths, p)
	}
}

// extend adds what a local variable stands for, with fields read from it.
func (e *Expr) extend(local Expr, fields Path) {
	for _, p := range local.Paths {
		if len(e.Paths) < maxPaths && len(p) < maxDepth {
			e.Paths = append(e.Paths, slices.Concat(p, fields))
		}
	}
	if len(e.Calls)+len(e.Strings) < maxPaths {
		e.Calls = append(e.Calls, local.Calls...)
		e.Strings = append(e.Strings, local.Strings...)
	}
}

func isKeyword(word string) bool {
	switch word {
	case "if", "else", "and", "or", "not", "in", "is", "true", "false", "none", "True", "False", "None",
		"null", "undefined", "new", "typeof":
		return true
	}
	return false
}
