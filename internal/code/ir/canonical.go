package ir

import (
	"strconv"
	"strings"
)

// Canonical writes an expression so that its layout, comments and quotes make no
// difference, and all else does.
func Canonical(n Node) string {
	var out strings.Builder
	var write func(Node)
	write = func(n Node) {
		out.WriteString(leaf(n))
		out.WriteByte('(')
		Children(n, write)
		out.WriteByte(')')
	}
	write(n)
	return out.String()
}

// leaf is what a node says apart from its children.
func leaf(n Node) string {
	switch n := n.(type) {
	case *Str:
		return strconv.Quote(n.Value)
	case *Const:
		return n.Value
	case *Regexp:
		return "/" + n.Pattern + "/" + n.Flags
	case *Name:
		return n.ID
	case *Attr:
		return "." + n.Name
	case *Slot:
		return ":" + n.Spec
	case *Binary:
		return n.Op
	case *Unary:
		return n.Op
	case *Slice:
		return "[:" + strconv.FormatBool(n.Low == nil)
	case *Index, *List:
		return "["
	case *Record:
		return "{"
	case *Spread:
		return "*"
	}
	return ""
}
