package rules

import (
	"cmp"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func inlinedSkill(p *pass) {
	for _, skill := range p.set.InlinedSkills {
		fault := subject(skill.What, "this") + " puts whole skill bodies in every request"
		if size := skillTokens(p, skill); size >= minorLoss {
			fault += ", " + about(size)
		}
		p.report(Finding{
			Span:     skill.Span,
			Severity: Info,
			Message:  sentences(fault, cmp.Or(skill.Advice, "list each skill's name, description and path, and let the agent read a body when it needs it")),
			Related:  skill.Steps,
			Fixes:    p.fixes(facts.Catalogue, skill.Span),
		})
	}
}

// skillTokens is the size of the one skill that is pulled in, or else of all the
// skills of the first agent concerned.
func skillTokens(p *pass, skill assemble.Cause) (size int) {
	for _, x := range p.prefixes {
		if !x.Uses(skill.Path) {
			continue
		}
		if len(skill.Steps) > 0 {
			return x.counter.Count(textAt(p.view, skill.Steps[0].Span))
		}
		for i := range x.Segments {
			if s := &x.Segments[i]; s.Kind == assemble.KindSkills {
				size += s.Tokens(x.counter)
			}
		}
		break
	}
	return size
}
