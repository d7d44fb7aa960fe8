package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// readsOf are the places within the nodes that read a variable, field or method.
func readsOf(name string, within ...ir.Node) (reads []ir.Node) {
	written := map[ir.Node]bool{}
	for _, node := range within {
		ir.Walk(node, func(n ir.Node) bool {
			switch n := n.(type) {
			case *ir.Assign:
				written[n.Target] = true
			case *ir.Name, *ir.Attr:
				if !written[n] && ir.LastName(n) == name {
					reads = append(reads, n)
				}
			}
			return true
		})
	}
	return reads
}

// isShared reports whether what an assignment defines is read in more than one
// place, so that an edit made for one of them would reach the others.
func (s Source) isShared(assign *ir.Assign) bool {
	scope := s.Body
	if _, isLocal := assign.Target.(*ir.Name); isLocal && s.function(assign) != nil {
		scope = s.function(assign).Body
	}
	return len(readsOf(ir.LastName(assign.Target), scope...)) > 1
}

// function is the innermost function around n, or nil.
func (s Source) function(n ir.Node) *ir.Func {
	for _, outer := range slices.Backward(s.Path(n)) {
		if fn, ok := outer.(*ir.Func); ok {
			return fn
		}
	}
	return nil
}

// isOnlyShown reports whether a text goes nowhere but into the tool's result.
// Cutting short a text that is also written back or parsed would do harm.
// followed are the variables that have been looked at.
func (s Source) isOnlyShown(tool *ir.Func, n ir.Node, followed map[string]bool) bool {
	parent := s.parent(n)
	switch parent := parent.(type) {
	case *ir.Return, *ir.Yield:
		return s.function(parent) == tool
	case *ir.If:
		return true
	case *ir.Slot, *ir.Concat, *ir.Record, *ir.List, *ir.Typed, *ir.Cond, *ir.Unary:
	case *ir.Binary:
		if !slices.Contains([]string{"+", "%", "||", "??", "&&", "=="}, parent.Op) {
			return false
		}
	case *ir.Attr:
		if !slices.Contains([]string{"strip", "rstrip", "trim", "trimEnd", "length"}, parent.Name) {
			return false
		}
	case *ir.Call:
		if parent.Fn != n && !wrapsText(ir.LastName(parent.Fn)) {
			return false
		}
	case *ir.Assign:
		name, ok := parent.Target.(*ir.Name)
		if !ok || followed[name.ID] {
			return ok
		}
		followed[name.ID] = true
		return !slices.ContainsFunc(readsOf(name.ID, tool), func(read ir.Node) bool { return !s.isOnlyShown(tool, read, followed) })
	default:
		return false
	}
	return s.isOnlyShown(tool, parent, followed)
}

// wrapsText reports whether a function, by its name, only measures a text or
// packs it into a result.
func wrapsText(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"str", "string", "len", "dict", "format", "dumps", "stringify", "ok", "success"}, name) ||
		slices.ContainsFunc([]string{"result", "response", "output", "message", "textcontent", "textblock"}, func(end string) bool {
			return strings.HasSuffix(name, end) && !strings.Contains(name, "write") && !strings.Contains(name, "save")
		})
}

// isPromise reports whether a JavaScript call that reads or lists something is
// still to be awaited.
func (s Source) isPromise(n ir.Node) bool {
	_, isCall := n.(*ir.Call)
	return isCall && s.Language == ir.JavaScript && !strings.HasSuffix(strings.ToLower(ir.LastName(n)), "sync")
}
