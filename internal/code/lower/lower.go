// Package lower turns Python, TypeScript, JavaScript and Go source into the form
// of package ir.
package lower

import (
	"path"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

// Language tells a file's language by its name. It is zero for any other file.
func Language(name string) ir.Language {
	switch extension(name) {
	case ".py", ".pyi":
		return ir.Python
	case ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx":
		return ir.JavaScript
	case ".go":
		return ir.Go
	}
	return 0
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// File lowers a source file, keeping what it can of one that does not parse. A
// file in another language comes back empty. It is safe for concurrent use, and
// faster when a path comes again after a small edit.
func File(path, text string) *ir.File {
	file := lowerWhole(path, text)
	if file.Errors != nil {
		recoverRest(file, path, text)
	}
	return file
}

func lowerWhole(path, text string) *ir.File {
	file := &ir.File{Language: Language(path)}
	switch file.Language {
	case ir.Python:
		if root, ok := parse(file, syntax.Python(), path, text); ok {
			p := python{source{text: text}}
			file.Body = p.block(nil, root)
		}
	case ir.JavaScript:
		ext := extension(path)
		file.TypeScript = strings.Contains(ext, "ts")
		grammar := syntax.TSX
		if file.TypeScript && ext != ".tsx" {
			grammar = syntax.TypeScript
		}
		if root, ok := parse(file, grammar(), path, text); ok {
			j := javascript{source: source{text: text}}
			file.Body = j.module(root)
		}
	case ir.Go:
		lowerGo(file, text)
	}
	return file
}

func parse(file *ir.File, grammar *syntax.Grammar, path, text string) (root syntax.Node, ok bool) {
	tree := grammar.Parse(path, text)
	if tree == nil {
		file.Errors = []ir.Range{{End: len(text)}}
		return root, false
	}
	file.Errors = tree.Errors()
	return tree.Root(), true
}

// maxDepth bounds the nesting of the result, and so the recursion of whatever
// reads it. Anything deeper becomes an empty Other.
const maxDepth = 500

// source is what the three lowerings share.
type source struct {
	text  string
	depth int
}

// enter goes one level down, if there is room; leave undoes a successful enter.
func (s *source) enter() bool {
	if s.depth >= maxDepth {
		return false
	}
	s.depth++
	return true
}

func (s *source) leave() { s.depth-- }

// An arm is one branch of a chain of Ifs. Its body is lowered late, at the depth
// that the chain has reached by then.
type arm struct {
	start     int
	cond      ir.Expr
	otherwise bool
	body      func() []ir.Stmt
}

// chain appends the arms as nested Ifs that all end at end.
func (s *source) chain(out []ir.Stmt, arms []arm, end int) []ir.Stmt {
	var otherwise func() []ir.Stmt
	tail, depth := &out, s.depth
	defer func() { s.depth = depth }()
	for _, a := range arms {
		if a.otherwise {
			otherwise = a.body
			continue
		}
		branch := &ir.If{Range: ir.Range{Start: a.start, End: end}, Cond: a.cond, Then: a.body()}
		*tail = append(*tail, branch)
		// A very long chain goes on as a sequence, which only loses that its arms exclude each other.
		if s.depth < maxDepth/2 {
			s.depth++
			tail = &branch.Else
		}
	}
	if otherwise != nil {
		*tail = append(*tail, otherwise()...)
	}
	return out
}

// subject prepares what a switch compares, so that each arm can refer to it. One
// that does more than name a value is first bound to a name of its own.
func subject(out []ir.Stmt, x ir.Expr) ([]ir.Stmt, ir.Expr) {
	plain := true
	ir.Walk(x, func(n ir.Node) bool {
		switch n.(type) {
		case *ir.Name, *ir.Attr, *ir.Index, *ir.Str, *ir.Const, *ir.Unary:
		default:
			plain = false
		}
		return plain
	})
	if plain {
		return out, x
	}
	name := &ir.Name{Range: x.Pos(), ID: "switch@" + strconv.Itoa(x.Pos().Start)}
	return append(out, &ir.Assign{Range: x.Pos(), Target: name, Value: x, Declares: true}), name
}

func equals(subject, value ir.Expr) ir.Expr {
	return &ir.Binary{Range: value.Pos(), Op: "==", X: subject, Y: value}
}

// anyOf joins conditions with "||", as a balanced tree so that it stays shallow.
func anyOf(conds []ir.Expr) ir.Expr {
	switch len(conds) {
	case 0:
		return nil
	case 1:
		return conds[0]
	}
	x, y := anyOf(conds[:len(conds)/2]), anyOf(conds[len(conds)/2:])
	return &ir.Binary{Range: span(x.Pos(), y.Pos()), Op: "||", X: x, Y: y}
}

// withoutBreaks rewrites the body of a switch arm so that it needs no break,
// which would otherwise read as leaving the enclosing loop.
func (s *source) withoutBreaks(body []ir.Stmt) []ir.Stmt {
	if !s.enter() {
		return body
	}
	defer s.leave()
	for i, stmt := range body {
		if s.isBreak(stmt) {
			return body[:i]
		}
		branch, ok := stmt.(*ir.If)
		if !ok {
			continue
		}
		leaves := len(branch.Then) > 0 && s.isBreak(branch.Then[len(branch.Then)-1])
		if leaves {
			branch.Else = append(branch.Else, body[i+1:]...)
			branch.End = body[len(body)-1].Pos().End
		}
		branch.Then, branch.Else = s.withoutBreaks(branch.Then), s.withoutBreaks(branch.Else)
		if leaves {
			return body[:i+1]
		}
	}
	return body
}

func (s *source) isBreak(stmt ir.Stmt) bool {
	jump, ok := stmt.(*ir.Jump)
	return ok && strings.TrimRight(s.text[jump.Start:jump.End], "; \t") == "break"
}

func span(first, last ir.Range) ir.Range {
	return ir.Range{Start: min(first.Start, last.Start), End: max(first.End, last.End)}
}

func nameOf(n syntax.Node) *ir.Name { return &ir.Name{Range: n.Range(), ID: n.Text()} }

func keyOf(n syntax.Node) *ir.Str { return &ir.Str{Range: n.Range(), Value: n.Text()} }

func positional(x ir.Expr) ir.Field { return ir.Field{Range: x.Pos(), Value: x} }

// named gives an anonymous function or class the name of the variable or key
// that it is assigned to, and returns it.
func named(value, target ir.Expr) ir.Expr {
	var name string
	switch target := target.(type) {
	case *ir.Name:
		name = target.ID
	case *ir.Attr:
		name = target.Name
	case *ir.Str:
		name = target.Value
	default:
		return value
	}
	switch value := value.(type) {
	case *ir.Func:
		if value.Name == "" {
			value.Name, value.NameRange = name, target.Pos()
		}
	case *ir.Class:
		if value.Name == "" {
			value.Name, value.NameRange = name, target.Pos()
		}
	}
	return value
}

// cast keeps a cast to a named or container type and drops any other.
func cast(at ir.Range, x ir.Expr, to *ir.Type) ir.Expr {
	if to == nil || to.Kind > ir.MapType {
		return x
	}
	return &ir.Typed{Range: at, X: x, Type: to}
}

// oneType is the type that all the alternatives of a union share, if any.
func oneType(alternatives []*ir.Type) *ir.Type {
	if len(alternatives) == 0 {
		return nil
	}
	first := alternatives[0]
	for _, t := range alternatives[1:] {
		if first == nil || t == nil || t.Kind != first.Kind || t.Name != first.Name {
			return nil
		}
	}
	return first
}

func returning(x ir.Expr) []ir.Stmt { return []ir.Stmt{&ir.Return{Range: x.Pos(), X: x}} }
