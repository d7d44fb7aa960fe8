package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/tree"
)

// A tool is a name, with a definition if the manifest gives one.
type tool struct {
	name string
	node *tree.Node
}

// spec is the map with the tool's name and parameters.
func (t tool) spec() *tree.Node {
	if inner := t.node.Get("function"); inner.Kind() == tree.Map {
		return inner
	}
	return t.node
}

func (t tool) parameters() *tree.Node {
	return field(t.spec(), "parameters", "inputschema", "params", "args", "arguments", "inputs", "schema")
}

// A toolList is the tools that are sent together.
type toolList struct {
	tools []tool
	order *assemble.Cause
	at    assemble.Span
}

// toolLists are the tools that are always loaded, and those listed only by name.
type toolLists struct{ core, standby toolList }

func (b *prompt) readTools(n *tree.Node) {
	var lists toolLists
	lists.core.at = n.Key().Span()
	b.collect(n, &lists, &lists.core)

	var parts []assemble.Part
	flush := func() { // a marker ends a segment
		b.add(assemble.KindTools, "tools", lists.core.at, parts...).Order = lists.core.order
		parts = nil
	}
	for _, t := range lists.core.tools {
		if parts = append(parts, b.toolPart(t)); field(t.node, "cachecontrol") != nil {
			flush()
			b.readMarker(t.node)
		}
	}
	flush()
	model, options := b.agent.Model, b.options
	b.set.Offer(facts.Standby, lists.core.at, func() []facts.Fix { return deferHeaviest(lists.core.tools, model, options) })

	slices.SortStableFunc(lists.standby.tools, func(a, b tool) int { return strings.Compare(a.name, b.name) })
	for _, t := range lists.standby.tools {
		part := known(t.name+"\n", t.node.Span())
		if part.Item = t.name; isGlob(t.name) {
			part = hole(t.name, t.node.Span())
		}
		parts = append(parts, part)
	}
	b.add(assemble.KindTools, "standby tools", cmp.Or(lists.standby.at, lists.core.at), parts...).Order = lists.standby.order
	checked := map[string]bool{}
	for _, t := range slices.Concat(lists.core.tools, lists.standby.tools) {
		if t.parameters() != nil && !checked[t.name] {
			checked[t.name] = true
			b.checkRead(t)
		}
	}
}

func isGlob(s string) bool { return strings.Contains(s, "*") && strings.ContainsAny(s, "/.") }

func isDataPath(s string) bool {
	return tree.SyntaxOf(s) != tree.FrontMatter && !strings.Contains(s, " ")
}

// collect takes a tool, a file or glob of tools, or a list or map of any of these.
func (b *prompt) collect(n *tree.Node, lists *toolLists, into *toolList) {
	source := field(n, "discover", "glob", "dir", "directory")
	file := cmp.Or(field(n, "file", "$ref"), n)
	t := tool{node: n}
	t.name = cmp.Or(t.spec().Get("name").Text(), n.Text())
	if t.name == "" && (t.parameters() != nil || t.spec().Get("description") != nil || n.Get("type") != nil || n.IsTrue()) {
		t.name = cmp.Or(n.Name(), n.Get("type").Text())
	}
	switch {
	case source != nil && t.name == "":
		b.discover(source, n, lists, into)
	case isGlob(n.Text()):
		b.discover(n, nil, lists, into)
	case isDataPath(file.Text()) && file.Span().Path == b.file.Path:
		if root := b.load(b.require(file)).Root(); root != nil && root.Span().Path != b.file.Path {
			b.collect(cmp.Or(root.Get("tools"), root), lists, into)
		} else {
			into.tools = append(into.tools, tool{file.Text(), file})
		}
	case t.name != "" && field(n, "deferloading").IsTrue():
		lists.standby.tools = append(lists.standby.tools, t)
	case t.name != "":
		into.tools = append(into.tools, t)
	default:
		for _, child := range n.Children() {
			switch key := child.Name(); {
			case isOneOf(key, "standby", "deferred", "ondemand", "lazy"):
				lists.standby.at = child.Key().Span()
				b.collect(child, lists, &lists.standby)
			case !isOneOf(key, "disabled", "exclude", "excluded", "deny", "denied", "sort", "sorted", "order", "mode", "choice"):
				b.collect(child, lists, into)
			}
		}
	}
}

