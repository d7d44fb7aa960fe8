package lower

import (
	"go/ast"
	"go/token"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// tuple lowers no value to nil, one to itself, and several to a List.
func (g *golang) tuple(exprs []ast.Expr) ir.Expr {
	switch len(exprs) {
	case 0:
		return nil
	case 1:
		return g.expr(exprs[0])
	}
	list := &ir.List{Range: span(g.at(exprs[0]), g.at(exprs[len(exprs)-1]))}
	for _, x := range exprs {
		list.Items = append(list.Items, g.expr(x))
	}
	return list
}

func (g *golang) expr(expr ast.Expr) ir.Expr { return g.exprOfType(expr, nil) }

// exprOfType lowers an expression; elided is the type of a literal that gives none.
func (g *golang) exprOfType(expr, elided ast.Expr) ir.Expr {
	if expr == nil {
		return nil
	}
	at := g.at(expr)
	if !g.enter() {
		return &ir.Other{Range: at}
	}
	defer g.leave()
	switch x := expr.(type) {
	case *ast.Ident:
		if x.Name == "nil" || x.Name == "true" || x.Name == "false" {
			return &ir.Const{Range: at, Value: x.Name}
		}
		return &ir.Name{Range: at, ID: x.Name}
	case *ast.BasicLit:
		if x.Kind == token.STRING || x.Kind == token.CHAR {
			return &ir.Str{Range: at, Value: unquote(x.Value)}
		}
		return &ir.Const{Range: at, Value: x.Value}
	case *ast.SelectorExpr:
		return &ir.Attr{Range: at, X: g.expr(x.X), Name: x.Sel.Name}
	case *ast.CallExpr:
		return g.call(at, x)
	case *ast.CompositeLit:
		if x.Type != nil {
			elided = x.Type
		}
		return g.composite(at, elided, x.Elts)
	case *ast.BinaryExpr:
		return &ir.Binary{Range: at, Op: x.Op.String(), X: g.expr(x.X), Y: g.expr(x.Y)}
	case *ast.UnaryExpr:
		switch x.Op {
		case token.AND, token.ADD:
			return g.expr(x.X)
		case token.NOT, token.SUB, token.ARROW:
			return &ir.Unary{Range: at, Op: x.Op.String(), X: g.expr(x.X)}
		}
		return &ir.Other{Range: at, Inside: []ir.Expr{g.expr(x.X)}}
	case *ast.StarExpr:
		return g.expr(x.X)
	case *ast.ParenExpr:
		return g.expr(x.X)
	case *ast.IndexListExpr:
		return g.expr(x.X)
	case *ast.IndexExpr:
		if id, ok := x.X.(*ast.Ident); ok && g.funcs[id.Name] || g.isType(x.Index) {
			return g.expr(x.X)
		}
		return &ir.Index{Range: at, X: g.expr(x.X), Key: g.expr(x.Index)}
	case *ast.SliceExpr:
		return &ir.Slice{Range: at, X: g.expr(x.X), Low: g.expr(x.Low), High: g.expr(x.High)}
	case *ast.TypeAssertExpr:
		return cast(at, g.expr(x.X), g.typeOf(x.Type, 0))
	case *ast.FuncLit:
		return g.function(x, x.Type, x.Body)
	}
	return &ir.Other{Range: at}
}

// isType reports whether x is a type, as far as one file can tell.
func (g *golang) isType(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	case *ast.StarExpr:
		id, ok := x.X.(*ast.Ident)
		return ok && g.isType(id)
	case *ast.Ident:
		t := goNamedType(x.Name)
		return t == nil || t.Kind != ir.NamedType || g.types[x.Name] != nil
	}
	return false
}

func (g *golang) call(at ir.Range, x *ast.CallExpr) ir.Expr {
	if len(x.Args) > 0 && (isIdent(x.Fun, "make") || isIdent(x.Fun, "new")) {
		switch withoutTypeArguments(x.Args[0]).(type) {
		case *ast.BasicLit, *ast.CallExpr, *ast.CompositeLit, *ast.BinaryExpr: // new of a value
			return g.expr(x.Args[0])
		}
		return g.composite(at, x.Args[0], nil)
	}
	if len(x.Args) == 1 && g.isType(x.Fun) {
		return cast(at, g.expr(x.Args[0]), g.typeOf(x.Fun, 0))
	}
	fn := x.Fun
	if generic, ok := fn.(*ast.IndexExpr); ok && g.isImported(generic.X) {
		fn = generic.X
	}
	call := &ir.Call{Range: at, Fn: g.expr(fn), Args: make([]ir.Field, len(x.Args))}
	for i, arg := range x.Args {
		field := ir.Field{Range: g.at(arg), Value: g.expr(arg)}
		if x.Ellipsis.IsValid() && i == len(x.Args)-1 {
			field.End = min(max(field.End, int(x.Ellipsis)+2), len(g.text))
			field.Value = &ir.Spread{Range: field.Range, X: field.Value}
		}
		call.Args[i] = field
	}
	return call
}

func (g *golang) isImported(x ast.Expr) bool {
	selector, ok := x.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	pkg, ok := selector.X.(*ast.Ident)
	return ok && g.packages[pkg.Name]
}

// underlying looks through the names that this file gives to other types.
func (g *golang) underlying(t ast.Expr) ast.Expr {
	for range maxTypeDepth {
		t = withoutTypeArguments(t)
		id, ok := t.(*ast.Ident)
		if !ok || g.types[id.Name] == nil {
			break
		}
		t = g.types[id.Name]
	}
	return t
}

func (g *golang) composite(at ir.Range, t ast.Expr, elements []ast.Expr) ir.Expr {
	declared := g.typeOf(t, 0)
	var valueType ast.Expr
	isMap := false
	switch shape := g.underlying(t).(type) {
	case *ast.ChanType:
		return &ir.List{Range: at, Type: declared}
	case *ast.ArrayType:
		list := &ir.List{Range: at, Type: declared}
		for _, element := range elements {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			list.Items = append(list.Items, g.exprOfType(element, shape.Elt))
		}
		return list
	case *ast.MapType:
		valueType, isMap = shape.Value, true
	}
	record := &ir.Record{Range: at, Type: declared}
	for _, element := range elements {
		field := ir.Field{Range: g.at(element)}
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
			if id, ok := pair.Key.(*ast.Ident); ok && !isMap {
				field.Key = &ir.Str{Range: g.at(id), Value: id.Name}
			} else {
				field.Key = g.expr(pair.Key)
			}
		}
		field.Value = named(g.exprOfType(element, valueType), field.Key)
		record.Fields = append(record.Fields, field)
	}
	return record
}
