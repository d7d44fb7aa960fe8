package flow

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// yielded names the list of what a generator yields. No identifier can clash with it.
const yielded = "<yield>"

// statements reports whether the block always leaves the function.
func (a *analysis) statements(block []ir.Stmt) (leaves bool) {
	for _, stmt := range block {
		switch s := stmt.(type) {
		case *ir.Return:
			a.expr(s.X)
			a.leave(s.Range, s.X)
			leaves = true
		case *ir.Jump:
			leaves = s.Raises
		case *ir.If:
			thenLeaves, elseLeaves := a.branch(s)
			leaves = thenLeaves && (elseLeaves || s.Cond == nil && leaves) // a handler follows its try
		default:
			a.statement(stmt)
			leaves = false
		}
	}
	return leaves
}

func (a *analysis) statement(stmt ir.Stmt) {
	switch s := stmt.(type) {
	case *ir.Loop:
		a.loop(s, func() { a.statements(s.Body) })
	case *ir.Import:
		a.bindImport(s)
	case *ir.Outer:
		for _, name := range s.Names {
			a.scope.vars[name] = a.findOrGlobal(name, s.Range)
		}
	case *ir.Spawn:
		a.call(s.Call, len(a.loops) > 0)
	default:
		a.expr(stmt)
		if wait, ok := stmt.(*ir.Unary); ok {
			stmt = wait.X
		}
		if call, ok := stmt.(*ir.Call); ok {
			a.effects(call)
		}
	}
}

func (a *analysis) branch(s *ir.If) (thenLeaves, elseLeaves bool) {
	a.expr(s.Cond)
	if len(a.loops) > 0 {
		a.loops[len(a.loops)-1].Selects = true
	}
	arm := func(body []ir.Stmt, want bool, leaves *bool) []change {
		if len(body) == 0 {
			return nil
		}
		changes := a.isolate(func() {
			a.guard = &Guard{s.Cond, want, a.guard}
			*leaves = a.statements(body)
		})
		if *leaves {
			return nil
		}
		return changes
	}
	then, otherwise := arm(s.Then, true, &thenLeaves), arm(s.Else, false, &elseLeaves)
	if thenLeaves != elseLeaves {
		a.guard = &Guard{s.Cond, elseLeaves, a.guard}
		for _, c := range slices.Concat(then, otherwise) {
			a.write(c.v, c.def)
		}
		return thenLeaves, elseLeaves
	}
	elseDefs := map[*variable]ir.Node{}
	for _, c := range otherwise {
		elseDefs[c.v] = c.def
	}
	for _, c := range then {
		other, both := elseDefs[c.v]
		if !both {
			other = a.read(c.v)
		}
		delete(elseDefs, c.v)
		a.write(c.v, merge(s.Range, s.Cond, c.def, other))
	}
	for _, c := range otherwise {
		if _, only := elseDefs[c.v]; only {
			a.write(c.v, merge(s.Range, s.Cond, a.read(c.v), c.def))
		}
	}
	return thenLeaves, elseLeaves
}

func (a *analysis) loop(s *ir.Loop, body func()) {
	a.expr(s.Over)
	loop := &Loop{Range: s.Range, Over: s.Over, Source: s, Selects: s.While != nil}
	a.file.loops[s] = loop
	a.repeat(loop, func() {
		if s.Key != nil {
			a.bind(s.Key, &Element{s.Key.Pos(), loop, true}, true)
		}
		if s.Value != nil {
			a.bind(s.Value, &Element{s.Value.Pos(), loop, false}, true)
		}
		a.expr(s.While)
		body()
	})
}

// repeat analyses a body that runs any number of times.
func (a *analysis) repeat(loop *Loop, body func()) {
	open := &openLoop{loop, map[*variable]*Head{}}
	a.loops = append(a.loops, open)
	changes := a.isolate(body)
	a.loops = a.loops[:len(a.loops)-1]
	for _, c := range changes {
		head := open.head(c.v, a.read(c.v))
		head.Written = true
		a.write(c.v, &Exit{loop.Range, head, c.def})
	}
}

