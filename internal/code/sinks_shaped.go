package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/template"
)

// The sinks here are known by their shape: a call, or the keys of a record.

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
		runsOnce := api.agent && f.runsOnce()
		f.add(n, sent, func(b *builder) {
			b.call(api)
			b.agent.OneShot = b.agent.OneShot || runsOnce && b.option(b.options(), slices.Concat(toolKeys, names{"mcp_servers", "handoffs"})) == nil
		})
		return
	}
	if (name == "push" || name == "append") && len(n.Args) >= 2 {
		f.commandLine([]ir.Expr{n.Args[len(n.Args)-2].Value, n.Args[len(n.Args)-1].Value})
	}
	if text := f.describedBy(n, name); text != nil {
		f.description(text)
	}
	switch {
	case makesSystemMessage(name), name == "system" && strings.HasSuffix(f.unit.Text(n.Fn), "Message.system"), len(n.Args) >= 2 && n.Args[0].Key == nil && isSystemRole(n.Args[0].Value) && template.HasWord(name, "message", "text", "content"):
		f.systemMessage(n, nil)
	case (name == "append" || name == "push") && len(n.Args) == 1 && f.isSystemField(n.Fn):
		f.add(n, built, func(b *builder) { b.addition(n.Args[0].Value) })
	case name == "bind_tools" || name == "bindTools" || name == "WithTools" || len(n.Args) == 1 && setsTools(n.Fn):
		if len(n.Args) > 0 {
			f.toolList(n, n.Args[0].Value, carried)
		}
	case len(n.Args) == 1 && setsPrompt(name) && !namesSystemPrompt(ir.LastName(n.Args[0].Value)): // else it is a sink where it is named
		f.systemPrompt(n, n.Args[0].Value, carried)
	case (ir.SameName(name, "list_tools") || name == "Tools" && len(n.Args) == 2) && f.loadsServerTools():
		f.add(n, built, func(b *builder) { b.serverTools(b.at, b.at.Value().First()) })
	case name == "setRequestHandler" && len(n.Args) == 2 && strings.Contains(f.unit.Text(n.Args[0].Value), "ListTools"):
		f.toolList(n, n.Args[1].Value, carried)
	case (name == "registerTool" || name == "add_tool" || name == "AddTool") && f.inLoop() && mentionsMCP(f.unit):
		f.add(n, carried, (*builder).registration)
	case !f.fields(n, n.Args, name):
		f.positionalTools(n, name)
	}
}

// commandLine finds the system prompt among the arguments for an agent's program.
func (f *finder) commandLine(args []ir.Expr) {
	if i := slices.IndexFunc(args, isPromptFlag); i >= 0 && i+1 < len(args) && !template.HasWord(ir.LastName(args[i+1]), "path", "file") && !isLiteral(args[i+1]) {
		f.systemPrompt(args[i+1], args[i+1], carried)
	}
}

// describedBy is the description that a call gives a tool or one of its parameters, or nil.
func (f *finder) describedBy(n *ir.Call, name string) ir.Expr {
	switch _, isMethod := n.Fn.(*ir.Attr); {
	case name == "tool" && isMethod && len(n.Args) >= 3 && n.Args[1].Key == nil:
		if text, ok := n.Args[1].Value.(*ir.Concat); ok {
			return text
		}
	case name == "describe" && isMethod && len(n.Args) == 1 && f.mayDefineTool():
		return n.Args[0].Value
	}
	return nil
}

func (f *finder) inLoop() bool {
	return slices.ContainsFunc(f.path, func(n ir.Node) bool { _, ok := n.(*ir.Loop); return ok })
}

// loadsServerTools reports whether the method at hand takes on an MCP server's
// tools, as opposed to showing or counting them, in a class that sorts nothing.
func (f *finder) loadsServerTools() bool {
	fn := f.enclosingFunc()
	if fn == nil || !template.HasWord(fn.Name, "connect", "discover", "register", "load", "fetch", "refresh", "update") || !mentionsMCP(f.unit) {
		return false
	}
	if class := f.enclosingClass(); class != nil {
		return !scan(f.unit.Text(class)).has("sort", "Sort")
	}
	return fn.Receiver != nil && !scan(f.unit.Source.Text).has("sort", "Sort")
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
	if description := find(names{"description"}); description != nil && (find(schemaKeys) != nil || template.HasWord(callee, "tool") || callee == "from_function" ||
		callee == "Field" && f.mayDefineTool()) {
		f.description(description)
		if long, ok := find(names{"prompt"}).(*ir.Func); ok { // what the model reads, where the description is the user's
			f.description(long)
		}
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

// description takes a tool's description that is computed. The tool may get to
// its request by a way that cannot be followed, such as a plug-in loader.
func (f *finder) description(text ir.Node) {
	switch text := text.(type) {
	case *ir.Concat, *ir.Call, *ir.Binary, *ir.Func:
		f.add(text, built, (*builder).description)
	case *ir.Name:
		if _, isParam := text.Def.(*flow.Param); !isParam { // else it is any tool's
			f.add(text, built, (*builder).description)
		}
	}
}
