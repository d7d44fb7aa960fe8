package harness

import (
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A page is a Markdown file with its front matter as one harness reads it.
type page struct {
	// path is the name by which the harness reached the file.
	path string
	doc  *tree.Document
	// fields is nil if there is no front matter, or none that the harness can
	// read. Its spans need not be the file's: those of doc are.
	fields *tree.Node
	// bodyStart is where the harness takes the front matter to end.
	bodyStart int
}

// A dialect is one harness's way with front matter that is not quite YAML.
type dialect func(doc *tree.Document) (fields *tree.Node, bodyStart int)

// readPage returns nil if there is no file to read.
func (s *session) readPage(name string, read dialect) *page {
	doc := s.load(name)
	if doc == nil {
		return nil
	}
	fields, bodyStart := read(doc)
	return &page{name, doc, fields, bodyStart}
}

func (p *page) text(key string) string { return p.fields.Get(key).Text() }

// unreadable reports whether the file has front matter that the harness gave up on.
func (p *page) unreadable() bool { return p.fields == nil && p.doc.Invalid != nil }

// header is the front matter, or the first line of a file that has none.
func (p *page) header() assemble.Span {
	if p.doc.Body == 0 {
		return firstLine(p.doc.File)
	}
	return p.doc.File.Span(0, p.doc.Body)
}

// keySpan is where a fault of one field is shown.
func (p *page) keySpan(key string) assemble.Span {
	if field := p.doc.Root().Get(key); field != nil {
		return field.Key().Span()
	}
	return firstLine(p.doc.File)
}

func (s *session) trimmedBody(p *page) []assemble.Part {
	return trimParts([]assemble.Part{s.excerpt(p.doc.File, p.bodyStart, len(p.doc.File.Text))}, isScriptSpace)
}

func lenientYAML(doc *tree.Document) (*tree.Node, int) { return doc.Root(), doc.Body }

func strictYAML(doc *tree.Document) (*tree.Node, int) {
	if doc.Invalid != nil {
		return nil, doc.Body
	}
	return doc.Root(), doc.Body
}

// repairedYAML makes a second try with each top-level value rewritten.
func repairedYAML(repair func(value string) string) dialect {
	return func(doc *tree.Document) (*tree.Node, int) {
		if doc.Invalid == nil {
			return doc.Root(), doc.Body
		}
		source := doc.File.Text
		return parseRepaired(source[text.NextLine(source, 0):text.LineStart(source, doc.Body-1)], repair), doc.Body
	}
}

func parseRepaired(source string, repair func(value string) string) *tree.Node {
	var repaired strings.Builder
	for line := range strings.Lines(source) {
		key, value, ok := strings.Cut(line, ": ")
		if value = strings.TrimSpace(value); ok && value != "" && wireName(key, "_-", '?') == key {
			line = key + ": " + repair(value) + "\n"
		}
		rest := strings.TrimLeft(line, "\t")
		repaired.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return parseYAML(repaired.String())
}

func parseYAML(source string) *tree.Node {
	doc, _ := tree.Parse(&workspace.File{Text: source}, tree.YAML) // the document is nil on failure
	return doc.Root()
}

// quoteSpecial quotes a value that has characters with a meaning in YAML.
func quoteSpecial(value string) string {
	last := len(value) - 1
	quoted := last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'')
	isBlock := strings.ContainsAny(value[:1], "|>") && strings.Trim(value[1:], "+-") == ""
	if quoted || isBlock || !strings.ContainsAny(value, "{}[]*&#!|>%@`") && !strings.Contains(value, ": ") {
		return value
	}
	return tree.Quote(value)
}

// loseToSyntax records what a harness does with front matter that it cannot read.
func (s *session) loseToSyntax(kind facts.LossKind, p *page, result string) {
	at := firstLine(p.doc.File)
	s.lose(kind, at, s.title+" cannot read this front matter, so "+result+" ("+p.doc.Invalid.Message+")",
		"put the values in quotes, or in a `>-` block")
	s.offer(facts.Load, at, "Quote the front matter's values", func() []text.Edit { return quoteValues(p.doc) })
}

// quoteValues returns the edits that make front matter YAML, if quoting does.
func quoteValues(doc *tree.Document) []text.Edit {
	var edits []text.Edit
	for _, field := range doc.Root().Fields() {
		for _, value := range field.Items() {
			at := value.Span()
			if value.Kind() == tree.String && parseYAML("key: "+doc.File.Text[at.Start:at.End]) == nil {
				edits = append(edits, text.Edit{Span: at, New: tree.Quote(value.Text())})
			}
		}
	}
	edited, err := text.Apply(doc.File.Text, edits)
	if err != nil {
		return nil
	}
	if after, err := tree.Parse(&workspace.File{Text: edited}, tree.FrontMatter); err != nil || after.Invalid != nil {
		return nil
	}
	return edits
}
