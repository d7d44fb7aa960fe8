package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
)

func invalidBreakpoints(p *pass) {
	for _, x := range p.prefixes {
		// Markers in two branches may never meet in one request.
		var markers []*assemble.Breakpoint
		for i := range x.Segments {
			if s := &x.Segments[i]; s.Breakpoint != nil && s.Presence == assemble.Always {
				markers = append(markers, s.Breakpoint)
			}
		}
		if x.Tail != nil {
			markers = append(markers, x.Tail)
		}
		tooManyMarkers(p, x, markers)
		if x.model.Provider == models.Anthropic {
			risingTTL(p, x, markers)
		}
	}
}

func tooManyMarkers(p *pass, x *prefix, markers []*assemble.Breakpoint) {
	limit := x.model.MaxBreakpoints
	if limit == 0 || len(markers) <= limit {
		return
	}
	f := Finding{Span: p.firstLine(x.Span), Severity: Error}
	for i, marker := range slices.Backward(markers) {
		if marker.Span.Path == "" {
			continue
		}
		if f.Related == nil {
			f.Span = marker.Span
		}
		if f.Fixes == nil && len(markers) == limit+1 { // else one removal is not enough
			f.Fixes = p.fixes(facts.Mark, marker.Span)
		}
		f.Related = append(stepAt(marker.Span, fmt.Sprintf("marker %d", i+1)), f.Related...)
	}
	fault := fmt.Sprintf("this request has %d cache markers, and %s rejects more than %d", len(markers), x.model.ID, limit)
	if added := len(markers) - len(f.Related); added > 0 && x.Framework != "" {
		fault += fmt.Sprintf("; %s adds %d of them", x.Framework, added)
	}
	f.Message = sentences(fault, fmt.Sprintf("remove %d", len(markers)-limit))
	p.report(f)
}

func risingTTL(p *pass, x *prefix, markers []*assemble.Breakpoint) {
	standard, err := time.ParseDuration(x.model.TTL)
	if err != nil {
		return
	}
	for i := 1; i < len(markers); i++ {
		early, late := markers[i-1], markers[i]
		short, long := cmp.Or(early.TTL, standard), cmp.Or(late.TTL, standard)
		if short >= long {
			continue
		}
		p.report(Finding{
			Span:     cmp.Or(late.Span, early.Span, p.firstLine(x.Span)),
			Severity: Error,
			Message: sentences(fmt.Sprintf("a %s cache marker follows a %s one, and %s rejects that order", display.Duration(long), display.Duration(short), x.model.ID),
				"give them the same lifetime, or put the longer one first"),
			Related: stepAt(early.Span, "the "+display.Duration(short)+" marker"),
			Fixes:   p.fixes(facts.Mark, late.Span, early.Span),
		})
		return
	}
}
