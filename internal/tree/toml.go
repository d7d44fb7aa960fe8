package tree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlBuilder struct {
	doc    *Document
	fields map[tomlField]*Node
	err    *Error
}

type tomlField struct {
	table *Node
	key   string
}

func (d *Document) parseTOML() *Error {
	b := &tomlBuilder{doc: d, fields: map[tomlField]*Node{}}
	root := d.node(Map, header, "", 0, 0)
	data := []byte(d.File.Text)
	var parser unstable.Parser
	parser.Reset(data)
	table, at := root, 0
	for b.err == nil && parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			at = b.pair(table, expression, depthOf(table))
		} else {
			table, at = b.table(root, expression, d.skipTrivia(at, ""))
		}
		for n := table; n != nil; n = n.parent {
			n.end, n.to = at, at
		}
	}
	var located *unstable.ParserError
	if errors.As(parser.Error(), &located) {
		if cap(located.Highlight) > 0 {
			at = cap(data) - cap(located.Highlight)
		}
		if strings.Contains(located.Message, "levels deep") { // the library's own limit, far past ours
			return d.tooDeep(at)
		}
		return d.errorAt(at, located.Message)
	}
	d.Roots = []*Node{root}
	return b.err
}

func depthOf(n *Node) (depth int) {
	for ; n != nil; n = n.parent {
		depth++
	}
	return depth
}

// descend walks a dotted key, making tables on the way, and returns the table
// that holds its last name.
func (b *tomlBuilder) descend(table *Node, expression *unstable.Node, depth int) (holder, key *Node, _ int) {
	for names := expression.Key(); names.Next() && b.err == nil; {
		if key != nil {
			table, depth = b.subtable(table, key), depth+1
		}
		key = b.scalar(names.Node())
		if depth > MaxDepth {
			b.err = b.doc.tooDeep(key.start)
		}
	}
	return table, key, depth
}

func (b *tomlBuilder) subtable(table, key *Node) *Node {
	n := b.fields[tomlField{table, key.value}]
	if n == nil {
		n = b.define(table, key, b.doc.node(Map, plain, "", key.start, key.end))
	}
	if n.kind == List && n.style == header {
		n = n.children[len(n.children)-1]
	}
	if n.kind != Map {
		b.redefined(key)
	}
	return n
}

func (b *tomlBuilder) define(table, key, value *Node) *Node {
	if b.fields[tomlField{table, key.value}] != nil {
		b.redefined(key)
	}
	b.fields[tomlField{table, key.value}] = value
	value.key = key
	table.adopt(value)
	return value
}

func (b *tomlBuilder) redefined(key *Node) {
	b.err = b.doc.errorAt(key.start, fmt.Sprintf("%q is defined twice", key.value))
}

// table opens the table whose header is at start, and returns the header's end.
func (b *tomlBuilder) table(root *Node, expression *unstable.Node, start int) (*Node, int) {
	holder, key, _ := b.descend(root, expression, 1)
	end := b.doc.skipTrivia(key.end, "") + 1
	n := b.fields[tomlField{holder, key.value}]
	if expression.Kind == unstable.Table {
		if n == nil || n.kind != Map || n.style != plain {
			n = b.define(holder, key, b.doc.node(Map, header, "", start, end))
		}
		n.style, n.start, n.from = header, start, start
		return n, end
	}
	if n == nil || n.kind != List || n.style != header {
		n = b.define(holder, key, b.doc.node(List, header, "", start, end))
	}
	item := b.doc.node(Map, header, "", start, end+1)
	n.adopt(item)
	return item, item.end
}

// pair adds "key = value" and returns its end.
func (b *tomlBuilder) pair(table *Node, expression *unstable.Node, depth int) int {
	holder, key, depth := b.descend(table, expression, depth)
	if b.err != nil {
		return 0
	}
	value := b.value(expression.Value(), b.doc.skipTrivia(key.end, "="), depth+1)
	value.from = int(expression.Raw.Offset)
	b.define(holder, key, value)
	for n := holder; n != table && n != nil; n = n.parent {
		n.end, n.to = value.end, value.end
	}
	return value.end
}

// value needs the start, which the library does not give for arrays.
func (b *tomlBuilder) value(t *unstable.Node, start, depth int) *Node {
	if t.Kind != unstable.Array && t.Kind != unstable.InlineTable {
		return b.scalar(t)
	}
	n := b.doc.node(Map, flow, "", start, start+1)
	if t.Kind == unstable.Array {
		n.kind = List
	}
	if depth > MaxDepth {
		b.err = b.doc.tooDeep(start)
	}
	for items := t.Children(); b.err == nil && items.Next(); {
		if n.kind == Map {
			n.end = b.pair(n, items.Node(), depth)
			continue
		}
		item := b.value(items.Node(), b.doc.skipTrivia(n.end, ","), depth+1)
		n.adopt(item)
		n.end = item.end
	}
	n.end = b.doc.skipTrivia(n.end, ",") + 1
	n.to = n.end
	return n
}

func (b *tomlBuilder) scalar(t *unstable.Node) *Node {
	start := int(t.Raw.Offset)
	n := b.doc.node(String, plain, string(t.Data), start, start+int(t.Raw.Length))
	switch first := b.doc.File.Text[start]; {
	case t.Kind == unstable.Integer || t.Kind == unstable.Float:
		n.kind = Number
	case t.Kind == unstable.Bool:
		n.kind = Bool
	case first == '"':
		n.style = escaped
	case first == '\'':
		n.style = single
	}
	return n
}
