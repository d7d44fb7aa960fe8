package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// pair finds LangChain's ("system", text).
func (f *finder) pair(n *ir.List) {
	if _, inList := f.outer(1).(*ir.List); inList && len(n.Items) == 2 && isLiteral(n.Items[0]) && isSystemRole(n.Items[0]) &&
		strings.Contains(f.unit.Source.Text, "langchain") {
		f.systemMessage(n, nil)
	}
}

func isLiteral(x ir.Expr) bool {
	_, ok := x.(*ir.Str)
	return ok
}

// systemMessage takes a system message if it opens a conversation. A later one
// leaves the prefix alone, and one with an id or a time is a notice in a chat.
func (f *finder) systemMessage(n ir.Node, fields []ir.Field) {
	if slices.ContainsFunc(fields, func(field ir.Field) bool {
		return names{"id", "at", "time", "timestamp", "created_at", "level", "kind"}.has(field.KeyName())
	}) || f.inMiddleware() {
		return
	}
	var addedTo ir.Node
	switch outer := f.outer(1).(type) {
	case *ir.List:
		if outer.Items[0] != n {
			return
		}
		if sum, ok := f.outer(2).(*ir.Binary); ok && sum.Op == "+" && sum.Y == outer {
			addedTo = sum.X
		} else if assign, ok := f.outer(2).(*ir.Assign); ok && assign.Op == "+" {
			addedTo = assign.Target
		}
	case *ir.Call:
		switch name := ir.LastName(outer.Fn); {
		case name == "unshift":
		case (name == "insert" || name == "splice") && slices.Contains([]string{"0", "1"}, f.unit.Text(outer.Args[0].Value)): // still ahead of the history
		case name == "append" && f.unit.Language == ir.Go:
			addedTo = outer.Args[0].Value
		case name == "append" || name == "push":
			method, ok := outer.Fn.(*ir.Attr)
			if !ok {
				return
			}
			addedTo = method.X
		default:
			return
		}
	case *ir.Assign:
		if _, byIndex := outer.Target.(*ir.Index); !template.HasWord(ir.LastName(outer.Target), "system", "sys") && (!byIndex || !strings.HasSuffix(f.unit.Text(outer.Target), "[0]")) {
			return
		}
	case *ir.Return, *ir.Yield:
		if !template.HasWord(f.name(n), "system", "prompt") || template.HasWord(f.name(n), uncachedWords...) {
			return
		}
	default:
		return
	}
	list, _ := f.outer(1).(*ir.List)
	oneShot := list != nil && f.staysAsItIs(list)
	f.add(n, carried, func(b *builder) { b.openingMessage(list, addedTo, oneShot) })
}

// staysAsItIs reports whether a list of messages is sent with nothing added to it.
func (f *finder) staysAsItIs(list *ir.List) bool {
	if slices.ContainsFunc(list.Items, func(x ir.Expr) bool { _, spread := x.(*ir.Spread); return spread || isPlaceholder(x) }) || len(list.Items) < 2 {
		return false
	}
	switch outer := f.outer(2).(type) {
	case *ir.Call, *ir.Record:
		return !strings.Contains(f.unit.Text(outer), "ools")
	case *ir.Assign:
		rest, name := f.restOfFunction(outer), ir.LastName(outer.Target)
		_, local := outer.Target.(*ir.Name)
		return local && !strings.Contains(rest, "ools") && !slices.ContainsFunc([]string{name + ".", name + " +=", "append(" + name, "return " + name},
			func(use string) bool { return strings.Contains(rest, use) })
	}
	return false
}

// restOfFunction is the text from a node to the end of its function, or of the file.
func (f *finder) restOfFunction(n ir.Node) string {
	if fn := f.enclosingFunc(); fn != nil {
		return f.unit.Source.Text[n.Pos().End:fn.End]
	}
	return f.unit.Source.Text[n.Pos().End:]
}

// inMiddleware reports whether the node is in a LangChain hook. Whether what a
// hook adds is cached depends on its place in the stack, which is judged there.
func (f *finder) inMiddleware() bool {
	return slices.ContainsFunc(f.path, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Class:
			return strings.HasSuffix(n.Name, "Middleware")
		case *ir.Func:
			return n.Name == "wrapModelCall" || n.DecoratedWith("wrap_model_call") ||
				slices.ContainsFunc(n.Params, func(p *ir.Param) bool {
					return p.Type.BaseName() == "ModelRequest" || p.Type.BaseName() == "SystemMessage"
				})
		}
		return false
	})
}

// isSystemMessage reports whether a content field belongs to a message that is
// named as the system's, or has its role checked and is first or is added to in a loop.
func (f *finder) isSystemMessage(n *ir.Assign) bool {
	content, adds := n.Target, n.Op == "+" || f.added(n) != n.Value
	text := f.unit.Text(content)
	if f.inMiddleware() || !strings.ContainsAny(text, ".[") {
		return false
	}
	guard := f.unit.GuardOf(content)
	return template.HasWord(text, "system", "sys") ||
		guard != nil && guard.Want && (strings.Contains(text, "[0]") || adds && f.inLoop()) && f.testsSystemRole(guard.Cond)
}

func (f *finder) testsSystemRole(cond ir.Node) bool {
	return ir.Any(cond, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Binary:
			return n.Op == "==" && isSystemRole(n.Y)
		case *ir.Call:
			return ir.LastName(n) == "isinstance" && template.HasWord(f.unit.Text(n), "system")
		}
		return false
	})
}

// rewrittenMessage finds role === "system" ? {...message, content: text} : message.
func (f *finder) rewrittenMessage(n *ir.Cond) {
	message, ok := n.Then.(*ir.Record)
	if !ok || !f.testsSystemRole(n.If) || f.inMiddleware() || len(message.Fields) < 2 || message.Fields[0].Key != nil {
		return
	}
	for _, field := range message.Fields {
		if contentKeys.has(field.KeyName()) {
			f.add(field.Value, carried, func(b *builder) { b.addition(field.Value) })
		}
	}
}

// isSystemField reports whether a method is called on a field that holds a system prompt.
func (f *finder) isSystemField(method ir.Expr) bool {
	if attr, ok := method.(*ir.Attr); ok {
		field, ok := attr.X.(*ir.Attr)
		return ok && (field.Name == "system" || promptKeys.has(field.Name)) && !f.inMiddleware()
	}
	return false
}

// runsOnce reports whether the agent at hand is made in a function, given one
// prompt there, and dropped.
func (f *finder) runsOnce() bool {
	assign, ok := f.outer(1).(*ir.Assign)
	fn := f.enclosingFunc()
	if !ok || fn == nil {
		return false
	}
	name, ok := assign.Target.(*ir.Name)
	uses, runs := 0, false
	ir.Walk(fn, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Name:
			if ok && n.ID == name.ID && n.Start > assign.End {
				uses++
			}
		case *ir.Call:
			method, isMethod := n.Fn.(*ir.Attr)
			if ok && isMethod && f.unit.Text(method.X) == name.ID && template.HasWord(method.Name, sendWords...) {
				runs = len(n.Args) == 1 && !template.HasWord(f.unit.Text(n), historyWords...) &&
					!slices.ContainsFunc(f.unit.Path(n), func(outer ir.Node) bool { _, loop := outer.(*ir.Loop); return loop })
			}
		}
		return true
	})
	return runs && uses == 1
}
