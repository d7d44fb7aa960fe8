package code

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A rank is how much of a request a sink shows, from most to least.
type rank uint8

const (
	sent    rank = iota // a call of a known SDK or framework
	shaped              // anything with the keys of a request
	carried             // a system message, or one field of a request
	built               // a function or a variable that is named for what it holds
)

// A sink is a place where text or tools are handed to a model.
type sink struct {
	node  ir.Node
	rank  rank
	name  string
	build func(*builder)
}

func (s sink) read(v *workspace.View, unit *eval.Unit) (r *result) {
	defer func() { // one odd piece of code must not cost the findings of all the rest
		if failure := recover(); failure != nil {
			message := fmt.Sprintf("a bug in ctxls stopped it following this code, so it is not checked: %v", failure)
			r = &result{Set: &facts.Set{Problems: []facts.Problem{{Span: unit.Span(s.node), Message: message}}}}
		}
	}()
	b := newBuilder(v, unit, s)
	s.build(b)
	return b.finish()
}

// A finder looks for sinks by syntax alone.
type finder struct {
	unit *eval.Unit
	own  []config.Sink
	// apis are those whose marker is in the file.
	apis  []api
	sinks []sink
	// path is the nodes around the one at hand, outermost first.
	path []ir.Node
	// taken are records that belong to a call that is a sink.
	taken map[ir.Node]bool
}

func findSinks(unit *eval.Unit, own []config.Sink) []sink {
	f := &finder{unit: unit, own: own, taken: map[ir.Node]bool{}}
	for _, stmt := range unit.Body {
		f.visit(stmt)
	}
	return f.sinks
}

func (f *finder) visit(n ir.Node) {
	switch n := n.(type) {
	case *ir.Call:
		f.call(n)
	case *ir.Record:
		f.record(n)
	case *ir.List:
		f.pair(n)
	case *ir.Assign:
		f.assign(n)
	case *ir.Func:
		f.function(n)
	}
	f.toolDefinition(n)
	f.path = append(f.path, n)
	ir.Children(n, f.visit)
	f.path = f.path[:len(f.path)-1]
}

// outer is the node that many levels around the one at hand, or nil.
func (f *finder) outer(levels int) ir.Node {
	if levels > len(f.path) {
		return nil
	}
	return f.path[len(f.path)-levels]
}

func (f *finder) add(n ir.Node, r rank, build func(*builder)) {
	f.sinks = append(f.sinks, sink{n, r, f.name(n), build})
}

// name is that of the variable that a sink is assigned to at the top level, or else of its function.
func (f *finder) name(n ir.Node) string {
	for _, outer := range slices.Backward(append(slices.Clip(f.path), n)) {
		if fn, ok := outer.(*ir.Func); ok && fn.Name != "" {
			return fn.Name
		}
	}
	for _, outer := range append(slices.Clip(f.path), n) {
		if assign, ok := outer.(*ir.Assign); ok {
			return ir.LastName(assign.Target)
		}
	}
	return ""
}

func (f *finder) call(n *ir.Call) {
	name := ir.LastName(n.Fn)
	if i := slices.IndexFunc(f.own, func(s config.Sink) bool { return lastPart(s.Call) == name }); i >= 0 {
		f.add(n, sent, func(b *builder) { b.ownSink(f.own[i]) })
		return
	}
	if api := f.knownAPI(n); api != nil {
		for _, arg := range n.Args {
			f.taken[arg.Value] = true
		}
		f.add(n, sent, func(b *builder) { b.call(api) })
		return
	}
	switch {
	case makesSystemMessage(name), len(n.Args) >= 2 && n.Args[0].Key == nil && isSystemRole(n.Args[0].Value) && template.HasWord(name, "message", "text", "content"):
		f.systemMessage(n, nil)
	case (name == "append" || name == "push") && len(n.Args) == 1 && f.isSystemField(n.Fn):
		f.add(n, built, func(b *builder) { b.addition(n.Args[0].Value) })
	case name == "bind_tools" || name == "bindTools" || name == "WithTools":
		if len(n.Args) > 0 {
			f.toolList(n, n.Args[0].Value, carried)
		}
	case name == "setRequestHandler" && len(n.Args) == 2 && strings.Contains(f.unit.Text(n.Args[0].Value), "ListTools"):
		f.toolList(n, n.Args[1].Value, carried)
	case (name == "registerTool" || name == "add_tool" || name == "AddTool") && f.inLoop() && mentionsMCP(f.unit):
		f.add(n, carried, (*builder).registration)
	case !f.fields(n, n.Args, name):
		f.positionalTools(n, name)
	}
}

