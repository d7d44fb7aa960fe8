package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
)

func (p *project) uriOf(name string) uri.URI {
	if d := p.open[name]; d != nil {
		return d.uri
	}
	return uri.File(p.Abs(name))
}

func (p *project) isHeld(at assemble.Span) bool {
	return p.open[at.Path] != nil && p.open[at.Path].held
}

// rangeOf is where a span of the result is in the editor.
func (p *project) rangeOf(at assemble.Span) protocol.Range {
	if d := p.open[at.Path]; d != nil {
		start, end := d.toEditor(at.Start, at.End)
		return p.encoding.span(d.lines(), start, end)
	}
	if file := p.result.File(at.Path); file != nil {
		return p.encoding.span(file.Lines(), at.Start, at.End)
	}
	return protocol.Range{}
}

// locate is nil for the zero span.
func (p *project) locate(at assemble.Span) *protocol.Location {
	if at.Path == "" {
		return nil
	}
	return &protocol.Location{URI: p.uriOf(at.Path), Range: p.rangeOf(at)}
}

// offsetOf is where a position in the editor is in the result.
func (p *project) offsetOf(d *document, at protocol.Position) int {
	return d.fromEditor(p.encoding.offset(d.lines(), at))
}
