package rules

import "github.com/ctxls/ctxls/internal/facts"

func lostContext(p *pass) {
	for _, loss := range p.set.Losses {
		severity := Warning
		if loss.Kind == facts.AlwaysLoaded { // nothing is lost but tokens
			severity = Info
		}
		p.report(Finding{
			Span:     p.firstLine(loss.Span),
			Severity: severity,
			Message:  sentences(loss.Detail, loss.Advice),
			Related:  loss.Steps,
			Fixes:    p.fixes(facts.Load, loss.Span),
		})
	}
}
