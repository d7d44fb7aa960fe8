package manifest

import (
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

// maxSentence is the longest text, in bytes, that a fix moves along with a slot.
const maxSentence = 300

// A destination is where a format takes text that belongs to one turn.
type destination struct {
	// name completes "Move this sentence to".
	name string
	// doc is the manifest, if the edits have to leave one that parses.
	doc *tree.Document
	// take returns the edits that put the text there, or nil if it cannot.
	take func(sentences string) []text.Edit
}

// fix returns one fix, or none if there are no sound edits.
func fix(title string, safe bool, edits []text.Edit) []facts.Fix {
	if edits == nil {
		return nil
	}
	return []facts.Fix{{Title: title, Safe: safe, Edits: edits}}
}

// offerSteady offers the fixes for the slots so far. The destination may be nil.
func (b *prompt) offerSteady(to *destination) {
	slots, texts := b.slots, b.texts
	moves := map[template.Dialect]func() []facts.Fix{}
	for _, s := range slots {
		dialect := s.in.dialect
		if moves[dialect] == nil {
			moves[dialect] = sync.OnceValue(func() []facts.Fix { return move(slots, dialect, to, texts) })
		}
		b.set.Offer(facts.Steady, s.cause.Span, func() []facts.Fix {
			round := fix("Round the clock to the day", false, s.rounded())
			if _, movable := s.sentence(); !movable || to == nil {
				return round
			}
			return slices.Concat(moves[dialect](), round)
		})
	}
}

// A sentence is a range of some prose.
type sentence struct {
	in         *prose
	start, end int
}

// move takes every varying sentence along, so that the fixes of one agent are the
// same edits and cannot add one key twice. all are the texts of the prompt.
func move(slots []slot, dialect template.Dialect, to *destination, all []*prose) []facts.Fix {
	var (
		runs  []sentence // neighbours are cut as one
		texts []string
	)
	for _, s := range slots {
		next, ok := s.sentence()
		if !ok || s.in.dialect != dialect {
			continue
		}
		last := len(runs) - 1
		switch follows := last >= 0 && runs[last].in == next.in; {
		case follows && next.start < runs[last].end:
			continue
		case follows && strings.TrimSpace(next.in.text[runs[last].end:next.start]) == "":
			runs[last].end = next.end
		default:
			runs = append(runs, next)
		}
		texts = append(texts, next.in.text[next.start:next.end])
	}
	if !canSpare(all, runs) {
		return nil
	}
	title := "Move this sentence to " + to.name
	if len(texts) > 1 {
		title = "Move the sentences that vary to " + to.name
	}
	added := to.take(strings.Join(texts, "\n"))
	for _, dropEmpty := range []bool{true, false} {
		edits := slices.Clone(added)
		for _, run := range runs {
			cut := run.cut(dropEmpty)
			if cut == nil || added == nil {
				return nil
			}
			edits = append(edits, cut...)
		}
		if to.doc == nil || to.doc.Check(edits) != nil {
			return []facts.Fix{{Title: title, Edits: edits, Moves: true}}
		}
	}
	return nil
}

// canSpare reports whether a prompt keeps some text without the runs. One that
// loads a text twice cannot, since the cuts would overlap.
func canSpare(all []*prose, runs []sentence) (keepsText bool) {
	seen := map[assemble.Span]bool{}
	for _, p := range all {
		if seen[p.whole()] {
			return false
		}
		seen[p.whole()] = true
		keepsText = keepsText || !slices.ContainsFunc(runs, func(run sentence) bool { return run.in == p && run.isAll() })
	}
	return keepsText
}

// sentence is the sentence or line around a slot, if it can stand elsewhere.
func (s slot) sentence() (sentence, bool) {
	src := s.in.text
	start, end := s.Start, s.End
	for start > 0 && s.Start-start < maxSentence && src[start-1] != '\n' && !endsSentence(src, start) {
		start--
	}
	for end < len(src) && end-s.End < maxSentence && src[end] != '\n' && src[end] != '\r' && !endsSentence(src, end) {
		end++
	}
	start += len(src[start:s.Start]) - len(strings.TrimLeft(src[start:s.Start], " \t"))
	words := src[start:end]
	isWhole := strings.Count(words, "{") == strings.Count(words, "}") && strings.Count(words, "`")%2 == 0 &&
		!strings.Contains(words, "{%") && !strings.HasSuffix(words, ":") && !isWrapped(src, start, end)
	return sentence{s.in, start, end}, isWhole && end-start < maxSentence && s.Guard == nil && !s.included
}

func endsSentence(src string, at int) bool {
	before := src[:at]
	if strings.HasSuffix(before, "。") {
		return true
	}
	return strings.IndexByte(".!?", before[len(before)-1]) >= 0 && strings.HasPrefix(src[at:], " ") &&
		!strings.HasSuffix(before, "e.g.") && !strings.HasSuffix(before, "i.e.") && before[max(at-2, 0)]-'0' >= 10
}

// isWrapped reports whether a sentence runs on over a line break.
func isWrapped(src string, start, end int) bool {
	isLower := func(s string) bool { return s != "" && s[0]-'a' < 26 }
	before := strings.TrimRight(src[:start], " \t\r")
	previous, afterBreak := strings.CutSuffix(before, "\n")
	previous = strings.TrimSuffix(previous, "\r")
	if afterBreak && strings.HasSuffix(previous, ":") && src[start] == '{' { // a value under its label
		return true
	}
	open := afterBreak && previous != "" && strings.IndexByte(".!?:\n>", previous[len(previous)-1]) < 0
	if open && (isLower(src[start:]) || src[start] == '{') {
		return true
	}
	next, beforeBreak := strings.CutPrefix(strings.TrimPrefix(src[end:], "\r"), "\n")
	return beforeBreak && strings.IndexByte(".!?", src[end-1]) < 0 && isLower(strings.TrimLeft(next, " \t"))
}

func (s sentence) isAll() bool {
	return strings.TrimSpace(s.in.text[:s.start]) == "" && strings.TrimSpace(s.in.text[s.end:]) == ""
}

// cut removes the sentence with the space on one side of it. It leaves no file
// empty, and no block or message, which a provider would reject.
func (s sentence) cut(dropEmpty bool) []text.Edit {
	src := s.in.text
	before, after := src[:s.start], src[s.end:]
	const space = " \t\r\n"
	gapBefore := len(before) - len(strings.TrimRight(before, space))
	gapAfter := len(after) - len(strings.TrimLeft(after, space))
	isFirst, isLast := gapBefore == len(before), gapAfter == len(after)
	n := s.in.node
	if s.isAll() && (n == nil || isOneOf(n.Name(), "text", "content")) {
		return nil
	}
	if s.isAll() && dropEmpty && len(n.Parent().Children()) > 1 && isOneOf(n.Name(), "", "prefix", "suffix") {
		if edits := n.Remove(); edits != nil {
			return edits
		}
	}
	// Of the two gaps, the one with more line breaks stays.
	if !isFirst && (isLast || strings.Count(before[len(before)-gapBefore:], "\n") <= strings.Count(after[:gapAfter], "\n")) {
		return s.in.replace(s.start-gapBefore, s.end, "")
	}
	if isLast {
		gapAfter = 0
	}
	return s.in.replace(s.start, s.end+gapAfter, "")
}

// rounded keeps only the date of a clock whose type is known. A bare variable
// may already be a string, so it is left alone.
func (s slot) rounded() []text.Edit {
	if s.cause.Source != assemble.Clock || s.cause.Volatility <= assemble.Day {
		return nil
	}
	written := s.in.text[s.Start:s.End]
	swap := func(old, with string) []text.Edit {
		i := s.Start + strings.Index(written, old)
		return s.in.replace(i, i+len(old), with)
	}
	if s.in.dialect == template.N8N {
		if len(s.Paths) <= 2 && !slices.ContainsFunc(s.Calls, func(call string) bool { return !isOneOf(call, n8nClockCalls...) }) {
			return swap(s.Text, "$now.toISODate()")
		}
		return nil
	}
	for _, format := range s.Strings {
		if strings.Contains(format, "%Y") && strings.Contains(written, format) {
			return swap(format, dayFormat)
		}
	}
	return nil
}

const dayFormat = "%Y-%m-%d"

// appendTo adds sentences at the end of a string.
func appendTo(n *tree.Node, sentences string) []text.Edit {
	end := len(strings.TrimRight(n.Text(), "\n"))
	return n.ReplaceText(end, end, "\n\n"+sentences)
}
