package preview

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/tree"
)

// IsMarkdown goes by the extension, and takes in the prompt formats that are Markdown.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".prompty", ".prompt"}, strings.ToLower(path.Ext(name)))
}

// sections are the spots of a Markdown file's headings, each with its subsections.
func (p *Preview) sections(name string) []Spot {
	file := p.files(name)
	if file == nil || !IsMarkdown(name) {
		return nil
	}
	type placed struct {
		*assemble.Part
		at       assemble.Position
		verbatim bool
	}
	var given []placed
	for at, part := range p.parts {
		if part.Origin.Path == name && part.Item == "" && part.Origin.End <= len(file.Text) {
			given = append(given, placed{part, at, strings.Contains(file.Text[part.Origin.Start:part.Origin.End], part.Text)})
		}
	}
	var spots []Spot
	body := 0
	if doc, err := tree.Parse(file, tree.FrontMatter); err == nil {
		body = doc.Body
	}
	for _, section := range outline(file.Text, body) {
		spot := Spot{Span: file.Span(section.start, section.end), noun: "section", name: section.title, Hinted: true}
		for _, g := range given {
			start, end := max(g.Origin.Start, section.start), min(g.Origin.End, section.end)
			if start >= end {
				continue
			}
			part := *g.Part
			if part.Form == assemble.Text && end-start < g.Origin.End-g.Origin.Start {
				part.Text = file.Text[start:end]
				spot.estimated = spot.estimated || !g.verbatim
			}
			p.take(&spot, part, g.at)
		}
		if len(spot.parts) == 0 {
			spot.outside, spot.remark = file.Text[section.start:section.end], "Not in the prefix"
		}
		spots = append(spots, spot)
	}
	return spots
}
