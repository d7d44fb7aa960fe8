package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

var (
	capWords  = strings.Fields("max limit cap ceiling threshold budget")
	sizeWords = strings.Fields("len length size getsize bytes tokens chars")
)

func capsByName(name string) bool {
	return template.HasWord(name, "truncate", "truncated", "clip", "cap", "limit", "shorten", "paginate", "summarize")
}

// caps reports whether a function compares a size with a limit, or truncates.
func caps(fn Site) (found bool) {
	isLimit := func(n ir.Node) bool {
		const smallest = 50       // below this it is a check for an empty or tiny input
		const largest = 1_000_000 // from here it guards the process, and no context window
		if fn.frame.number(n, 0) >= largest {
			return false
		}
		text := fn.Unit().Text(n)
		first, _, _ := strings.Cut(strings.ReplaceAll(text, "_", ""), " ")
		number, err := strconv.Atoi(first)
		return err == nil && (number >= smallest || first != text) || template.HasWord(text, capWords...) ||
			err != nil && text == strings.ToUpper(text)
	}
	isSize := func(n ir.Node) bool { return template.HasWord(fn.Unit().Text(n), sizeWords...) }
	ir.Walk(fn.Node, func(n ir.Node) bool {
		if branch, ok := n.(*ir.If); fn.frame.fn == fn.Node && (ok && fn.frame.neverRuns(branch) || fn.frame.isOtherBranch(n)) {
			return false
		}
		if call, ok := n.(*ir.Call); ok && template.HasWord(ir.LastName(call), "truncate") {
			found = true
		}
		if b, ok := n.(*ir.Binary); ok && slices.Contains([]string{"<", "<=", ">", ">="}, b.Op) {
			found = found || isSize(b.X) && isLimit(b.Y) || isSize(b.Y) && isLimit(b.X)
		}
		return !found
	})
	return found
}

func (f *frame) isOtherBranch(n ir.Node) bool {
	return f.branch.End > 0 && (n.Pos().End <= f.branch.Start || n.Pos().Start >= f.branch.End)
}

func (f *frame) neverRuns(branch *ir.If) bool {
	holds, known := f.truth(branch.Cond)
	return known && !holds && len(branch.Else) == 0
}

// number is the value of a literal, a product of literals or a constant, and else 0.
func (f *frame) number(n ir.Node, depth int) int {
	if name, ok := n.(*ir.Name); ok && name.Def == nil {
		n = f.unit.Globals[name.ID]
	}
	if n == nil || depth > 4 {
		return 0
	}
	switch at := f.at(n).literal(); x := at.Node.(type) {
	case *ir.Const:
		value, _ := strconv.Atoi(strings.ReplaceAll(x.Value, "_", "")) // anything else counts as 0
		return value
	case *ir.Binary:
		if x.Op == "*" {
			return at.frame.number(x.X, depth+1) * at.frame.number(x.Y, depth+1)
		}
	}
	return 0
}

// capped reports whether any function between a read and the tool checks a size.
func (t *Taint) capped() bool {
	for f, n := t.frame.function(), 0; f != nil && n < maxCallDepth; f, n = f.next.function(), n+1 {
		if f.capsFile() {
			return true
		}
	}
	return false
}

// capsFile reports whether this function checks a size, or hands a whole file to one that does.
func (f *frame) capsFile() bool {
	found := caps(f.at(f.fn))
	ir.Walk(f.fn, func(n ir.Node) bool {
		if _, nested := n.(*ir.Func); nested && n != ir.Node(f.fn) || f.isOtherBranch(n) {
			return false
		}
		if call, ok := n.(*ir.Call); ok && !found && slices.ContainsFunc(call.Args, func(arg ir.Field) bool {
			name, ok := arg.Value.(*ir.Name)
			return ok && f.shared(name).has(WholeFile)
		}) {
			callee := f.shared(call.Fn)
			found = callee.Is(Func) && caps(callee.Site)
		}
		return !found
	})
	return found
}
