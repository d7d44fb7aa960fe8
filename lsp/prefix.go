package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/preview"
)

// The results of the custom requests. docs/protocol.md describes each field.
type (
	agentInfo struct {
		ID         string             `json:"id"`
		Name       string             `json:"name"`
		Framework  string             `json:"framework"`
		Model      string             `json:"model"`
		Source     string             `json:"source"`
		Location   *protocol.Location `json:"location,omitzero"`
		Tokens     int                `json:"tokens"`
		Reusable   int                `json:"reusable"`
		Exact      bool               `json:"exact"`
		Hash       assemble.Hash      `json:"hash"`
		Summary    string             `json:"summary"`
		Edit       *editInfo          `json:"edit,omitzero"`
		PreviewURI uri.URI            `json:"previewUri"`
		DiffURI    uri.URI            `json:"diffUri"`
	}
	editInfo struct {
		Changed     bool          `json:"changed"`
		SavedHash   assemble.Hash `json:"savedHash"`
		Segment     int           `json:"segment"`
		Invalidated int           `json:"invalidated"`
		Summary     string        `json:"summary"`
	}
	prefixInfo struct {
		agentInfo
		Segments []segmentInfo `json:"segments"`
		ReuseEnd reuseEndInfo  `json:"reuseEnd"`
		Tail     *markerInfo   `json:"tail,omitzero"`
		Cost     string        `json:"cost"`
		Notes    []string      `json:"notes"`
	}
	reuseEndInfo struct {
		Segment  int                `json:"segment"`
		Reason   string             `json:"reason"`
		Location *protocol.Location `json:"location,omitzero"`
	}
	segmentInfo struct {
		Kind       assemble.Kind      `json:"kind"`
		Name       string             `json:"name"`
		Source     string             `json:"source"`
		Location   *protocol.Location `json:"location,omitzero"`
		Tokens     int                `json:"tokens"`
		Reusable   int                `json:"reusable"`
		Volatility string             `json:"volatility"`
		Cause      string             `json:"cause"`
		Excerpt    string             `json:"excerpt"`
		Tags       []string           `json:"tags"`
		Breakpoint *markerInfo        `json:"breakpoint,omitzero"`
		Items      []itemInfo         `json:"items"`
	}
	itemInfo struct {
		Name     string             `json:"name"`
		Tokens   int                `json:"tokens"`
		Location *protocol.Location `json:"location,omitzero"`
	}
	markerInfo struct {
		TTL      string             `json:"ttl"`
		Hash     assemble.Hash      `json:"hash"`
		Tokens   int                `json:"tokens"`
		Location *protocol.Location `json:"location,omitzero"`
	}
)

func (p *project) agentInfo(v *preview.Preview) agentInfo {
	a := v.Agent
	info := agentInfo{
		ID: p.idOf(a), Name: a.Name, Framework: a.Framework, Model: a.Model, Source: v.Source(a.Span), Location: p.locate(a.Span),
		Tokens: v.Tokens, Reusable: v.Reusable, Exact: v.Exact, Hash: v.Hash, Summary: v.Summary(),
		PreviewURI: p.viewURI(a, previewExt), DiffURI: p.viewURI(a, diffExt),
	}
	if e := v.Edit; e != nil {
		info.Edit = &editInfo{e.Changed, e.SavedHash, e.Segment, e.Invalidated, e.Summary}
	}
	return info
}

type previewParams struct {
	Agent string `json:"agent"`
}

func (s *server) describePrefix(params *previewParams) *prefixInfo {
	p, a := s.agent(params.Agent)
	if a == nil {
		return nil
	}
	v := p.preview(a)
	info := &prefixInfo{
		agentInfo: p.agentInfo(v),
		ReuseEnd:  reuseEndInfo{v.ReuseEnd.Segment, v.Reason(), p.locate(v.CutAt())},
		Tail:      p.markerInfo(v.Tail()), Cost: v.Cost(), Notes: v.Notes(),
	}
	for _, row := range v.Rows() {
		segment := segmentInfo{
			Kind: row.Kind, Name: row.Name, Source: v.Source(row.At), Location: p.locate(row.At),
			Tokens: row.Size, Reusable: row.Reused, Volatility: row.Volatility().String(), Cause: row.Cause,
			Excerpt: row.Excerpt(), Tags: row.Tags, Breakpoint: p.markerInfo(row.Marker),
		}
		for _, item := range v.Items(row.Segment) {
			segment.Items = append(segment.Items, itemInfo{item.Name, item.Tokens, p.locate(item.Span)})
		}
		info.Segments = append(info.Segments, segment)
	}
	return info
}

func (p *project) markerInfo(m *preview.Marker) *markerInfo {
	if m == nil {
		return nil
	}
	return &markerInfo{m.TTL, m.Hash, m.Tokens, p.locate(m.Span)}
}
