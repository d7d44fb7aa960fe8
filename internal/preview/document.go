package preview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/tokens"
)

// A Style is what a line of a document is, for those who colour it.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Title
	Faint
	Heading
	Breakpoint
	Cut     // where reuse ends
	Changed // what the unsaved edit does
)

// A Line is one line of a document. It holds no control characters but tabs.
type Line struct {
	Text  string
	Style Style

	source assemble.Span
	// quoted is the part's text from its start to the end of this line.
	quoted string
}

// A Document is a preview as plain text.
type Document struct {
	Lines []Line
	files Files
}

// width is the length of a rule. It suits half of a wide screen.
const width = 72

// Document lays out the summary, a table of the segments, and then their text.
func (p *Preview) Document() *Document {
	d := p.Outline()
	d.Lines = slices.Grow(d.Lines, p.textLines())
	for i, row := range p.Rows() {
		d.add(Plain, assemble.Span{}, "")
		p.writeSegment(d, i, row)
	}
	return d
}

// textLines is about how many lines the segments take.
func (p *Preview) textLines() (n int) {
	const perSegment = 4 // a gap, a heading, a last line and a marker
	for _, row := range p.Rows() {
		n += perSegment
		for i := range row.Parts {
			n += strings.Count(row.Parts[i].Text, "\n")
		}
	}
	return n
}

// Outline is the document without the text of the segments.
func (p *Preview) Outline() *Document {
	d := &Document{files: p.files}
	p.writeSummary(d)
	d.add(Plain, assemble.Span{}, "")
	p.writeTable(d)
	for i, note := range p.Notes() {
		if i == 0 {
			d.add(Plain, assemble.Span{}, "")
		}
		d.add(Faint, assemble.Span{}, "Note: "+note)
	}
	return d
}

func (d *Document) add(style Style, source assemble.Span, text string) {
	d.Lines = append(d.Lines, Line{Text: display.Line(strings.TrimRight(text, " ")), Style: style, source: source})
}

func (d *Document) String() string {
	size := 0
	for i := range d.Lines {
		size += len(d.Lines[i].Text) + 1
	}
	var b strings.Builder
	b.Grow(size)
	for i := range d.Lines {
		b.WriteString(d.Lines[i].Text)
		b.WriteByte('\n')
	}
	return b.String()
}

func (p *Preview) writeSummary(d *Document) {
	a := p.Agent
	framework := a.Framework
	if framework == a.Name {
		framework = ""
	}
	d.add(Title, a.Span, join("Prefix of "+oneLine(a.Name, maxQuote), framework, oneLine(p.Model.ID, maxQuote), p.Source(a.Span)))
	d.add(Plain, assemble.Span{}, "")
	field := func(style Style, at assemble.Span, name, value string) {
		if value != "" {
			d.add(style, at, fmt.Sprintf("%-9s %s", name, value))
		}
	}
	field(Plain, a.Span, "Size", count(p.Tokens, p.Exact))
	field(Plain, p.CutAt(), "Reusable", fmt.Sprintf("%s %s, %s", bar(p.Reusable, p.Tokens), display.Percent(p.Reusable, p.Tokens), count(p.Reusable, p.Exact || p.Reusable == 0)))
	field(Plain, a.Span, "Cost", p.Cost())
	field(Plain, a.Span, "Hash", p.Hash.Short())
	switch e := p.Edit; {
	case e == nil:
	case e.effect == "":
		field(Faint, e.At, "Unsaved", e.Summary)
	default:
		field(Changed, e.At, "Was", e.SavedHash.Short()+" when saved")
		field(Changed, e.At, "Unsaved", e.effect)
	}
	if p.Paused != "" {
		field(Changed, assemble.Span{Path: p.Paused}, "Paused", "until "+p.Paused+" parses again")
	}
}

func bar(part, whole int) string {
	const cells = 24
	full := 0
	if part > 0 {
		full = max(part*cells/whole, 1)
	}
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full)
}

// CutAt is the source of whatever ends reuse, or the zero span.
func (p *Preview) CutAt() assemble.Span {
	if p.Cause != nil {
		return p.Cause.Span
	}
	return assemble.Span{}
}

