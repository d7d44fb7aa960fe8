package syntax

import (
	"iter"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// The kinds of node that stand for text that did not parse.
const (
	Error   = "ERROR"
	Missing = "MISSING"
)

// flatNode mirrors FlatNode in flatten.h.
type flatNode struct {
	start, end, after uint32
	symbol, field     uint16
}

// A Tree is a parsed file without its comments, brackets and string contents.
type Tree struct {
	text    string
	nodes   []flatNode // in preorder; index 0 is the absent node
	grammar *Grammar
	broken  bool
}

// Root is the node of the whole file.
func (t *Tree) Root() Node { return Node{t, 1} }

// Errors lists the outermost places that did not parse.
func (t *Tree) Errors() []ir.Range {
	if !t.broken {
		return nil
	}
	var errors []ir.Range
	for n := t.Root(); int(n.index) < len(t.nodes); {
		if kind := n.Kind(); kind == Error || kind == Missing {
			errors = append(errors, n.Range())
			n.index = n.flat().after
		} else {
			n.index++
		}
	}
	if errors == nil { // what is missing is a hidden token, such as the end of a line
		return []ir.Range{t.Root().Range()}
	}
	return errors
}

// A Node is a node of a tree. A child that is not there is the absent node,
// which has no kind, text or children, so lookups can be chained.
type Node struct {
	tree  *Tree
	index uint32
}

func (n Node) flat() *flatNode { return &n.tree.nodes[n.index] }

// Exists reports whether n is not the absent node.
func (n Node) Exists() bool { return n.index != 0 }

// Kind is the grammar's name for the node. A token's kind is its text.
func (n Node) Kind() string {
	if !n.Exists() {
		return ""
	}
	return n.tree.grammar.kinds[n.flat().symbol]
}

// Named reports whether n is more than a keyword, an operator or a separator.
func (n Node) Named() bool { return n.tree.grammar.isNamed(n.flat().symbol) }

// Role is the name of the field that n fills in its parent.
func (n Node) Role() string { return n.tree.grammar.fields[n.flat().field] }

// Range is the node's place in the file.
func (n Node) Range() ir.Range { return ir.Range{Start: int(n.flat().start), End: int(n.flat().end)} }

// Text is the node's source.
func (n Node) Text() string { return n.tree.text[n.flat().start:n.flat().end] }

// All yields the children, tokens included.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := (Node{n.tree, n.index + 1}); child.index < n.flat().after; child.index = child.flat().after {
			if !yield(child) {
				return
			}
		}
	}
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := (Node{n.tree, n.index + 1}); child.index < n.flat().after; child.index = child.flat().after {
			if child.Named() && !yield(child) {
				return
			}
		}
	}
}

// Child is the named child at a position.
func (n Node) Child(position int) Node {
	for child := range n.Children() {
		if position == 0 {
			return child
		}
		position--
	}
	return Node{tree: n.tree}
}

// Field is the first named child with a role.
func (n Node) Field(role string) Node {
	for child := range n.All() {
		if child.Role() == role {
			return child
		}
	}
	return Node{tree: n.tree}
}

// Find is the first child of a kind, named or not.
func (n Node) Find(kind string) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{tree: n.tree}
}

// Has reports whether n has a child of a kind.
func (n Node) Has(kind string) bool { return n.Find(kind).Exists() }

// Operator is the first token among the children.
func (n Node) Operator() string {
	for child := range n.All() {
		if !child.Named() {
			return child.Kind()
		}
	}
	return ""
}
