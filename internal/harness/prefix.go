package harness

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A prefix builds an agent, block by block. Each segment that it makes is either
// all known text or has none.
type prefix struct {
	*assemble.Agent
	role string
	// open means that the current wire block has a segment.
	open bool
	// pending is glue that has not found its segment yet.
	pending string
}

// newAgent starts the harness's agent, or the subagent of that name.
func (s *session) newAgent(subagent, model string, definition assemble.Span) *prefix {
	name := s.name
	if subagent != "" {
		name += "/" + subagent
	}
	if s.options.Dir == "" && s.dir != "." {
		name += "@" + s.dir
	}
	agent := &assemble.Agent{Name: name, Model: model, Framework: s.name, Span: definition, MarkersKnown: true}
	s.set.Agents = append(s.set.Agents, agent)
	return &prefix{Agent: agent}
}

// block starts a wire block.
func (p *prefix) block(role string) {
	p.flush()
	p.role, p.open = role, false
}

// glue adds a separator or a tag to the known text beside it. Between two
// unknown stretches it counts as part of them, which keeps a preview readable.
func (p *prefix) glue(text string) { p.pending += text }

func (p *prefix) flush() {
	if last := p.last(); last != nil && last.Known() && p.pending != "" {
		if takesGlue(*last) {
			last.Parts = append(last.Parts, known(p.pending))
		} else {
			p.extend(assemble.Segment{Kind: last.Kind, Name: wrapperName}, known(p.pending))
		}
	}
	p.pending = ""
}

// takesGlue is false of a segment that may move, or be missing for another user.
func takesGlue(s assemble.Segment) bool { return s.Order == nil && !s.Local }

// wrapperName labels a segment that has only a harness's tags.
const wrapperName = "wrapper"

// last is the latest segment of the current block, if any.
func (p *prefix) last() *assemble.Segment {
	if !p.open {
		return nil
	}
	return &p.Segments[len(p.Segments)-1]
}

// add appends parts to the block, in segments like the given one.
func (p *prefix) add(like assemble.Segment, parts ...assemble.Part) {
	for _, part := range parts {
		if part.Form == assemble.Text && part.Text == "" {
			continue
		}
		switch {
		case p.pending == "":
		case part.Form != assemble.Text:
			p.flush()
		case !takesGlue(like):
			p.extend(assemble.Segment{Kind: like.Kind, Name: wrapperName}, known(p.pending))
		default:
			p.extend(like, known(p.pending))
		}
		if part.Origin.Path == like.Origin.Path {
			part.Origin.Steps = like.Origin.Steps
		}
		p.pending = ""
		p.extend(like, part)
	}
}

func (p *prefix) extend(like assemble.Segment, part assemble.Part) {
	if last := p.last(); last != nil && last.Kind == like.Kind && last.Name == like.Name && last.Origin.Span == like.Origin.Span &&
		last.Order == like.Order && last.Local == like.Local && last.Presence == like.Presence && last.Breakpoint == nil &&
		(last.Parts[0].Form == assemble.Text) == (part.Form == assemble.Text) {
		last.Parts = append(last.Parts, part)
		return
	}
	like.Role, like.Joined, like.Parts = p.role, p.open, append(make([]assemble.Part, 0, 4), part)
	p.Segments = append(p.Segments, like)
	p.open = true
}

// builtIn adds a vendor's own text.
func (p *prefix) builtIn(kind assemble.Kind, name string, size int) {
	p.add(assemble.Segment{Kind: kind, Name: name}, opaque(name, size))
}

// varying adds something that the harness itself fills in anew.
func (p *prefix) varying(kind assemble.Kind, name string, source assemble.Source, how assemble.Volatility) {
	part := hole(name)
	part.Causes = []*assemble.Cause{builtInCause(name, source, how)}
	p.add(assemble.Segment{Kind: kind, Name: name}, part)
}

func builtInCause(what string, source assemble.Source, how assemble.Volatility) *assemble.Cause {
	return &assemble.Cause{Source: source, Volatility: how, What: what, BuiltIn: true}
}

// mark puts a cache marker, which may be nil, after the latest segment.
func (p *prefix) mark(marker *assemble.Breakpoint) {
	p.flush()
	if last := p.last(); last != nil {
		last.Breakpoint = marker
	}
}

// A piece is parts that wait for their place in a prefix.
type piece struct {
	// key sorts the piece in a list.
	key   string
	like  assemble.Segment
	parts []assemble.Part
}

func (p *prefix) addAll(pieces []piece) {
	p.Segments = slices.Grow(p.Segments, min(len(pieces), 32))
	for _, piece := range pieces {
		p.add(piece.like, piece.parts...)
	}
}

func sortPieces(pieces []piece, compare func(a, b string) int) []piece {
	slices.SortStableFunc(pieces, func(a, b piece) int { return compare(a.key, b.key) })
	return pieces
}

// builtInPiece is a vendor's own entry in a sorted list.
func builtInPiece(kind assemble.Kind, group, key string, size int) piece {
	return piece{key, assemble.Segment{Kind: kind, Name: group}, []assemble.Part{opaque(key, size)}}
}

func known(text string) assemble.Part { return assemble.Part{Text: text} }

func hole(name string) assemble.Part { return assemble.Part{Form: assemble.Hole, Text: name} }

func opaque(name string, size int) assemble.Part {
	return assemble.Part{Form: assemble.Opaque, Text: name, Size: size}
}

// written is text that comes from a span of a file.
func written(text string, at assemble.Span) assemble.Part {
	return assemble.Part{Text: text, Origin: assemble.Origin{Span: at}}
}

// item marks parts as one entry of a list.
func item(name string, at assemble.Span, parts ...assemble.Part) []assemble.Part {
	for i := range parts {
		parts[i].Item, parts[i].Origin.Span = name, at
	}
	return parts
}

// absolute is a file's absolute path, which hashes alike in every checkout.
func (s *session) absolute(name string) assemble.Part {
	hashAs := name
	if isAbsolute(name) {
		if rest, ok := strings.CutPrefix(name, homePath(s.options, ".")+"/"); ok {
			hashAs = "~/" + rest
		} else if rel, err := filepath.Rel(s.view.Root(), name); err == nil {
			hashAs = filepath.ToSlash(rel)
		}
	}
	return assemble.Part{Text: s.view.Abs(name), HashAs: path.Clean(hashAs)}
}

// excerpt is a range of a file as it is sent.
func (s *session) excerpt(file *workspace.File, start, end int) assemble.Part {
	part := written(file.Text[start:end], file.Span(start, end))
	if !utf8.ValidString(part.Text) { // many times faster than the repair finding nothing
		part.Text = strings.ToValidUTF8(part.Text, "\uFFFD")
	}
	part.Causes = slices.Concat(s.rewritten[file.Path], s.gitHookWrites(file.Path))
	return part
}

func (s *session) whole(file *workspace.File) assemble.Part {
	return s.excerpt(file, 0, len(file.Text))
}

// bom is the byte order mark of a file, for the harnesses that keep it.
func bom(file *workspace.File) assemble.Part {
	if file.HasBOM {
		return known(workspace.BOM)
	}
	return known("")
}

// fileSegment describes the segment that holds a file, reached by that name.
func (s *session) fileSegment(kind assemble.Kind, name string, file *workspace.File) assemble.Segment {
	return assemble.Segment{Kind: kind, Name: name, Origin: assemble.Origin{Span: file.Whole()}, Local: s.isLocal(name)}
}
