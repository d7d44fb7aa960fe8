package lsp

import (
	"path"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

// links are a document's references to files that an editor can open.
func (p *project) links(d *document) []facts.Link {
	v := p.View()
	return slices.DeleteFunc(p.result.Links(d.name), func(link facts.Link) bool { return !v.IsFile(link.Target) })
}

func (s *server) documentLinks(params *protocol.DocumentLinkParams) (links []protocol.DocumentLink) {
	if d := s.documents[params.TextDocument.URI]; d != nil {
		for _, link := range d.project.links(d) {
			links = append(links, protocol.DocumentLink{Range: d.project.rangeOf(link.Span), Target: new(d.project.uriOf(link.Target))})
		}
	}
	return links
}

// definition follows a link, or a line of a preview to its source.
func (s *server) definition(params *protocol.DefinitionParams) *protocol.Location {
	if view := s.views.resolve(params.TextDocument.URI); path.Ext(string(view)) == previewExt {
		if p, a := s.agent(view.Authority()); a != nil {
			return p.locate(p.preview(a).Document().Source(int(params.Position.Line)))
		}
	}
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	offset := d.project.offsetOf(d, params.Position)
	for _, link := range d.project.links(d) {
		if link.Contains(d.name, offset) {
			return d.project.locate(assemble.Span{Path: link.Target})
		}
	}
	return nil
}
