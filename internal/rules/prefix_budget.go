package rules

import (
	"fmt"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

const skillList = "the skill list"

func prefixBudget(p *pass) {
	budget := p.env.Config.Budgets.Prefix
	reported := oversizedImports(p)
	for _, x := range p.prefixes {
		weights, total := p.overBudget(x, budget, func(s *assemble.Segment, part *assemble.Part) string {
			switch path := part.Origin.Path; {
			case s.Kind == assemble.KindTools || path == "" || reported[path]:
				return ""
			case s.Kind == assemble.KindSkills && part.Item != "":
				return skillList
			default:
				return code(path)
			}
		})
		if weights == nil {
			continue
		}
		names, steps := heaviest(weights)
		// No one skill is to blame for the list, so the finding goes on a file if it can.
		file := weights[max(slices.IndexFunc(weights, func(w weight) bool { return w.name != skillList }), 0)]
		at := file.first.Origin.Span
		if file.segment.Kind == assemble.KindMemory {
			at.Start = 0 // harnesses trim one file in different ways, and should agree
		}
		p.report(Finding{
			Span:     p.firstLine(at),
			Severity: Info,
			Message: sentences(fmt.Sprintf("project context takes %s of every request, over the budget of %s", about(total), number(budget)),
				"move what few tasks need into files that load on demand, starting with "+names),
			Related: steps,
		})
	}
}

// oversizedImports are the files that unbounded-read reports on their own.
func oversizedImports(p *pass) map[string]bool {
	paths := map[string]bool{}
	for i := range p.set.Reads {
		if read := &p.set.Reads[i]; read.Kind == facts.ImportRead && read.File != nil {
			severity, _, _ := judgeKnownFile(p, read)
			paths[read.File.Path] = severity != 0
		}
	}
	return paths
}
