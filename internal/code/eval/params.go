package eval

import (
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// Self is the object that a method belongs to, or nil for a plain function.
func (v *Value) Self() *Value {
	if v.self != nil || v.owner == nil {
		return v.self
	}
	return v.owner.anyInstance()
}

func (f *frame) isSelf(param int) bool {
	return param == 0 && f.owner != nil && f.language() == ir.Python && !f.fn.DecoratedWith("staticmethod")
}

// position is where a parameter comes among the arguments.
func (f *frame) position(param int) int {
	if f.isSelf(0) {
		return param - 1
	}
	return param
}

func (f *frame) selfName() string {
	switch {
	case f.fn.Receiver != nil:
		return f.fn.Receiver.Name()
	case f.isSelf(0) && len(f.fn.Params) > 0:
		return f.fn.Params[0].Name()
	}
	return "this"
}

func (f *frame) isSelfName(name string) bool {
	for at := f.function(); at != nil; at = at.outer.function() {
		if at.owner != nil {
			return at.selfName() == name
		}
	}
	return false
}

func (f *frame) receiverValue() *Value {
	switch {
	case f.owner != nil && f.fn.DecoratedWith("classmethod"):
		return &Value{Kind: Class, Site: f.owner.frame.at(f.owner.node), owner: f.owner}
	case f.self != nil:
		return f.self
	case f.owner == nil:
		return nil
	case f.owner.node.Underlying != nil:
		return f.ofType(f.fn.Receiver, f.fn.Receiver.Type)
	}
	return f.owner.anyInstance()
}

func (f *frame) param(p *flow.Param) *Value {
	if p.Index == flow.Receiver || f.isSelf(p.Index) {
		return f.receiverValue()
	}
	param, at := f.fn.Params[p.Index], f.at(p)
	switch {
	case (strings.HasSuffix(param.Name(), "essages") || param.Name() == "msgs") && picksByRole(f.unit.Text(f.fn)):
		return at.unknown() // without its type, which any message of the project has
	case f.call != nil:
		return f.typed(f.argument(f.call, p.Index), p, param.Type)
	case f.isTool:
		return at.unknown(at.taint(Argument, assemble.Unknown))
	case f.summary.Loop != nil && f.summary.Loop.Over != nil && p.Index == 0:
		return f.element(&flow.Element{Range: p.Range, Loop: f.summary.Loop})
	}
	passed := once(func() *Value { return f.passedByCallers(p.Index) })
	declared := f.ofType(p, param.Type)
	switch {
	case declared.Kind == Record:
		declared.passed = passed
		return declared
	case declared.hashed && f.language() == ir.Go:
		return declared
	}
	return passed().orType(declared)
}

// argument is what one call passes for a parameter.
func (f *frame) argument(c *Call, index int) *Value {
	param := f.fn.Params[index]
	switch {
	case param.Rest:
		items := c.positional()
		return f.at(param).list(items[min(f.position(index), len(items)):], nil)
	case param.Keywords:
		return f.at(param).record(c.where(func(a *argument) bool { return a.Name != "" && !hasParam(f.fn, a.Name) }))
	}
	if v := c.Arg(f.position(index), param.Name()); v != nil {
		return v
	}
	if param.Default == nil && f.language() == ir.JavaScript && !c.hasSpread() {
		return f.at(param).nothing().Value()
	}
	return f.optional(param.Default)
}
