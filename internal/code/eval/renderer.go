package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

const maxIncludeDepth = 6

func (s Site) render(source *Value, at Site, dialect template.Dialect, variables *Value) *Value {
	r := &renderer{site: s, dialect: dialect, variables: variables, used: map[string]bool{}}
	return s.fillPieces(s.joinText(source.AsText(at)), r.fill, func() []*Taint {
		var taints, inBags []*Taint
		for _, field := range variables.Fields() {
			if v := field.Value(); !r.used[field.Name] && v.Kind == Record { // a bag of context holds much that no template shows
				inBags = union(inBags, v.clocks(field.Site))
			} else if !r.used[field.Name] {
				taints = union(taints, passedAs(field.Name, v.AllTaints(field.Site)))
			}
		}
		return union(taints, inBags)
	})
}

// clocks are those in a bag of context: in its entries, or in the fields that its
// class names for the present time.
func (v *Value) clocks(at Site) []*Taint {
	taints := v.taintsWithin(at, 1)
	if v.owner != nil {
		for _, class := range v.owner.ancestors() {
			for _, stmt := range class.node.Body {
				if field, ok := stmt.(*ir.Assign); ok && namesPresent(ir.LastName(field.Target)) {
					taints = union(taints, v.member(ir.LastName(field.Target)).ownTaints())
				}
			}
		}
	}
	return keep(taints, from(assemble.Clock))
}

func namesPresent(field string) bool {
	source, _ := template.Expr{Paths: []template.Path{{field}}}.Varies()
	return source == assemble.Clock || template.HasWord(field, "now", "today")
}

// passedAs notes the name under which clocks go into a template that is unknown.
func passedAs(name string, taints []*Taint) []*Taint {
	taints = slices.Clone(taints)
	for i, t := range taints {
		if t.Source == assemble.Clock {
			named := *t
			named.Variable, taints[i] = name, &named
		}
	}
	return taints
}

// fillPieces fills each known piece of a template. Where part of the template is
// unknown, the values that found no slot count as used there.
func (s Site) fillPieces(source *Value, fill func(*Piece) []*Piece, unused func() []*Taint) *Value {
	var pieces []*Piece
	open := -1
	if source == nil {
		return nil
	}
	for _, p := range source.AsText(source.Site) {
		if !p.Hole {
			pieces = append(pieces, fill(p)...)
			continue
		}
		if open < 0 && !p.filled && !p.isRoot {
			open = len(pieces)
		}
		pieces = append(pieces, p)
	}
	if open >= 0 {
		hole := *pieces[open]
		hole.Taints, hole.template = union(hole.Taints, unused()), true
		pieces[open] = &hole
	}
	return s.joinText(pieces)
}

type renderer struct {
	site      Site
	dialect   template.Dialect
	variables *Value
	used      map[string]bool
	position  int
	depth     int
}

func (r *renderer) fill(p *Piece) []*Piece {
	if r.dialect == guessed {
		r.dialect = template.Guess(p.Span.Path, p.Text)
	}
	r.site.frame.e.steps += len(p.Text) / 256
	cut := newCutter(p)
	var out []*Piece
	for _, part := range template.Scan(p.Text, r.dialect) {
		var run []*Piece
		switch span := cut.locate(part.Start, part.End); {
		case r.switchedOff(part.Guard):
		case part.Kind == template.Literal:
			run = []*Piece{{Site: p.Site, Span: span, Text: part.Text, Taints: p.Taints}}
		case part.Kind == template.Slot:
			run = r.slot(part, span)
		default:
			run = r.include(part, span)
		}
		for _, piece := range run {
			out = append(out, piece.withPresence(max(part.Presence, p.Presence)))
		}
	}
	return out
}

