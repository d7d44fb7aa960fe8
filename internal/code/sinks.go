package code

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A rank is how much of a request a sink shows, from most to least.
type rank uint8

const (
	sent    rank = iota // a call of a known SDK or framework
	shaped              // anything with the keys of a request
	carried             // a system message, or one field of a request
	built               // a function or a variable that is named for what it holds
	worded              // a text that reads like a system prompt
)

// A sink is a place where text or tools are handed to a model.
type sink struct {
	node  ir.Node
	rank  rank
	name  string
	build func(*builder)
}

func (s sink) read(v *workspace.View, unit *eval.Unit) (r *result) {
	defer func() { // one odd piece of code must not cost the findings of all the rest
		if failure := recover(); failure != nil {
			message := fmt.Sprintf("a bug in ctxls stopped it following this code, so it is not checked: %v", failure)
			r = &result{Set: &facts.Set{Problems: []facts.Problem{{Span: unit.Span(s.node), Message: message}}}}
		}
	}()
	b := newBuilder(v, unit, s)
	s.build(b)
	return b.finish()
}

// A finder looks for sinks by syntax alone.
type finder struct {
	unit *eval.Unit
	own  []config.Sink
	// apis are those whose marker is in the file.
	apis  []api
	sinks []sink
	// path is the nodes around the one at hand, outermost first.
	path []ir.Node
	// taken are records that belong to a call that is a sink.
	taken map[ir.Node]bool
	// mayDefineTool scans the file once, however many described fields ask.
	mayDefineTool func() bool
}

func findSinks(unit *eval.Unit, own []config.Sink) []sink {
	f := &finder{unit: unit, own: own, taken: map[ir.Node]bool{}, mayDefineTool: sync.OnceValue(scan(unit.Source.Text).mayDefineTool)}
	for _, stmt := range unit.Body {
		f.visit(stmt)
	}
	return f.sinks
}

func (f *finder) visit(n ir.Node) {
	switch n := n.(type) {
	case *ir.Call:
		f.call(n)
	case *ir.Record:
		f.record(n)
	case *ir.List:
		f.pair(n)
		f.commandLine(n.Items)
	case *ir.Concat:
		f.persona(n)
	case *ir.Cond:
		f.rewrittenMessage(n)
	case *ir.Assign:
		f.assign(n)
	case *ir.Func:
		f.function(n)
	}
	f.toolDefinition(n)
	f.path = append(f.path, n)
	ir.Children(n, f.visit)
	f.path = f.path[:len(f.path)-1]
}

// outer is the node that many levels around the one at hand, or nil.
func (f *finder) outer(levels int) ir.Node {
	if levels > len(f.path) {
		return nil
	}
	return f.path[len(f.path)-levels]
}

func (f *finder) enclosingFunc() *ir.Func { return innermost[*ir.Func](f.path) }

func (f *finder) enclosingClass() *ir.Class { return innermost[*ir.Class](f.path) }

// innermost is the last node of a kind on a path, or nil.
func innermost[T ir.Node](path []ir.Node) (none T) {
	for _, outer := range slices.Backward(path) {
		if node, ok := outer.(T); ok {
			return node
		}
	}
	return none
}

func (f *finder) add(n ir.Node, r rank, build func(*builder)) {
	f.sinks = append(f.sinks, sink{n, r, f.name(n), build})
}

// name is that of the variable that a sink is assigned to at the top level, or else of its function.
func (f *finder) name(n ir.Node) string {
	for _, outer := range slices.Backward(append(slices.Clip(f.path), n)) {
		if fn, ok := outer.(*ir.Func); ok && fn.Name != "" {
			return fn.Name
		}
	}
	for _, outer := range append(slices.Clip(f.path), n) {
		if assign, ok := outer.(*ir.Assign); ok {
			return ir.LastName(assign.Target)
		}
	}
	return ""
}

func (f *finder) systemPrompt(at, value ir.Node, r rank) {
	if _, empty := value.(*ir.Const); !empty {
		f.add(at, r, func(b *builder) { b.system(b.at.Beside(value), "system") })
	}
}

func (f *finder) toolList(at, value ir.Node, r rank) {
	f.add(at, r, func(b *builder) { b.tools(b.at.Beside(value), b.at.Beside(value).Value().Invoke()) })
}

// owner is the name of the class or type of the method at hand, if it is one.
func (f *finder) owner(fn *ir.Func) string {
	if class, ok := f.outer(2).(*ir.Class); ok {
		return class.Name
	} else if fn.Receiver != nil {
		return fn.Receiver.Type.BaseName()
	}
	return ""
}
