package tree

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/ctxls/ctxls/internal/workspace"
)

// A yamlBuilder turns the library's nodes, which have only a line and a column,
// into nodes with byte ranges.
type yamlBuilder struct {
	doc     *Document
	src     string // the file, up to the end of the YAML
	lines   []int
	last    struct{ line, column, offset int }
	anchors map[*yaml.Node]*Node
	aliased struct{ values, bytes int }
	err     *Error
}

func (d *Document) parseYAML(start, end int) ([]*Node, *Error) {
	b := &yamlBuilder{doc: d, src: d.File.Text[:end], anchors: map[*yaml.Node]*Node{}}
	b.indexLines(start)
	source := b.src[start:]
	if head, _, _ := strings.Cut(source, "---"); strings.Contains(head, "%YAML 1.2") { // the library refuses any other number than 1.1
		source = strings.Replace(source, "%YAML 1.2", "%YAML 1.1", 1)
	}
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var roots []*Node
	for b.err == nil {
		var document yaml.Node
		err := decoder.Decode(&document)
		var located *yaml.LoadError
		switch {
		case errors.Is(err, io.EOF):
			return roots, nil
		case errors.As(err, &located):
			mark := located.Mark
			if strings.Contains(located.Message, "end of stream") && located.ContextMark.Line > 0 { // a quote was left open
				mark = located.ContextMark
			}
			if strings.Contains(located.Message, "max depth") { // the library's own limit, far past ours
				return nil, d.tooDeep(b.offset(mark.Line, mark.Column))
			}
			return nil, d.errorAt(b.offset(mark.Line, mark.Column), strings.TrimSpace(located.Message+" "+located.ContextMsg))
		case err != nil:
			return nil, d.errorAt(start, firstLine(err.Error()))
		}
		for _, root := range document.Content {
			roots = append(roots, b.build(root, 1))
		}
	}
	return nil, b.err
}

// indexLines breaks lines where the library does.
func (b *yamlBuilder) indexLines(start int) {
	b.lines = append(b.lines, start)
	for i, r := range b.src[start:] {
		next := start + i + utf8.RuneLen(r)
		if r == '\n' || r == 0x85 || r == 0x2028 || r == 0x2029 || r == '\r' && !strings.HasPrefix(b.src[next:], "\n") {
			b.lines = append(b.lines, next)
		}
	}
}

// offset goes on from the last answer, so that one long line is not quadratic.
func (b *yamlBuilder) offset(line, column int) int {
	if line > len(b.lines) {
		return len(b.src)
	}
	at := &b.last
	if line != at.line || column < at.column || line == 0 {
		at.line, at.column, at.offset = line, 1, b.lines[max(line-1, 0)]
	}
	for ; at.column < column && at.offset < len(b.src); at.column++ {
		_, size := utf8.DecodeRuneInString(b.src[at.offset:])
		at.offset += size
	}
	return at.offset
}

func (b *yamlBuilder) build(y *yaml.Node, depth int) *Node {
	from := b.offset(y.Line, y.Column)
	n := b.doc.node(Null, plain, "", from, from)
	switch {
	case b.err != nil:
	case y.Kind == yaml.AliasNode:
		n = b.expand(b.anchors[y.Alias], from, depth)
		n.from, n.to = from, min(from+1+len(y.Value), len(b.src))
		return n
	case y.Kind == yaml.ScalarNode:
		b.scalar(n, y)
	case depth > MaxDepth:
		b.err = b.doc.tooDeep(from)
	default:
		b.collection(n, y, depth)
	}
	n.to = n.end
	if y.Anchor != "" {
		b.anchors[y] = n
	}
	return n
}

// skipProperties moves the node's start past its anchor and its tag.
func (b *yamlBuilder) skipProperties(n *Node) {
	for n.start < len(b.src) && (b.src[n.start] == '&' || b.src[n.start] == '!') {
		for n.start < len(b.src) && !isSpace(b.src[n.start]) {
			n.start++
		}
		n.start = min(b.doc.skipTrivia(n.start, ""), len(b.src))
	}
	n.end = n.start
}