// switchedOff reports whether a plain condition tests a variable that is passed as empty.
func (r *renderer) switchedOff(guard *template.Guard) bool {
	for ; guard != nil; guard = guard.Outer {
		if len(guard.Paths) == 1 && strings.HasSuffix(guard.Text, guard.Paths[0].String()) && !strings.Contains(guard.Text, "not ") {
			if v := r.variables.member(guard.Paths[0][0]); v.Is(Scalar) && !truthy(v.Name) {
				return true
			}
		}
	}
	return false
}

func (r *renderer) include(part template.Piece, span assemble.Span) []*Piece {
	name, ok := r.site.findTemplate(part.Text)
	if !ok || r.depth >= maxIncludeDepth || r.site.frame.e.spent() {
		return []*Piece{{Site: r.site, Span: span, Text: part.Text, Hole: true, filled: true}}
	}
	r.depth++
	defer func() { r.depth-- }()
	return r.site.fillPieces(r.site.fileText(name), r.fill, func() []*Taint { return nil }).Pieces
}

func (r *renderer) slot(part template.Piece, span assemble.Span) []*Piece {
	var taints []*Taint
	resolved := false
	for _, p := range part.Paths {
		v, order := r.resolve(p)
		if part.Text == "" { // a bare {} goes by its argument
			part.Text = "{}"
			if argument := r.variables.Field(strconv.Itoa(r.position - 1)); argument != nil {
				part.Text = argument.Text()
			}
		}
		if v.Is(Text) && len(part.Paths) == 1 && len(order) == 0 {
			pieces := asFilled(v.AsText(r.site), span)
			for _, hole := range pieces {
				if hole.Hole && hole.Site == r.site { // else it would go by the whole rendering call
					hole.Text = part.Text
				}
			}
			return pieces
		}
		resolved = resolved || v != nil && v.Kind != Unknown
		if !sorts(part.Guard) {
			taints = union(taints, order)
		}
		if v != nil {
			taints = union(taints, v.AllTaints(v.Site))
		}
	}
	if source, volatility := part.Varies(); source != 0 && !resolved && !slices.ContainsFunc(taints, from(source)) {
		t := r.site.taint(source, volatility)
		t.Span, t.What, t.Guessed = span, part.Text, true
		taints = append(taints, t)
	}
	if len(part.Strings) > 0 && len(taints) > 0 && strings.Contains(part.Strings[0], "%") {
		taints = r.site.showClock(r.site.unknown(taints...), layoutPrecision(part.Strings[0])).Taints
	}
	return []*Piece{{Site: r.site, Span: span, Text: part.Text, Hole: true, Taints: taints, filled: true}}
}

func sorts(guard *template.Guard) bool {
	return guard != nil && (slices.Contains(guard.Calls, "sort") || slices.Contains(guard.Calls, "dictsort") || sorts(guard.Outer))
}

// resolve is a slot's value, with the order of the loops that lead to it.
func (r *renderer) resolve(p template.Path) (v *Value, order []*Taint) {
	if len(p) == 0 || r.variables == nil {
		return nil, nil
	}
	name := p[0]
	if name == "" {
		name = strconv.Itoa(r.position)
		r.position++
	}
	r.used[name] = true
	if v = r.variables.member(name).Invoke(); v == nil {
		return nil, nil
	}
	for _, field := range p[1:] {
		if field != template.Each {
			v = r.site.member(v, field).Invoke()
			continue
		}
		items, unstable := v.Items(r.site)
		if r.dialect != template.Go || !v.hashed { // Go's templates range over a map in key order
			order = union(order, unstable)
		}
		if v = oneOf(items, (*Item).Value); v == nil {
			break
		}
	}
	return v, order
}

// asFilled copies and marks the holes of a value that goes into a slot.
func asFilled(pieces []*Piece, slot assemble.Span) []*Piece {
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		if p.Hole {
			hole := *p
			if hole.filled, hole.Slot = true, slot; len(pieces) == 1 {
				hole.Span = slot
			}
			pieces[i] = &hole
		}
	}
	return pieces
}
