package code

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower"
	"github.com/ctxls/ctxls/internal/code/rewrite"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/workspace"
)

// handlerNames are what the function that runs a tool is called.
var handlerNames = names{"execute", "exec", "run", "arun", "call", "invoke", "ainvoke", "forward", "handler", "handle", "func", "fn", "callback", "invokable_run"}

// readToolNames are what a model calls a tool that reads a file.
var readToolNames = names{"read_file", "file_read", "view_file", "read_text_file"}

// toolDefinition finds the function that runs when the model calls a tool.
func (f *finder) toolDefinition(n ir.Node) {
	switch n := n.(type) {
	case *ir.Call:
		f.namedHandler(n.Args, ir.LastName(n.Fn))
	case *ir.Record:
		f.namedHandler(n.Fields, n.Type.BaseName())
		f.handlerTable(n)
	case *ir.If:
		f.dispatchBranch(n)
	}
	fn, ok := n.(*ir.Func)
	if !ok || len(fn.Params) == 0 && (!handlerNames.has(fn.Name) || !strings.Contains(f.unit.Text(fn), "this.params")) {
		return
	}
	if name, isTool := f.toolName(fn); isTool && mayReach(f.unit.Text(fn)) {
		f.add(fn, built, func(b *builder) {
			v := b.e.Function(b.unit, fn)
			b.toolResult(v, cmp.Or(v.Self().Member("name").String(), name))
		})
	} else if f.isNamedLikeReadTool(fn) {
		f.add(fn, built, func(b *builder) {
			if v := b.e.Function(b.unit, fn); len(v.WholeFiles()) > 0 && (scan(f.unit.Text(fn)).has("ToolRes", "ToolCallRes") || !v.IsHelper()) {
				b.toolResult(v, fn.Name)
			}
		})
	}
}

// handlerTable finds a read tool among functions that are looked up by the tool's name.
func (f *finder) handlerTable(table *ir.Record) {
	for _, field := range table.Fields {
		if name := field.KeyName(); strings.Contains(name, "_") && readToolNames.has(name) {
			switch field.Value.(type) {
			case *ir.Func, *ir.Name, *ir.Attr:
				f.handler(field.Value, name)
			}
		}
	}
}

func (f *finder) handler(fn ir.Expr, name string) {
	f.add(fn, built, func(b *builder) {
		if v := b.at.Value(); v.Is(eval.Func) {
			b.toolResult(v, name)
		}
	})
}

// dispatchBranch finds a tool that is one branch of a function that runs them all.
func (f *finder) dispatchBranch(branch *ir.If) {
	test, ok := branch.Cond.(*ir.Binary)
	if !ok || test.Op != "==" || len(branch.Then) == 0 {
		return
	}
	name, ok := test.Y.(*ir.Str)
	fn := f.enclosingFunc()
	if !ok || fn == nil || !readToolNames.has(name.Value) || !template.HasWord(f.unit.Text(test.X), "name", "tool") {
		return
	}
	body := ir.Range{Start: branch.Then[0].Pos().Start, End: branch.Then[len(branch.Then)-1].Pos().End}
	f.add(test, built, func(b *builder) {
		v := b.e.Function(b.unit, fn)
		files := v.WholeFilesIn(body)
		if len(files) == 0 {
			files = v.WholeFilesSent(body, test.X)
		}
		b.reportFiles(v, name.Value, files)
	})
}

