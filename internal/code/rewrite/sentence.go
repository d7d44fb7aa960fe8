package rewrite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/text"
)

// A Sentence is the part of an interpolated string that holds a varying value,
// ready to be moved.
type Sentence struct {
	Source
	// literal is the sentence as a string of its own, and cut takes it out.
	literal string
	cut     []text.Edit
	slots   []ir.Expr
}

// SentenceAround finds the sentence or line that an interpolated expression is
// in. It returns nil if that cannot be cut out, or is all there is.
func (s Source) SentenceAround(x ir.Node) *Sentence {
	slot, ok := s.parent(x).(*ir.Slot)
	if !ok {
		return nil
	}
	whole, ok := s.parent(slot).(*ir.Concat)
	if !ok {
		return nil
	}
	run := adjoining(whole.Parts, slices.Index(whole.Parts, ir.Expr(slot)))
	first, last := run[0].Pos().Start, run[len(run)-1].Pos().End
	from, start, end := s.sentenceBounds(run, slot)
	opening := s.content()[whole.Start:first]
	opening = opening[strings.LastIndexAny(opening, " \t\n")+1:]
	closing := strings.TrimLeft(opening, "fFrR")
	body := s.content()[start:end]
	if closing == "" || strings.Trim(closing, "\"'`") != "" || strings.HasSuffix(body, closing[:1]) ||
		len(run) == len(whole.Parts) && start == first && end == last {
		return nil
	}
	moved := &Sentence{Source: s, literal: opening + body + closing}
	staying := 0
	for _, part := range run {
		if slot, ok := part.(*ir.Slot); ok && start <= slot.Start && slot.End <= end {
			moved.slots = append(moved.slots, slot.X)
		} else if ok {
			staying++
		}
	}
	if !moved.hasWords(run, start, end) { // its label is on another line, and would be left behind
		return nil
	}
	if end < last && s.content()[end] == ' ' { // the next sentence takes its place on the line
		from, end = start, end+1
	}
	moved.cut = []text.Edit{s.replace(ir.Range{Start: from, End: end}, "")}
	if rest := s.content()[first:from] + s.content()[end:last]; staying == 0 && opening[0] == 'f' && !strings.ContainsAny(rest, "{}") {
		moved.cut = append(moved.cut, s.replace(ir.Range{Start: first - len(opening), End: first - len(opening) + 1}, ""))
	}
	return moved
}

// hasWords reports whether there are letters outside the slots between two offsets.
func (s Source) hasWords(run []ir.Expr, start, end int) bool {
	return slices.ContainsFunc(run, func(part ir.Expr) bool {
		_, isText := part.(*ir.Str)
		from, to := max(start, part.Pos().Start), min(end, part.Pos().End)
		return isText && from < to && strings.ContainsFunc(s.content()[from:to], unicode.IsLetter)
	})
}

// adjoining are the parts that share one pair of quotes with part i.
func adjoining(parts []ir.Expr, i int) []ir.Expr {
	low, high := i, i+1
	for low > 0 && parts[low-1].Pos().End == parts[low].Pos().Start {
		low--
	}
	for high < len(parts) && parts[high-1].Pos().End == parts[high].Pos().Start {
		high++
	}
	return parts[low:high]
}

// sentenceBounds gives where a slot's sentence starts and ends, and where the
// space ahead of it starts.
func (s Source) sentenceBounds(run []ir.Expr, slot *ir.Slot) (from, start, end int) {
	from, start, end = run[0].Pos().Start, run[0].Pos().Start, run[len(run)-1].Pos().End
	for _, part := range run {
		if _, isText := part.(*ir.Str); !isText {
			continue
		}
		for at := part.Pos().Start; at < part.Pos().End; at++ {
			rest := s.content()[at:part.Pos().End]
			width := 0
			switch {
			case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, "\r\n"):
				width = 2
			case rest[0] == '\n', rest[0] == ' ' && endsSentence(s.content()[part.Pos().Start:at]):
				width = 1
			case rest[0] == '\\':
				at++
			}
			if width > 0 && at >= slot.End {
				return from, start, at
			}
			if width > 0 {
				if at != start {
					from = at
				}
				at += width - 1
				start = at + 1
			}
		}
	}
	return from, start, end
}

// abbreviations end in a full stop that ends no sentence.
var abbreviations = strings.Fields("mr mrs ms dr prof st sr jr vs cf approx dept fig incl")

// endsSentence reports whether a text ends where a sentence does.
func endsSentence(text string) bool {
	before, stop := strings.CutSuffix(text, ".")
	if !stop {
		return strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?")
	}
	before = strings.ReplaceAll(before, `\n`, " ")
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || r == '.' })):]
	isInitial := len(word) == 1 && word != "I" && unicode.IsUpper(rune(word[0]))
	isDotted := len(word) >= 3 && word[len(word)-2] == '.' // e.g., i.e., U.S.
	return !isInitial && !isDotted && !slices.Contains(abbreviations, strings.ToLower(word))
}
