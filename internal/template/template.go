// Package template splits a prompt template into its text and its slots. It
// renders nothing, and it takes any input: a tag that is never closed is text.
package template

import (
	"path"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// A Dialect is a template language.
type Dialect uint8

// The dialects.
const (
	Plain        Dialect = iota // nothing is expanded
	Jinja                       // also Nunjucks, Liquid and home-made {{name}}
	Handlebars                  // also Mustache
	Go                          // text/template
	PythonFormat                // str.format, where {{ is a brace
	Braces                      // {name}, with every other brace left alone, as in ADK and CrewAI
	Dollar                      // ${expression} and $name
	N8N                         // JavaScript in {{ }}
)

// A Kind is what a piece puts into the output.
type Kind uint8

// The kinds of piece.
const (
	Literal Kind = iota
	Slot
	Include // an include or a partial
	Extends
)

// MayFill is the note on a step to a slot that is matched with a value by its name alone.
const MayFill = "may fill this slot"

// Each stands in a [Path] for the item of a loop.
const Each = "*"

// A Path is a variable and the fields read from it. Local names are replaced by
// what they stand for: in a loop over tools, tool.name is {"tools", Each, "name"}.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// An Expr is an expression in a template.
type Expr struct {
	// Text is the expression without its delimiters. For a literal it is the text
	// itself, and for an include the file's name, or empty if that is computed.
	Text  string
	Paths []Path
	// Calls are the filters, methods and helpers that it applies.
	Calls []string
	// Strings are its string literals and format specification.
	Strings []string
}

// A Guard is a condition or a loop around a piece.
type Guard struct {
	Expr
	Loop bool
	// Start and End enclose the opening tag, and Close is the end of the closing one.
	Start, End, Close int
	// Outer is the guard around this one, if any.
	Outer *Guard
}

// A Piece is a run of text, or a tag that gives text. Comments and control tags
// give no piece.
type Piece struct {
	Kind Kind
	// Start and End are offsets in the template, and enclose a tag's delimiters.
	Start, End int
	Expr
	Presence assemble.Presence
	// Guard is the innermost condition or loop, if any.
	Guard *Guard
	// Block is the innermost Jinja block, which a template that extends this one may replace.
	Block string
}

// Scan splits a template into pieces, in order.
func Scan(text string, dialect Dialect) []Piece {
	s := &scanner{src: text, dialect: dialect}
	switch dialect {
	case Jinja, Handlebars, Go, N8N:
		s.scanTags()
	case PythonFormat, Braces:
		s.scanBraces()
	case Dollar:
		s.scanDollars()
	case Plain:
	}
	s.literal(len(text))
	return s.pieces
}

// Guess picks the dialect of a template whose engine is unknown. It takes single
// braces and dollars for slots only around a bare name, since prose and code
// samples are full of both.
func Guess(name, text string) Dialect {
	for rest := strings.ToLower(name); path.Ext(rest) != ""; rest = strings.TrimSuffix(rest, path.Ext(rest)) {
		switch path.Ext(rest) {
		case ".j2", ".jinja", ".jinja2", ".njk", ".liquid", ".prompty":
			return Jinja
		case ".hbs", ".handlebars", ".mustache":
			return Handlebars
		case ".gotmpl":
			return Go
		}
	}
	if dialect := guessTags(text); dialect != Plain {
		return dialect
	}
	for _, p := range Scan(text, Dollar) {
		if p.Kind == Slot && text[p.Start+1] == '{' && isDottedName(p.Text) {
			return Dollar
		}
	}
	if !hasSlot(Scan(text, Braces)) {
		return Plain
	}
	if strings.Contains(text, "{{") {
		return PythonFormat
	}
	return Braces
}

func hasSlot(pieces []Piece) bool {
	return len(pieces) > 1 || len(pieces) == 1 && pieces[0].Kind == Slot
}

func guessTags(text string) Dialect {
	if strings.Contains(text, "{%") && strings.Contains(text, "%}") {
		return Jinja
	}
	guess := Plain
	for {
		var found bool
		if _, text, found = strings.Cut(text, "{{"); !found {
			return guess
		}
		tag := strings.TrimLeft(text, "-~\u00a0"+space)
		word := tag[:nameEnd(tag, 0)]
		switch {
		case tag == "":
		case tag[0] == '.' && nameEnd(tag, 1) > 1, strings.HasPrefix(tag, "/*"), word == "end" || word == "range",
			(word == "template" || word == "include") && strings.HasPrefix(tag[len(word):], ` "`):
			return Go
		case tag[0] == '#' || tag[0] == '>' || tag[0] == '!':
			return Handlebars
		case word != "" && !strings.HasPrefix(tag[len(word):], ":"):
			guess = Jinja
		}
	}
}