// closure analyses a nested function where it is written, as a loop, since what
// it writes to the enclosing variables may happen any number of times.
func (a *analysis) closure(fn *ir.Func, over ir.Node, concurrent *ir.Call) {
	for _, d := range fn.Decorators {
		a.expr(d)
	}
	if a.scope.fn == nil && over == nil {
		return // a top-level function waits until it is asked for
	}
	loop := &Loop{Range: fn.Range, Over: over, Func: fn, Concurrent: concurrent}
	a.repeat(loop, func() {
		inner := a.function(fn)
		inner.summary.Loop = loop
		for _, v := range inner.shared {
			if (v.scope != inner || v.global) && inner.exits[v] != nil {
				a.write(v, inner.exits[v])
			}
		}
	})
}

func (a *analysis) function(fn *ir.Func) *scope {
	outer, guard, nesting := a.scope, a.guard, a.nesting
	inner := newScope(fn, outer)
	a.scope, a.guard, a.nesting = inner, nil, 0
	a.file.summaries[fn] = inner.summary

	switch {
	case fn.Receiver != nil:
		a.bindParam(fn.Receiver.Target, &Param{fn.Receiver.Range, fn, Receiver})
	case a.file.Language == ir.JavaScript && (!fn.Arrow || outer == nil):
		a.bindParam(&ir.Name{ID: "this"}, &Param{fn.Range, fn, Receiver})
	}
	for i, p := range fn.Params {
		a.expr(p.Default)
		a.bindParam(p.Target, &Param{p.Range, fn, i})
	}
	for _, r := range fn.Results {
		if r.Target != nil {
			a.bind(r.Target, &ir.Typed{Range: r.Range, Type: r.Type}, true)
		}
	}
	a.declare(yielded)
	if !a.statements(fn.Body) {
		a.leave(fn.Range, nil)
	}

	inner.summary.Changed = map[string]ir.Node{}
	for _, v := range inner.shared {
		if def := inner.exits[v]; def != nil {
			inner.summary.Changed[v.name] = def
		}
	}
	a.scope, a.guard, a.nesting = outer, guard, nesting
	return inner
}

func (a *analysis) bindParam(target ir.Expr, def *Param) {
	if target == nil {
		return
	}
	a.bind(target, def, true)
	if name, ok := target.(*ir.Name); ok && a.scope.vars[name.ID] != nil {
		a.scope.vars[name.ID].param = true
	}
}

// leave records what the function hands back and has changed at one way out.
func (a *analysis) leave(at ir.Range, result ir.Node) {
	s := a.scope
	if s.fn == nil {
		return
	}
	if result == nil {
		result = a.namedResults(at)
	}
	if result != nil {
		s.summary.Returns = append(s.summary.Returns, Return{result, a.guard})
	}
	if v := s.vars[yielded]; v.def != nil && v.depth <= a.loopsOutside() {
		s.summary.Yields = v.def
	}
	for _, v := range s.shared {
		s.exits[v] = merge(s.fn.Range, nil, s.exits[v], a.read(v))
	}
}

// loopsOutside counts the open loops that enclose the current function's body.
func (a *analysis) loopsOutside() int {
	return 1 + slices.IndexFunc(a.loops, func(l *openLoop) bool { return l.Func == a.scope.fn })
}

func (a *analysis) namedResults(at ir.Range) ir.Node {
	results := &ir.List{Range: at}
	for _, r := range a.scope.fn.Results {
		if v := a.scope.vars[r.Name()]; v != nil {
			results.Items = append(results.Items, &ir.Typed{Range: at, X: a.read(v), Type: r.Type})
		}
	}
	switch len(results.Items) {
	case 0:
		return nil
	case 1:
		return results.Items[0]
	}
	return results
}

func (a *analysis) yield(at ir.Range, x ir.Node) {
	v := a.find(yielded)
	if v == nil || x == nil {
		return
	}
	if v.def == nil {
		v.def = &ir.List{Range: v.scope.fn.Range}
	}
	a.write(v, &ir.List{Range: at, Items: []ir.Expr{&ir.Spread{Range: at, X: a.read(v)}, x}})
}
