package flow

import "github.com/ctxls/ctxls/internal/code/ir"

// An analysis walks one top-level function, or a file's top level, in order.
type analysis struct {
	file  *File
	scope *scope
	loops []*openLoop
	guard *Guard
	// journal and shadowed let a block's writes and declarations be undone.
	journal  []change
	shadowed []shadow
	nesting  int // of blocks within the current function
}

// A scope holds the variables of a function, or of the file if fn is nil.
type scope struct {
	fn      *ir.Func
	outer   *scope
	vars    map[string]*variable
	summary *Summary
	// shared are the variables whose changes outlive the call, with their final
	// values so far.
	shared []*variable
	exits  map[*variable]ir.Node
}

type variable struct {
	state
	name   string
	scope  *scope
	global bool
	param  bool
}

type state struct {
	def   ir.Node
	depth int // how many loops were open when def was written
}

type change struct {
	v *variable
	state
}

type shadow struct {
	name     string
	old, new *variable
}

type openLoop struct {
	*Loop
	heads map[*variable]*Head
}

func newScope(fn *ir.Func, outer *scope) *scope {
	return &scope{fn: fn, outer: outer, vars: map[string]*variable{}, summary: &Summary{}}
}

func (a *analysis) find(name string) *variable {
	for s := a.scope; s != nil; s = s.outer {
		if v := s.vars[name]; v != nil {
			return v
		}
	}
	return nil
}

func (a *analysis) declare(name string) *variable {
	v := &variable{name: name, scope: a.scope, state: state{depth: len(a.loops)}}
	if a.file.Language != ir.Python && a.nesting > 0 {
		a.shadowed = append(a.shadowed, shadow{name, a.scope.vars[name], v})
	}
	a.scope.vars[name] = v
	return v
}

// findOrGlobal returns the variable that a write to an undeclared name changes.
func (a *analysis) findOrGlobal(name string, at ir.Range) *variable {
	if v := a.find(name); v != nil {
		return v
	}
	top := a.scope
	for top.outer != nil {
		top = top.outer
	}
	v := &variable{name: name, scope: top, global: true, state: state{def: &Free{Range: at, Name: name}}}
	top.vars[name] = v
	return v
}

func (a *analysis) read(v *variable) ir.Node {
	def := v.def
	for _, loop := range a.loops[min(v.depth, len(a.loops)):] {
		def = loop.head(v, def)
	}
	return def
}

func (l *openLoop) head(v *variable, before ir.Node) *Head {
	if l.heads[v] == nil {
		l.heads[v] = &Head{Range: l.Range, Loop: l.Loop, Name: v.name, Before: before}
	}
	return l.heads[v]
}

func (a *analysis) write(v *variable, def ir.Node) {
	a.journal = append(a.journal, change{v, v.state})
	v.state = state{def, len(a.loops)}
}

// share notes that a change to v is seen outside the current function.
func (a *analysis) share(v *variable) {
	for s := a.scope; s != nil; s = s.outer {
		if _, known := s.exits[v]; !known && (v.global || v.param || v.scope != s) {
			if s.exits == nil {
				s.exits = map[*variable]ir.Node{}
			}
			s.shared, s.exits[v] = append(s.shared, v), nil
		}
		if s == v.scope {
			return
		}
	}
}

// isolate runs body as a block, undoes its writes, and returns the last
// definition that it gave each variable of the enclosing blocks.
func (a *analysis) isolate(body func()) []change {
	writes, declarations, guard := len(a.journal), len(a.shadowed), a.guard
	a.nesting++
	body()
	a.nesting--
	a.guard = guard

	done := map[*variable]bool{}
	for i := len(a.shadowed) - 1; i >= declarations; i-- {
		s := a.shadowed[i]
		done[s.new] = true
		if s.old != nil { // otherwise it stays, for the closures that use it early
			s.new.scope.vars[s.name] = s.old
		}
	}
	a.shadowed = a.shadowed[:declarations]

	var final []change
	for _, c := range a.journal[writes:] {
		if !done[c.v] && a.encloses(c.v.scope) {
			done[c.v] = true
			final = append(final, change{c.v, c.v.state})
			c.v.state = c.state
		}
	}
	a.journal = a.journal[:writes]
	return final
}

func (a *analysis) encloses(s *scope) bool {
	for at := a.scope; at != nil; at = at.outer {
		if at == s {
			return true
		}
	}
	return false
}

func merge(at ir.Range, cond, then, otherwise ir.Node) ir.Node {
	switch {
	case then == nil || then == otherwise:
		return otherwise
	case otherwise == nil:
		return then
	}
	return &Merge{at, cond, then, otherwise}
}
