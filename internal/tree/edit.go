package tree

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Every method that returns edits tries them on a copy of the file, and returns
// nil unless it still parses and holds what was meant.

// Check returns the edits if the file parses after them, and else nil. It is for
// edits that were made apart and are applied together.
func (d *Document) Check(edits []text.Edit) []text.Edit {
	own := slices.DeleteFunc(slices.Clone(edits), func(e text.Edit) bool { return e.Path != d.File.Path })
	if d.after(own) == nil {
		return nil
	}
	return edits
}

func (d *Document) after(edits []text.Edit) *Document {
	changed, err := text.Apply(d.File.Text, edits)
	if err != nil {
		return nil
	}
	after, err := Parse(&workspace.File{Path: d.File.Path, Text: changed}, d.Syntax)
	if err != nil || len(after.Roots) != len(d.Roots) || after.Invalid != nil && d.Invalid == nil {
		return nil
	}
	return after
}

// verified returns the edits if the node that takes n's place passes the test.
func (n *Node) verified(test func(after *Node) bool, edits ...text.Edit) []text.Edit {
	if after := n.doc.after(edits); after == nil || n.twinIn(after) == nil || !test(n.twinIn(after)) {
		return nil
	}
	return edits
}

func (n *Node) twinIn(d *Document) *Node {
	if n.parent == nil {
		if i := slices.Index(n.doc.Roots, n); i >= 0 {
			return d.Roots[i]
		}
		return nil
	}
	parent := n.parent.twinIn(d)
	if n.key != nil {
		return parent.Get(n.key.value)
	}
	if i := n.index(); i < len(parent.Children()) {
		return parent.children[i]
	}
	return nil
}

func (n *Node) index() int { return slices.Index(n.parent.children, n) }

func (d *Document) edit(start, end int, with string) text.Edit {
	return text.Edit{Span: d.File.Span(start, end), New: with}
}

// lineEnd is the end of the line that holds the offset, ahead of its line break.
func (d *Document) lineEnd(offset int) int {
	return offset + len(strings.TrimRight(d.File.Text[offset:text.NextLine(d.File.Text, offset)], "\r\n"))
}

func (d *Document) startsLine(offset int) bool {
	return text.LineStart(d.File.Text, offset)+len(text.Indent(d.File.Text, offset)) == offset
}

// SetValue replaces the value.
func (n *Node) SetValue(value any) []text.Edit {
	if n == nil {
		return nil
	}
	d, start, with := n.doc, n.start, n.doc.Syntax.render(value)
	if s, ok := value.(string); ok && n.style == escaped {
		with = Quote(s)
	}
	if d.Syntax.isYAML() && n.key != nil && (n.start == n.end || n.kind >= Map && n.style == plain || n.end != n.to) {
		start, with = n.key.end, ": "+with
	}
	return n.verified(func(after *Node) bool { return after.holds(value) }, d.edit(start, n.to, with))
}

func (n *Node) holds(value any) bool {
	if n == nil {
		return false
	}
	return JSON.renderNode(n) == JSON.render(value)
}

// Set gives a map's key a value, and adds the key if it is missing.
func (n *Node) Set(key string, value any) []text.Edit {
	if old := n.Get(key); old != nil && (!old.borrowed || n.borrowed || n.end != n.to) {
		return old.SetValue(value)
	}
	return n.Add(Pair{key, value})
}

// Add puts new keys at the end of a map.
func (n *Node) Add(pairs ...Pair) []text.Edit {
	if n.Kind() != Map || len(pairs) == 0 {
		return nil
	}
	entries := make([]string, len(pairs))
	for i, p := range pairs {
		entries[i] = n.doc.Syntax.renderPair(p)
	}
	return n.verified(func(after *Node) bool {
		return !slices.ContainsFunc(pairs, func(p Pair) bool { return !after.Get(p.Key).holds(p.Value) })
	}, n.insertion(entries)...)
}

// AddToEach adds one key to many maps, and parses each of their files only once.
func AddToEach(maps []*Node, pair Pair) []text.Edit {
	var all []text.Edit
	byFile := map[*Document][]text.Edit{}
	for _, n := range maps {
		if n.Kind() != Map || n.Get(pair.Key) != nil {
			return nil
		}
		edits := n.insertion([]string{n.doc.Syntax.renderPair(pair)})
		all, byFile[n.doc] = append(all, edits...), append(byFile[n.doc], edits...)
	}
	after := map[*Document]*Document{}
	for d, edits := range byFile {
		after[d] = d.after(edits)
	}
	for _, n := range maps {
		if after[n.doc] == nil || !n.twinIn(after[n.doc]).Get(pair.Key).holds(pair.Value) {
			return nil
		}
	}
	return all
}

