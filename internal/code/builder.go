package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A builder turns what reaches one sink into facts.
type builder struct {
	e     *eval.Evaluator
	unit  *eval.Unit
	at    eval.Site
	rank  rank
	set   *facts.Set
	agent *assemble.Agent
	api   *api

	// slowest caps how often a value changes: an agent is made once for many requests.
	slowest assemble.Volatility
	// userTurn is the expression of the user's message, and conversation the list of messages, where they are in sight.
	userTurn, conversation eval.Site
	uses                   []use
	sortsTools             bool
	// fills are the calls that give a prompt template its values.
	fills []*eval.Call
}

func newBuilder(v *workspace.View, unit *eval.Unit, s sink) *builder {
	e := eval.New(v)
	head := s.node
	switch n := s.node.(type) {
	case *ir.Call:
		head = n.Fn
	case *ir.Func:
		head = n.NameRange
	case *ir.Assign:
		head = n.Target
	}
	file := path.Base(unit.Source.Path)
	return &builder{
		e: e, unit: unit, at: e.At(unit, s.node), rank: s.rank, set: &facts.Set{}, api: &api{}, slowest: assemble.Request,
		agent: &assemble.Agent{
			Name: cmp.Or(s.name, strings.TrimSuffix(file, path.Ext(file))), Framework: "code", Span: unit.Span(head),
			Partial: true, Approximate: true,
		},
	}
}

func (b *builder) addSegment(s assemble.Segment) { b.agent.Segments = append(b.agent.Segments, s) }

func (b *builder) last() *assemble.Segment { return &b.agent.Segments[len(b.agent.Segments)-1] }

func (b *builder) offer(remedy facts.Remedy, at assemble.Span, fixes []facts.Fix) {
	if len(fixes) > 0 {
		b.set.Offer(remedy, at, func() []facts.Fix { return fixes })
	}
}

// finish returns nil for a sink that shows nothing.
func (b *builder) finish() *result {
	r := &result{Set: b.set, rank: b.rank, sortsTools: b.sortsTools}
	if b.rank < built {
		for _, t := range b.e.Sorted {
			r.sorted = append(r.sorted, t.Span)
		}
	}
	hasText := false
	for i := range b.agent.Segments {
		s := &b.agent.Segments[i]
		for _, p := range s.Parts {
			if p.Form == assemble.Text && strings.TrimSpace(p.Text) != "" {
				r.spans = append(r.spans, p.Origin.Span)
				if s.Kind != assemble.KindTools {
					hasText = true
					b.addInstruction(p.Origin.Span)
				}
			}
		}
	}
	marked := slices.ContainsFunc(b.agent.Segments, func(s assemble.Segment) bool { return s.Breakpoint != nil })
	uses := map[assemble.Span][]use{}
	for _, u := range b.uses {
		if u.Guessed && !hasText && !marked { // the caller's own prompt, passed through
			u.cause.Volatility = assemble.Unknown
		} else {
			uses[u.cause.Span] = append(uses[u.cause.Span], u)
		}
	}
	for span, same := range uses {
		r.spans = append(r.spans, span)
		b.offerFixes(same)
	}
	if len(r.spans) > 0 || b.rank == sent && len(b.agent.Stack) > 0 {
		b.set.Agents = []*assemble.Agent{b.agent}
		fn, isFunc := b.at.Node.(*ir.Func)
		r.unused = isFunc && len(uses) > 0 && b.isUnused(fn)
	}
	if len(b.set.Agents) == 0 && len(b.set.Reads) == 0 && len(r.sorted) == 0 && !r.sortsTools {
		return nil
	}
	return r
}

func (b *builder) addInstruction(span assemble.Span) {
	const shortest = len("read the whole file")
	in := facts.Instruction{Span: span, Quoted: workspace.IsSource(span.Path) || slices.Contains([]string{".yaml", ".yml", ".json", ".toml"}, path.Ext(span.Path))}
	if span.End-span.Start >= shortest && !slices.Contains(b.set.Instructions, in) {
		b.set.Instructions = append(b.set.Instructions, in)
	}
}

// isUnused reports whether a method is named nowhere but in comments. A framework
// may call one that is decorated, or that a base class asks for.
func (b *builder) isUnused(fn *ir.Func) bool {
	isOwn := fn.Receiver != nil || slices.ContainsFunc(b.unit.Path(fn), func(n ir.Node) bool { class, ok := n.(*ir.Class); return ok && len(class.Bases) == 0 })
	if !isOwn || fn.Name == "" || len(fn.Decorators) > 0 || listsOwnTools(fn) || ir.SameName(fn.Name, "description") || len(b.e.View().Mentions(fn.Name)) > 1 {
		return false
	}
	namesIt := func(n ir.Node) bool {
		switch n.(type) {
		case *ir.Name, *ir.Attr:
			return ir.LastName(n) == fn.Name && n.Pos() != fn.NameRange
		}
		return false
	}
	return !slices.ContainsFunc(b.unit.Body, func(stmt ir.Stmt) bool { return ir.Any(stmt, namesIt) })
}
