package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const (
	// maxIncludes bounds the templates that one file may pull in.
	maxIncludes = 200
	// maxSlots bounds the varying slots that are told apart in one prompt.
	maxSlots = 50
)

// A prose is text for a model: part of a file, or of a string in one.
type prose struct {
	text    string
	dialect template.Dialect
	// guessed means that nothing says that the text is a template at all.
	guessed bool
	// offset is where text starts in the file or in the string's value.
	offset  int
	file    *workspace.File
	node    *tree.Node
	locator tree.Locator
}

func stringProse(n *tree.Node, dialect template.Dialect) *prose {
	return &prose{text: n.Text(), dialect: dialect, node: n, locator: n.Locate()}
}

func fileProse(file *workspace.File, start, end int, dialect template.Dialect) *prose {
	return &prose{text: file.Text[start:end], dialect: dialect, offset: start, file: file}
}

func (p *prose) span(start, end int) assemble.Span {
	if p.node != nil {
		return p.locator.Span(p.offset+start, p.offset+end)
	}
	return p.file.Span(p.offset+start, p.offset+end)
}

func (p *prose) whole() assemble.Span { return p.span(0, len(p.text)) }

func (p *prose) replace(start, end int, with string) []text.Edit {
	if p.node != nil {
		return p.node.ReplaceText(p.offset+start, p.offset+end, with)
	}
	return []text.Edit{{Span: p.span(start, end), New: strings.ReplaceAll(with, "\n", text.Newline(p.file.Text))}}
}

// instruct has the rules read the prose.
func (r *reader) instruct(p *prose) {
	if p.text != "" {
		r.set.Instructions = append(r.set.Instructions, facts.Instruction{Span: p.whole(), Quoted: p.node != nil})
	}
}

// A slot is a place in a prompt that is known to vary.
type slot struct {
	template.Piece
	in    *prose
	cause *assemble.Cause
	// included means that it is in a template that others may include too.
	included bool
}

// A prompt gathers the segments of one agent.
type prompt struct {
	*reader
	agent *assemble.Agent
	// texts make up the system prompt.
	texts []*prose
	slots []slot
	// unknown counts the other slots.
	unknown int
}

func (r *reader) newPrompt(a *assemble.Agent) *prompt { return &prompt{reader: r, agent: a} }

// add appends a segment, unless it is empty.
func (b *prompt) add(kind assemble.Kind, name string, at assemble.Span, parts ...assemble.Part) *assemble.Segment {
	segment := assemble.Segment{Kind: kind, Name: name, Role: "system", Parts: parts, Origin: assemble.Origin{Span: at}}
	if kind == assemble.KindTools {
		segment.Role = ""
	}
	if len(parts) == 0 {
		return &segment
	}
	b.agent.Segments = append(b.agent.Segments, segment)
	return &b.agent.Segments[len(b.agent.Segments)-1]
}

// system appends prose as a segment of the system prompt.
func (b *prompt) system(name string, p *prose) *assemble.Segment {
	b.texts = append(b.texts, p)
	return b.add(assemble.KindSystem, name, p.whole(), b.parts(p)...)
}

// mark puts a cache marker after the last segment.
func (b *prompt) mark(marker assemble.Breakpoint) {
	if n := len(b.agent.Segments); n > 0 && b.agent.Segments[n-1].Breakpoint == nil {
		b.agent.Segments[n-1].Breakpoint = &marker
	}
}

func known(s string, at assemble.Span) assemble.Part {
	return assemble.Part{Text: s, Origin: assemble.Origin{Span: at}}
}

func hole(expression string, at assemble.Span) assemble.Part {
	return assemble.Part{Form: assemble.Hole, Text: expression, Origin: assemble.Origin{Span: at}}
}

// parts expands prose into text and holes.
func (b *prompt) parts(p *prose) []assemble.Part {
	b.instruct(p)
	return b.expand(p, nil, nil)
}

// expand leaves out the blocks that an extending template has replaced. via are
// the files whose includes lead here.
func (b *prompt) expand(p *prose, via []string, replaced map[string]bool) []assemble.Part {
	pieces := template.Scan(p.text, p.dialect)
	var (
		parts  []assemble.Part
		memory *assemble.Cause // one memory is often spread over several slots
		quotes quoteTracker
	)
	for _, piece := range pieces {
		at := p.span(piece.Start, piece.End)
		var next []assemble.Part
		switch {
		case replaced[piece.Block]:
		case piece.Kind == template.Include:
			next = b.include(p, piece, via, nil)
		case piece.Kind == template.Extends:
			next = b.include(p, piece, via, blocksOf(pieces))
		case piece.Kind == template.Literal || p.guessed && p.isSample(piece, &quotes):
			next = append(next, known(p.text[piece.Start:piece.End], at))
		default:
			part := hole(piece.Text, at)
			if cause := b.cause(p, piece, via != nil); cause != nil {
				if cause.Source == assemble.Memory {
					memory = cmp.Or(memory, cause)
					cause = memory
				}
				part.Causes = []*assemble.Cause{cause}
			}
			next = append(next, part)
		}
		for _, part := range next {
			part.Presence = max(part.Presence, piece.Presence)
			parts = append(parts, part)
		}
	}
	return parts
}

func (b *prompt) cause(p *prose, piece template.Piece, included bool) *assemble.Cause {
	source, volatility := piece.Varies()
	if source == 0 || len(b.slots) == maxSlots {
		b.unknown++
		return nil
	}
	cause := &assemble.Cause{
		Origin: b.origin(p.span(piece.Start, piece.End)),
		Source: source, Volatility: volatility, What: p.text[piece.Start:piece.End],
	}
	b.slots = append(b.slots, slot{piece, p, cause, included})
	return cause
}

func blocksOf(pieces []template.Piece) map[string]bool {
	blocks := map[string]bool{}
	for _, piece := range pieces {
		blocks[piece.Block] = piece.Block != ""
	}
	return blocks
}

func (b *prompt) include(p *prose, piece template.Piece, via []string, replaced map[string]bool) []assemble.Part {
	at := p.span(piece.Start, piece.End)
	unknown := []assemble.Part{hole(p.text[piece.Start:piece.End], at)}
	if b.includes++; b.includes > maxIncludes || piece.Text == "" {
		return unknown
	}
	ext := extension(at.Path)
	for _, name := range []string{piece.Text, piece.Text + ext, "_" + piece.Text + ext} { // a partial has no extension
		file := b.follow(name, at)
		if file == nil {
			continue
		}
		via := append([]string{at.Path}, via...)
		if slices.Contains(via, file.Path) {
			return unknown
		}
		included := fileProse(file, 0, len(file.Text), p.dialect)
		b.instruct(included)
		return b.expand(included, via, replaced)
	}
	return unknown
}
