package eval

import (
	"iter"
	"path"
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/text"
)

// A class is a class or a named type of the project.
type class struct {
	node  *ir.Class
	frame *frame
	// lineage is the class and its ancestors in the project, nearest first.
	lineage   []*class
	members   map[string][]*ir.Assign
	goMethods map[string]Site
	// any is the instance that stands for all of them.
	any *Value
}

func (f *frame) class(n *ir.Class) *class {
	if f.e.classes[n] == nil {
		f.e.classes[n] = &class{node: n, frame: f}
	}
	return f.e.classes[n]
}

func (c *class) ancestors() []*class {
	if c.lineage == nil {
		c.lineage = []*class{c}
		for _, base := range c.node.Bases {
			if v := c.frame.shared(base); v.Kind == Class {
				for _, a := range v.owner.ancestors() {
					if !slices.Contains(c.lineage, a) {
						c.lineage = append(c.lineage, a)
					}
				}
			}
		}
	}
	return c.lineage
}

func (c *class) isRelated(other *class) bool {
	return slices.Contains(c.ancestors(), other) || slices.Contains(other.ancestors(), c)
}

// declaration finds a member in the class body or an ancestor's.
func (c *class) declaration(name string) (*ir.Assign, *class) {
	if member := c.own(name); member != nil {
		return member, c
	}
	for _, a := range c.ancestors()[1:] {
		if member := a.own(name); member != nil {
			return member, a
		}
	}
	return nil, nil
}

func (c *class) own(name string) (found *ir.Assign) {
	if c.members == nil {
		c.members = c.frame.unit.Members(c.node)
	}
	for _, member := range c.members[name] {
		if fn, ok := member.Value.(*ir.Func); found == nil || !ok || !fn.DecoratedWith("setter") && len(fn.Body) > 0 {
			found = member
		}
	}
	return found
}

// member is a method or a class-level value.
func (c *class) member(self *Value, name string) *Value {
	if method := c.method(self, name); method != nil {
		return method
	}
	if member, owner := c.declaration(name); member != nil {
		return owner.frame.shared(member)
	}
	return nil
}

// method is a method bound to self, or the value of a property.
func (c *class) method(self *Value, name string) *Value {
	at, owner := c.findMethod(name)
	fn, ok := at.Node.(*ir.Func)
	if !ok {
		return nil
	}
	method := &Value{Kind: Func, Site: at, owner: owner, self: self}
	if self != nil && fn.DecoratedWith("property", "cached_property") {
		return (&Call{Site: at}).invoke(method)
	}
	return method
}

func (c *class) findMethod(name string) (Site, *class) {
	if member, owner := c.declaration(name); member != nil {
		return owner.frame.at(member.Value), owner
	}
	if c.frame.language() != ir.Go {
		return Site{}, nil
	}
	for _, a := range c.ancestors() {
		at, known := a.goMethods[name]
		if !known {
			for method := range a.receivers(name, methodDefinition) {
				if method.Node.(*ir.Func).Name == name {
					at = method
					break
				}
			}
			if a.goMethods == nil {
				a.goMethods = map[string]Site{}
			}
			a.goMethods[name] = at
		}
		if at.Node != nil {
			return at, a
		}
	}
	return Site{}, nil
}

// receivers yields a Go type's methods from the files that mention a word.
func (c *class) receivers(word string, as usage) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		for module := range c.frame.modules(search{word: word, as: as, with: c.node.Name, dir: path.Dir(c.frame.unit.Source.Path)}) {
			for _, stmt := range module.unit.Body {
				fn, ok := stmt.(*ir.Func)
				if ok && fn.Receiver != nil && fn.Receiver.Type.BaseName() == c.node.Name && !yield(module.at(fn)) {
					return
				}
			}
		}
	}
}

// methodsMentioning lists the methods whose text has .name in it.
func (c *class) methodsMentioning(name string) []*Value {
	var methods []*Value
	access := "." + name
	for _, a := range c.ancestors() {
		add := func(at Site) {
			if _, ok := at.Node.(*ir.Func); ok && text.Contains(at.Unit().Text(at.Node), access) {
				methods = append(methods, &Value{Kind: Func, Site: at, owner: a})
			}
		}
		if c.frame.language() == ir.Go {
			for at := range a.receivers(name, fieldWrite) {
				add(at)
			}
		}
		for _, stmt := range a.node.Body {
			if member, ok := stmt.(*ir.Assign); ok {
				add(a.frame.at(member.Value))
			}
		}
	}
	return methods
}

func (c *class) constructor() *Value {
	for _, name := range []string{"__init__", "constructor"} {
		if init := c.method(nil, name); init != nil {
			return init
		}
	}
	return nil
}
