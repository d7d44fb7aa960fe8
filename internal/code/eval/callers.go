package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// A function with more callers than these limits is general plumbing. What each
// caller passes it is found from that caller's own sinks.
const (
	maxCallerFiles = 12
	maxCallers     = 8
	maxAscent      = 4
)

// passedByCallers is all that the project passes for a parameter, or nil.
func (f *frame) passedByCallers(index int) *Value {
	if p := f.fn.Params[index]; f.e.spent() || f.e.inTool || isSetting(p.Name()) || p.Type != nil && p.Type.Kind == ir.BoolType {
		return nil
	}
	defer f.e.detour()()
	var v *Value
	for _, c := range f.findCallers() {
		v = either(v, f.argument(c, index))
	}
	if v.IsNil() {
		return nil
	}
	if isSpelledID(v) { // one value, however each caller spells it
		return f.at(f.fn.Params[index]).unknown(v.ownTaints()...)
	}
	return v
}

// isSpelledID reports whether a text has holes, and neither words nor a file's name.
func isSpelledID(v *Value) bool {
	return slices.ContainsFunc(v.Pieces, func(p *Piece) bool { return p.Hole }) && !slices.ContainsFunc(v.Pieces, func(p *Piece) bool {
		return p.isRoot || p.template || !p.Hole && strings.ContainsAny(p.Text, " .\n")
	})
}

func (f *frame) findCallers() []*Call {
	if f.callers == nil {
		f.callers = new([]*Call)
		*f.callers = f.callersAmong(f.callsByName(), maxCallers)
	}
	return *f.callers
}

// A mention is a call or a Go literal that goes by some name.
type mention struct {
	unit *Unit
	node ir.Node
}

// callsByName lists the calls that may be of this function.
func (f *frame) callsByName() []mention {
	name, with := f.fn.Name, ""
	switch {
	case name == "" || f.ascent >= maxAscent || f.e.spent():
		return nil
	case f.owner != nil && isConstructor(f.fn):
		name = f.owner.node.Name
	case f.owner != nil && !isDistinctive(name): // most uses of a common name are on other things
		with = f.owner.node.Name
	}
	return f.mentions(name, with)
}

// callersAmong keeps the first few calls that are really of this function.
func (f *frame) callersAmong(mentions []mention, most int) []*Call {
	var callers []*Call
	for _, m := range mentions[:min(len(mentions), 3*most)] {
		if _, ok := m.node.(*ir.Call); ok && len(callers) < most && !f.e.spent() {
			if at := f.reachedFrom(m); f.isCalledAt(at) && f.reachesSink(at.Call()) {
				callers = append(callers, at.Call())
			}
		}
	}
	return callers
}

func (f *frame) reachesSink(c *Call) bool {
	if f.guard == nil {
		return true
	}
	called := f.outer.enter(f.fn, f.owner)
	called.call = c
	return called.allows(f.guard)
}

// reachedFrom is the site of a mention, whose values go on to this frame.
func (f *frame) reachedFrom(m mention) Site {
	at := Site{m.node, f.e.enclosing(m.unit, m.node, f)}
	if at.frame.next == f && at.frame.via.Node == nil {
		at.frame.via = at
	}
	return at
}

// mentions looks in this file, and in the others that also hold a text.
func (f *frame) mentions(name, with string) []mention {
	here := f.unit.Source.Path
	files := []string{here}
	if f.outer == nil || f.outer.outer == nil || f.owner != nil { // a nested function is private
		others := f.search(search{word: name, as: callOrLiteral, with: with})
		if len(others) <= maxCallerFiles {
			files = append(files, slices.DeleteFunc(slices.Clone(others), func(file string) bool { return file == here })...)
		}
	}
	var found []mention
	for _, file := range files {
		if module := f.e.module(file); module != nil {
			for _, n := range module.unit.uses()[name] {
				found = append(found, mention{module.unit, n})
			}
		}
	}
	if !inScripts(mention{unit: f.unit}) && slices.ContainsFunc(found, func(m mention) bool { return !inScripts(m) }) {
		return slices.DeleteFunc(found, inScripts)
	}
	return found
}

// inScripts reports whether a call is a developer's aid, which says nothing of the product's calls.
func inScripts(m mention) bool {
	return strings.HasPrefix(m.unit.Source.Path, "scripts/") || strings.HasPrefix(m.unit.Source.Path, "evals/")
}

// usesIn lists a file's calls and Go literals by name.
func usesIn(file *ir.File) map[string][]ir.Node {
	uses := map[string][]ir.Node{}
	for _, stmt := range file.Body {
		ir.Walk(stmt, func(n ir.Node) bool {
			switch n := n.(type) {
			case *ir.Call:
				uses[ir.LastName(n.Fn)] = append(uses[ir.LastName(n.Fn)], n)
			case *ir.Record:
				if name := n.Type.BaseName(); name != "" {
					uses[name] = append(uses[name], n)
				}
			}
			return true
		})
	}
	return uses
}

func (f *frame) isCalledAt(at Site) bool {
	call := at.Node.(*ir.Call)
	if caller := at.frame.function(); caller != nil && caller.fn == f.fn {
		return false
	}
	method, isMethod := call.Fn.(*ir.Attr)
	if !isMethod || f.owner == nil || isConstructor(f.fn) {
		callee := at.frame.shared(call.Fn)
		return callee.Node == f.fn || callee.Kind == Class && isConstructor(f.fn) && callee.owner == f.owner
	}
	receiver := at.frame.receiver(method)
	switch {
	case receiver.owner != nil && (!receiver.owner.node.Interface || f.language() != ir.Go):
		return receiver.owner.isRelated(f.owner)
	case receiver.Kind != Unknown && receiver.owner == nil || receiver.Made != nil:
		return false
	}
	return resembles(ir.LastName(method.X), f.owner.node.Name) || len(f.implementations(f.fn.Name, nil)) == 1
}

// resembles reports whether a variable is named after a class, as registry is after ToolRegistry.
func resembles(variable, class string) bool {
	variable = strings.ToLower(strings.ReplaceAll(variable, "_", ""))
	return len(variable) >= 4 && strings.HasSuffix(strings.ToLower(class), variable)
}

// isDistinctive reports whether a method's name has several words, so that it is
// unlikely to be a library's too.
func isDistinctive(name string) bool {
	name = strings.Trim(name, "_")
	return len(name) >= 8 && (strings.Contains(name, "_") || strings.ToLower(name[1:]) != name[1:])
}

// constructions lists where a data class or struct is made with a given field.
func (c *class) constructions(field string) []Site {
	var sites []Site
	for _, m := range c.frame.mentions(c.node.Name, field) {
		if len(sites) < maxCallers && !c.frame.e.spent() && strings.Contains(m.unit.Text(m.node), field) {
			if at := c.frame.reachedFrom(m); at.Value().owner == c {
				if at.frame.fn != nil && at.frame.ascent > 0 { // any object of the class may be the one, which is a wide guess
					at.frame.ascent = max(at.frame.ascent, 2)
				}
				sites = append(sites, at)
			}
		}
	}
	return sites
}
