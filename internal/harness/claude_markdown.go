package harness

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// markup is what Claude Code's Markdown lexer finds in an instruction file.
type markup struct {
	// comments are the ranges that it leaves out, in order.
	comments []assemble.Span
	mentions []mention
}

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// A markupScanner works in offsets of one section, which starts at base in the file.
type markupScanner struct {
	markup
	file   *workspace.File
	base   int
	source string
}

func scanMarkup(file *workspace.File, bodyStart int) markup {
	m := markupScanner{file: file}
	body := file.Text[bodyStart:]
	if !mayHaveMarkup(body) {
		return markup{}
	}
	if file.HasBOM && bodyStart == 0 { // the lexer sees it, so the first line opens no block
		body, bodyStart = workspace.BOM+body, -len(workspace.BOM)
	}
	for start, end := range sections(body) {
		if mayHaveMarkup(body[start:end]) {
			m.scan(body[start:end], bodyStart+start)
		}
	}
	return m.markup
}

// mayHaveMarkup looks for a comment, or an @ that is neither in a word nor at
// the start of a code span.
func mayHaveMarkup(source string) bool {
	for rest := source; ; {
		before, after, found := strings.Cut(rest, "@")
		if !found {
			return strings.Contains(source, "<!--")
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if !isAlphanumeric(last) && (last != '`' || !reachesBacktick(after)) {
			return true
		}
		rest = after
	}
}

func (m *markupScanner) scan(source string, base int) {
	m.source, m.base = source, base
	for block := range markdownParser().ParseStringSource(m.source).Children() {
		if start, end, ok := m.commentBlock(block); ok {
			m.strip(start, end)
		}
		m.visit(block)
	}
}

func (m *markupScanner) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.HTMLBlock:
		if start, end, ok := m.commentBlock(node); ok {
			for _, comment := range m.commentsIn(start, end) {
				m.scanText(start, comment.Start-m.base, false)
				start = comment.End - m.base
			}
			m.scanText(start, end, false)
		}
		return
	case *ast.CodeBlock, *ast.CodeSpan:
		return
	}
	// Text nodes that touch are one run of text to Claude Code.
	start, end := 0, 0
	for child := range node.Children() {
		run, ok := child.(*ast.Text)
		if !ok || run.Value.Index().Start != end {
			m.scanText(start, end, false)
			start, end = 0, 0
		}
		switch {
		case !ok:
			m.visit(child)
		case start == end:
			start, end = run.Value.Index().Start, run.Value.Index().Stop
		default:
			end = run.Value.Index().Stop
		}
	}
	m.scanText(start, end, false)
	// It also searches the raw text of a list item, code spans and all.
	if paragraph, ok := node.(*ast.Paragraph); ok && node.Parent().Kind() == ast.KindListItem {
		for _, line := range paragraph.Source() {
			m.scanText(line.Start, line.Stop, true)
		}
	}
}

// commentBlock returns the whole lines of a block that opens with a closed comment.
func (m *markupScanner) commentBlock(node ast.Node) (start, end int, ok bool) {
	block, ok := node.(*ast.HTMLBlock)
	if !ok || len(block.Value.Segments()) == 0 {
		return 0, 0, false
	}
	lines := block.Value.Segments()
	start, end = lines[0].Start, lines[len(lines)-1].Stop
	if !strings.HasPrefix(strings.TrimLeft(m.source[start:end], " \t"), "<!--") || len(m.commentsIn(start, end)) == 0 {
		return 0, 0, false
	}
	return start, end, true
}

func (m *markupScanner) commentsIn(start, end int) []assemble.Span {
	var comments []assemble.Span
	for {
		before, after, opened := strings.Cut(m.source[start:end], "<!--")
		_, rest, closed := strings.Cut(after, "-->")
		if !opened || !closed {
			return comments
		}
		comments = append(comments, m.file.Span(m.base+start+len(before), m.base+end-len(rest)))
		start = end - len(rest)
	}
}

// strip drops the comments of a block, or the block and the empty lines after it
// if it has nothing else.
func (m *markupScanner) strip(start, end int) {
	start = text.LineStart(m.source, start)
	comments := m.commentsIn(start, end)
	at := m.base + start
	for _, comment := range append(comments, m.file.Span(m.base+end, m.base+end)) {
		if trimScript(m.file.Text[at:comment.Start]) != "" {
			m.comments = append(m.comments, comments...)
			return
		}
		at = comment.End
	}
	rest := strings.TrimLeft(m.source[end:], "\r\n")
	m.comments = append(m.comments, m.file.Span(m.base+start, m.base+len(m.source)-len(rest)))
}

// scanText finds each @ that opens the text or follows white space.
func (m *markupScanner) scanText(start, end int, raw bool) {
	for at := start; at < end; {
		i := strings.IndexByte(m.source[at:end], '@')
		if i < 0 {
			return
		}
		sign := at + i
		at = sign + 1
		if before, _ := utf8.DecodeLastRuneInString(m.source[start:sign]); sign > start && !isScriptSpace(before) {
			continue
		}
		target, _, _ := strings.Cut(m.source[at:at+pathLength(m.source[at:end])], "#")
		if target == "" || !isAlphanumeric(rune(target[0])) && !strings.ContainsAny(target[:1], "._-/") && !strings.HasPrefix(target, "~/") {
			continue
		}
		if strings.HasSuffix(m.source[:sign], "`") && reachesBacktick(m.source[at:]) {
			continue // see mayHaveMarkup
		}
		found := mention{m.file.Span(m.base+sign, m.base+at+len(target)), target, raw}
		// Mentions come in order, so a second sighting is near the end.
		recent := m.mentions[max(0, len(m.mentions)-64):]
		if !raw || !slices.ContainsFunc(recent, func(other mention) bool { return other.Span == found.Span }) {
			m.mentions = append(m.mentions, found)
		}
	}
}

// reachesBacktick reports whether the path that starts the text has a backtick.
func reachesBacktick(s string) bool {
	before, _, found := strings.Cut(s, "`")
	return found && pathLength(before) == len(before)
}

// pathLength measures up to white space or a backslash, but past "\ ".
func pathLength(s string) int {
	for i, r := range s {
		escaped := r == ' ' && i > 0 && s[i-1] == '\\'
		if isScriptSpace(r) && !escaped || r == '\\' && !strings.HasPrefix(s[i:], `\ `) {
			return i
		}
	}
	return len(s)
}