// isNamedLikeReadTool finds a tool that is registered elsewhere, by its name and
// its place: among the tools, or beside a table of schemas that offers it.
func (f *finder) isNamedLikeReadTool(fn *ir.Func) bool {
	if _, isField := f.outer(1).(*ir.Record); isField {
		return false
	} else if !strings.Contains(fn.Name, "ile") {
		return fn.Name == "read" && f.owner(fn) == "" && isReadToolFile(f.unit.Source.Path)
	}
	words := slices.DeleteFunc(template.Words(fn.Name), func(w string) bool {
		return slices.Contains([]string{"handle", "handler", "execute", "exec", "run", "tool", "impl", "multiple", "text"}, w)
	})
	if len(words) != 2 || words[0] != "read" && words[0] != "view" || !strings.HasPrefix(words[1], "file") || fn.Name[0] == '_' && f.owner(fn) == "" ||
		f.owner(fn) != "" && !template.HasWord(f.owner(fn), "tool", "tools", "toolset", "toolkit", "handler") {
		return false
	}
	return isAmongTools(f.unit.Source.Path) || strings.HasPrefix(fn.Name, "handle") && scan(f.unit.Text(fn)).has(`"text"`, "'text'", "CallToolResult") ||
		strings.Contains(f.unit.Source.Text, `"description"`) && strings.Contains(f.unit.Source.Text, `"read_file"`)
}

func isReadToolFile(name string) bool {
	return isAmongTools(name) && strings.HasPrefix(strings.ToLower(path.Base(name)), "read.")
}

func isAmongTools(path string) bool {
	return template.HasWord(path, "tool", "tools", "toolkit", "toolsets")
}

// namedHandler finds a tool whose function is defined elsewhere, as in Tool(run=read).
func (f *finder) namedHandler(fields []ir.Field, maker string) {
	i := slices.IndexFunc(fields, func(field ir.Field) bool {
		switch field.Value.(type) {
		case *ir.Name, *ir.Attr:
			return field.Key != nil && handlerNames.has(field.KeyName()) || field.Key == nil && len(fields) <= 3 && registersTool(maker)
		}
		return false
	})
	if i < 0 || !template.HasWord(ir.LastName(fields[i].Value), "read", "view", "cat", "open", "show", "file") {
		return
	}
	if handler := fields[i].Value; template.HasWord(maker, "tool") || registersTool(maker) || slices.ContainsFunc(fields, func(field ir.Field) bool { return field.KeyName() == "description" }) {
		f.handler(handler, ir.LastName(handler))
	}
}

func registersTool(call string) bool {
	return names{"add_tool", "register_tool", "from_function", "function_tool", "from_defaults", "register_tool_function", "tool"}.has(call)
}

// mayReach reports whether a function could get to a read, itself or through a helper.
func mayReach(text string) bool {
	return strings.Contains(text, "ead") || strings.Contains(text, "open(") || strings.Contains(text, "ile")
}

func (f *finder) toolName(fn *ir.Func) (string, bool) {
	if slices.ContainsFunc(fn.Decorators, func(d ir.Expr) bool {
		return template.HasWord(ir.LastName(d), "tool") && ir.LastName(d) != "list_tools"
	}) {
		return fn.Name, true
	}
	switch outer := f.outer(1).(type) {
	case *ir.Record:
		name, described := "", false
		for _, field := range outer.Fields {
			if text, ok := field.Value.(*ir.Str); ok && ir.SameName(field.KeyName(), "name") {
				name = text.Value
			}
			described = described || ir.SameName(field.KeyName(), "description")
		}
		return cmp.Or(name, f.keyOf(outer), f.variable()), described && handlerNames.has(fn.Name) && template.HasWord(f.unit.Source.Path+" "+f.keysOf(outer)+" "+f.variable(), "tool", "tools", "schema", "parameters")
	case *ir.Call:
		if text, ok := firstArgument(outer).(*ir.Str); ok {
			return text.Value, template.HasWord(ir.LastName(outer.Fn), "tool")
		}
		return f.variable(), template.HasWord(ir.LastName(outer.Fn), "tool") && !template.HasWord(ir.LastName(outer.Fn), "call", "result", "on", "use")
	}
	if class, ok := f.outer(2).(*ir.Class); ok {
		isTool := template.HasWord(class.Name, "tool") && template.HasWord(class.Name, "read", "view") || strings.HasSuffix(class.Name, "Tool") ||
			slices.ContainsFunc(class.Bases, func(base ir.Expr) bool { return strings.HasSuffix(ir.LastName(base), "Tool") })
		return class.Name, isTool && handlerNames.has(fn.Name)
	}
	if fn.Receiver != nil {
		return fn.Receiver.Type.BaseName(), strings.HasSuffix(fn.Receiver.Type.BaseName(), "Tool") && handlerNames.has(fn.Name)
	}
	return "", false
}

