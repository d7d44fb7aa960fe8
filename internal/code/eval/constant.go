package eval

import (
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// Conditions are decided only from literals and the arguments at hand. That is
// cheap, and it is enough to drop the branch that a caller has switched off.

// quoted starts a string constant, to tell it from true, false, nil and numbers.
const quoted = `"`

func truthy(constant string) bool {
	return constant != "nil" && constant != "false" && constant != "0" && constant != quoted
}

func boolean(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

func (f *frame) truth(cond ir.Node) (holds, known bool) {
	constant, known := f.constant(cond)
	return truthy(constant), known
}

func (f *frame) allows(guard *flow.Guard) bool {
	for ; guard != nil; guard = guard.Outer {
		if holds, known := f.truth(guard.Cond); known && holds != guard.Want {
			return false
		}
	}
	return true
}

func (f *frame) constant(n ir.Node) (string, bool) {
	if n == nil {
		return "", false
	}
	at := f.at(n).literal()
	f = at.frame
	switch n := at.Node.(type) {
	case *ir.Const:
		return n.Value, true
	case *ir.Str:
		return quoted + n.Value, true
	case *ir.Unary:
		holds, known := f.truth(n.X)
		return boolean(!holds), known && n.Op == "!"
	case *ir.Binary:
		return f.constantOperation(n)
	case *ir.Cond:
		if holds, known := f.truth(n.If); known && holds {
			return f.constant(n.Then)
		} else if known {
			return f.constant(n.Else)
		}
	}
	return "", false
}

func (f *frame) constantOperation(n *ir.Binary) (string, bool) {
	switch n.Op {
	case "==", "!=":
		x, knownX := f.constant(n.X)
		y, knownY := f.constant(n.Y)
		return boolean(x == y == (n.Op == "==")), knownX && knownY
	case "&&", "||", "??":
		x, knownX := f.constant(n.X)
		if knownX && (n.Op == "??" && x != "nil" || n.Op != "??" && truthy(x) == (n.Op == "||")) {
			return x, true
		}
		y, knownY := f.constant(n.Y)
		return y, knownY && (knownX || n.Op == "&&" && y == "false")
	}
	return "", false
}

// literal follows a name, a parameter or a field of a literal to the expression
// that it stands for.
func (s Site) literal() Site {
	for ; !s.frame.e.exhausted(); s.frame.e.steps++ {
		next := s.follow()
		if next.Node == nil {
			break
		}
		s = next
	}
	return s
}

func (s Site) follow() Site {
	switch n := s.Node.(type) {
	case *ir.Name:
		return s.Beside(n.Def)
	case *ir.Typed:
		return s.Beside(n.X)
	case *ir.Assign:
		return s.Beside(n.Value)
	case *flow.Head:
		if !n.Written {
			return s.Beside(n.Before)
		}
	case *flow.Param:
		return s.frame.frameOf(n.Func).argumentAsWritten(n)
	case *ir.Attr:
		return s.Beside(n.X).literal().field(n.Name)
	case *ir.Index:
		if key, ok := n.Key.(*ir.Str); ok {
			return s.Beside(n.X).literal().field(key.Value)
		}
	}
	return Site{}
}

func (s Site) field(key string) Site {
	record, ok := s.Node.(*ir.Record)
	if !ok {
		return Site{}
	}
	found := s.nothing()
	if s.frame.language() == ir.Go { // the zero value depends on the type
		found = Site{}
	}
	for _, field := range record.Fields {
		if name := field.KeyName(); name == key {
			found = s.Beside(field.Value)
		} else if name == "" {
			found = Site{}
		}
	}
	return found
}

func (s Site) nothing() Site { return s.Beside(&ir.Const{Range: s.Node.Pos(), Value: "nil"}) }

func (f *frame) argumentAsWritten(p *flow.Param) Site {
	if p.Index == flow.Receiver {
		return Site{}
	}
	param := f.fn.Params[p.Index]
	switch {
	case f.isTool: // what matters is the call that leaves the options out
		return f.at(param.Default)
	case f.call == nil || param.Rest || param.Keywords || f.call.hasSpread() || f.isSelf(p.Index):
		return Site{}
	}
	if arg := f.call.find(f.position(p.Index), param.Name()); arg != nil {
		if arg.synthetic {
			return Site{}
		}
		return arg.Site
	}
	if param.Default != nil {
		return f.at(param.Default)
	}
	if param.Optional {
		return f.at(p).nothing()
	}
	return Site{}
}
