package code

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// fillMethods give values to a LangChain prompt template, or to a chain that starts with one.
var fillMethods = names{"partial", "invoke", "ainvoke", "stream", "astream", "format_messages", "format_prompt"}

// templateFills are the calls of the file that fill the template which the sink is part of.
func (b *builder) templateFills() (fills []*eval.Call) {
	var holders []string
	var scope ir.Node // where the holders are local, if they are
	holds := func(x ir.Node) bool {
		return ir.Any(x, func(n ir.Node) bool {
			name, isName := n.(*ir.Name)
			return n == b.at.Node || isName && slices.Contains(holders, name.ID)
		})
	}
	for _, outer := range b.unit.Path(b.at.Node) {
		if fn, ok := outer.(*ir.Func); ok {
			scope = fn
		}
	}
	visit := func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Assign:
			name, isName := n.Target.(*ir.Name)
			if _, isFunc := n.Value.(*ir.Func); !isName || isFunc || n.Value == nil {
				break
			}
			if holds(n.Value) && !runsChain(n.Value) {
				holders = append(holders, name.ID)
			} else { // the name is used again, for something else
				holders = slices.DeleteFunc(holders, func(h string) bool { return h == name.ID && !holds(n.Value) })
			}
		case *ir.Call:
			if method, ok := n.Fn.(*ir.Attr); ok && fillMethods.has(method.Name) && holds(method.X) {
				fills = append(fills, b.e.At(b.unit, n).Call())
			}
		}
		return true
	}
	if scope != nil {
		ir.Walk(scope, visit)
		return fills
	}
	for _, stmt := range b.unit.Body {
		ir.Walk(stmt, visit)
	}
	return fills
}

func runsChain(x ir.Node) bool { return fillMethods.has(ir.LastName(x)) && ir.LastName(x) != "partial" }

// isPlaceholder reports whether an entry of a template stands for the conversation so far.
func isPlaceholder(x ir.Expr) bool {
	if pair, ok := x.(*ir.List); ok && len(pair.Items) == 2 {
		role, ok := pair.Items[0].(*ir.Str)
		return ok && role.Value == "placeholder"
	}
	return ir.LastName(x) == "MessagesPlaceholder"
}
