package tree

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Past these limits a file is refused.
const (
	// MaxDepth is how deeply maps and lists may nest.
	MaxDepth = 200
	// MaxAliased is how many values a YAML file's aliases may expand to.
	MaxAliased = 200_000
)

// A Syntax is a file format.
type Syntax uint8

// The syntaxes. JSON takes comments and trailing commas, and FrontMatter is the
// YAML at the top of a text file.
const (
	FrontMatter Syntax = iota
	YAML
	JSON
	TOML
)

func (s Syntax) String() string { return [...]string{"front matter", "YAML", "JSON", "TOML"}[s] }

// SyntaxOf goes by the file's extension. Any file that is not data may have front matter.
func SyntaxOf(name string) Syntax {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return YAML
	case ".json", ".jsonc":
		return JSON
	case ".toml":
		return TOML
	}
	return FrontMatter
}

// A Document is a parsed file.
type Document struct {
	File   *workspace.File
	Syntax Syntax
	// Roots has one node for each YAML document, and none for an empty file or
	// one without front matter.
	Roots []*Node
	// Body is the offset of the text after the front matter, and 0 if there is none.
	Body int
	// Invalid is why front matter that was read line by line is not YAML.
	Invalid *Error
}

// Root is the first root, if any. The document may be nil.
func (d *Document) Root() *Node {
	if d == nil || len(d.Roots) == 0 {
		return nil
	}
	return d.Roots[0]
}

// An Error is a syntax error. Its message names the syntax and the cause, not the place.
type Error struct {
	assemble.Span
	Message string
}

func (e *Error) Error() string { return e.Message }

func (d *Document) errorAt(offset int, cause string) *Error {
	offset = min(max(offset, 0), len(d.File.Text))
	// A parser may stop a line after one, and it cannot be seen.
	lines := d.File.Lines()
	near := d.File.Text[lines.Start(max(lines.At(offset)-1, 0)):lines.Start(lines.At(offset)+1)]
	if slices.ContainsFunc([]string{":", "=", "-", "\n"}, func(before string) bool { return strings.Contains("\n"+near, before+"\u00a0") }) {
		cause += "; a no-break space (U+00A0) stands where a plain one belongs"
	}
	return &Error{d.File.Span(offset, offset), fmt.Sprintf("invalid %s: %s", d.Syntax, cause)}
}

func (d *Document) tooDeep(offset int) *Error {
	return d.errorAt(offset, fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth))
}

func (d *Document) node(kind Kind, style style, value string, start, end int) *Node {
	return &Node{kind: kind, style: style, value: value, doc: d, start: start, end: end, from: start, to: end}
}

// Parse reads a file. Its error is an [*Error]. Front matter never fails: see
// [Document.Invalid].
func Parse(file *workspace.File, syntax Syntax) (*Document, error) {
	d := &Document{File: file, Syntax: syntax}
	var err *Error
	switch syntax {
	case FrontMatter:
		d.parseFrontMatter()
	case YAML:
		d.Roots, err = d.parseYAML(0, len(file.Text))
	case JSON:
		err = d.parseJSON()
	case TOML:
		err = d.parseTOML()
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

type loadKey string

// Load reads and parses a file by its extension, once for as long as it is
// unchanged. The error is that of [workspace.View.Read] or an [*Error].
func Load(v *workspace.View, name string) (*Document, error) {
	type result struct {
		doc *Document
		err error
	}
	r := workspace.Memo(v, loadKey(name), func(v *workspace.View) result {
		file, err := v.Read(name)
		if err != nil {
			return result{nil, err}
		}
		doc, err := Parse(file, SyntaxOf(name))
		return result{doc, err}
	})
	return r.doc, r.err
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// skipTrivia passes white space, comments and any of the given punctuation.
func (d *Document) skipTrivia(at int, punctuation string) int {
	src := d.File.Text
	for at < len(src) {
		switch {
		case isSpace(src[at]) || strings.IndexByte(punctuation, src[at]) >= 0:
			at++
		case src[at] == '#' || d.Syntax == JSON && strings.HasPrefix(src[at:], "//"):
			at = past(src, at, "\n")
		case d.Syntax == JSON && strings.HasPrefix(src[at:], "/*"):
			at = past(src, at+2, "*/")
		default:
			return at
		}
	}
	return at
}

// past is the offset after the next closer, or the end of the text.
func past(src string, at int, closer string) int {
	if i := strings.Index(src[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(src)
}

// quotedEnd is the offset after the one-quote string that opens at start.
func quotedEnd(src string, start int) int {
	quote := src[start]
	for i := start + 1; i < len(src); i++ {
		switch {
		case quote == '"' && src[i] == '\\', quote == '\'' && strings.HasPrefix(src[i:], "''"):
			i++
		case src[i] == quote:
			return i + 1
		}
	}
	return len(src)
}
