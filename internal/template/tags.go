package template

import (
	"slices"
	"strings"
)

const space = " \t\r\n"

// A tag is anything between {{ }}, {% %} or {# #}.
type tag struct {
	start, end int
	opener     byte   // the second byte of the delimiter
	body       string // without delimiters, trim marks and outer space
}

func (s *scanner) scanTags() {
	unclosed := map[string]bool{}
	for at := 0; ; {
		i := strings.IndexByte(s.src[at:], '{')
		if i < 0 {
			return
		}
		start := at + i
		at = start + 1
		opener, closer := s.delimiters(s.src[start:])
		if closer == "" || unclosed[closer] {
			continue
		}
		size := strings.Index(s.src[start+opener:], closer)
		if size < 0 {
			unclosed[closer] = true
			continue
		}
		inside := s.src[start+opener : start+opener+size]
		s.tag(tag{start: start, end: start + opener + size + len(closer), opener: s.src[start+1]}, inside)
		at = max(at, s.done)
	}
}

func (s *scanner) delimiters(src string) (opener int, closer string) {
	switch {
	case s.dialect == Handlebars && strings.HasPrefix(src, "{{{"):
		return 3, "}}}"
	case s.dialect == Handlebars && strings.HasPrefix(src, "{{!--"):
		return 2, "--}}"
	case strings.HasPrefix(src, "{{"):
		return 2, "}}"
	case s.dialect == Jinja && strings.HasPrefix(src, "{%"):
		return 2, "%}"
	case s.dialect == Jinja && strings.HasPrefix(src, "{#"):
		return 2, "#}"
	}
	return 0, ""
}

func (s *scanner) tag(t tag, inside string) {
	if s.dialect == Handlebars && t.start > s.done && s.src[t.start-1] == '\\' {
		s.literal(t.start - 1)
		s.done = t.start
		return
	}
	mark := [...]string{Jinja: "-", Handlebars: "~", Go: "-", N8N: "\x00"}[s.dialect]
	inside, trimBefore := strings.CutPrefix(inside, mark)
	inside, trimAfter := strings.CutSuffix(inside, mark)
	t.body = strings.Trim(inside, space)
	before, after := t.start, t.end
	if s.dialect == Handlebars && t.body != "" && (strings.IndexByte("#/^!", t.body[0]) >= 0 || strings.HasPrefix(t.body+" ", "else ")) {
		before, after = s.standalone(t)
	}
	if trimBefore {
		before = s.done + len(strings.TrimRight(s.src[s.done:t.start], space))
	}
	if trimAfter {
		after = len(s.src) - len(strings.TrimLeft(s.src[t.end:], space))
	}
	s.literal(before)
	s.done = after
	switch {
	case t.opener == '#':
	case t.opener == '%':
		s.jinjaStatement(t)
	case s.dialect == Handlebars:
		s.handlebarsTag(t)
	case s.dialect == Go:
		s.goAction(t)
	default:
		s.emit(Slot, t.start, t.end, s.parse(t.body))
	}
}

// standalone widens a tag that has a line to itself, which Handlebars drops.
func (s *scanner) standalone(t tag) (start, end int) {
	start = len(strings.TrimRight(s.src[:t.start], " \t"))
	end = len(s.src) - len(strings.TrimLeft(s.src[t.end:], " \t\r"))
	if start > 0 && s.src[start-1] != '\n' || end < len(s.src) && s.src[end] != '\n' {
		return t.start, t.end
	}
	return start, min(end+1, len(s.src))
}

func cutKeyword(body string) (keyword, rest string) {
	end := nameEnd(body, 0)
	return body[:end], strings.TrimLeft(body[end:], space)
}

func (s *scanner) include(kind Kind, t tag, argument string) {
	e := s.parse(argument)
	e.Text = ""
	if len(e.Strings) == 1 && strings.IndexAny(argument, `"'`) == 0 && !strings.ContainsAny(argument, "~+") {
		e.Text = e.Strings[0]
	}
	s.emit(kind, t.start, t.end, e)
}

