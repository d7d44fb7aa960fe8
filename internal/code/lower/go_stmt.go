package lower

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

func (g *golang) block(out []ir.Stmt, list []ast.Stmt) []ir.Stmt {
	for _, stmt := range list {
		out = g.stmt(out, stmt)
	}
	return out
}

func (g *golang) stmt(out []ir.Stmt, stmt ast.Stmt) []ir.Stmt {
	if stmt == nil {
		return out
	}
	at := g.at(stmt)
	if !g.enter() {
		return append(out, &ir.Other{Range: at})
	}
	defer g.leave()
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok && isIdent(call.Fun, "panic") {
			return append(out, &ir.Jump{Range: at, Raises: true})
		}
		return append(out, g.expr(s.X))
	case *ast.AssignStmt:
		assign := &ir.Assign{Range: at, Target: g.tuple(s.Lhs), Declares: s.Tok == token.DEFINE}
		assign.Value = named(g.tuple(s.Rhs), assign.Target)
		assign.Op = strings.TrimRight(s.Tok.String(), ":=")
		return append(out, assign)
	case *ast.IncDecStmt:
		return append(out, &ir.Assign{Range: at, Target: g.expr(s.X), Op: s.Tok.String()[:1], Value: &ir.Const{Range: at, Value: "1"}})
	case *ast.DeclStmt:
		return g.decl(out, s.Decl)
	case *ast.ReturnStmt:
		return append(out, &ir.Return{Range: at, X: g.tuple(s.Results)})
	case *ast.BlockStmt:
		return g.block(out, s.List)
	case *ast.LabeledStmt:
		return g.stmt(out, s.Stmt)
	case *ast.IfStmt:
		out = g.stmt(out, s.Init)
		return append(out, &ir.If{Range: at, Cond: g.expr(s.Cond), Then: g.block(nil, s.Body.List), Else: g.stmt(nil, s.Else)})
	case *ast.ForStmt:
		out = g.stmt(out, s.Init)
		return append(out, &ir.Loop{Range: at, While: g.expr(s.Cond), Body: g.stmt(g.block(nil, s.Body.List), s.Post)})
	case *ast.RangeStmt:
		return append(out, &ir.Loop{Range: at, Key: g.expr(s.Key), Value: g.expr(s.Value), Over: g.expr(s.X), Body: g.block(nil, s.Body.List)})
	case *ast.SwitchStmt:
		return g.switchChain(g.stmt(out, s.Init), s)
	case *ast.TypeSwitchStmt:
		return g.typeSwitch(g.stmt(out, s.Init), s)
	case *ast.SelectStmt:
		return g.selectChain(out, s)
	case *ast.BranchStmt:
		if s.Tok == token.BREAK || s.Tok == token.CONTINUE {
			return append(out, &ir.Jump{Range: at})
		}
	case *ast.SendStmt:
		return append(out, &ir.Binary{Range: at, Op: "<-", X: g.expr(s.Chan), Y: g.expr(s.Value)})
	case *ast.GoStmt:
		if call, ok := g.expr(s.Call).(*ir.Call); ok {
			return append(out, &ir.Spawn{Range: at, Call: call})
		}
	case *ast.DeferStmt:
		return append(out, g.expr(s.Call))
	case *ast.BadStmt:
		return append(out, &ir.Other{Range: at})
	}
	return out
}

func isIdent(x ast.Expr, name string) bool {
	id, ok := x.(*ast.Ident)
	return ok && id.Name == name
}

// caseArm is a clause whose body follows the statements in first.
func (g *golang) caseArm(clause ast.Stmt, first []ir.Stmt, body []ast.Stmt, otherwise bool) arm {
	return arm{start: g.at(clause).Start, otherwise: otherwise, body: func() []ir.Stmt { return g.withoutBreaks(g.block(first, body)) }}
}

func (g *golang) switchChain(out []ir.Stmt, s *ast.SwitchStmt) []ir.Stmt {
	out, value := subject(out, g.expr(s.Tag))
	var arms []arm
	for _, stmt := range s.Body.List {
		clause := stmt.(*ast.CaseClause)
		var conds []ir.Expr
		for _, option := range clause.List {
			cond := g.expr(option)
			if value != nil {
				cond = equals(value, cond)
			}
			conds = append(conds, cond)
		}
		a := g.caseArm(clause, nil, clause.Body, conds == nil)
		a.cond = anyOf(conds)
		arms = append(arms, a)
	}
	return g.chain(out, arms, g.at(s).End)
}

func (g *golang) typeSwitch(out []ir.Stmt, s *ast.TypeSwitchStmt) []ir.Stmt {
	var target, value ir.Expr
	if guard, ok := s.Assign.(*ast.AssignStmt); ok {
		target = g.tuple(guard.Lhs)
		out, value = subject(out, g.tuple(guard.Rhs))
	} else {
		out = g.stmt(out, s.Assign)
	}
	var arms []arm
	for _, stmt := range s.Body.List {
		clause := stmt.(*ast.CaseClause)
		var first []ir.Stmt
		if name, ok := target.(*ir.Name); ok {
			narrowed := value
			if len(clause.List) == 1 && !isIdent(clause.List[0], "nil") {
				narrowed = cast(value.Pos(), value, g.typeOf(clause.List[0], 0))
			}
			first = []ir.Stmt{&ir.Assign{Range: g.at(s.Assign), Target: name, Value: narrowed, Declares: true}}
		}
		arms = append(arms, g.caseArm(clause, first, clause.Body, clause.List == nil))
	}
	return g.chain(out, arms, g.at(s).End)
}

func (g *golang) selectChain(out []ir.Stmt, s *ast.SelectStmt) []ir.Stmt {
	var arms []arm
	for _, stmt := range s.Body.List {
		clause := stmt.(*ast.CommClause)
		arms = append(arms, g.caseArm(clause, g.stmt(nil, clause.Comm), clause.Body, clause.Comm == nil))
	}
	return g.chain(out, arms, g.at(s).End)
}