// Append puts new items at the end of a list.
func (n *Node) Append(values ...any) []text.Edit {
	if n.Kind() != List || len(values) == 0 {
		return nil
	}
	entries := make([]string, len(values))
	for i, value := range values {
		entries[i] = n.doc.Syntax.render(value)
		if n.style != flow {
			entries[i] = "- " + entries[i]
		}
	}
	return n.verified(func(after *Node) bool {
		items := after.Items()
		return len(items) == len(n.children)+len(values) && items[len(items)-1].holds(values[len(values)-1])
	}, n.insertion(entries)...)
}

func (n *Node) insertion(entries []string) []text.Edit {
	if n.style == flow {
		return n.flowInsertion(entries)
	}
	d, src := n.doc, n.doc.File.Text
	newline := text.Newline(src)
	last, indent := n.end, strings.Repeat(" ", n.start-text.LineStart(src, n.start))
	if d.Syntax == TOML { // after the table's own keys, ahead of any table below it
		last, indent = n.start, ""
		for _, c := range n.children {
			if c.kind < Map || c.style == flow {
				last, indent = c.to, src[text.LineStart(src, c.key.start):c.key.start]
			}
		}
	}
	if n.parent == nil && last == n.start {
		return []text.Edit{d.edit(last, last, strings.Join(entries, newline)+newline)}
	}
	at := d.lineEnd(last)
	return []text.Edit{d.edit(at, at, newline+indent+strings.Join(entries, newline+indent))}
}

func (n *Node) flowInsertion(entries []string) []text.Edit {
	d, src := n.doc, n.doc.File.Text
	if len(n.children) == 0 {
		return []text.Edit{d.edit(n.start+1, n.start+1, strings.Join(entries, ", "))}
	}
	last := n.children[len(n.children)-1]
	at := d.lineEnd(last.to)
	if !d.startsLine(last.from) || at >= n.end {
		return []text.Edit{d.edit(last.to, last.to, ", "+strings.Join(entries, ", "))}
	}
	lead := text.Newline(src) + text.Indent(src, last.from)
	lines := lead + strings.Join(entries, ","+lead)
	if strings.HasPrefix(src[d.skipTrivia(last.to, ""):], ",") {
		return []text.Edit{d.edit(at, at, lines+",")}
	}
	if at == last.to {
		return []text.Edit{d.edit(at, at, ","+lines)}
	}
	return []text.Edit{d.edit(last.to, last.to, ","), d.edit(at, at, lines)}
}

// ReplaceText replaces the bytes from start to end of a string's decoded value.
// The string keeps its style of quoting where that can hold the new text.
func (n *Node) ReplaceText(start, end int, with string) []text.Edit {
	if n.Kind() != String {
		return nil
	}
	want := n.value[:start] + with + n.value[end:]
	holds := func(after *Node) bool {
		if n.style == block { // the header, not the text, decides the final line breaks
			return after.kind == String && strings.TrimRight(after.value, "\n") == strings.TrimRight(want, "\n")
		}
		return after.kind == String && after.value == want
	}
	locator := n.Locate()
	span := locator.Span(start, end)
	next := max(locator.Span(end, end).Start, span.Start) // past any indentation
	for _, encoded := range n.encodings(with) {
		for _, to := range []int{span.End, next} {
			if edits := n.verified(holds, n.doc.edit(span.Start, to, encoded)); edits != nil {
				return edits
			}
		}
	}
	return n.verified(holds, n.doc.edit(n.start, n.end, Quote(want)))
}

// encodings are the ways that text might be written inside the string.
func (n *Node) encodings(s string) []string {
	src := n.doc.File.Text
	newline, quoted := text.Newline(src), Quote(s)
	quoted = quoted[1 : len(quoted)-1]
	switch {
	case n.style == block:
		lead := newline + strings.Repeat(" ", n.blockIndent())
		indented := func(s string) string {
			s = strings.ReplaceAll(s, "\n", lead)
			return strings.ReplaceAll(strings.ReplaceAll(s, lead+newline, newline+newline), lead+newline, newline+newline)
		}
		return []string{indented(s), indented(strings.ReplaceAll(s, "\n", "\n\n"))} // > folds a lone line break
	case n.isTripleQuoted():
		return []string{strings.ReplaceAll(s, "\n", newline), s, quoted}
	case n.style == escaped:
		return []string{quoted}
	case n.style == single && n.doc.Syntax.isYAML():
		return []string{strings.ReplaceAll(s, "'", "''")}
	}
	return []string{s}
}
