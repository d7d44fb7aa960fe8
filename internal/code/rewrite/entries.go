package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// lines is the whole lines that a node has to itself, apart from a separator and a
// comment after it, together with the comment lines just above.
func (s Source) lines(n ir.Node) (ir.Range, bool) {
	content, at, comment := s.content(), n.Pos(), "//"
	if s.Language == ir.Python {
		comment = "#"
	}
	whole := ir.Range{Start: text.LineStart(content, at.Start), End: text.NextLine(content, at.End)}
	rest := strings.TrimLeft(content[at.End:whole.End], ",; \t\r\n")
	if strings.TrimSpace(content[whole.Start:at.Start]) != "" || rest != "" && !strings.HasPrefix(rest, comment) {
		return whole, false
	}
	indent := text.Indent(content, at.Start)
	for whole.Start > 0 {
		above := text.LineStart(content, whole.Start-1)
		if !strings.HasPrefix(content[above:], indent+comment) {
			break
		}
		whole.Start = above
	}
	return whole, true
}

func (s Source) commaFollows(n ir.Node) bool {
	return strings.HasPrefix(strings.TrimLeft(s.content()[n.Pos().End:], " \t"), ",")
}

// removeEntry takes one of the entries out of their brackets. It gives nil where
// more than a comma stands between it and its neighbour.
func removeEntry[T ir.Node](s Source, entries []T, i int) []text.Edit {
	at := entries[i].Pos()
	if whole, ok := s.lines(at); ok && (s.commaFollows(at) || i == len(entries)-1) {
		return []text.Edit{s.replace(whole, "")}
	}
	var gap ir.Range
	switch {
	case i+1 < len(entries):
		gap = ir.Range{Start: at.End, End: entries[i+1].Pos().Start}
		at.End = gap.End
	case i > 0:
		gap = ir.Range{Start: entries[i-1].Pos().End, End: at.Start}
		at.Start = gap.Start
	case s.commaFollows(at):
		return nil
	}
	if strings.Trim(s.Text(gap), ", \t\r\n") != "" {
		return nil
	}
	return []text.Edit{s.replace(at, "")}
}

// RemoveField takes the field with a value out of its record or call.
func (s Source) RemoveField(title string, value ir.Range) (fixes []facts.Fix) {
	for _, stmt := range s.Body {
		ir.Walk(stmt, func(n ir.Node) bool {
			fields := fieldsOf(n)
			if i := slices.IndexFunc(fields, func(f ir.Field) bool { return f.Key != nil && f.Value.Pos() == value }); i >= 0 {
				fixes = fixIf(title, removeEntry(s, fields, i))
			}
			return n.Pos().Holds(value)
		})
	}
	return fixes
}

func fieldsOf(n ir.Node) []ir.Field {
	switch n := n.(type) {
	case *ir.Call:
		return n.Args
	case *ir.Record:
		return n.Fields
	}
	return nil
}

// fixIf is a fix made of several steps, and nil if any of them has no edits.
func fixIf(title string, steps ...[]text.Edit) []facts.Fix {
	if slices.ContainsFunc(steps, func(edits []text.Edit) bool { return edits == nil }) {
		return nil
	}
	return fix(title, slices.Concat(steps...)...)
}

// MovePast moves an item of a list to the far side of another. The list may be
// one literal, or built by statements that add to it. others are all its other
// items, none of which may move along.
func (s Source) MovePast(title string, item, past ir.Node, others []ir.Node) []facts.Fix {
	from, to := s.Path(item), s.Path(past)
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	if shared == min(len(from), len(to)) {
		return nil
	}
	moved, anchor := from[shared], to[shared]
	alone := !slices.ContainsFunc(others, func(n ir.Node) bool { return moved.Pos().Holds(n.Pos()) })
	var blocks [][]ir.Stmt
	if shared == 0 {
		blocks = append(blocks, s.Body)
	} else {
		switch parent := from[shared-1].(type) {
		case *ir.List:
			if alone {
				return s.moveItem(title, parent.Items, slices.Index(parent.Items, moved), slices.Index(parent.Items, anchor))
			}
		case *ir.Func:
			blocks = append(blocks, parent.Body)
		case *ir.If:
			blocks = append(blocks, parent.Then, parent.Else)
		}
	}
	for _, block := range blocks {
		i, j := slices.Index(block, moved), slices.Index(block, anchor)
		switch {
		case i < 0 || j < 0:
		case alone && onlyAdds(moved, item):
			return s.moveStatement(title, block, i, j)
		case i < j:
			return s.appendLater(title, block[i:j+1], item)
		}
	}
	return nil
}

func (s Source) moveItem(title string, items []ir.Expr, i, j int) []facts.Fix {
	item, anchor := items[i], items[j]
	itemLines, ownLines := s.lines(item)
	anchorLines, anchorOwnLines := s.lines(anchor)
	var insertion []text.Edit
	switch {
	case ownLines && anchorOwnLines:
		moved := s.Text(itemLines)
		if !s.commaFollows(item) {
			moved = s.content()[itemLines.Start:item.Pos().End] + "," + s.content()[item.Pos().End:itemLines.End]
		}
		if j < i {
			insertion = append(insertion, s.insert(anchorLines.Start, moved))
			break
		}
		if !s.commaFollows(anchor) {
			insertion = append(insertion, s.insert(anchor.Pos().End, ","))
		}
		insertion = append(insertion, s.insert(anchorLines.End, moved))
	case ownLines || strings.HasPrefix(s.content()[anchor.Pos().End:], ")"): // a comment would be lost, or the anchor is in parentheses
	case j < i:
		insertion = append(insertion, s.insert(anchor.Pos().Start, s.Text(item)+", "))
	default:
		insertion = append(insertion, s.insert(anchor.Pos().End, ", "+s.Text(item)))
	}
	return fixIf(title, removeEntry(s, items, i), insertion)
}

