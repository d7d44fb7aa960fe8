package rules

import (
	"cmp"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	manual "github.com/ctxls/ctxls/docs/rules"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Rule is one kind of fault.
type Rule struct {
	Name    string
	Summary string
	check   func(*pass)
}

// Page is the rule's page of the manual, in Markdown.
func (r Rule) Page() string {
	page, _ := manual.Pages.ReadFile(r.Name + ".md") // a test checks that each has one
	return string(page)
}

// All returns the rules, the four core ones first.
func All() []Rule {
	return []Rule{
		{"tool-order", "Tools, skills or schema entries reach the prefix in an unstable order", toolOrder},
		{"dynamic-prompt", "A clock, random or per-request value changes the cached prefix", dynamicPrompt},
		{"memory-before-cache", "Memory keeps the static prompt from being reused", memoryBeforeCache},
		{"unbounded-read", "A whole file enters the context with no cap", unboundedRead},
		{"inlined-skill", "Skill bodies are in the prefix, where a list of them would do", inlinedSkill},
		{"tool-bloat", "Always-loaded tool schemas pass their token budget", toolBloat},
		{"unbounded-history", "History is summarised too late, or dropped with nothing kept", unboundedHistory},
		{"middleware-order", "Tools are trimmed after the cache markers are placed", middlewareOrder},
		{"missing-breakpoint", "A large static prefix is never cached", missingBreakpoint},
		{"invalid-breakpoints", "The provider rejects the number or the order of the cache markers", invalidBreakpoints},
		{"below-cache-minimum", "A marked prefix is too short for the model to cache", belowCacheMinimum},
		{"prefix-budget", "Always-loaded project context passes its token budget", prefixBudget},
		{"lost-context", "A harness does not load a file the way its author meant", lostContext},
		{"duplicate-context", "The same text is loaded twice into one prefix", duplicateContext},
	}
}

// Names returns the names of all rules.
func Names() []string {
	var names []string
	for _, rule := range All() {
		names = append(names, rule.Name)
	}
	return names
}

// Named returns the rule with that name.
func Named(name string) (Rule, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(r Rule) bool { return r.Name == name }); i >= 0 {
		return all[i], true
	}
	return Rule{}, false
}

// Env is what rules know besides the facts. It is comparable, to be part of a
// memo key.
type Env struct {
	Config *config.Config
	Models *models.Catalog
}

// Check runs every rule on one set. Pass the findings of all sets to [Merge].
func Check(view *workspace.View, set *facts.Set, env Env) []Finding {
	p := &pass{view: view, set: set, env: env, counts: map[countKey]int{}}
	for _, agent := range set.Agents {
		p.prefixes = append(p.prefixes, newPrefix(agent, env.model(agent.Model)))
	}
	for _, rule := range All() {
		p.rule = rule.Name
		rule.check(p)
	}
	return p.findings
}

func (e Env) model(id string) models.Model {
	m, _ := e.Models.Lookup(cmp.Or(id, e.Config.Model))
	return m
}

// A pass is one run of the rules over one set.
type pass struct {
	view     *workspace.View
	set      *facts.Set
	env      Env
	prefixes []*prefix
	counts   map[countKey]int
	offers   facts.OfferIndex // made for the first finding

	rule     string
	findings []Finding
}

// report records a finding of the running rule, unless no file holds its cause.
func (p *pass) report(f Finding) {
	if f.Path != "" {
		f.Rule = p.rule
		p.findings = append(p.findings, f)
	}
}

type countKey struct {
	counter tokens.Counter
	text    string
}

// count counts a text once, however many agents load it.
func (p *pass) count(counter tokens.Counter, text string) int {
	key := countKey{counter, text}
	n, ok := p.counts[key]
	if !ok {
		n = counter.Count(text)
		p.counts[key] = n
	}
	return n
}

// counterFor counts as the first agent that uses the file does.
func (p *pass) counterFor(path string) tokens.Counter {
	for _, x := range p.prefixes {
		if x.Uses(path) {
			return x.counter
		}
	}
	return tokens.For(p.env.model(""))
}

// fixes returns the fixes at the first of the spans that has any.
func (p *pass) fixes(remedy facts.Remedy, spans ...assemble.Span) []facts.Fix {
	if p.offers == nil {
		p.offers = p.set.IndexOffers()
	}
	for _, span := range spans {
		if fixes := p.offers.FixesAt(remedy, span); len(fixes) > 0 {
			return fixes
		}
	}
	return nil
}
