package rules

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tokens"
)

const (
	maxQuoted = 60 // characters of source in a message
	// minorLoss is the number of tokens below which a figure says nothing, as the
	// part that is not known may well be larger.
	minorLoss = 50
)

// code quotes source text on one short line.
func code(source string) string {
	source = strings.ReplaceAll(strings.Join(strings.Fields(source), " "), "`", "'")
	if runes := []rune(source); len(runes) > maxQuoted {
		source = string(runes[:maxQuoted-1]) + "…"
	}
	return "`" + source + "`"
}

// subject quotes source text, or describes it where the front end gave none.
func subject(source, description string) string {
	if source == "" {
		return description
	}
	return code(source)
}

// sentences joins the texts that are not empty, each as a sentence.
func sentences(texts ...string) string {
	var out []string
	for _, text := range texts {
		if text == "" {
			continue
		}
		if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "._-/") { // a name keeps its case
			first, size := utf8.DecodeRuneInString(text)
			text = string(unicode.ToUpper(first)) + text[size:]
		}
		out = append(out, strings.TrimSuffix(text, ".")+".")
	}
	return strings.Join(out, " ")
}

func number(n int) string { return tokens.Format(n, true) }

// about rounds a token count, since providers add framing of their own.
func about(n int) string {
	if n >= 100 {
		n = (n + 5) / 10 * 10
	}
	return "about " + number(n) + " tokens"
}

func howOften(v assemble.Volatility) string {
	switch v {
	case assemble.Request:
		return "on every request"
	case assemble.Session:
		return "from one session to the next"
	case assemble.Day:
		return "every day"
	default:
		return "between machines"
	}
}

// place names the part of the request that holds a position.
func (x *prefix) place(at assemble.Position) string {
	switch s := &x.Segments[at.Segment]; {
	case s.Kind == assemble.KindTools:
		return "the tool definitions"
	case s.Kind == assemble.KindSkills:
		return skillList
	case s.Kind == assemble.KindMessage:
		return "the opening messages"
	case s.Kind == assemble.KindMemory && s.Role == "user":
		return "the project memory"
	default:
		return "the system prompt"
	}
}

// spoiled is the finding for a cause that ends reuse. fault says what happens;
// the cost and the advice follow it.
func (x *prefix) spoiled(at site, fault, advice string, fixes []facts.Fix) Finding {
	severity := Info
	switch {
	case x.underMinimum():
		fault += fmt.Sprintf("; that will cost once the prefix passes the %s tokens that %s needs to cache", number(x.model.MinCacheTokens), x.model.ID)
	case x.OneShot && !x.worthCaching():
		fault += "; that will cost once the prompt is long enough to cache"
	default:
		cost := x.cost(x.lostTokens(at), at.Volatility)
		if at.Source.IsOrder() { // the fault has a "so" already
			cost = strings.Replace(cost, ", so ", ", and ", 1)
		}
		fault += cost
		if at.Volatility >= assemble.Session {
			severity = Warning
		}
	}
	return Finding{
		Span:     at.Span,
		Severity: severity,
		Message:  sentences(fault, cmp.Or(at.Advice, advice)),
		Related:  at.Steps,
		Fixes:    fixes,
		source:   at.Source,
	}
}

func (x *prefix) cost(lost int, v assemble.Volatility) string {
	switch {
	case lost < minorLoss && v == assemble.Request:
		return ", so nothing after it is ever reused"
	case lost < minorLoss:
		return ""
	case v == assemble.Request:
		return "; " + about(lost) + " are never reused" + x.price(lost, "requests")
	case v == assemble.Session:
		return "; each session pays again for " + about(lost) + x.price(lost, "sessions")
	default:
		return "; " + about(lost) + " are paid for again each time"
	}
}

// price is what it costs not to read that many tokens from the cache.
func (x *prefix) price(lost int, unit string) string {
	cached, uncached, ok := x.model.PerThousand(lost)
	if !ok {
		return ""
	}
	return fmt.Sprintf(" (~%s per 1,000 %s)", uncached-cached, unit)
}

// stepAt is a path of one step, or of none if no file holds the place.
func stepAt(span assemble.Span, note string) []assemble.Step {
	if span.Path == "" {
		return nil
	}
	return []assemble.Step{{Span: span, Note: note}}
}
