package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// wholeRead is the result of a call whose name says that it reads all of the
// file that the model chose, such as a backend's readText, and else nil.
func (c *Call) wholeRead() *Value {
	name := c.Method()
	if c.frame.e.inTool && name == "Open" && c.Arg(0).has(Argument) {
		return c.read(c.Arg(0))
	}
	if !c.frame.e.inTool || len(c.args) == 0 {
		return nil
	}
	words := template.Words(name)
	if len(words) < 2 || words[0] != "read" && words[0] != "aread" && (words[0] != "get" || len(words) != 3 || words[1] != "file") ||
		slices.ContainsFunc(words[1:], func(w string) bool { return !slices.Contains(wholeWords, w) }) {
		return nil
	}
	for _, arg := range c.args[1:] {
		if value, _ := arg.frame.constant(arg.Node); value != "nil" && template.HasWord(arg.Name+" "+arg.Text(), rangeWords...) || template.HasWord(arg.Text(), "base64") {
			return nil
		}
	}
	chosen := slices.IndexFunc(c.args, func(a *argument) bool { return a.Value().has(Argument) })
	if chosen < 0 {
		return nil
	}
	return c.read(c.args[chosen].Value())
}

var (
	wholeWords = strings.Fields("text file all content contents sync async string")
	rangeWords = strings.Fields("offset limit start end line lines max range count size length")
)

func (s Site) lengthOf(v *Value) *Value {
	if v != nil && slices.ContainsFunc(v.taintsWithin(s, 1), from(WholeFile)) {
		return s.noBound()
	}
	return s.unknown()
}

// noBound is a limit that leaves all of a file in.
func (s Site) noBound() *Value { return s.unknown(s.taint(fileLength, assemble.Unknown)) }

// isOptionalBound reports whether a choice is like limit ? start + limit : undefined,
// where the model may leave the limit out.
func (f *frame) isOptionalBound(n *ir.Cond) bool {
	otherwise, ok := n.Else.(*ir.Const)
	if !f.e.inTool || !ok || otherwise.Value != "nil" || !template.HasWord(f.unit.Text(n.If), rangeWords...) {
		return false
	}
	_, decided := f.truth(n.If)
	then := f.shared(n.Then)
	return !decided && then.has(Argument) && !then.has(WholeFile) && f.language() == ir.JavaScript
}

// decodesArguments is what a call such as json.Unmarshal(raw, &params) leaves in its last argument, or nil.
func (c *Call) decodesArguments(position int) *Value {
	if c.frame.language() != ir.Go || position != len(c.args)-1 ||
		c.Name != "Unmarshal" && (!c.frame.e.inTool || !template.HasWord(c.Name, "unmarshal", "decode", "parse", "bind")) {
		return nil
	}
	source := c.Arg(max(position-1, 0))
	if method, ok := c.Node.(*ir.Call).Fn.(*ir.Attr); ok && position == 0 {
		source = c.Beside(method.X).Value()
	}
	if c.Name != "Unmarshal" && !source.has(Argument) { // it may only read its last argument
		return nil
	}
	return c.unknown(keep(source.ownTaints(), from(Argument))...)
}

// least is a minimum, which is a bound if any argument is one.
func (c *Call) least() *Value {
	taints := keep(c.taints(), isContent)
	if slices.ContainsFunc(c.positional(), func(arg *Item) bool { return !arg.Value().has(fileLength) }) {
		taints = drop(taints, fileLength)
	}
	return c.unknown(taints...)
}

// keepsFew reports whether a loop over a file's lines picks among them by their
// content, or may stop early.
func (f *frame) keepsFew(loop *flow.Loop) (found bool) {
	if loop.Source == nil || loop.Source.Value == nil || loop.Source.While != nil {
		return true
	}
	variables := template.Words(f.unit.Text(loop.Source.Value))
	ir.Walk(loop.Source, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.If:
			if f.neverRuns(n) {
				return false
			}
			found = found || ir.Any(n.Cond, func(n ir.Node) bool {
				name, ok := n.(*ir.Name)
				return ok && !slices.ContainsFunc(template.Words(name.ID), func(w string) bool { return !slices.Contains(variables, w) })
			})
			found = found || n.Cond != nil && strings.Contains(f.unit.Text(n.Cond), "end")
		case *ir.Jump, *ir.Return:
			found = found || !strings.HasPrefix(f.unit.Text(n), "continue")
		}
		return !found
	})
	return found
}

// visitsEveryLine reports whether an index counts up to a file's length, with no branch on the way.
func (f *frame) visitsEveryLine(index ir.Node) bool {
	name, ok := index.(*ir.Name)
	if !ok {
		return false
	}
	head, ok := name.Def.(*flow.Head)
	if !ok || head.Loop.Source == nil || slices.ContainsFunc(head.Loop.Source.Body, func(s ir.Stmt) bool { _, branch := s.(*ir.If); return branch }) {
		return false
	}
	test, ok := head.Loop.Source.While.(*ir.Binary)
	return ok && f.shared(test.Y).has(fileLength)
}

// resultDepth is how far into a tool's result its text is looked for.
const resultDepth = 4

// asideWords mark the fields of a tool's result that are for the user's screen.
var asideWords = strings.Fields("details metadata meta display artifact diff old original")