// onlyAdds reports whether a statement adds item to a list, perhaps on a condition.
func onlyAdds(stmt ir.Stmt, item ir.Node) bool {
	switch stmt := stmt.(type) {
	case *ir.If:
		return stmt.Cond != nil && len(stmt.Else) == 0 && slices.ContainsFunc(stmt.Then, func(inner ir.Stmt) bool {
			return inner.Pos().Holds(item.Pos()) && onlyAdds(inner, item)
		})
	case *ir.Call:
		return slices.Contains([]string{"append", "extend", "push"}, ir.LastName(stmt.Fn))
	case *ir.Assign:
		return stmt.Op == "+"
	}
	return false
}

func (s Source) moveStatement(title string, block []ir.Stmt, i, j int) []facts.Fix {
	passed := block[min(i+1, j):max(i, j+1)]
	lines, ownLines := s.lines(block[i])
	anchor, anchorOwnLines := s.lines(block[j])
	if !ownLines || !anchorOwnLines || !s.sameIndent(block[i], block[j]) || interfere(block[i], passed) {
		return nil
	}
	if j < i {
		return fix(title, s.replace(lines, ""), s.insert(anchor.Start, s.ended(s.Text(lines))))
	}
	return fix(title, s.replace(lines, ""), s.insertAfter(anchor, s.Text(lines)))
}

// appendLater takes item out of the literal that the first statement gives to a
// variable, and adds it to that variable after the last.
func (s Source) appendLater(title string, stmts []ir.Stmt, item ir.Node) []facts.Fix {
	list, inList := s.parent(item).(*ir.List)
	last := stmts[len(stmts)-1]
	anchor, ownLines := s.lines(last)
	if !inList || s.parent(list) != stmts[0] || !ownLines || !s.sameIndent(stmts[0], last) || interfere(item, stmts[1:]) {
		return nil
	}
	var name string
	switch first := stmts[0].(type) {
	case *ir.Assign:
		name = s.Text(first.Target)
	case *ir.Call:
		if method, ok := first.Fn.(*ir.Attr); ok && method.Name == "extend" {
			name = s.Text(method.X)
		}
	}
	if name == "" || !strings.Contains(s.Text(last), name+".") && !strings.Contains(s.Text(last), name+" +=") || strings.Contains(s.Text(item), "\n") {
		return nil
	}
	if lines, ok := s.lines(item); ok && strings.Trim(s.Text(lines), ", \t\r\n") != s.Text(item) { // its comments would be lost
		return nil
	}
	added := name + ".append(" + s.Text(item) + ")"
	if s.Language != ir.Python {
		added = name + ".push(" + s.Text(item) + ");"
	}
	added = text.Indent(s.content(), last.Pos().Start) + added + s.newline()
	return fixIf(title, removeEntry(s, list.Items, slices.Index(list.Items, item)), []text.Edit{s.insertAfter(anchor, added)})
}

// sameIndent tells statements of one block from those that lowering laid out in line.
func (s Source) sameIndent(a, b ir.Node) bool {
	return text.Indent(s.content(), a.Pos().Start) == text.Indent(s.content(), b.Pos().Start)
}

func (s Source) ended(lines string) string {
	if strings.HasSuffix(lines, "\n") {
		return lines
	}
	return lines + s.newline()
}

func (s Source) insertAfter(lines ir.Range, more string) text.Edit {
	return s.insert(lines.End, s.ended(s.Text(lines))[lines.End-lines.Start:]+more)
}

// interfere reports whether code would mean something else on the far side of
// some statements: one binds a name that the other uses, or control may leave.
func interfere(code ir.Node, stmts []ir.Stmt) bool {
	a, b := effectsOf(code), effectsOf(stmts...)
	overlap := func(bound, used []string) bool {
		return slices.ContainsFunc(bound, func(name string) bool { return slices.Contains(used, name) })
	}
	return a.leaves || b.leaves || overlap(a.bound, b.used) || overlap(b.bound, a.used)
}

type effects struct {
	bound, used []string
	leaves      bool
}

func effectsOf(nodes ...ir.Node) (e effects) {
	for _, root := range nodes {
		ir.Walk(root, func(n ir.Node) bool {
			switch n := n.(type) {
			case *ir.Name:
				e.used = append(e.used, n.ID)
			case *ir.Import:
				e.bound = append(e.bound, n.As)
			case *ir.Assign:
				if n.Op == "" {
					e.bound = append(e.bound, effectsOf(n.Target).used...)
				}
			case *ir.Return, *ir.Jump:
				e.leaves = true
			}
			_, isFunc := n.(*ir.Func)
			return !isFunc
		})
	}
	return e
}
