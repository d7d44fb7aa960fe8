package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// A use is a taint that is written into the prefix.
type use struct {
	*eval.Taint
	cause *assemble.Cause
	// piece is the hole that it is in, and nil for the order of a tool list.
	piece *eval.Piece
	// block is the expression of the text block that holds the piece.
	block eval.Site
}

// parts turns the pieces of a text into parts. block is where the text is given.
func (b *builder) parts(pieces []*eval.Piece, block eval.Site) []assemble.Part {
	parts := make([]assemble.Part, 0, len(pieces))
	for i, p := range pieces {
		part := assemble.Part{Text: p.Text, Origin: assemble.Origin{Span: p.Span}, Presence: p.Presence}
		if p.Hole {
			part.Form, part.HashAs = assemble.Hole, identity(p)
		}
		for _, t := range reasons(p) {
			if b.repeatsMemory(t, p) || !isCredible(t, p, label(pieces[:i])) {
				continue
			}
			part.Causes = append(part.Causes, b.cause(use{Taint: t, piece: p, block: block}, p.Span, p.Site))
		}
		if p.Text != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// identity is what a hole counts as in the hash: all of its expression, of which
// its text may be only the start, with the format that it is written in.
func identity(hole *eval.Piece) string {
	if hole.Node == nil || hole.Text != hole.Site.Text() {
		return hole.Text + hole.Format
	}
	return ir.Canonical(hole.Node) + hole.Format
}

// label is the end of the text ahead of a hole, which often says what the hole is.
func label(ahead []*eval.Piece) string {
	const length = 48
	if len(ahead) == 0 || ahead[len(ahead)-1].Hole {
		return ""
	}
	text := ahead[len(ahead)-1].Text
	return text[max(len(text)-length, 0):]
}

// isCredible asks for a second sign where a source was only found among all that
// callers or writers may supply: the prompt must speak of that kind of thing.
func isCredible(t *eval.Taint, p *eval.Piece, label string) bool {
	near, searches := p.Text+" "+label, t.Searches()
	if p.Searches() > 1 { // so far out, the code's own names say little about any prompt
		near = label
	}
	switch {
	case searches == 0 && (!t.Guessed || t.SharesFunction(p.Site)), t.Span == p.Span && searches <= 1:
		return true
	case t.Source == assemble.Memory:
		return p.Searches() <= 1 || template.HasWord(near, "memory", "memories")
	case t.Source == assemble.Random:
		return template.HasWord(near, "session", "request", "trace", "run", "thread", "conversation", "chat", "uuid", "nonce", "seed")
	case t.Source == assemble.Tally:
		return searches <= 1 || template.HasWord(near, "step", "steps", "turn", "turns", "round", "rounds", "iteration", "remaining", "tokens")
	case t.Source == assemble.Clock && searches > 1:
		return template.HasWord(near, "now", "today", "current") || template.HasWord(label, "time", "date") || p.IsTemplate()
	case t.Source == assemble.Clock:
		return template.HasWord(near, "time", "date", "datetime", "now", "today", "clock", "timestamp", "day", "at") || p.IsTemplate() ||
			strings.Contains(label, "时间") || strings.Contains(label, "日期")
	case t.Source == assemble.Caller && t.Guessed:
		return slices.ContainsFunc(template.Words(t.What), func(word string) bool { return word != "id" && template.HasWord(near, word) })
	}
	return true
}

// repeatsMemory reports whether a hole holds one more field of a memory that the
// same function has just written.
func (b *builder) repeatsMemory(t *eval.Taint, p *eval.Piece) bool {
	return t.Source == assemble.Memory && t.IsData() && slices.ContainsFunc(b.uses, func(u use) bool {
		return u.Source == assemble.Memory && u.piece != nil && u.piece.SharesFunction(p.Site) && u.piece.Span.Path == p.Span.Path
	})
}

// reasons are a piece's taints, with one for each way that its text varies: the
// most changeable. Each unstable order is a fault of its own.
func reasons(p *eval.Piece) []*eval.Taint {
	var chosen []*eval.Taint
	for _, t := range p.Taints {
		i := slices.IndexFunc(chosen, func(c *eval.Taint) bool {
			return !c.IsOrder() && !t.IsOrder() && (c.Source == assemble.Memory) == (t.Source == assemble.Memory)
		})
		switch {
		case !t.Varies():
		case i < 0:
			chosen = append(chosen, t)
		case t.Volatility > chosen[i].Volatility:
			chosen[i] = t
		}
	}
	return chosen
}

func (b *builder) cause(u use, written assemble.Span, in eval.Site) *assemble.Cause {
	u.cause = &assemble.Cause{Source: u.Source, Volatility: min(u.Volatility, b.slowest), What: u.What}
	u.cause.Span, u.cause.Steps = u.Span, u.Steps(written, in)
	if i := slices.IndexFunc(b.uses, u.repeats); i >= 0 {
		u.cause = b.uses[i].cause
		b.uses = append(b.uses, u)
		return u.cause
	}
	if u.piece != nil && u.piece.Hole && u.Span != written && u.IsData() && (!u.piece.IsTemplate() || u.Source != assemble.Random) {
		// An id or a user's field is not at fault where it is made, but where it is used.
		steps := slices.DeleteFunc(u.cause.Steps, func(s assemble.Step) bool { return s.Span == written })
		u.cause.Steps = slices.Insert(steps, 0, assemble.Step{Span: u.Span, Note: "the value comes from here"})
		u.cause.Span = written
		if u.Source != assemble.Memory || template.HasWord(u.piece.Text, "memory", "memories") {
			u.cause.What = u.piece.Text
		}
		if !u.SharesFunction(in) { // a stored id lasts longer than a request
			u.cause.Volatility = min(u.cause.Volatility, assemble.Session)
		}
	}
	if u.piece != nil && u.piece.Slot.Path != "" && u.piece.Slot != written {
		u.cause.Steps = append(u.cause.Steps, assemble.Step{Span: u.piece.Slot, Note: "fills this slot"})
	}
	for _, slot := range slotsNamed(b.e.View(), u.Variable) {
		u.cause.Steps = append(u.cause.Steps, assemble.Step{Span: slot, Note: template.MayFill})
	}
	if sink := b.agent.Span; sink != u.Span && sink != written {
		u.cause.Steps = append(u.cause.Steps, assemble.Step{Span: b.spanOfSink(u.block), Note: "reaches the request here"})
	}
	b.uses = append(b.uses, u)
	return u.cause
}

// repeats reports whether an id or a user's field is written once more, which is still one fault.
func (u use) repeats(earlier use) bool {
	return u.IsData() && u.Source == earlier.Source && u.Volatility <= earlier.Volatility &&
		(u.Span == earlier.Span || u.Guessed && u.What == earlier.What && u.SharesFunction(earlier.Site))
}

// spanOfSink is the argument of the sink that carries a block, or else the sink.
func (b *builder) spanOfSink(block eval.Site) assemble.Span {
	if block.Node != nil && block.Unit() == b.unit && b.at.Node.Pos().Holds(block.Node.Pos()) {
		return block.Span()
	}
	return b.agent.Span
}
