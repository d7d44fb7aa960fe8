package tree

import (
	"fmt"
	"strings"
)

// A Pair is a key with a value to write. A value is a string, an int, a float64,
// a bool, a []string, a []any, an [Object] or a [*Node] to copy.
type Pair struct {
	Key   string
	Value any
}

// An Object is a map to write, in order.
type Object []Pair

// render writes a value on one line.
func (s Syntax) render(value any) string {
	switch v := value.(type) {
	case string:
		if s.isYAML() && isPrintable(v) && isBareString(v) && !strings.ContainsAny(v, ",[]{}?") {
			return v
		}
		return Quote(v)
	case []string:
		return "[" + renderEach(v, func(item string) string { return s.render(item) }) + "]"
	case []any:
		return "[" + renderEach(v, s.render) + "]"
	case Object:
		if len(v) == 0 {
			return "{}"
		}
		return "{ " + renderEach(v, s.renderPair) + " }"
	case *Node:
		return s.renderNode(v)
	}
	return fmt.Sprint(value)
}

func (s Syntax) renderNode(n *Node) string {
	switch n.Kind() {
	case String:
		return s.render(n.value)
	case List:
		return "[" + renderEach(n.children, s.renderNode) + "]"
	case Map:
		var fields Object
		for key, value := range n.Fields() {
			fields = append(fields, Pair{key, value})
		}
		return s.render(fields)
	default:
		return n.JSON()
	}
}

func (s Syntax) renderPair(p Pair) string {
	if s != TOML {
		return s.render(p.Key) + ": " + s.render(p.Value)
	}
	key := p.Key
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r > 'z' || !isKeyByte(byte(r)) }) {
		key = Quote(key)
	}
	return key + " = " + s.render(p.Value)
}

func renderEach[T any](items []T, render func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = render(item)
	}
	return strings.Join(texts, ", ")
}

func (s Syntax) isYAML() bool { return s == YAML || s == FrontMatter }