func (b *yamlBuilder) scalar(n *Node, y *yaml.Node) {
	n.kind, n.value = String, y.Value
	switch y.Tag {
	case "!!null":
		n.kind = Null
	case "!!int", "!!float":
		n.kind = Number
	case "!!bool":
		n.kind = Bool
	}
	if y.Value == "" && y.Style&^yaml.TaggedStyle == 0 {
		return
	}
	if b.skipProperties(n); n.start == len(b.src) {
		return
	}
	switch {
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.style, n.end = escaped, quotedEnd(b.src, n.start)
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.style, n.end = single, quotedEnd(b.src, n.start)
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style, n.end = block, n.start+1
		if strings.TrimSpace(y.Value) != "" {
			n.end = b.endOfWords(past(b.src, n.start, "\n"), y.Value)
		}
	default:
		n.end = b.endOfWords(n.start, y.Value)
	}
}

// endOfWords finds the end of an unquoted scalar, which differs from its value
// only in white space.
func (b *yamlBuilder) endOfWords(at int, value string) int {
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		for at < len(b.src) && isSpace(b.src[at]) {
			at++
		}
		at = min(at+1, len(b.src))
	}
	return at
}

func (b *yamlBuilder) collection(n *Node, y *yaml.Node, depth int) {
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 {
		b.skipProperties(n)
	}
	if y.Style&yaml.FlowStyle != 0 {
		n.style = flow
	}
	if y.Kind == yaml.SequenceNode {
		b.list(n, y, depth)
	} else {
		b.mapping(n, y, depth)
	}
	if n.style == flow && strings.HasPrefix(b.src[n.start:], n.brackets()[:1]) { // [a: b] holds a map without braces
		n.end = min(b.doc.skipTrivia(max(n.end, n.start+1), ",:")+1, len(b.src))
	}
}

func (b *yamlBuilder) list(n *Node, y *yaml.Node, depth int) {
	n.kind = List
	for _, content := range y.Content {
		item := b.build(content, depth+1)
		if n.style != flow {
			item.from = min(b.doc.skipTrivia(n.end, ""), item.from)
		}
		n.adopt(item)
		n.end = max(n.end, item.to)
	}
}

func (b *yamlBuilder) mapping(n *Node, y *yaml.Node, depth int) {
	n.kind = Map
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := b.build(y.Content[i], depth+1)
		key.kind = String
		value := b.build(y.Content[i+1], depth+1).keyed(key)
		value.to = max(value.to, key.to)
		n.end = max(n.end, value.to)
		if key.value == "<<" && key.style == plain {
			merged = append(merged, value.Items()...)
		} else {
			n.adopt(value)
		}
	}
	if merged == nil {
		return
	}
	taken := map[string]bool{}
	for name := range n.Fields() {
		taken[name] = true
	}
	for _, source := range merged {
		for name, value := range source.Fields() {
			if !taken[name] {
				taken[name], value.borrowed = true, true
				n.adopt(value)
			}
		}
	}
}

// expand copies an anchored value, so that every node has one parent.
func (b *yamlBuilder) expand(anchored *Node, at, depth int) *Node {
	b.aliased.values++
	switch {
	case b.err != nil:
	case anchored == nil:
		b.err = b.doc.errorAt(at, "an alias is inside its own anchor")
	case b.aliased.values > MaxAliased:
		b.err = b.doc.errorAt(at, fmt.Sprintf("aliases expand past the limit of %d values", MaxAliased))
	case b.aliased.bytes+len(anchored.value) > workspace.MaxFileSize:
		b.err = b.doc.errorAt(at, fmt.Sprintf("aliases expand past the limit of %d MiB", workspace.MaxFileSize>>20))
	case depth > MaxDepth+1:
		b.err = b.doc.tooDeep(at)
	default:
		b.aliased.bytes += len(anchored.value)
		n := *anchored
		n.key, n.children, n.borrowed = nil, nil, false
		for _, child := range anchored.children {
			c := b.expand(child, at, depth+1)
			c.key, c.borrowed = child.key, true
			n.adopt(c)
		}
		return &n
	}
	return b.doc.node(Null, plain, "", at, at)
}
