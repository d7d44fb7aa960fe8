// Package rewrite writes the edits that fix source code. Each function returns no
// fix where the code has a shape for which its edit would not be sound.
package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// A Source is a file to edit.
type Source struct{ *eval.Unit }

// In starts edits to a file.
func In(unit *eval.Unit) Source { return Source{unit} }

func (s Source) content() string { return s.Source.Text }

func (s Source) newline() string { return text.Newline(s.content()) }

func (s Source) replace(n ir.Node, with string) text.Edit {
	return text.Edit{Span: s.Span(n), New: with}
}

func (s Source) insert(offset int, with string) text.Edit {
	return text.Insert(s.Source.Path, offset, with)
}

// wrap leaves the node itself alone, so that it can take other edits.
func (s Source) wrap(n ir.Node, before, after string) []text.Edit {
	return []text.Edit{s.insert(n.Pos().Start, before), s.insert(n.Pos().End, after)}
}

// parent is the node around n, or nil.
func (s Source) parent(n ir.Node) ir.Node {
	if path := s.Path(n); len(path) >= 2 {
		return path[len(path)-2]
	}
	return nil
}

// awaited is n with the await around it, if it has one.
func (s Source) awaited(n ir.Node) ir.Node {
	if wait, ok := s.parent(n).(*ir.Unary); ok && wait.Op == "await" {
		return wait
	}
	return n
}

// quote writes a plain string with the quotes that the file mostly uses.
func (s Source) quote(value string) string {
	if s.Language != ir.Go && strings.Count(s.content(), "'") > strings.Count(s.content(), `"`) {
		return "'" + value + "'"
	}
	return `"` + value + `"`
}

// separator is what goes between a node and a new neighbour in a list.
func (s Source) separator(n ir.Node) string {
	start := n.Pos().Start
	if indent := text.Indent(s.content(), start); text.LineStart(s.content(), start)+len(indent) == start {
		return "," + s.newline() + indent
	}
	return ", "
}

func fix(title string, edits ...text.Edit) []facts.Fix {
	return []facts.Fix{{Title: title, Edits: edits}}
}

// Boolean writes a constant.
func (s Source) Boolean(value bool) string {
	words := [2]string{"false", "true"}
	if s.Language == ir.Python {
		words = [2]string{"False", "True"}
	}
	if value {
		return words[1]
	}
	return words[0]
}

// Replace puts other code in place of a node.
func (s Source) Replace(title string, n ir.Node, with string) []facts.Fix {
	return fix(title, s.replace(n, with))
}

// AddOption adds a keyword argument or a field after the one whose value is given.
func (s Source) AddOption(title string, after ir.Node, key, value string) []facts.Fix {
	var fields []ir.Field
	entry := key + ": " + value
	switch parent := s.parent(after).(type) {
	case *ir.Call:
		fields, entry = parent.Args, key+"="+value
	case *ir.Record:
		if fields = parent.Fields; s.Language == ir.Python {
			entry = s.quote(key) + ": " + value
		}
	}
	i := slices.IndexFunc(fields, func(f ir.Field) bool { return f.Value == after })
	if i < 0 {
		return nil
	}
	return fix(title, s.insert(fields[i].End, s.separator(fields[i])+entry))
}
