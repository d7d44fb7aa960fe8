package eval

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// implementations finds the methods that a call on an unknown receiver may reach.
// The name must be distinctive unless base, the receiver's interface or abstract
// class, declares it. It finds none if there are many.
func (f *frame) implementations(name string, base *class) []*Value {
	most, s := 3, search{word: name, as: methodDefinition}
	switch {
	case base == nil && !isDistinctive(name):
		return nil
	case base != nil && base.returnsText(name): // sections of a prompt come in numbers
		most = 8
	}
	subclasses := base != nil && !base.node.Interface && base.isExtended()
	if subclasses {
		s.with = base.node.Name
	}
	files := f.search(s)
	if len(files) > most {
		return nil
	}
	var methods []*Value
	for _, file := range files {
		if module := f.e.module(file); module != nil {
			methods = append(methods, module.methodsNamed(name)...)
		}
	}
	if subclasses {
		methods = slices.DeleteFunc(methods, func(m *Value) bool { return !m.owner.isRelated(base) })
	}
	if len(methods) > most {
		return nil
	}
	return methods
}

// dispatch is what any implementation returns for the call, or nil.
func (c *Call) dispatch(base *class) (v *Value) {
	for _, method := range c.frame.implementations(c.Method(), base) {
		v = eitherResult(v, c.invoke(method))
	}
	return v
}

// isExtended reports whether a class is implemented by naming it, unlike a protocol.
func (c *class) isExtended() bool {
	return !slices.ContainsFunc(c.node.Bases, func(base ir.Expr) bool { return ir.LastName(base) == "Protocol" })
}

func (c *class) returnsText(method string) bool {
	at, _ := c.findMethod(method)
	fn, ok := at.Node.(*ir.Func)
	return ok && len(fn.Results) > 0 && fn.Results[0].Type != nil && fn.Results[0].Type.Kind == ir.StringType &&
		template.HasWord(method, "prompt", "instruction", "instructions", "section", "render", "context")
}

func (f *frame) methodsNamed(name string) []*Value {
	var methods []*Value
	for _, stmt := range f.unit.Body {
		var owner *class
		if fn, ok := stmt.(*ir.Func); ok && fn.Name == name && fn.Receiver != nil {
			owner = f.classOf(fn.Receiver.Type)
		} else if assign, ok := stmt.(*ir.Assign); ok {
			if c, ok := assign.Value.(*ir.Class); ok && f.class(c).own(name) != nil {
				owner = f.class(c)
			}
		}
		if owner == nil {
			continue
		}
		if method := owner.method(nil, name); method != nil && !isAbstract(method.Node.(*ir.Func)) {
			methods = append(methods, method)
		}
	}
	return methods
}
