package preview

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

// A Spot is a stretch of source that stands for some of a prefix.
type Spot struct {
	assemble.Span
	// Hinted means that the spot's size is worth showing beside its first line.
	Hinted bool

	noun, name string
	// parts are its text. They are none for what adds no text to the prefix.
	parts       []assemble.Part
	first, last assemble.Position
	estimated   bool
	order       *assemble.Cause
	// remark and outside are for a spot with no parts: what it does, and its text.
	remark, outside string
}

// Spots are the prompts, sections, imports, tools, skills, middleware entries and
// markers that one file gives to the prefix. links are the file's references to
// other files. Tokens are not counted until a spot is shown.
func (p *Preview) Spots(path string, links []facts.Link) []Spot {
	var spots []Spot
	for i := range p.Agent.Segments {
		spots = p.appendSegment(spots, i, path)
	}
	spots = append(spots, p.layers(path)...)
	spots = append(spots, p.linked(links)...)
	return append(spots, p.sections(path)...)
}

// linked are the spots of the links whose targets give text to the prefix.
func (p *Preview) linked(links []facts.Link) (spots []Spot) {
	byFile := map[string]*Spot{}
	for _, link := range links {
		byFile[link.Target] = &Spot{Hinted: true, noun: "file", name: link.Target}
	}
	for at, part := range p.parts {
		if spot := byFile[part.Origin.Path]; spot != nil {
			p.take(spot, *part, at)
		}
	}
	for _, link := range links {
		if spot := *byFile[link.Target]; len(spot.parts) > 0 {
			spot.Span = link.Span
			spots = append(spots, spot)
		}
	}
	return spots
}

func (p *Preview) appendSegment(spots []Spot, index int, path string) []Spot {
	s := &p.Agent.Segments[index]
	spot := func(at assemble.Span, noun, name string, from, to int) Spot {
		return Spot{
			Span: at, noun: noun, name: name, parts: s.Parts[from:to], order: s.Order,
			first:     assemble.Position{Segment: index, Part: from},
			last:      assemble.Position{Segment: index, Part: max(to-1, 0)},
			estimated: s.Kind == assemble.KindTools,
		}
	}
	name := s.Name
	if name == string(s.Kind) {
		name = ""
	}
	prose := IsMarkdown(path) // there, headings carry the hints
	if s.Origin.Path == path {
		whole := spot(s.Origin.Span, segmentNoun(s.Kind), name, 0, len(s.Parts))
		whole.Hinted = !prose
		spots = append(spots, whole)
	}
	for _, r := range runs(s) {
		item := s.Parts[r.from].Item
		switch {
		case r.Path != path:
		case item != "":
			one := spot(r.Span, itemNoun(s.Kind), item, r.from, r.to)
			one.Hinted = true
			spots = append(spots, one)
		case !s.Origin.Contains(path, r.Start):
			noun := segmentNoun(s.Kind)
			if r.to-r.from < len(s.Parts) {
				noun = "part of the " + noun
			}
			text := spot(r.Span, noun, name, r.from, r.to)
			text.Hinted = !prose && r.End-r.Start >= minHinted
			spots = append(spots, text)
		}
	}
	if b := s.Breakpoint; b != nil && b.Span.Path == path {
		spots = append(spots, p.closedBy(b.Span, "closed by this cache marker", "", index))
	}
	return spots
}

// minHinted keeps hints off the scraps, such as separators, that code joins.
const minHinted = 80

func segmentNoun(kind assemble.Kind) string {
	switch kind {
	case assemble.KindSystem:
		return "system prompt"
	case assemble.KindTools:
		return "tool list"
	case assemble.KindSkills:
		return "skill list"
	default:
		return string(kind)
	}
}

func itemNoun(kind assemble.Kind) string {
	switch kind {
	case assemble.KindTools:
		return "tool"
	case assemble.KindSkills:
		return "skill"
	default:
		return "entry"
	}
}

// parts yields every part of the prefix, in order.
func (p *Preview) parts(yield func(assemble.Position, *assemble.Part) bool) {
	for i := range p.Agent.Segments {
		for j := range p.Agent.Segments[i].Parts {
			if !yield(assemble.Position{Segment: i, Part: j}, &p.Agent.Segments[i].Parts[j]) {
				return
			}
		}
	}
}

// take adds a part to a spot.
func (p *Preview) take(s *Spot, part assemble.Part, at assemble.Position) {
	if len(s.parts) == 0 {
		s.first = at
	}
	s.parts, s.last = append(s.parts, part), at
	s.estimated = s.estimated || p.Agent.Segments[at.Segment].Kind == assemble.KindTools
}

// closedBy is the spot of a marker: everything up to the end of a segment.
func (p *Preview) closedBy(span assemble.Span, noun, name string, segment int) Spot {
	spot := Spot{Span: span, noun: noun, name: name, remark: "Closes no text that ctxls can see"}
	for at, part := range p.parts {
		if at.Segment <= segment {
			p.take(&spot, *part, at)
		}
	}
	return spot
}

func (p *Preview) layers(path string) []Spot {
	var spots []Spot
	for _, layer := range p.Agent.Stack {
		if layer.Span.Path != path {
			continue
		}
		spot := Spot{Span: layer.Span, noun: "middleware", name: layer.Name, remark: "Adds no text that ctxls can see"}
		for at, part := range p.parts {
			if adds(layer, &p.Agent.Segments[at.Segment], part) {
				p.take(&spot, *part, at)
			}
		}
		switch layer.Job {
		case assemble.PlacesMarkers:
			spot.remark = "Places the cache markers"
			for i, s := range slices.Backward(p.Agent.Segments) {
				if hasMarker(s) || p.Agent.Tail != nil {
					spot = p.closedBy(layer.Span, "up to the last marker of", layer.Name, i)
					break
				}
			}
		case assemble.TrimsTools:
			spot.remark = "Changes the tool list, which is the start of the prefix"
		case assemble.Summarizes:
			spot.remark = "Summarises the history, which comes after the prefix"
		case assemble.DropsHistory:
			spot.remark = "Drops old messages, which come after the prefix"
		case assemble.OtherJob, assemble.AddsMemory, assemble.AddsSkills:
		}
		spots = append(spots, spot)
	}
	return spots
}

func adds(layer assemble.Layer, s *assemble.Segment, part *assemble.Part) bool {
	return layer.Job == assemble.AddsMemory && s.Kind == assemble.KindMemory ||
		layer.Job == assemble.AddsSkills && s.Kind == assemble.KindSkills ||
		layer.Span.Contains(s.Origin.Path, s.Origin.Start) || layer.Span.Contains(part.Origin.Path, part.Origin.Start)
}

// SpotAt is the narrowest spot at an offset, or nil. Of equals it is the last,
// which is the most specific.
func SpotAt(spots []Spot, offset int) *Spot {
	var best *Spot
	for i := range spots {
		s := &spots[i]
		if s.Start <= offset && offset < s.End && (best == nil || s.End-s.Start <= best.End-best.Start) {
			best = s
		}
	}
	return best
}
