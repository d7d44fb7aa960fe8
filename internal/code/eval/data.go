package eval

import (
	"github.com/ctxls/ctxls/internal/tree"
)

// dataModule is a member of an imported JSON or text file.
func (v *Value) dataModule(name string) *Value {
	content := v.fileText(v.Name)
	if tree.SyntaxOf(v.Name) != tree.FrontMatter {
		content = v.data(v.Name)
	}
	if name == "default" {
		return content
	}
	return content.member(name)
}

func (s Site) data(name string) *Value {
	doc, err := tree.Load(s.frame.e.view, name)
	if err != nil {
		return s.unknown()
	}
	return s.dataValue(doc.Root())
}

func (s Site) dataValue(n *tree.Node) *Value {
	var items []*Item
	for _, child := range n.Children() {
		item := s.item(once(func() *Value { return s.dataValue(child) }))
		item.Name = child.Name()
		items = append(items, item)
	}
	switch n.Kind() {
	case tree.Map:
		return s.record(items)
	case tree.List:
		return s.list(items, nil)
	case tree.String:
		return &Value{Kind: Text, Site: s, Pieces: []*Piece{{Site: s, Span: n.Span(), Text: n.Text()}}}
	case tree.Null:
		return s.nothing().Value()
	}
	return &Value{Kind: Scalar, Site: s, Name: n.Scalar()}
}