func firstArgument(call *ir.Call) ir.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	return call.Args[0].Value
}

func (f *finder) keysOf(record *ir.Record) string {
	keys := make([]string, len(record.Fields))
	for i, field := range record.Fields {
		keys[i] = field.KeyName()
	}
	return strings.Join(keys, " ")
}

// keyOf is the key under which a map of tools holds the record at hand, if one does.
func (f *finder) keyOf(tool *ir.Record) string {
	if tools, ok := f.outer(2).(*ir.Record); ok {
		if i := slices.IndexFunc(tools.Fields, func(field ir.Field) bool { return field.Value == tool }); i >= 0 {
			return tools.Fields[i].KeyName()
		}
	}
	return ""
}

// variable is the name of the nearest variable that the node at hand is part of.
func (f *finder) variable() string {
	for _, outer := range slices.Backward(f.path) {
		if assign, ok := outer.(*ir.Assign); ok {
			return ir.LastName(assign.Target)
		}
	}
	return ""
}

// toolResult records each whole file that a tool can return.
func (b *builder) toolResult(fn *eval.Value, name string) {
	if !mayReach(fn.Unit().Text(fn.Node)) || template.HasWord(name, "skill", "skills", "runbook", "image", "edit", "write", "patch") { // these have no use for a range
		return
	}
	b.reportFiles(fn, name, fn.WholeFiles())
}

func (b *builder) reportFiles(fn *eval.Value, name string, files []*eval.Taint) {
	_, isBranch := b.at.Node.(*ir.Binary) // its function's parameters are not the tool's
	if len(files) == 0 || capsEveryResult(b.e.View(), fn.Unit().Language) {
		return
	}
	for _, t := range files {
		read := facts.Read{Kind: facts.ToolRead, What: t.What, By: name}
		head := fn.Beside(fn.Node.(*ir.Func).ParamsRange)
		read.Span = t.Span
		if !isBranch && template.HasWord(fn.Unit().Text(fn.Node), "limit") {
			read.Advice = "give its limit a default of about 200 lines, and apply it when no range is asked for"
		}
		read.Steps = append(t.Steps(t.Span, fn.Site), assemble.Step{Span: head.Span(), Note: "this tool returns it"})
		b.set.Reads = append(b.set.Reads, read)
		if t.Unit() == fn.Unit() && !isBranch {
			b.offer(facts.Bound, t.Span, rewrite.In(t.Unit()).BoundRead(fn.Node.(*ir.Func), t.Node))
		}
	}
}

// capsEveryResult reports whether the project has a function, in the tool's language, that is named for
// cutting any tool's result. Where that applies cannot be followed, so a read is unknown.
func capsEveryResult(v *workspace.View, language ir.Language) bool {
	isMentioned := func(word string) bool {
		return slices.ContainsFunc(v.Mentions(word), func(file string) bool { return lower.Language(file) == language })
	}
	for _, form := range []string{"truncate_tool_%s", "truncateTool%s", "limit_tool_%s", "limitTool%s", "apply_tool_%s_budget", "applyTool%sBudget"} {
		for _, noun := range []string{"Result", "Output"} {
			name := fmt.Sprintf(form, noun)
			spellings := []string{name, strings.ToUpper(name[:1]) + name[1:]}
			if strings.Contains(name, "_") {
				spellings = []string{strings.ToLower(name), "_" + strings.ToLower(name)}
			}
			if slices.ContainsFunc(spellings, isMentioned) {
				return true
			}
		}
	}
	return false
}