func (f *finder) inLoop() bool {
	return slices.ContainsFunc(f.path, func(n ir.Node) bool { _, ok := n.(*ir.Loop); return ok })
}

func mentionsMCP(unit *eval.Unit) bool {
	return strings.Contains(unit.Source.Text, "mcp") || strings.Contains(unit.Source.Text, "modelcontextprotocol")
}

// positionalTools finds a call such as provider.Stream(ctx, history, tools).
func (f *finder) positionalTools(n *ir.Call, callee string) {
	if len(n.Args) < 2 {
		return
	}
	argNamed := func(words ...string) int {
		return slices.IndexFunc(n.Args, func(a ir.Field) bool { return template.HasWord(ir.LastName(a.Value), words...) })
	}
	if !strings.Contains(f.unit.Source.Text[n.Fn.Pos().End:min(n.End, n.Fn.Pos().End+400)], "ool") || !template.HasWord(callee, sendWords...) {
		return
	}
	if tools := argNamed("tools"); tools >= 0 && argNamed(historyWords...) >= 0 {
		f.toolList(n, n.Args[tools].Value, carried)
	}
}

func (f *finder) record(n *ir.Record) {
	if assign, ok := f.outer(1).(*ir.Assign); f.taken[n] || ok && assign.Target == n {
		return
	}
	callee := n.Type.BaseName()
	if call, ok := f.outer(1).(*ir.Call); ok && callee == "" {
		callee = ir.LastName(call.Fn)
	}
	f.fields(n, n.Fields, callee)
}

// fields judges a record, or a call's keywords, by the keys.
func (f *finder) fields(n ir.Node, fields []ir.Field, callee string) bool {
	if !slices.ContainsFunc(fields, func(field ir.Field) bool { return field.Key != nil }) {
		return false
	}
	find := func(keys names) ir.Expr {
		for _, field := range fields {
			if keys.has(field.KeyName()) {
				return field.Value
			}
		}
		return nil
	}
	if role := find(names{"role"}); role != nil && isSystemRole(role) && find(contentKeys) != nil {
		f.systemMessage(n, fields)
		return true
	}
	for _, field := range fields {
		f.schemaArray(field.KeyName(), field.Value)
	}
	prompt, loose, tools := find(promptKeys), find(loosePromptKeys), find(toolKeys)
	if prompt != nil && strings.Contains(f.unit.Source.Text, "hookSpecificOutput") { // a hook's systemMessage is for the user
		return false
	}
	isRequest := (prompt != nil || loose != nil || tools != nil) && (find(requestKeys) != nil || template.HasWord(callee, sendWords...)) ||
		(prompt != nil || loose != nil) && tools != nil || find(modelKeys) != nil && find(names{"messages"}) != nil
	switch {
	case (callee == "override" || callee == "handler" || find(names{"system_message"}) != nil) && f.inMiddleware():
	case isRequest:
		f.add(n, shaped, func(b *builder) {
			b.request(b.options(), &api{agent: strings.HasSuffix(strings.ToLower(callee), "agent")})
		})
	case tools != nil && listsTools(callee+" "+f.name(n)) && mentionsMCP(f.unit):
		f.toolList(tools, tools, carried)
	case prompt != nil && !isPassedOn(prompt) && !f.inMiddleware():
		f.systemPrompt(prompt, prompt, carried)
	default:
		return false
	}
	return true
}

func listsTools(name string) bool {
	return template.HasWord(name, "list") && template.HasWord(name, "tools")
}

// isPassedOn reports whether a value comes from a field that is named for a
// system prompt, and so is a sink already where that field is set.
func isPassedOn(x ir.Expr) bool {
	_, isField := x.(*ir.Attr)
	return isField && promptKeys.has(ir.LastName(x))
}

