// Package tree reads YAML, JSON, TOML and Markdown front matter into one kind of
// node that knows where it is written, and edits them without reformatting.
package tree

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// A Kind is the type of a value.
type Kind uint8

// The kinds of node. Dates count as strings.
const (
	Null Kind = iota
	String
	Number
	Bool
	Map
	List
)

// A style is the way that a node is written.
type style uint8

const (
	plain   style = iota // a bare scalar, or a collection without brackets
	escaped              // "with \n escapes"
	single               // 'without escapes'
	block                // YAML's | and >
	flow                 // [a, b] and {a: b}
	header               // TOML's [table] and [[table]]
)

// A Node is a value. Every method accepts a nil node and returns a zero value
// for it, so look-ups chain without checks.
type Node struct {
	kind     Kind
	style    style
	value    string
	key      *Node
	parent   *Node
	children []*Node
	doc      *Document
	// start and end enclose the value. For an alias they are those of its anchor.
	start, end int
	// from and to enclose the entry in its parent, with its key or dash.
	from, to int
	// borrowed marks what an alias or a merge key brought here.
	borrowed bool
}

// Kind is the type of the value, and Null for a nil node.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// Text is the decoded value of a string, and empty for any other node.
func (n *Node) Text() string {
	if n.Kind() != String {
		return ""
	}
	return n.value
}

// Scalar is the value of a string, number or boolean as text.
func (n *Node) Scalar() string {
	if n.Kind() == Null {
		return ""
	}
	return n.value
}

// Float is the value of a number, or of a string that holds one.
func (n *Node) Float() (float64, bool) {
	digits := strings.ReplaceAll(n.Scalar(), "_", "")
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		i, err := strconv.ParseInt(digits, 0, 64)
		return float64(i), err == nil
	}
	return f, true
}

// Int is [Node.Float] without its fraction.
func (n *Node) Int() (int, bool) {
	f, ok := n.Float()
	if !ok || !(f >= -1<<53 && f <= 1<<53) {
		return 0, false
	}
	return int(f), true
}

// IsTrue reports whether the value is true, or the string "true".
func (n *Node) IsTrue() bool { return strings.EqualFold(n.Scalar(), "true") }

// IsFalse reports whether the value is false, or the string "false". A missing
// value is neither true nor false.
func (n *Node) IsFalse() bool { return strings.EqualFold(n.Scalar(), "false") }

// Get follows keys down through maps. Of two equal keys the last one counts.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.child(key)
	}
	return n
}

func (n *Node) child(key string) *Node {
	if n.Kind() == Map {
		for _, c := range slices.Backward(n.children) {
			if c.key.value == key {
				return c
			}
		}
	}
	return nil
}

// First returns the value of the first of the keys that the map has.
func (n *Node) First(keys ...string) *Node {
	for _, key := range keys {
		if c := n.child(key); c != nil {
			return c
		}
	}
	return nil
}

// Fields yields a map's keys and values in the order written.
func (n *Node) Fields() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n.Kind() != Map {
			return
		}
		for _, c := range n.children {
			if !yield(c.key.value, c) {
				return
			}
		}
	}
}

// Children are a map's values or a list's items. The caller must not change them.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Items are a list's items. Any other value but null counts as a list of one.
func (n *Node) Items() []*Node {
	switch n.Kind() {
	case Null:
		return nil
	case List:
		return n.children
	default:
		return []*Node{n}
	}
}

// Strings are the strings among [Node.Items].
func (n *Node) Strings() []string {
	var texts []string
	for _, item := range n.Items() {
		if item.kind == String {
			texts = append(texts, item.value)
		}
	}
	return texts
}

// Key is the key under which a map holds the node.
func (n *Node) Key() *Node {
	if n == nil {
		return nil
	}
	return n.key
}

// Name is the text of [Node.Key].
func (n *Node) Name() string { return n.Key().Text() }

// Parent is the map or list that holds the node.
func (n *Node) Parent() *Node {
	if n == nil {
		return nil
	}
	return n.parent
}

// Span is where the value is written, with its quotes or brackets. For an alias
// it is the value at the anchor.
func (n *Node) Span() assemble.Span {
	if n == nil {
		return assemble.Span{}
	}
	return n.doc.File.Span(n.start, n.end)
}

// Entry is the span of the value together with its key or dash.
func (n *Node) Entry() assemble.Span {
	if n == nil {
		return assemble.Span{}
	}
	return n.doc.File.Span(n.from, n.to)
}

func (n *Node) adopt(child *Node) {
	child.parent = n
	n.children = append(n.children, child)
}

// keyed makes the node the value of a key that is written just ahead of it.
func (n *Node) keyed(key *Node) *Node {
	n.key, n.from = key, key.from
	return n
}
