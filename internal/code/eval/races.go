package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

func (s Site) completion() *Taint {
	call := s.Node.(*ir.Call)
	if fn, ok := call.Fn.(*ir.Func); ok {
		s.Node = ir.Range{Start: fn.Start, End: max(fn.ParamsRange.End, fn.Start)}
	} else {
		s.Node = call.Fn
	}
	return s.taint(assemble.CompletionOrder, assemble.Request)
}

// races reports whether a call starts one of many runs of fn that go on side by
// side: as a goroutine, or as a coroutine that the loop around it does not await.
func (c *Call) races(fn *ir.Func) bool {
	path := c.Unit().Path(c.Node)
	started := false
	for _, outer := range slices.Backward(path) {
		switch outer := outer.(type) {
		case *ir.Spawn:
			started = true
		case *ir.Call:
			if outer != c.Node && template.HasWord(ir.LastName(outer), "run") { // it blocks
				return false
			}
		case *ir.Func:
			return false
		case *ir.Loop, *ir.Comprehension:
			return started || fn.Async && !yields(fn) && !strings.Contains(c.Unit().Text(outer), "await ")
		}
	}
	return false
}

func yields(fn *ir.Func) bool {
	return ir.Any(fn, func(n ir.Node) bool { _, isYield := n.(*ir.Yield); return isYield })
}

// arrivals is the order of a loop that takes results from a channel, which a loop
// of the same function has many goroutines send to.
func (f *frame) arrivals(loop *flow.Loop) (order []*Taint) {
	fn := f.function()
	if f.language() != ir.Go || fn == nil || loop.Source == nil || !strings.Contains(f.unit.Text(fn.fn), "chan ") {
		return nil
	}
	ir.Walk(fn.fn, func(n ir.Node) bool {
		send, ok := n.(*ir.Binary)
		if !ok || send.Op != "<-" || loop.Holds(send.Range) {
			return true
		}
		channel := f.unit.Text(send.X)
		if loop.Over != nil && f.unit.Text(loop.Over) == channel || loop.Source.Value == nil && strings.Contains(f.unit.Text(loop), "<-"+channel) {
			for _, outer := range f.unit.Path(send) {
				if spawn, ok := outer.(*ir.Spawn); ok && f.newCall(spawn.Call).races(fn.fn) {
					order = []*Taint{f.at(spawn.Call).completion()}
				}
			}
		}
		return true
	})
	return order
}
