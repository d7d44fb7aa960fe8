package eval

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
)

// A compiled template is just its text. Rendering picks the dialect.

const maxIncludeDepth = 6

// renderWords mark a function that fills a template.
var renderWords = strings.Fields("render format interpolate substitute")

func addTemplateFunctions(add func(string, model)) {
	add("Template PromptTemplate from_template fromTemplate Handlebars.compile handlebars.compile",
		func(c *Call) *Value { return c.Arg(0, "template", "source") })
	add("template.ParseFiles template.ParseFS", func(c *Call) *Value { return c.loadTemplate(c.Arg(len(c.args) - 1)) })
}

func (c *Call) templateMethod(v *Value, at Site) *Value {
	if v.Kind != Text && v.Kind != Unknown {
		return nil
	}
	switch c.Name {
	case "get_template", "getTemplate":
		return c.loadTemplate(c.Arg(0, "name"))
	case "from_string", "Parse":
		return c.Arg(0)
	case "format", "format_map":
		if c.frame.language() == ir.Python {
			return c.render(v, at, template.PythonFormat, c.variables())
		}
	case "substitute", "safe_substitute":
		return c.render(v, at, template.Dollar, c.variables())
	case "render", "render_async":
		if first := c.Arg(0); v.Kind == Text || !first.Is(Text) {
			return c.render(v, at, template.Jinja, c.variables())
		}
	}
	return nil
}

func (c *Call) loadTemplate(name *Value) *Value {
	// Of several possible names, each is a piece.
	names := []string{name.String()}
	if end, _, _ := name.pathEnd(); names[0] == "" && name.Is(Text) {
		names = []string{end}
		for _, p := range name.Pieces {
			if !p.Hole && p.Presence == assemble.Conditional {
				names = append(names, p.Text)
			}
		}
	}
	var v *Value
	for _, name := range names {
		if file, ok := c.findTemplate(name); ok {
			v = either(v, c.fileText(file))
		}
	}
	if v == nil {
		return c.unknown()
	}
	return v
}

// renderUnknown is a library's or an unresolved function that fills a template,
// which may be its first argument or be named by it.
func (c *Call) renderUnknown(receiver *Value) *Value {
	source := c.args[0].Value()
	if file := c.loadTemplate(source); file.Kind == Text {
		source = file
	}
	if source.Kind != Text || len(c.args) == 1 {
		return c.unknown(keep(union(c.taints(), receiver.ownTaints()), func(t *Taint) bool { return t.Source != assemble.Clock || t.Shown.Node != nil })...)
	}
	return c.render(source, c.args[0].Site, guessed, c.variables())
}

// renderNamedFile is a call such as load_prompt("intro.md", now=now), which names
// a template of the project and passes values. It is nil for any other call.
func (c *Call) renderNamedFile() *Value {
	if len(c.args) < 2 || !anyOf(template.Words(c.Method()), []string{"prompt", "template", "render"}) {
		return nil
	}
	for _, arg := range c.args[:2] {
		name := arg.Value().String()
		if _, after, ok := strings.Cut(name, "://"); ok {
			name = after
		}
		if file, ok := c.findTemplate(name); ok && path.Ext(name) != "" && tree.SyntaxOf(name) == tree.FrontMatter {
			return c.render(c.fileText(file), c.Site, guessed, c.variables())
		}
	}
	return nil
}

func (c *Call) executeGoTemplate() *Value {
	method, ok := c.Node.(*ir.Call).Fn.(*ir.Attr)
	if !ok {
		return nil
	}
	at := c.Beside(method.X)
	source := at.Value()
	if c.Name == "ExecuteTemplate" && source.Kind != Text {
		source = c.loadTemplate(c.Arg(1))
	}
	return c.render(source, at, template.Go, c.Arg(len(c.args)-1))
}

// variables are a call's arguments as one record. A positional one goes by its
// number and, if it is a record, by its fields too.
func (c *Call) variables() *Value {
	var fields []*Item
	for i, arg := range c.positional() {
		numbered := *arg
		numbered.Name = strconv.Itoa(i)
		fields = append(fields, &numbered)
		if v := arg.Value(); v.Kind == Record {
			fields = append(fields, arg.spreadOf(v))
		}
	}
	return c.record(append(fields, c.named()...))
}

// guessed stands for whichever dialect a template's text shows.
const guessed = template.Plain

// FillByName treats a text as a template that a framework fills with the values
// that the calls pass. Any other value shows only in the name of its slot.
func (v *Value) FillByName(dialect template.Dialect, fills []*Call) *Value {
	if !v.Is(Text) {
		return v
	}
	r := &renderer{site: v.Site, dialect: dialect, used: map[string]bool{}}
	var fields []*Item
	for _, c := range fills {
		for _, field := range c.variables().Fields() {
			filled := field.item(field.calledEachTime)
			filled.Name = field.Name
			fields = append(fields, filled)
		}
	}
	if fields != nil {
		r.variables = v.record(fields)
	}
	return v.fillPieces(v.joinText(v.AsText(v.Site)), r.fill, func() []*Taint { return nil })
}

// calledEachTime is the value of a template's variable. One that is a clock's
// function, as in partial(time=datetime.now), is called for every request.
func (i *Item) calledEachTime() *Value {
	v := i.Value()
	if !v.Is(Symbol) || !slices.Contains([]string{"now", "utcnow"}, ir.LastName(i.Node)) {
		return v
	}
	t := i.taint(assemble.Clock, assemble.Request)
	t.Volatility = assemble.Request
	return i.unknown(t)
}

func (s Site) render(source *Value, at Site, dialect template.Dialect, variables *Value) *Value {
	r := &renderer{site: s, dialect: dialect, variables: variables, used: map[string]bool{}}
	return s.fillPieces(s.joinText(source.AsText(at)), r.fill, func() []*Taint {
		var taints []*Taint
		for _, field := range variables.Fields() {
			if v := field.Value(); !r.used[field.Name] && v.Kind == Record { // a bag of context holds much that no template shows
				taints = union(taints, keep(v.taintsWithin(field.Site, 1), from(assemble.Clock)))
			} else if !r.used[field.Name] {
				taints = union(taints, v.AllTaints(field.Site))
			}
		}
		return taints
	})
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
			return asFilled(v.AsText(r.site), span)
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

// asFilled marks the holes of a value that goes into a slot.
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
