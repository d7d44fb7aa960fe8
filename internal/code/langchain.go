package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/modules"
	"github.com/ctxls/ctxls/internal/code/stack"
	"github.com/ctxls/ctxls/internal/facts"
)

// A langchainCall is a call of create_agent or create_deep_agent that is being
// read into a definition.
type langchainCall struct {
	*builder
	stack.Definition
	options *eval.Value
	// items are the entries of Middleware as they are written.
	items []*eval.Item
}

func (b *builder) langchain() {
	call, options := b.at.Node.(*ir.Call), b.options()
	if !b.callsLibrary(call, "langchain", "deepagents") { // the project's own factory
		b.request(options, b.api)
		return
	}
	b.slowest = assemble.Session
	version := func(pkg string) string { return modules.Version(b.e.View(), b.unit.Source.Path, pkg) }
	c := &langchainCall{builder: b, options: options, Definition: stack.Definition{
		Language: b.unit.Language, Deep: ir.SameName(ir.LastName(call.Fn), "create_deep_agent"),
		DeepAgents: version("deepagents"), Anthropic: version("langchain-anthropic"),
		Name: cmp.Or(options.Member("name").String(), b.agent.Name), Span: b.agent.Span,
	}}
	c.readPrompt()
	for _, read := range []func(){c.readModel, c.readArguments, c.readTools, c.readMiddleware} {
		b.e.Reserve(50)
		read()
	}

	agent := c.Agent()
	agent.Approximate = c.Tools != nil
	agent.MarkersKnown = agent.MarkersKnown && (agent.Tail != nil || !b.projectPlacesMarkers())
	*b.agent = *agent
	c.offerStackFixes()
}

// callsLibrary reports whether the callee is imported from one of the packages,
// which in their own repositories are the project's.
func (b *builder) callsLibrary(call *ir.Call, packages ...string) bool {
	from := func(module string) bool {
		return slices.ContainsFunc(packages, func(pkg string) bool {
			return module == pkg || strings.HasPrefix(module, pkg+".") || strings.HasPrefix(module, pkg+"/")
		})
	}
	for _, stmt := range b.unit.Body {
		if imported, ok := stmt.(*ir.Import); ok && imported.As == ir.LastName(call.Fn) && from(imported.Module) {
			return true
		}
	}
	callee := b.at.Beside(call.Fn).Value()
	return callee.Is(eval.Symbol) && from(callee.Name)
}

// segments takes back what add gives to the builder's agent.
func (c *langchainCall) segments(add func()) []assemble.Segment {
	add()
	segments := c.agent.Segments
	c.agent.Segments = nil
	return segments
}

func (c *langchainCall) text(field *eval.Item) []assemble.Segment {
	if field == nil {
		return nil
	}
	return c.segments(func() { c.prompt(field.Value(), field.Site, "system") })
}

func (c *langchainCall) toolList(v *eval.Value, at eval.Site) []assemble.Segment {
	if v.IsNil() {
		return nil
	}
	return c.segments(func() { c.tools(at, v) })
}

func (c *langchainCall) readModel() {
	field := c.option(c.options, modelKeys)
	if field == nil {
		if c.Deep && !c.options.IsOpen() {
			c.Model = c.DefaultModel()
		}
		return
	}
	model := field.Value()
	c.Model = modelID(model)
	provider, _, prefixed := strings.Cut(c.Model, ":")
	switch class := model.MadeBy(); {
	case strings.Contains(class, "Chat") && !ir.SameName(class, "init_chat_model") && model.Declaration().Node == nil:
		c.Unmarked = class != "ChatAnthropic"
	case model.Member("model_provider").String() != "":
		c.Unmarked = model.Member("model_provider").String() != "anthropic"
	case prefixed:
		c.Unmarked = provider != "anthropic"
	default:
		c.Unmarked = c.Model != "" && !strings.HasPrefix(c.Model, "claude")
	}
}

func (c *langchainCall) promptField() *eval.Item {
	return c.options.Field("system_prompt", "instructions")
}

func (c *langchainCall) readPrompt() {
	field := c.promptField()
	if field == nil {
		return
	}
	prompt := field.Value()
	c.IsMessage = prompt.MadeBy() == "SystemMessage"
	if !prompt.Is(eval.Record) || prompt.Field("prefix", "base", "suffix") == nil {
		c.Prompt = c.text(field)
		return
	}
	for _, key := range []string{"prefix", "base", "suffix"} {
		part := c.text(prompt.Field(key))
		if len(part) > 0 && len(c.Prompt) > 0 {
			part[0].Joined, part[0].Parts = true, slices.Insert(part[0].Parts, 0, assemble.Part{Text: "\n\n"})
		}
		c.Prompt = append(c.Prompt, part...)
	}
}

func (c *langchainCall) readTools() {
	field := c.option(c.options, toolKeys)
	if field == nil {
		return
	}
	c.Tools = c.toolList(field.Value(), field.Site)
	if items, _ := field.Value().Items(field.Site); len(items) > 0 {
		_, c.PlainLastTool = items[len(items)-1].Value().Node.(*ir.Record)
	}
}

