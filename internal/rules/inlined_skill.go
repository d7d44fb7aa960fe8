package rules

import (
	"cmp"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func inlinedSkill(p *pass) {
	for _, skill := range p.set.InlinedSkills {
		fault := subject(skill.What, "this") + " puts whole skill bodies in every request"
		if size := skillTokens(p, skill.Path); size >= minorLoss {
			fault += "; skills take " + about(size)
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

// skillTokens is the size of the skills of the first agent that uses a file.
func skillTokens(p *pass, path string) (size int) {
	for _, x := range p.prefixes {
		if !x.Uses(path) {
			continue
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
