package lower

import (
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

type javascript struct {
	source
	inFunction bool
	// types are the statements that declare only a type.
	types map[ir.Stmt]bool
}

// block appends the statements directly inside n.
func (j *javascript) block(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	for child := range n.Children() {
		out = j.stmt(out, child)
	}
	return out
}

func (j *javascript) stmt(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	at := n.Range()
	if !j.enter() {
		return append(out, &ir.Other{Range: at})
	}
	defer j.leave()
	switch n.Kind() {
	case "expression_statement", "sequence_expression", "statement_block", "else_clause", "try_statement", "finally_clause",
		"lexical_declaration", "variable_declaration", syntax.Error:
		return j.block(out, n)
	case "variable_declarator":
		return j.declarator(out, n)
	case "assignment_expression":
		return j.assignment(out, n)
	case "return_statement":
		return append(out, &ir.Return{Range: at, X: j.optional(n.Child(0))})
	case "if_statement":
		return j.ifChain(out, n)
	case "switch_statement":
		return j.switchChain(out, n)
	case "for_in_statement":
		loop := &ir.Loop{Range: at, Value: j.expr(n.Field("left")), Over: j.expr(n.Field("right")), Body: j.stmt(nil, n.Field("body"))}
		if n.Has("in") {
			loop.Key, loop.Value = loop.Value, nil
		}
		return append(out, loop)
	case "for_statement":
		out = j.stmt(out, n.Field("initializer"))
		loop := &ir.Loop{Range: at, Body: j.stmt(j.stmt(nil, n.Field("body")), n.Field("increment"))}
		if cond := n.Field("condition"); cond.Kind() != "empty_statement" {
			loop.While = j.optional(cond)
		}
		return append(out, loop)
	case "while_statement", "do_statement":
		return append(out, &ir.Loop{Range: at, While: j.expr(n.Field("condition")), Body: j.stmt(nil, n.Field("body"))})
	case "catch_clause":
		var body []ir.Stmt
		if caught := n.Field("parameter"); caught.Exists() {
			body = append(body, &ir.Assign{Range: caught.Range(), Target: j.expr(caught), Value: &ir.Other{Range: caught.Range()}, Declares: true})
		}
		return append(out, &ir.If{Range: at, Then: j.block(body, n.Field("body"))})
	case "throw_statement":
		return append(out, &ir.Jump{Range: at, Raises: true})
	case "break_statement", "continue_statement":
		return append(out, &ir.Jump{Range: at})
	case "labeled_statement", "with_statement", "internal_module", "module":
		return j.stmt(out, n.Field("body"))
	case "function_declaration", "generator_function_declaration":
		return append(out, declare(n, j.function(n)))
	case "class_declaration", "abstract_class_declaration":
		return append(out, declare(n, j.class(n)))
	case "interface_declaration", "type_alias_declaration":
		declaration := declare(n, j.typeDeclaration(n))
		j.types[declaration] = true
		return append(out, declaration)
	case "enum_declaration":
		return append(out, declare(n, j.enum(n.Field("body"))))
	case "import_statement":
		return j.imports(out, n)
	case "export_statement":
		return j.exports(out, n)
	case "", "empty_statement", "debugger_statement", "function_signature", "ambient_declaration", "import_alias", syntax.Missing:
		return out
	}
	return append(out, j.expr(n))
}

func declare(n syntax.Node, value ir.Expr) *ir.Assign {
	name := nameOf(n.Field("name"))
	return &ir.Assign{Range: n.Range(), Target: name, Value: named(value, name), Declares: true}
}

func (j *javascript) declarator(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	assign := &ir.Assign{Range: n.Range(), Target: j.expr(n.Field("name")), Type: j.typeOf(n.Field("type"), 0), Declares: true}
	assign.Value = named(j.optional(n.Field("value")), assign.Target)
	if !j.inFunction {
		if imports := required(assign); imports != nil {
			return append(out, imports...)
		}
	}
	return append(out, assign)
}

func (j *javascript) lazily(n syntax.Node) func() []ir.Stmt {
	return func() []ir.Stmt { return j.stmt(nil, n) }
}

func (j *javascript) ifChain(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	var arms []arm
	end := n.Range().End
	for ; n.Kind() == "if_statement"; n = n.Field("alternative").Child(0) {
		arms = append(arms, arm{start: n.Range().Start, cond: j.expr(n.Field("condition")), body: j.lazily(n.Field("consequence"))})
	}
	if n.Exists() {
		arms = append(arms, arm{otherwise: true, body: j.lazily(n)})
	}
	return j.chain(out, arms, end)
}

func (j *javascript) switchChain(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	out, value := subject(out, j.expr(n.Field("value")))
	var arms []arm
	var conds []ir.Expr // of the empty cases that fall through to the next
	var next arm
	for clause := range n.Field("body").Children() {
		if len(conds) == 0 {
			next.start = clause.Range().Start
		}
		switch clause.Kind() {
		case "switch_case":
			conds = append(conds, equals(value, j.expr(clause.Field("value"))))
		case "switch_default":
			next.otherwise = true
		}
		if !clause.Field("body").Exists() {
			continue
		}
		next.cond, next.body = anyOf(conds), func() []ir.Stmt { return j.caseBody(clause) }
		arms, conds, next = append(arms, next), nil, arm{}
	}
	return j.chain(out, arms, n.Range().End)
}

func (j *javascript) caseBody(clause syntax.Node) []ir.Stmt {
	var body []ir.Stmt
	for child := range clause.Children() {
		if child.Role() == "body" {
			body = j.stmt(body, child)
		}
	}
	return j.withoutBreaks(body)
}
