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

// renderWords mark a function that fills a template.
const renderWords = "render format interpolate substitute"

func addTemplateFunctions(add func(string, model)) {
	add("Template PromptTemplate from_template fromTemplate Handlebars.compile handlebars.compile",
		func(c *Call) *Value { return c.Arg(0, "template", "source") })
	add("template.ParseFiles template.ParseFS", func(c *Call) *Value { return c.loadTemplate(c.Arg(len(c.args) - 1)) })
}

func (c *Call) templateMethod(v *Value, at Site) *Value {
	switch c.Name { // an environment that was given filters or globals is a record
	case "get_template", "getTemplate":
		return c.loadTemplate(c.Arg(0, "name"))
	case "from_string":
		return c.Arg(0)
	}
	if v.Kind != Text && v.Kind != Unknown {
		return nil
	}
	switch c.Name {
	case "Parse":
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
	if len(c.args) < 2 || !template.HasWord(c.Method(), "prompt", "template", "render") {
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