func (v *Value) wholeFiles(depth int) []*Taint {
	files := keep(v.ownTaints(), from(WholeFile))
	if v.object != nil && depth > 0 {
		for _, alternative := range v.alternatives { // a result, or else a record of the error
			files = union(files, alternative.wholeFiles(depth-1))
		}
	}
	parts := slices.Concat(v.items, v.Fields())
	if v.Kind == Record && v.Made != nil && template.HasWord(v.MadeBy(), "message", "result", "response", "output") {
		parts = append(parts, v.Made.positional()...)
	}
	for _, item := range parts {
		if depth > 0 && !template.HasWord(item.Name, asideWords...) {
			files = union(files, item.Value().wholeFiles(depth-1))
		}
	}
	return files
}

// IsHelper reports whether some caller of a function does more with the result than return it.
func (v *Value) IsHelper() bool {
	return slices.ContainsFunc(v.frame.enter(v.Node.(*ir.Func), v.owner).findCallers(), func(c *Call) bool {
		caller := c.frame.function()
		return caller != nil && (caps(caller.at(caller.fn)) || !c.isReturned())
	})
}

// isReturned reports whether a caller hands the result on as it is.
func (c *Call) isReturned() bool {
	path := c.Unit().Path(c.Node)
	return slices.ContainsFunc(path[max(len(path)-3, 0):], func(n ir.Node) bool { _, ok := n.(*ir.Return); return ok })
}

// WholeFiles are the files that a function returns in full when the model calls it as a tool.
func (v *Value) WholeFiles() []*Taint { return v.WholeFilesIn(v.Node.Pos()) }

// WholeFilesIn is [Value.WholeFiles] for one branch of the function.
func (v *Value) WholeFilesIn(branch ir.Range) []*Taint {
	inner := v.frame.enter(v.Node.(*ir.Func), v.owner)
	inner.self, inner.isTool = v.self, true
	v.frame.e.inTool = true
	defer func() { v.frame.e.inTool = false }()
	if branch != inner.fn.Range {
		summary := *inner.summary
		summary.Returns = slices.DeleteFunc(slices.Clone(summary.Returns), func(r flow.Return) bool {
			return r.X == nil || !branch.Holds(r.X.Pos())
		})
		if len(summary.Returns) > 0 { // else it leaves its result in a variable
			inner.summary, inner.branch = &summary, branch
		}
	}
	files := inner.result(v.Site).wholeFiles(resultDepth)
	if len(files) == 0 || inner.capsFile() {
		return nil
	}
	return inner.readIn(branch, files)
}

// readIn keeps the files that a part of this function reads with no cap.
func (f *frame) readIn(branch ir.Range, files []*Taint) []*Taint {
	return keep(files, func(t *Taint) bool {
		return !t.capped() && (branch == f.fn.Range || slices.ContainsFunc(append(t.frame.chain(), t.Site), func(s Site) bool {
			return s.Unit() == f.unit && branch.Holds(s.Node.Pos())
		}))
	})
}

// WholeFilesSent is [Value.WholeFilesIn] for an agent's loop, which takes the call from the
// model's answer and hands the result on. name is where it has the tool's name, as in call.name.
func (v *Value) WholeFilesSent(branch ir.Range, name ir.Expr) (files []*Taint) {
	for attr, ok := name.(*ir.Attr); ok; attr, ok = name.(*ir.Attr) {
		name = attr.X
	}
	call, ok := name.(*ir.Name)
	inner := v.frame.enter(v.Node.(*ir.Func), v.owner)
	if !ok || call.Def == nil || inner.isSelfName(call.ID) {
		return nil
	}
	inner.memo = map[ir.Node]*Value{call.Def: inner.at(call).unknown(inner.at(call).taint(Argument, assemble.Unknown))}
	v.frame.e.inTool = true
	defer func() { v.frame.e.inTool = false }()
	ir.Walk(inner.fn, func(n ir.Node) bool {
		if send, ok := n.(*ir.Call); ok && send.Start >= branch.Start && len(files) == 0 && inner.sendsResult(send) {
			if files = inner.readIn(branch, inner.newCall(send).variables().wholeFiles(resultDepth)); len(files) > 0 && branch.Holds(send.Range) {
				inner.branch = branch
			}
		}
		_, nested := n.(*ir.Func)
		return !nested || n == ir.Node(inner.fn)
	})
	if len(files) == 0 || inner.capsFile() {
		return nil
	}
	return files
}

// sendsResult reports whether a call adds a tool's result to the conversation.
func (f *frame) sendsResult(call *ir.Call) bool {
	name := ir.LastName(call.Fn)
	if name == "append" || name == "push" {
		text := f.unit.Text(call)
		return strings.Contains(text, "tool_call_id") || strings.Contains(text, "tool_use_id")
	}
	return template.HasWord(name, "push", "add", "append", "send") && template.HasWord(name, "tool") && template.HasWord(name, "result")
}

// scansToEnd reports whether a call is in a loop over a scanner that has no other way out.
func (c *Call) scansToEnd() bool {
	for _, outer := range slices.Backward(c.Unit().Path(c.Node)) {
		if loop, ok := outer.(*ir.Loop); ok {
			return ir.LastName(loop.While) == "Scan" && !slices.ContainsFunc(loop.Body, func(s ir.Stmt) bool { _, branch := s.(*ir.If); return branch })
		}
	}
	return false
}