// readArguments reads what a deep agent hands to its own middleware.
func (c *langchainCall) readArguments() {
	if !c.Deep {
		return
	}
	backend := c.options.Member("backend")
	for _, kind := range []stack.Kind{stack.Memory, stack.Skills, stack.Subagents} {
		field := c.options.Field([...]string{stack.Memory: "memory", stack.Skills: "skills", stack.Subagents: "subagents"}[kind])
		if field == nil || field.Value().IsNil() {
			continue
		}
		entry := stack.Entry{Kind: kind, Origin: assemble.Origin{Span: field.Span()}}
		items, _ := field.Value().Items(field.Site)
		if len(items) == 0 && c.Language != ir.Python { // Python takes an empty list as given
			continue
		}
		if kind != stack.Subagents && len(items) > 0 && !slices.ContainsFunc(items, func(i *eval.Item) bool { return i.Presence == assemble.Always }) {
			entry.Presence = assemble.Conditional
		}
		c.readListing(&entry, field, backend)
		c.Arguments = append(c.Arguments, entry)
	}
}

// readListing reads the sources of memory or skills, or a list of subagents.
func (c *langchainCall) readListing(entry *stack.Entry, list *eval.Item, backend *eval.Value) {
	if list == nil {
		return
	}
	items, order := list.Value().Items(list.Site)
	if len(order) > 0 {
		entry.Order = c.cause(use{Taint: order[0], block: list.Site}, list.Span(), list.Site)
	}
	if entry.Kind == stack.Subagents {
		entry.Listing = c.subagents(items)
		return
	}
	loader := stack.Loader{Definition: &c.Definition, View: c.e.View()}
	var routes []*eval.Item
	loader.Backend, routes = c.backend(backend.Invoke())
	var sources []stack.Source
	for _, item := range items {
		source := sourceOf(item)
		// A route leads to another backend, most often a store.
		source.Known = source.Known && !slices.ContainsFunc(routes, func(r *eval.Item) bool { return strings.HasPrefix(source.Path, r.Name) })
		if name, ok := loader.Locate(source); ok && c.e.View().IsFile(name) {
			c.set.Links = append(c.set.Links, facts.Link{Span: source.Span, Target: name})
		}
		sources = append(sources, source)
	}
	if entry.Kind == stack.Memory {
		entry.Listing = loader.Memory(sources)
	} else {
		entry.Listing = loader.Skills(sources)
	}
}

func sourceOf(item *eval.Item) stack.Source {
	source := stack.Source{Span: item.Span(), Path: item.Text(), Presence: item.Presence}
	v := item.Value()
	if pair, _ := v.Items(item.Site); v.Is(eval.List) && len(pair) == 2 { // a path and its label
		v = pair[0].Value()
	}
	if name, ok := v.Known(); ok {
		source.Path, source.Known = name, true
	} else if name, ok := v.ProjectPath(); ok {
		source.Path, source.Known, source.InProject = name, true, true
	}
	return source
}

// backend reads where paths lead, and which of them a composite backend routes elsewhere.
func (c *langchainCall) backend(v *eval.Value) (backend stack.Backend, routes []*eval.Item) {
	if v.MadeBy() == "CompositeBackend" && v.Made != nil {
		routes, v = v.Made.Arg(1, "routes").Fields(), v.Made.Arg(0, "default")
	}
	if class := v.MadeBy(); class != "FilesystemBackend" && class != "LocalShellBackend" || v.Made == nil {
		return backend, nil
	}
	options := v.Made.Options()
	if virtual := options.Member("virtual_mode"); !virtual.IsNil() {
		if !virtual.Is(eval.Scalar) {
			return backend, nil
		}
		backend.Virtual = new(virtual.IsTrue())
	}
	root := options.Member("root_dir")
	if root == nil && c.Language == ir.Python {
		root = v.Made.Arg(0)
	}
	if relative, ok := root.Known(); root.IsNil() || ok && !path.IsAbs(relative) {
		for dir := path.Dir(c.unit.Source.Path); ; dir = path.Dir(dir) {
			backend.Roots = append(backend.Roots, path.Join(dir, relative))
			if dir == path.Dir(dir) {
				break
			}
		}
	} else if dir, ok := root.ProjectPath(); ok {
		backend.Roots = []string{dir}
	}
	return backend, routes
}

// subagents is the lines that the task tool's description has for them.
func (c *langchainCall) subagents(items []*eval.Item) []assemble.Part {
	var parts []assemble.Part
	for _, item := range items {
		first, origin := len(parts), assemble.Origin{Span: item.Span()}
		name, description := item.Value().Member("name"), item.Value().Member("description")
		if name == nil || description == nil {
			parts = append(parts, assemble.Part{Form: assemble.Hole, Text: item.Text(), Origin: origin})
		} else {
			parts = slices.Concat(parts,
				[]assemble.Part{{Text: "\n- ", Origin: origin}}, c.parts(name.AsText(item.Site), item.Site),
				[]assemble.Part{{Text: ": ", Origin: origin}}, c.parts(description.AsText(item.Site), item.Site))
		}
		for i := first; i < len(parts); i++ {
			parts[i].Presence = max(parts[i].Presence, item.Presence)
		}
	}
	return parts
}
