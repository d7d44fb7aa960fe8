package eval

import (
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// A cutter splits a known piece, and finds where each part of it is written.
type cutter struct {
	piece  *Piece
	source string // the piece as written
	done   int    // in the piece's text
	found  int    // in source
	out    []*Piece
}

func newCutter(p *Piece) *cutter {
	c := &cutter{piece: p}
	if text := p.frame.e.textOf(p.Span.Path); p.Span.End <= len(text) {
		c.source = text[p.Span.Start:p.Span.End]
	}
	return c
}

// locate is where a range of the text is written. Ranges must come in order. One
// with escapes is not in the source as it is, and gets all that is left.
func (c *cutter) locate(start, end int) assemble.Span {
	span := c.piece.Span
	if i := strings.Index(c.source[c.found:], c.piece.Text[start:end]); i >= 0 {
		span.Start += c.found + i
		span.End = span.Start + end - start
		c.found += i + end - start
	} else {
		span.Start += c.found
	}
	return span
}

// put replaces a range of the text.
func (c *cutter) put(start, end int, with []*Piece) {
	c.keep(start)
	slot := c.locate(start, end)
	if n := len(c.out) - 1; n >= 0 && c.out[n].Span.Path == slot.Path && c.out[n].Span.Start < slot.Start && c.out[n].Span.End > slot.Start {
		before := *c.out[n]
		before.Span.End = slot.Start
		c.out[n] = &before
	}
	for _, p := range asFilled(with, slot) {
		c.out = append(c.out, p.withPresence(c.piece.Presence))
	}
	c.done = end
}

func (c *cutter) keep(end int) {
	if c.done < end {
		kept := *c.piece
		kept.Span, kept.Text = c.locate(c.done, end), c.piece.Text[c.done:end]
		c.out = append(c.out, &kept)
	}
}

func (c *cutter) rest() []*Piece {
	if c.done == 0 {
		return []*Piece{c.piece}
	}
	c.keep(len(c.piece.Text))
	return c.out
}

// replace fills a home-made template, by one placeholder or by a pattern.
func (c *Call) replace(text, old, with *Value) *Value {
	if text == nil || old == nil || with == nil {
		return nil
	}
	placeholder := old.String()
	if pattern, ok := old.Node.(*ir.Regexp); ok && !strings.ContainsAny(pattern.Pattern, "([*+?|") {
		placeholder = strings.ReplaceAll(pattern.Pattern, `\`, "")
	}
	if placeholder == "" {
		return c.replaceSlots(text, with)
	}
	value := once(func() *Value { return with.Invoke() })
	used := false
	return c.fillPieces(text, func(p *Piece) []*Piece {
		if !strings.Contains(p.Text, placeholder) {
			return []*Piece{p}
		}
		used = true
		cut := newCutter(p)
		for len(cut.out) < maxParts {
			i := strings.Index(p.Text[cut.done:], placeholder)
			if i < 0 {
				break
			}
			cut.put(cut.done+i, cut.done+i+len(placeholder), value().AsText(with.Site))
		}
		return cut.rest()
	}, func() []*Taint {
		if used {
			return nil
		}
		return value().AllTaints(c.Site)
	})
}

// replaceSlots is a replacement whose pattern is not known. It takes the pattern
// to match the slots that the text shows, and asks a callback for each.
func (c *Call) replaceSlots(text, with *Value) *Value {
	if _, constant := with.Known(); constant {
		return text
	}
	valueOf := func(whole, name *Value) *Value {
		if with.Kind != Func {
			return with
		}
		return c.callWith(eager(whole), eager(name)).invoke(with)
	}
	if with.Kind == Text && len(with.ownTaints()) > 0 { // where it lands is unknown, but it is there
		return c.joinText(text.AsText(text.Site), with.Pieces)
	}
	return c.fillPieces(text, func(p *Piece) []*Piece {
		cut := newCutter(p)
		for _, part := range template.Scan(p.Text, template.Guess(p.Span.Path, p.Text)) {
			if part.Kind != template.Slot || part.Start < cut.done {
				continue
			}
			v := c.unknown()
			if with.Kind == Func && c.frame.language() == ir.JavaScript {
				v = valueOf(c.text(p.Text[part.Start:part.End]), c.text(part.Text))
			}
			if v.Kind != Text && len(v.Taints) == 0 {
				probe := *cut
				v = c.joinText((&renderer{site: c.Site}).slot(part, probe.locate(part.Start, part.End)))
			}
			cut.put(part.Start, part.End, v.AsText(c.Site))
		}
		return cut.rest()
	}, func() []*Taint {
		if with.Kind == Func { // it may know many more names than the text uses
			return nil
		}
		return with.AllTaints(c.Site)
	})
}
