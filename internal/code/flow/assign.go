package flow

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

func (a *analysis) assign(s *ir.Assign) {
	a.expr(s.Value)
	value := s.Value
	if s.Op != "" {
		a.expr(s.Target)
		a.noteCount(s)
		value = &ir.Binary{Range: s.Range, Op: s.Op, X: s.Target, Y: s.Value}
	}
	if list := swapped(s); list != nil { // a sort written out by hand
		a.update(list, &Change{s.Range, list, &ir.Call{Range: s.Range, Fn: &ir.Name{Range: s.Range, ID: "sort"}}, Receiver}, s.Range)
		return
	}
	if s.Type != nil || value == nil || s.Embed != "" {
		value = s // the evaluator applies what the declaration says
	}
	if call, ok := s.Value.(*ir.Call); ok && a.file.Language == ir.Go && keepsOnlyError(s.Target) {
		a.effects(call)
	}
	a.bind(s.Target, value, s.Declares)
}

// swapped is x in "x[i], x[j] = x[j], x[i]", and nil for any other assignment.
func swapped(s *ir.Assign) ir.Expr {
	targets, ok := s.Target.(*ir.List)
	values, isList := s.Value.(*ir.List)
	if !ok || !isList || len(targets.Items) != 2 || len(values.Items) != 2 {
		return nil
	}
	var list ir.Expr
	for _, x := range slices.Concat(targets.Items, values.Items) {
		index, ok := x.(*ir.Index)
		if !ok || list != nil && ir.LastName(index.X) != ir.LastName(list) {
			return nil
		}
		list = index.X
	}
	return list
}

// keepsOnlyError reports whether a Go call is assigned just to see if it failed.
func keepsOnlyError(target ir.Expr) bool {
	if list, ok := target.(*ir.List); ok {
		return !slices.ContainsFunc(list.Items, func(item ir.Expr) bool { return !keepsOnlyError(item) })
	}
	return ir.LastName(target) == "err" || ir.LastName(target) == "_"
}

func (a *analysis) noteCount(s *ir.Assign) {
	name, ok := s.Target.(*ir.Name)
	if !ok || !Counts(s) {
		return
	}
	for head, _ := name.Def.(*Head); head != nil; head, _ = head.Before.(*Head) {
		head.Count = s
	}
}

// Counts reports whether the statement adds or subtracts a constant number.
func Counts(s *ir.Assign) bool {
	_, isConst := s.Value.(*ir.Const)
	return isConst && (s.Op == "+" || s.Op == "-")
}

// bind assigns a definition to a name, a member or a pattern.
func (a *analysis) bind(target ir.Expr, def ir.Node, declares bool) {
	switch t := target.(type) {
	case *ir.Name:
		a.bindName(t, def, declares)
	case *ir.Attr, *ir.Index:
		a.expr(t)
		a.update(t, def, t.Pos())
	case *ir.List:
		for i, item := range t.Items {
			a.bind(item, &Unpack{item.Pos(), def, i}, declares)
		}
	case *ir.Record:
		for _, f := range t.Fields {
			if f.Key == nil {
				a.bind(f.Value, def, declares)
			} else {
				a.bind(f.Value, &ir.Index{Range: f.Range, X: def, Key: f.Key}, declares)
			}
		}
	case *ir.Spread:
		if item, ok := def.(*Unpack); ok {
			def = item.X
		}
		a.bind(t.X, def, declares)
	case *ir.Binary:
		a.expr(t.Y)
		a.bind(t.X, &ir.Binary{Range: t.Range, Op: t.Op, X: def, Y: t.Y}, declares)
	}
}

func (a *analysis) bindName(name *ir.Name, def ir.Node, declares bool) {
	if name.ID == "_" {
		return
	}
	v := a.scope.vars[name.ID]
	switch python := a.file.Language == ir.Python; {
	case python && v != nil:
	case python, declares, a.scope.fn == nil && v == nil:
		v = a.declare(name.ID)
	default:
		v = a.findOrGlobal(name.ID, name.Range)
	}
	if v.global || v.scope != a.scope {
		a.share(v)
	}
	a.write(v, def)
}

// update gives a new value to a variable or to a member of it, at any depth.
func (a *analysis) update(target ir.Expr, def ir.Node, at ir.Range) {
	switch t := target.(type) {
	case *ir.Name:
		v := a.findOrGlobal(t.ID, t.Range)
		a.share(v)
		a.write(v, def)
	case *ir.Attr:
		a.update(t.X, &Store{at, t.X, &ir.Str{Range: t.Range, Value: t.Name}, def}, at)
	case *ir.Index:
		a.update(t.X, &Store{at, t.X, t.Key, def}, at)
	case *ir.Typed:
		a.update(t.X, def, at)
	case *ir.Call:
		if method, ok := t.Fn.(*ir.Attr); ok && len(t.Args) > 0 && (method.Name == "setdefault" || method.Name == "get") {
			a.update(method.X, &Store{at, method.X, t.Args[0].Value, def}, at)
		}
	}
}

func (a *analysis) bindImport(s *ir.Import) {
	if a.scope.fn == nil {
		a.file.Imports = append(a.file.Imports, s)
	}
	if s.Name != "*" {
		a.bindName(&ir.Name{Range: s.Range, ID: importName(s)}, s, true)
	}
}

// importName is the variable that an import binds.
func importName(s *ir.Import) string {
	if s.As != "" {
		name, _, _ := strings.Cut(s.As, ".")
		return name
	}
	return PackageName(s.Module)
}

// PackageName is a Go package's usual name: the last element of its path, less a
// version and any mention of the language.
func PackageName(module string) string {
	dir, name := path.Split(module)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = path.Base(dir)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), "-")
	name, _, _ = strings.Cut(name, ".")
	return name
}