func (f *finder) systemPrompt(at, value ir.Node, r rank) {
	if _, empty := value.(*ir.Const); !empty {
		f.add(at, r, func(b *builder) { b.system(b.at.Beside(value), "system") })
	}
}

func (f *finder) toolList(at, value ir.Node, r rank) {
	f.add(at, r, func(b *builder) { b.tools(b.at.Beside(value), b.at.Beside(value).Value().Invoke()) })
}

func (f *finder) assign(n *ir.Assign) {
	if _, isFunc := n.Value.(*ir.Func); n.Value == nil || isFunc {
		return
	}
	name := ir.LastName(n.Target)
	if results, ok := n.Target.(*ir.List); ok && f.unit.Language == ir.Go && namesSystemPrompt(ir.LastName(results.Items[0])) {
		f.systemPrompt(n, &flow.Unpack{Range: n.Value.Pos(), X: n.Value}, built)
	}
	holder := ""
	switch target := n.Target.(type) {
	case *ir.Attr:
		holder = ir.LastName(target.X)
	case *ir.Index:
		holder = ir.LastName(target.X)
	}
	switch {
	case holder != "" && (toolKeys.has(name) || ir.SameName(name, "system")) && template.HasWord(holder, requestWords...):
		if toolKeys.has(name) {
			f.toolList(n, n.Value, carried)
		} else {
			f.systemPrompt(n, n.Value, carried)
		}
	case contentKeys.has(name) && f.isSystemMessage(n.Target):
		f.add(n, carried, func(b *builder) { b.addition(n.Value) })
	case holder != "" && promptKeys.has(name) && !isPassedOn(n.Value) && !f.inMiddleware():
		f.systemPrompt(n, n.Value, carried)
	case holder != "":
		f.schemaArray(name, n.Value)
	case namesSystemPrompt(name) && !f.inMiddleware():
		f.systemPrompt(n, n.Value, built)
	}
}

// schemaArray takes the arrays of a tool's JSON Schema, whose order is sent as it is.
func (f *finder) schemaArray(key string, value ir.Expr) {
	if !ir.SameName(key, "required") && !ir.SameName(key, "enum") {
		return
	}
	switch value := value.(type) {
	case *ir.Const, *ir.Str, *ir.Unary, *ir.Binary, *ir.Attr:
		return
	case *ir.List:
		if !slices.ContainsFunc(value.Items, func(x ir.Expr) bool { return !isLiteral(x) }) {
			return
		}
	}
	if template.HasWord(f.unit.Source.Path+" "+f.name(value), "tool", "tools") || strings.Contains(f.unit.Source.Text, "input_schema") {
		f.add(value, carried, func(b *builder) { b.schemaArray(key) })
	}
}

// owner is the name of the class or type of the method at hand, if it is one.
func (f *finder) owner(fn *ir.Func) string {
	if class, ok := f.outer(2).(*ir.Class); ok {
		return class.Name
	} else if fn.Receiver != nil {
		return fn.Receiver.Type.BaseName()
	}
	return ""
}

func (f *finder) function(n *ir.Func) {
	owner := f.owner(n)
	returned := func(b *builder) *eval.Value { return b.e.Function(b.unit, n).Invoke() }
	switch {
	case len(n.Body) == 0 || n.Name == "":
	case n.DecoratedWith("system_prompt", "instructions") && !strings.Contains(f.unit.Source.Text, "cache_instructions"),
		n.DecoratedWith("dynamic_prompt"), namesSystemPrompt(n.Name) && !f.inMiddleware():
		f.add(n, built, func(b *builder) { b.blocks(returned(b), b.at.Beside(n.NameRange), "system") })
	case n.DecoratedWith("list_tools"):
		f.add(n, carried, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "definitions", "defs", "schemas", "specs", "declarations") && template.HasWord(owner+" "+n.Name, "tool", "tools", "toolbox"):
		f.add(n, built, func(b *builder) { b.tools(b.at.Beside(n.NameRange), returned(b)) })
	case template.HasWord(n.Name, "tools") && template.HasWord(n.Name, "get", "load") && template.HasWord(f.unit.Source.Path+" "+owner+" "+n.Name, "mcp"):
		f.add(n, built, func(b *builder) { b.serverTools(b.at.Beside(n.NameRange), returned(b)) })
	}
}