func (p *Preview) writeTable(d *Document) {
	rows := p.Rows()
	digits := len(strconv.Itoa(len(rows)))
	names, sizes := len("Segment"), len("Tokens")
	for _, row := range rows {
		names = max(names, utf8.RuneCountInString(shortLabel(row)))
		sizes = max(sizes, len(figure(row)))
	}
	line := func(number, name, size, volatility, source string) string {
		return fmt.Sprintf("  %*s  %-*s  %*s  %-7s  %s", digits, number, names, name, sizes, size, volatility, source)
	}
	d.add(Faint, assemble.Span{}, line("#", "Segment", "Tokens", "Changes", "Source"))
	for i, row := range rows {
		if p.ReuseEnd == (assemble.Position{Segment: i}) {
			p.writeCut(d, "here")
		}
		source := join(append([]string{p.Source(row.At)}, row.Tags...)...)
		d.add(Plain, row.At, line(strconv.Itoa(i+1), shortLabel(row), figure(row), row.Volatility().String(), source))
		if p.ReuseEnd.Segment == i && p.ReuseEnd.Part > 0 {
			p.writeCut(d, "inside "+strconv.Itoa(i+1))
		}
		p.writeMarker(d, row.Marker)
	}
	if tail := p.Tail(); tail != nil {
		d.add(Breakpoint, tail.Span, "◆ "+join("breakpoint at the end of the conversation", tail.TTL))
	}
}

// figure is a row's size, which is not known if it is all expressions.
func figure(row Row) string {
	if row.Size == 0 && !row.Known() {
		return "?"
	}
	return tokens.Format(row.Size, row.Exact)
}

func shortLabel(row Row) string { return oneLine(row.Label(), 34) }

func (p *Preview) writeCut(d *Document, where string) {
	d.add(Cut, p.CutAt(), "✂ reuse ends "+where+": "+p.Reason())
}

func (p *Preview) writeMarker(d *Document, m *Marker) {
	if m != nil {
		d.add(Breakpoint, m.Span, "◆ "+join("breakpoint", m.TTL, count(m.Tokens, p.Exact), m.Hash.Short()))
	}
}

func (p *Preview) writeSegment(d *Document, index int, row Row) {
	role := ""
	if row.Role != "" && row.Role != "system" {
		role = "as " + row.Role
	}
	heading := fmt.Sprintf("━━ %d %s ", index+1, join(row.Label(), role, figure(row)+" tokens", row.Volatility().String()))
	d.add(Heading, row.At, heading+strings.Repeat("━", max(width-utf8.RuneCountInString(heading), 2)))

	body := body{d: d, gutter: "│ ", fallback: row.At}
	if index > p.ReuseEnd.Segment {
		body.gutter = "┆ "
	}
	for i := range row.Parts {
		if p.ReuseEnd == (assemble.Position{Segment: index, Part: i}) {
			body.endPartialLine()
			p.writeCut(d, "here")
			body.gutter = "┆ "
		}
		if i > 0 && row.Parts[i].Item != "" && row.Parts[i].Item != row.Parts[i-1].Item {
			body.endPartialLine()
		}
		body.write(&row.Parts[i])
	}
	body.endPartialLine()
	p.writeMarker(d, row.Marker)
}

// Source is where a line, counted from 0, comes from. It is the zero span if no
// file holds it.
func (d *Document) Source(line int) assemble.Span {
	if line < 0 || line >= len(d.Lines) {
		return assemble.Span{}
	}
	at, quoted := d.Lines[line].source, d.Lines[line].quoted
	if quoted == "" {
		return at
	}
	file := d.files(at.Path)
	if file == nil || at.End > len(file.Text) {
		return at
	}
	// The source may indent, quote or escape the text, so follow it line by line.
	const slack = 1024
	found := assemble.Span{Path: at.Path, Start: at.Start, End: at.Start}
	for text := range strings.Lines(quoted) {
		text = strings.TrimSpace(text)
		window := file.Text[found.End:min(at.End, found.End+len(text)+slack)]
		if i := strings.Index(window, text); i >= 0 && text != "" {
			found.Start, found.End = found.End+i, found.End+i+len(text)
		}
	}
	return found
}
