package tree

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/text"
)

// Remove takes the node out of its map or list. A comment after it stays.
func (n *Node) Remove() []text.Edit {
	parent := n.Parent()
	if parent == nil {
		return nil
	}
	var rest []string
	for _, c := range parent.children {
		if c != n {
			rest = append(rest, c.JSON())
		}
	}
	return parent.verified(func(after *Node) bool { return slices.Equal(after.childJSON(), rest) }, n.removal()...)
}

func (n *Node) childJSON() []string {
	var texts []string
	for _, c := range n.children {
		texts = append(texts, c.JSON())
	}
	return texts
}

func (n *Node) removal() []text.Edit {
	d, src, siblings := n.doc, n.doc.File.Text, n.parent.children
	i, from, to := n.index(), n.from, n.to
	var edits []text.Edit
	if n.parent.style == flow {
		if comma := d.skipTrivia(to, ""); strings.HasPrefix(src[comma:], ",") {
			to = comma + 1
		} else if i > 0 && !d.startsLine(from) {
			return []text.Edit{d.edit(siblings[i-1].to, to, "")}
		} else if i > 0 {
			comma = d.skipTrivia(siblings[i-1].to, "")
			edits = append(edits, d.edit(comma, comma+1, ""))
		}
	} else if d.Syntax.isYAML() && len(siblings) == 1 && n.parent.parent != nil {
		return n.parent.emptied()
	}
	to += len(src[to:]) - len(strings.TrimLeft(src[to:], " \t"))
	switch {
	case to != d.lineEnd(to):
	case d.startsLine(from):
		from, to = text.LineStart(src, from), text.NextLine(src, to)
	case n.parent.style != flow && i+1 < len(siblings): // the first key after a dash
		to = siblings[i+1].from
	}
	return append(edits, d.edit(from, to, ""))
}

func (n *Node) emptied() []text.Edit {
	if n.key != nil && strings.TrimSpace(n.doc.File.Text[n.key.end:max(n.start, n.key.end)]) == ":" {
		return []text.Edit{n.doc.edit(n.key.end, n.end, ": "+n.brackets())}
	}
	return []text.Edit{n.doc.edit(n.start, n.end, " "+n.brackets())}
}

// MoveTo moves the node within its map or list, so that it has the given index.
// The comments above and beside an entry move with it.
func (n *Node) MoveTo(index int) []text.Edit {
	parent := n.Parent()
	if parent == nil || index < 0 || index >= len(parent.children) || index == n.index() {
		return nil
	}
	moved := &Node{children: slices.Insert(slices.Delete(slices.Clone(parent.children), n.index(), n.index()+1), index, n)}
	d, src := n.doc, n.doc.File.Text
	var edits []text.Edit
	for i, old := range parent.children {
		next := moved.children[i]
		if next == old {
			continue
		}
		edits = append(edits, d.edit(old.leadStart(), old.to, src[next.leadStart():next.to]))
		oldStart, oldEnd := old.trailingComment()
		nextStart, nextEnd := next.trailingComment()
		if oldStart >= 0 && nextStart >= 0 && src[oldStart:oldEnd] != src[nextStart:nextEnd] {
			edits = append(edits, d.edit(oldStart, oldEnd, src[nextStart:nextEnd]))
		}
	}
	return parent.verified(func(after *Node) bool { return slices.Equal(after.childJSON(), moved.childJSON()) }, edits...)
}

func (d *Document) isComment(s string) bool {
	s = strings.TrimLeft(s, " \t")
	return strings.HasPrefix(s, "#") || d.Syntax == JSON && strings.HasPrefix(s, "//")
}

// leadStart is the start of the entry, with the comment lines right above it.
func (n *Node) leadStart() int {
	d, src, start := n.doc, n.doc.File.Text, n.from
	if !d.startsLine(start) {
		return start
	}
	indent := text.Indent(src, start)
	for line := text.LineStart(src, start); line > 0; {
		line = text.LineStart(src, line-1)
		if text.Indent(src, line) != indent || !d.isComment(src[line:]) {
			break
		}
		start = line + len(indent)
	}
	return start
}

// trailingComment is the rest of the line after an entry that has its lines to
// itself, and -1 for any other entry.
func (n *Node) trailingComment() (start, end int) {
	d := n.doc
	start, end = n.to, d.lineEnd(n.to)
	if strings.HasPrefix(d.File.Text[start:end], ",") {
		start++
	}
	if rest := d.File.Text[start:end]; !d.startsLine(n.from) || strings.TrimSpace(rest) != "" && !d.isComment(rest) {
		return -1, -1
	}
	return start, end
}
