package preview

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
)

func (p *Preview) size(s *Spot) (n int, exact bool) {
	if len(s.parts) == 0 {
		return p.counter.Count(s.outside), p.counter.Exact()
	}
	whole := assemble.Segment{Parts: s.parts}
	// Text that spans segments may count a token or two more when it is joined.
	return min(whole.Tokens(p.counter), p.Tokens), p.counter.Exact() && whole.Known() && !s.estimated
}

// Hint is the spot's size in a few characters, and empty if it has none.
func (p *Preview) Hint(s *Spot) string {
	if n, exact := p.size(s); n > 0 {
		return count(n, exact)
	}
	return ""
}

// Hover describes the spot, in Markdown or plain text. others name the other
// agents that it is part of.
func (p *Preview) Hover(s *Spot, others []string, asMarkdown bool) string {
	quote, bold := quoter(plain), ""
	if asMarkdown {
		quote, bold = markdown, "**"
	}
	title := s.noun
	if s.name != "" {
		title += " " + quote(s.name)
	}
	n, exact := p.size(s)
	if n > 0 {
		title = bold + count(n, exact) + bold + " · " + title
	} else {
		title = strings.ToUpper(title[:1]) + title[1:]
	}
	var lines []string
	if len(s.parts) == 0 {
		lines = append(lines, s.remark)
	} else {
		if n > 0 {
			lines = append(lines, display.Percent(n, p.Tokens)+" of the "+count(p.Tokens, p.Exact)+" in the prefix of "+quote(p.Agent.Name))
		}
		if c := worstCause(s.order, s.parts); c != nil && c != p.Cause {
			lines = append(lines, "Varies: "+describe(c, quote))
		}
		lines = append(lines, p.caching(s.first, s.last, quote))
	}
	if cost := p.cost(n, exact); cost != "" && len(s.parts) > 0 {
		lines = append(lines, cost+" to "+quote(p.Model.ID))
	}
	if len(others) > 0 {
		lines = append(lines, "Also in "+list(others, quote))
	}
	return title + "\n\n- " + strings.Join(lines, "\n- ")
}

func list(names []string, quote quoter) string {
	const most = 6
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = quote(names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