func (s *scanner) jinjaStatement(t tag) {
	switch keyword, rest := cutKeyword(strings.Trim(t.body, "+"+space)); keyword {
	case "if", "unless":
		s.guard(t, s.parse(rest), false)
	case "elif", "elsif", "else":
		s.branch(t, rest)
	case "for":
		names, over, _ := strings.Cut(rest, " in ")
		over, _, _ = strings.Cut(over, " if ")
		s.loop(t, over, append(strings.Split(names, ","), "loop"))
		s.bind("loop", Expr{})
	case "set", "assign", "with":
		name, value, assigned := strings.Cut(rest, "=")
		if keyword == "with" {
			s.open()
		} else if !assigned { // the block's text goes wherever the name is used
			s.bind(name, Expr{})
			s.guard(t, Expr{}, false)
		}
		s.bind(name, s.parse(value))
	case "macro":
		name, parameters, _ := strings.Cut(rest, "(")
		s.bind(name, Expr{})
		s.guard(t, Expr{}, false)
		for parameter := range strings.SplitSeq(parameters, ",") {
			parameter, _, _ = strings.Cut(parameter, "=")
			s.bind(parameter, Expr{})
		}
	case "block":
		s.open().block, _ = cutKeyword(rest)
	case "filter", "call", "trans", "autoescape":
		s.open()
	case "include", "render":
		s.include(Include, t, rest)
	case "extends":
		s.include(Extends, t, rest)
	case "raw":
		s.raw()
	default:
		if strings.HasPrefix(keyword, "end") && keyword != "endraw" {
			s.close(t)
		}
	}
}

func (s *scanner) raw() {
	for at := s.done; ; at += len("{%") {
		i := strings.Index(s.src[at:], "{%")
		if i < 0 {
			s.literal(len(s.src))
			return
		}
		if at += i; strings.HasPrefix(strings.TrimLeft(s.src[at+2:], "-+ "), "endraw") {
			s.literal(at)
			return
		}
	}
}

// loop starts a loop and binds the names to its item.
func (s *scanner) loop(t tag, over string, names []string) {
	e := s.parse(over)
	s.guard(t, e, true)
	var item Expr
	for _, p := range e.Paths {
		item.Paths = append(item.Paths, slices.Concat(p, Path{Each}))
	}
	for _, name := range names {
		s.bind(name, item)
	}
}

func (s *scanner) handlebarsTag(t tag) {
	if t.body == "" {
		return
	}
	rest := strings.TrimLeft(t.body[1:], space)
	keyword, argument := cutKeyword(rest)
	argument, names, _ := strings.Cut(argument, " as |")
	locals := append(strings.Fields(strings.TrimSuffix(names, "|")), ".")
	switch sigil := t.body[0]; {
	case sigil == '!':
	case sigil == '/':
		s.close(t)
	case sigil == '>':
		name, _, _ := strings.Cut(rest, " ")
		s.emit(Include, t.start, t.end, Expr{Text: strings.Trim(name, `"'`)})
	case t.body == "^" || strings.HasPrefix(t.body+" ", "else "):
		s.branch(t, strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(t.body, "^"), "else"), " if"))
	case sigil == '#' && keyword == "each":
		s.loop(t, argument, locals)
	case sigil == '#' && keyword == "with":
		s.with(t, argument, locals)
	case sigil == '#' && (keyword == "if" || keyword == "unless"):
		s.guard(t, s.parse(argument), false)
	case sigil == '#' || sigil == '^':
		s.guard(t, s.parse(rest), false)
	default:
		s.emit(Slot, t.start, t.end, s.parse(strings.TrimPrefix(t.body, "&")))
	}
}

func (s *scanner) with(t tag, value string, names []string) {
	e := s.parse(value)
	s.guard(t, e, false)
	for _, name := range names {
		s.bind(name, e)
	}
}

func (s *scanner) goAction(t tag) {
	keyword, rest := cutKeyword(t.body)
	names, value, declares := strings.Cut(rest, ":=")
	if !declares {
		names, value = "", rest
	}
	switch locals := append(strings.Split(names, ","), "."); keyword {
	case "if":
		s.with(t, value, locals[:len(locals)-1])
	case "range":
		s.loop(t, value, locals)
	case "with":
		s.with(t, value, locals)
	case "else":
		_, condition := cutKeyword(rest)
		s.branch(t, condition)
	case "end":
		s.close(t)
	case "define", "block":
		s.open()
	case "template", "include": // the second is a function, which Helm made usual
		s.include(Include, t, rest)
	case "break", "continue":
	default:
		if keyword == "" && declares && !strings.HasPrefix(rest, "/*") {
			s.bind(names, s.parse(value))
		} else if !strings.HasPrefix(t.body, "/*") {
			s.emit(Slot, t.start, t.end, s.parse(t.body))
		}
	}
}
