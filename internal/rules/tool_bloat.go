package rules

import (
	"cmp"
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func toolBloat(p *pass) {
	budget := p.env.Config.Budgets.Tools
	for _, x := range p.prefixes {
		weights, total := p.overBudget(x, budget, func(s *assemble.Segment, part *assemble.Part) string {
			if s.Kind != assemble.KindTools {
				return ""
			}
			return code(cmp.Or(part.Item, s.Name, "tools"))
		})
		if weights == nil {
			continue
		}
		names, steps := heaviest(weights)
		list, tool := weights[0].segment.Origin.Span, weights[0].first.Origin.Span
		p.report(Finding{
			Span:     p.firstLine(cmp.Or(list, tool, x.Span)),
			Severity: Info,
			Message: sentences(fmt.Sprintf("tool schemas take %s of every request, over the budget of %s", about(total), number(budget)),
				"load the heaviest on demand: "+names),
			Related: steps,
			Fixes:   p.fixes(facts.Standby, list, tool),
		})
	}
}
