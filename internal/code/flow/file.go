package flow

import (
	"slices"
	"sync"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// A File is a lowered file with its names linked. It is safe for concurrent use.
type File struct {
	*ir.File
	// Globals are the final definitions of the top-level names.
	Globals map[string]ir.Node
	// Imports are the top-level imports.
	Imports []*ir.Import

	mu        sync.Mutex
	summaries map[*ir.Func]*Summary
	loops     map[*ir.Loop]*Loop
	members   map[*ir.Class]map[string][]*ir.Assign
}

// Link analyses a file's top level.
func Link(source *ir.File) *File {
	f := &File{
		File:      source,
		Globals:   map[string]ir.Node{},
		summaries: map[*ir.Func]*Summary{},
		loops:     map[*ir.Loop]*Loop{},
		members:   map[*ir.Class]map[string][]*ir.Assign{},
	}
	a := &analysis{file: f, scope: newScope(nil, nil)}
	a.statements(source.Body)
	for name, v := range a.scope.vars {
		if v.def != nil && !v.global {
			f.Globals[name] = v.def
		}
	}
	return f
}

// Summary links the names inside a function and summarises it.
func (f *File) Summary(fn *ir.Func) *Summary {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.summaries[fn] == nil {
		for _, n := range f.Path(fn) {
			if outer, ok := n.(*ir.Func); ok && f.summaries[outer] == nil {
				(&analysis{file: f}).function(outer)
			}
		}
	}
	if f.summaries[fn] == nil { // a broken tree can hide a function from Path
		(&analysis{file: f}).function(fn)
	}
	return f.summaries[fn]
}

// Loop returns what is known of a loop whose function has been summarised.
func (f *File) Loop(source *ir.Loop) *Loop {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.loops[source]
}

// Members lists by name the assignments in a class's body, methods included.
func (f *File) Members(class *ir.Class) map[string][]*ir.Assign {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.members[class] == nil {
		byName := make(map[string][]*ir.Assign, len(class.Body))
		for _, stmt := range class.Body {
			if member, ok := stmt.(*ir.Assign); ok {
				name := ir.LastName(member.Target)
				byName[name] = append(byName[name], member)
			}
		}
		f.members[class] = byName
	}
	return f.members[class]
}

// GuardOf is the conditions of the branches around n in its function.
func (f *File) GuardOf(n ir.Node) (guard *Guard) {
	path := f.Path(n)
	for i, outer := range path[:max(len(path)-1, 0)] {
		switch outer := outer.(type) {
		case *ir.Func:
			guard = nil
		case *ir.If:
			if inner := path[i+1]; inner != outer.Cond {
				guard = &Guard{outer.Cond, slices.Contains(outer.Then, inner), guard}
			}
		}
	}
	return guard
}

// Path lists the nodes that enclose n, outermost first and ending with n if it
// is part of the source.
func (f *File) Path(n ir.Node) []ir.Node {
	var path []ir.Node
	var search func(at ir.Node) bool
	search = func(at ir.Node) bool {
		if !at.Pos().Holds(n.Pos()) {
			return false
		}
		depth := len(path)
		path = append(path, at)
		found := at == n
		ir.Children(at, func(child ir.Node) { found = found || search(child) })
		if !found {
			path = path[:depth]
		}
		return found
	}
	for _, stmt := range f.Body {
		if search(stmt) {
			break
		}
	}
	return path
}