// discover reads the tools of a folder. settings is the map that could ask for an order.
func (b *prompt) discover(patterns, settings *tree.Node, lists *toolLists, into *toolList) {
	if patterns.Span().Path != b.file.Path { // a tool file cannot name more files
		return
	}
	for _, pattern := range patterns.Items() {
		before := len(lists.core.tools) + len(lists.standby.tools)
		for _, name := range slices.DeleteFunc(b.glob(pattern), func(name string) bool { return !isDataPath(name) }) {
			root := b.load(b.open(name, pattern.Span())).Root()
			b.collect(cmp.Or(root.Get("tools"), root), lists, into)
		}
		if len(lists.core.tools)+len(lists.standby.tools) == before {
			into.tools = append(into.tools, tool{pattern.Text(), pattern})
		}
	}
	holder := cmp.Or(settings, patterns.Parent())
	order := cmp.Or(field(holder, "sort", "sorted", "sortby", "order", "orderby"), field(holder.Parent(), "sort", "sorted"))
	if order != nil && !order.IsFalse() && !isOneOf(order.Text(), "none") || into.order != nil {
		return
	}
	into.order = &assemble.Cause{
		Origin: assemble.Origin{Span: patterns.Span()}, What: strings.Join(patterns.Strings(), ", "),
		Source: assemble.DirectoryOrder, Volatility: assemble.Machine,
	}
	b.set.Offer(facts.Sort, patterns.Span(), func() []facts.Fix {
		switch {
		case order.IsFalse():
			return fix("Sort the tools", false, order.SetValue(true))
		case settings == nil:
			return fix("Discover the tools sorted by name", false, patterns.SetValue(tree.Object{{Key: "discover", Value: patterns}, {Key: "sort", Value: "name"}}))
		}
		return fix("Sort the tools by name", false, settings.Set(cmp.Or(order.Name(), "sort"), "name"))
	})
}

// toolPart is a hole for a tool whose schema is defined elsewhere.
func (b *prompt) toolPart(t tool) assemble.Part {
	part := hole(t.name, t.node.Span())
	if description := t.spec().Get("description"); description != nil || t.parameters() != nil {
		part = known(t.definition(), t.node.Span())
		inner := b.newPrompt(b.agent) // a sentence is not moved out of a description
		for _, p := range inner.parts(stringProse(description, template.Plain).guess()) {
			part.Causes = append(part.Causes, p.Causes...)
		}
		inner.offerSteady(nil)
	}
	part.Item = t.name
	return part
}

// definition is what a model is sent, without the settings that only the loader reads.
func (t tool) definition() string {
	schema := "{}"
	if t.parameters() != nil {
		schema = t.parameters().JSON()
	}
	return fmt.Sprintf(`{"name":%s,"description":%s,"input_schema":%s}`, tree.Quote(t.name), tree.Quote(t.spec().Get("description").Text()), schema)
}

func lookUp(model string, options facts.Options) models.Model {
	found, _ := options.Config.Catalog().Lookup(cmp.Or(options.Model, model, options.Config.Model))
	return found
}

// deferHeaviest puts tools on standby until the rest fit the budget.
func deferHeaviest(tools []tool, model string, options facts.Options) []facts.Fix {
	counter := tokens.For(lookUp(model, options))
	sizes, total := map[tool]int{}, 0
	for _, t := range tools {
		sizes[t] = counter.Count(t.definition())
		total += sizes[t]
	}
	var heaviest []*tree.Node
	title := ""
	for _, t := range slices.SortedStableFunc(slices.Values(tools), func(a, b tool) int { return sizes[b] - sizes[a] }) {
		if total <= options.Config.Budgets.Tools*9/10 {
			break
		}
		heaviest, total, title = append(heaviest, t.node), total-sizes[t], "Load `"+t.name+"` on demand"
	}
	if len(heaviest) > 1 {
		title = fmt.Sprintf("Load the %d heaviest tools on demand", len(heaviest))
	}
	return fix(title, false, tree.AddToEach(heaviest, tree.Pair{Key: "defer_loading", Value: true}))
}
