package lower

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

type golang struct {
	source
	// The file's own top-level names, which settle what the syntax leaves open.
	types    map[string]ast.Expr
	funcs    map[string]bool
	packages map[string]bool
}

func lowerGo(file *ir.File, text string) {
	mode := parser.SkipObjectResolution | parser.AllErrors
	if strings.Contains(text, "//go:embed") {
		mode |= parser.ParseComments
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), "", text, mode)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			file.Errors = append(file.Errors, ir.Range{Start: e.Pos.Offset, End: min(e.Pos.Offset+1, len(text))})
		}
	}
	file.Package = parsed.Name.Name
	g := &golang{source: source{text: text}, types: map[string]ast.Expr{}, funcs: map[string]bool{}, packages: map[string]bool{}}
	for _, decl := range parsed.Decls {
		g.note(decl)
	}
	for _, decl := range parsed.Decls {
		file.Body = g.decl(file.Body, decl)
	}
}

func (g *golang) note(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			g.funcs[decl.Name.Name] = true
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				g.types[spec.Name.Name] = spec.Type
			case *ast.ImportSpec:
				if spec.Name != nil {
					g.packages[spec.Name.Name] = true
				} else {
					g.packages[path.Base(unquote(spec.Path.Value))] = true
				}
			}
		}
	}
}

// at is a node's range. The parser's guesses for broken code can lie outside the file.
func (g *golang) at(n ast.Node) ir.Range {
	start := min(max(int(n.Pos())-1, 0), len(g.text))
	return ir.Range{Start: start, End: min(max(int(n.End())-1, start), len(g.text))}
}

func unquote(literal string) string {
	value, _ := strconv.Unquote(literal) // a bad literal is already among the file's errors
	return value
}

func (g *golang) name(id *ast.Ident) *ir.Name { return &ir.Name{Range: g.at(id), ID: id.Name} }

func (g *golang) decl(out []ir.Stmt, decl ast.Decl) []ir.Stmt {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		fn, name := g.function(decl, decl.Type, decl.Body), g.name(decl.Name)
		named(fn, name)
		if receivers := g.params(decl.Recv); len(receivers) > 0 {
			fn.Receiver = receivers[0]
			return append(out, fn)
		}
		return append(out, &ir.Assign{Range: fn.Range, Target: name, Value: fn, Declares: true})
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			out = g.spec(out, decl, spec)
		}
	}
	return out
}

func (g *golang) spec(out []ir.Stmt, decl *ast.GenDecl, spec ast.Spec) []ir.Stmt {
	at := g.at(spec)
	if !decl.Lparen.IsValid() {
		at = g.at(decl)
	}
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		imported := &ir.Import{Range: at, Module: unquote(spec.Path.Value)}
		if spec.Name != nil && spec.Name.Name == "." {
			imported.Name = "*"
		} else if spec.Name != nil {
			imported.As = spec.Name.Name
		}
		return append(out, imported)
	case *ast.TypeSpec:
		name := g.name(spec.Name)
		return append(out, &ir.Assign{Range: at, Target: name, Value: named(g.class(at, spec.Type), name), Declares: true})
	case *ast.ValueSpec:
		declared := g.typeOf(spec.Type, 0)
		if len(spec.Values) == 1 && len(spec.Names) > 1 {
			targets := &ir.List{Range: span(g.at(spec.Names[0]), g.at(spec.Names[len(spec.Names)-1]))}
			for _, id := range spec.Names {
				targets.Items = append(targets.Items, g.name(id))
			}
			return append(out, &ir.Assign{Range: at, Target: targets, Value: g.expr(spec.Values[0]), Declares: true})
		}
		for i, id := range spec.Names {
			assign := &ir.Assign{Range: at, Target: g.name(id), Type: declared, Declares: true, Embed: embedPattern(decl.Doc, spec.Doc)}
			if i < len(spec.Values) {
				assign.Value = named(g.expr(spec.Values[i]), assign.Target)
			} else if decl.Tok == token.CONST { // it repeats the line above, with the next iota
				assign.Value = &ir.Other{Range: g.at(id)}
			}
			out = append(out, assign)
		}
	}
	return out
}

// embedPattern is the patterns of the go:embed directives, separated by spaces.
func embedPattern(groups ...*ast.CommentGroup) string {
	var patterns []string
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if pattern, ok := strings.CutPrefix(comment.Text, "//go:embed "); ok {
				patterns = append(patterns, strings.Trim(pattern, " \t\"`"))
			}
		}
	}
	return strings.Join(patterns, " ")
}

