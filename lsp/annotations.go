package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/preview"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// annotated lists the agents whose figures annotate a document. A file that is
// only read on demand, such as a command, gets an empty agent to count its sections.
func (p *project) annotated(d *document, offset int) []*assemble.Agent {
	agents := onePerHarness(p.agentsIn(d.name, offset))
	if len(agents) == 0 && preview.IsMarkdown(d.name) && p.relevant(d) {
		return []*assemble.Agent{{Model: cmp.Or(p.query.Model, p.result.Config.Model)}}
	}
	return agents
}

func (s *server) hover(params *protocol.HoverParams) *protocol.Hover {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	p := d.project
	offset := p.offsetOf(d, params.Position)
	agents := p.annotated(d, offset)
	links := p.result.Links(d.name)
	for i, a := range agents {
		v := p.measure(a)
		spot := preview.SpotAt(v.Spots(d.name, links), offset)
		if spot == nil {
			continue
		}
		var others []string
		for _, other := range agents[i+1:] {
			if hasTextAt(other, d.name, offset) {
				others = append(others, other.Name)
			}
		}
		content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: v.Hover(spot, others, s.client.markdown)}
		if s.client.markdown {
			content.Kind = protocol.MarkupKindMarkdown
		}
		hover := &protocol.Hover{Contents: content}
		if at := p.rangeOf(spot.Span); at.End.Line == at.Start.Line { // editors highlight it
			hover.Range = &at
		}
		return hover
	}
	return nil
}

// inlayHints puts at most one count at the end of a line.
func (s *server) inlayHints(params *protocol.InlayHintParams) []protocol.InlayHint {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	p := d.project
	links := p.result.Links(d.name)
	var hints []protocol.InlayHint
	taken := map[uint32]bool{}
	agents := p.annotated(d, 0)
	if preview.IsMarkdown(d.name) { // each agent would hint at the same headings
		agents = agents[:min(len(agents), 1)]
	}
	for _, a := range agents {
		v := p.measure(a)
		for _, spot := range v.Spots(d.name, links) {
			start, _ := d.toEditor(spot.Start, spot.End)
			line := uint32(d.lines().At(start))
			if !spot.Hinted || taken[line] || line < params.Range.Start.Line || line > params.Range.End.Line {
				continue
			}
			if label := v.Hint(&spot); label != "" {
				taken[line] = true
				end := d.lines().Start(int(line)) + len(d.lines().Text(int(line)))
				hints = append(hints, protocol.InlayHint{Position: p.encoding.position(d.lines(), end), Label: protocol.String(label), PaddingLeft: new(true)})
			}
		}
	}
	slices.SortFunc(hints, func(a, b protocol.InlayHint) int { return cmp.Compare(a.Position.Line, b.Position.Line) })
	return hints
}

// maxLenses is the most agents that are named on one line.
const maxLenses = 4

// codeLenses gives the figures of the first agent on a line, and the names of the next.
func (s *server) codeLenses(params *protocol.CodeLensParams) []protocol.CodeLens {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	p := d.project
	var lenses []protocol.CodeLens
	onLine := map[uint32]int{}
	for _, a := range onePerHarness(p.agentsIn(d.name, 0)) {
		at := p.rangeOf(lensSpan(a, d.name))
		indent := text.Indent(d.lines().Text(int(at.Start.Line)), 0)
		at.Start.Character = uint32(len(indent))
		at.End = at.Start
		title := display.Line(a.Name)
		switch onLine[at.Start.Line]++; {
		case onLine[at.Start.Line] == 1:
			title += ": " + p.measure(a).Summary()
		case onLine[at.Start.Line] > maxLenses:
			continue
		}
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: command(title, commandPreview, p.idOf(a))})
	}
	return lenses
}

// lensSpan is the agent's definition, the top of a prose file, or else the first
// text that the file gives.
func lensSpan(a *assemble.Agent, name string) assemble.Span {
	if a.Span.Path == name {
		return a.Span
	}
	for i := 0; i < len(a.Segments) && workspace.IsSource(name); i++ {
		for _, part := range a.Segments[i].Parts {
			if part.Origin.Path == name {
				return part.Origin.Span
			}
		}
	}
	return assemble.Span{Path: name}
}
