package rules

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/prose"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

type (
	// Several harnesses read the same file, which is searched once.
	ordersKey struct {
		span   assemble.Span
		quoted bool
	}
	placeholdersKey assemble.Span
	stampsKey       string
)

// textAt is the text of a span, and empty if its file cannot be read.
func textAt(view *workspace.View, span assemble.Span) string {
	file, err := view.Read(span.Path)
	if err != nil || span.End > len(file.Text) {
		return ""
	}
	return file.Text[span.Start:span.End]
}

func within(span assemble.Span, r prose.Range) assemble.Span {
	return assemble.Span{Path: span.Path, Start: span.Start + r.Start, End: span.Start + r.End}
}

// wholeFileOrders is the part of unbounded-read that judges prose.
func wholeFileOrders(p *pass) {
	for _, in := range p.set.Instructions {
		orders := workspace.Memo(p.view, ordersKey{in.Span, in.Quoted}, func(view *workspace.View) []prose.Order {
			return prose.WholeFileOrders(textAt(view, in.Span), in.Quoted)
		})
		for _, order := range orders {
			f := Finding{
				Span:     within(in.Span, order.Range),
				Severity: Warning,
				Message: "This has the agent read whole files however large they are, and every later turn resends them. " +
					"Tell it to search first, then read a range.",
			}
			if i := slices.IndexFunc(p.set.Links, func(l facts.Link) bool { return l.Target == in.Path }); i >= 0 {
				f.Related = []assemble.Step{{Span: p.set.Links[i].Span, Note: "the file is loaded here"}}
			}
			if order.Bounded != "" {
				edit := text.Edit{Span: within(in.Span, order.Rewrite), New: order.Bounded}
				f.Fixes = []facts.Fix{{Title: "Search first, then read a range", Edits: []text.Edit{edit}}}
			}
			p.report(f)
		}
	}
}

// unfilledClocks is the part of dynamic-prompt that finds a clock which is not one.
func unfilledClocks(p *pass) {
	for _, in := range p.set.Instructions {
		if in.ReadBy == "" {
			continue
		}
		slots := workspace.Memo(p.view, placeholdersKey(in.Span), func(view *workspace.View) []prose.Range {
			return prose.ClockPlaceholders(textAt(view, in.Span))
		})
		for _, slot := range slots {
			span := within(in.Span, slot)
			p.report(Finding{Span: span, Severity: Hint, Message: sentences(
				code(textAt(p.view, span))+" is never filled in: "+in.ReadBy+" sends this file as it is written",
				"remove it, since a real clock here would spoil the cache")})
		}
	}
}

// generatedStamps is the part of dynamic-prompt that judges memory files whose
// generator is out of sight.
func generatedStamps(p *pass, x *prefix) {
	for i := range x.Segments {
		if x.Segments[i].Kind != assemble.KindMemory {
			continue
		}
		for j := range x.Segments[i].Parts {
			part := &x.Segments[i].Parts[j]
			if part.Form != assemble.Text || part.Origin.Path == "" || len(part.Causes) > 0 {
				continue
			}
			for _, span := range stampsIn(p.view, part.Origin.Path) {
				// A stamp in a comment that the harness strips is not sent.
				if stamp := textAt(p.view, span); part.Origin.Contains(span.Path, span.Start) && strings.Contains(part.Text, stamp) {
					p.report(Finding{Span: span, Severity: Info, Message: sentences(
						code(stamp)+" changes the prefix each time this block is generated, even when nothing else in it does",
						"have the generator leave the time out")})
				}
			}
		}
	}
}

func stampsIn(view *workspace.View, path string) []assemble.Span {
	return workspace.Memo(view, stampsKey(path), func(view *workspace.View) (spans []assemble.Span) {
		if file, err := view.Read(path); err == nil {
			for _, r := range prose.GeneratedStamps(file.Text) {
				spans = append(spans, file.Span(r.Start, r.End))
			}
		}
		return spans
	})
}