func (g *golang) class(at ir.Range, t ast.Expr) *ir.Class {
	class := &ir.Class{Range: at}
	var members *ast.FieldList
	switch t := t.(type) {
	case *ast.StructType:
		members = t.Fields
	case *ast.InterfaceType:
		members, class.Interface = t.Methods, true
	default:
		class.Underlying = g.typeOf(t, 0)
		return class
	}
	for _, field := range members.List {
		if len(field.Names) == 0 {
			class.Bases = append(class.Bases, g.expr(withoutTypeArguments(field.Type)))
		}
		for _, id := range field.Names {
			member := &ir.Assign{Range: g.at(field), Target: g.name(id), Type: g.typeOf(field.Type, 0), Declares: true}
			if signature, ok := field.Type.(*ast.FuncType); ok && class.Interface {
				member.Value = named(g.function(field, signature, nil), member.Target)
			}
			class.Body = append(class.Body, member)
		}
	}
	return class
}

func (g *golang) function(whole ast.Node, signature *ast.FuncType, body *ast.BlockStmt) *ir.Func {
	fn := &ir.Func{Range: g.at(whole), Params: g.params(signature.Params), Results: g.params(signature.Results)}
	if signature.Params != nil {
		fn.ParamsRange = g.at(signature.Params)
	}
	if body != nil {
		fn.Body = g.block(nil, body.List)
	}
	return fn
}

func (g *golang) params(list *ast.FieldList) []*ir.Param {
	if list == nil {
		return nil
	}
	var params []*ir.Param
	for _, field := range list.List {
		_, rest := field.Type.(*ast.Ellipsis)
		at, declared := g.at(field), g.typeOf(field.Type, 0)
		if len(field.Names) == 0 {
			params = append(params, &ir.Param{Range: at, Type: declared, Rest: rest})
		}
		for _, id := range field.Names {
			params = append(params, &ir.Param{Range: at, Target: g.name(id), Type: declared, Rest: rest})
		}
	}
	return params
}

// withoutTypeArguments strips a type down to its name, if it has one.
func withoutTypeArguments(t ast.Expr) ast.Expr {
	for {
		switch outer := t.(type) {
		case *ast.StarExpr:
			t = outer.X
		case *ast.ParenExpr:
			t = outer.X
		case *ast.IndexExpr:
			t = outer.X
		case *ast.IndexListExpr:
			t = outer.X
		default:
			return t
		}
	}
}

// typeOf lowers a type. Channels and iterators are lists that keep the name
// "chan", "iter.Seq" or "iter.Seq2", since a range over them differs.
func (g *golang) typeOf(t ast.Expr, depth int) *ir.Type {
	if depth > maxTypeDepth {
		return nil
	}
	switch bare := withoutTypeArguments(t).(type) {
	case *ast.Ident:
		return goNamedType(bare.Name)
	case *ast.SelectorExpr:
		pkg, ok := bare.X.(*ast.Ident)
		if !ok {
			return nil
		}
		lowered := &ir.Type{Name: pkg.Name + "." + bare.Sel.Name}
		if generic, ok := t.(*ast.IndexExpr); ok && lowered.Name == "iter.Seq" {
			lowered.Kind, lowered.Elem = ir.ListType, g.typeOf(generic.Index, depth+1)
		} else if generic, ok := t.(*ast.IndexListExpr); ok && lowered.Name == "iter.Seq2" {
			lowered.Kind, lowered.Elem = ir.ListType, g.typeOf(generic.Indices[len(generic.Indices)-1], depth+1)
		}
		return lowered
	case *ast.ArrayType:
		if elem, ok := bare.Elt.(*ast.Ident); ok && elem.Name == "byte" {
			return &ir.Type{Kind: ir.StringType}
		}
		return &ir.Type{Kind: ir.ListType, Elem: g.typeOf(bare.Elt, depth+1)}
	case *ast.Ellipsis:
		return &ir.Type{Kind: ir.ListType, Elem: g.typeOf(bare.Elt, depth+1)}
	case *ast.ChanType:
		return &ir.Type{Kind: ir.ListType, Name: "chan", Elem: g.typeOf(bare.Value, depth+1)}
	case *ast.MapType:
		return &ir.Type{Kind: ir.MapType, Elem: g.typeOf(bare.Value, depth+1)}
	}
	return nil
}

func goNamedType(name string) *ir.Type {
	switch name {
	case "string":
		return &ir.Type{Kind: ir.StringType}
	case "bool":
		return &ir.Type{Kind: ir.BoolType}
	case "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "float32", "float64", "byte", "rune":
		return &ir.Type{Kind: ir.NumberType}
	case "any":
		return nil
	}
	return &ir.Type{Name: name}
}
