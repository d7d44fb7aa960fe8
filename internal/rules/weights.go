package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/text"
)

// heaviestShown is how many of the heaviest items a message names.
const heaviestShown = 3

// A weight is what one tool or file adds to a prefix.
type weight struct {
	name    string // as a message shows it
	tokens  int
	segment *assemble.Segment
	first   *assemble.Part
}

// overBudget weighs the known text that is in every request and that name gives
// a name to. It returns the weights, heaviest first, if their total passes the budget.
func (p *pass) overBudget(x *prefix, budget int, name func(*assemble.Segment, *assemble.Part) string) (weights []weight, total int) {
	var texts [][]string
	index, size := map[string]int{}, 0
	for i := range x.Segments {
		s := &x.Segments[i]
		for j := range s.Parts {
			part := &s.Parts[j]
			// A local file would make the result differ between checkouts.
			if s.Local || s.Presence == assemble.Conditional || part.Presence == assemble.Conditional || part.Form != assemble.Text {
				continue
			}
			key := name(s, part)
			if key == "" {
				continue
			}
			if _, ok := index[key]; !ok {
				index[key] = len(weights)
				weights, texts = append(weights, weight{name: key, segment: s, first: part}), append(texts, nil)
			}
			texts[index[key]] = append(texts[index[key]], part.Text)
			size += len(part.Text)
		}
	}
	if size <= budget { // a token is at least one byte
		return nil, 0
	}
	for i := range weights {
		weights[i].tokens = p.count(x.counter, strings.Join(texts[i], ""))
		total += weights[i].tokens
	}
	if total <= budget {
		return nil, 0
	}
	slices.SortStableFunc(weights, func(a, b weight) int { return b.tokens - a.tokens })
	return weights, total
}

// heaviest names the first few weights, for a message and as related places.
func heaviest(weights []weight) (string, []assemble.Step) {
	var names []string
	var steps []assemble.Step
	for _, w := range weights[:min(len(weights), heaviestShown)] {
		names = append(names, fmt.Sprintf("%s (~%s)", w.name, number(w.tokens)))
		if w.first.Origin.Path != "" {
			steps = append(steps, assemble.Step{Span: w.first.Origin.Span, Note: w.name + ": " + about(w.tokens)})
		}
	}
	return strings.Join(names, ", "), steps
}

// firstLine cuts a span short, so that a finding does not underline a whole file.
func (p *pass) firstLine(span assemble.Span) assemble.Span {
	source := textAt(p.view, span)
	span.End = span.Start + len(strings.TrimRight(source[:text.NextLine(source, 0)], "\r\n"))
	return span
}
