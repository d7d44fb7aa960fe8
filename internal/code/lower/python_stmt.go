package lower

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

type python struct{ source }

// block appends the statements directly inside n.
func (p *python) block(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	for child := range n.Children() {
		out = p.stmt(out, child)
	}
	return out
}

func (p *python) stmt(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	at := n.Range()
	if !p.enter() {
		return append(out, &ir.Other{Range: at})
	}
	defer p.leave()
	switch n.Kind() {
	case "expression_statement":
		for child := range n.Children() {
			out = append(out, p.expr(child))
		}
		return out
	case "return_statement":
		return append(out, &ir.Return{Range: at, X: p.optional(n.Child(0))})
	case "if_statement":
		return p.ifChain(out, n)
	case "match_statement":
		return p.match(out, n)
	case "for_statement":
		loop := &ir.Loop{Range: at, Value: p.expr(n.Field("left")), Over: p.expr(n.Field("right")), Body: p.block(nil, n.Field("body"))}
		return p.block(append(out, loop), n.Field("alternative"))
	case "while_statement":
		loop := &ir.Loop{Range: at, While: p.expr(n.Field("condition")), Body: p.block(nil, n.Field("body"))}
		return p.block(append(out, loop), n.Field("alternative"))
	case "block", "try_statement", "else_clause", "finally_clause", "with_statement", "with_clause":
		return p.block(out, n)
	case "with_item":
		return append(out, p.expr(n.Field("value")))
	case "except_clause":
		return append(out, p.handler(n))
	case "function_definition", "class_definition":
		return append(out, p.definition(n, at, nil))
	case "decorated_definition":
		return p.decorated(out, n)
	case "import_statement", "import_from_statement":
		return p.imports(out, n)
	case "raise_statement":
		return append(out, &ir.Jump{Range: at, Raises: true})
	case "break_statement", "continue_statement":
		return append(out, &ir.Jump{Range: at})
	case "global_statement", "nonlocal_statement":
		outer := &ir.Outer{Range: at}
		for name := range n.Children() {
			outer.Names = append(outer.Names, name.Text())
		}
		return append(out, outer)
	case "type_alias_statement":
		return append(out, p.typeAlias(n))
	case "pass_statement", "future_import_statement", syntax.Missing:
		return out
	case syntax.Error:
		return p.block(out, n)
	}
	return append(out, p.expr(n))
}

func (p *python) lazily(block syntax.Node) func() []ir.Stmt {
	return func() []ir.Stmt { return p.block(nil, block) }
}

func (p *python) ifChain(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	branch := func(n syntax.Node) arm {
		return arm{start: n.Range().Start, cond: p.expr(n.Field("condition")), body: p.lazily(n.Field("consequence"))}
	}
	arms := []arm{branch(n)}
	for child := range n.Children() {
		switch child.Kind() {
		case "elif_clause":
			arms = append(arms, branch(child))
		case "else_clause":
			arms = append(arms, arm{otherwise: true, body: p.lazily(child)})
		}
	}
	return p.chain(out, arms, n.Range().End)
}

func (p *python) match(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	out, value := subject(out, p.tuple(n, "subject"))
	var arms []arm
	for clause := range n.Field("body").Children() {
		if clause.Kind() != "case_clause" {
			continue
		}
		a := arm{start: clause.Range().Start, body: p.lazily(clause.Field("consequence"))}
		pattern, guard := clause.Child(0), clause.Field("guard")
		switch {
		case clause.Has(","):
		case pattern.Text() == "_":
			a.cond, a.otherwise = p.optional(guard.Child(0)), !guard.Exists()
		default:
			a.cond = p.caseTest(value, pattern.Child(0))
			if a.cond != nil && guard.Exists() {
				a.cond = &ir.Binary{Range: span(pattern.Range(), guard.Range()), Op: "&&", X: a.cond, Y: p.expr(guard.Child(0))}
			}
		}
		arms = append(arms, a)
	}
	return p.chain(out, arms, n.Range().End)
}

// caseTest is the condition of a pattern made of plain values, else nil.
func (p *python) caseTest(value ir.Expr, pattern syntax.Node) ir.Expr {
	options := []syntax.Node{pattern}
	if pattern.Kind() == "union_pattern" {
		options = options[:0]
		for option := range pattern.Children() {
			options = append(options, option)
		}
	}
	var conds []ir.Expr
	for _, option := range options {
		switch option.Kind() {
		case "string", "integer", "float", "true", "false", "none":
			if start := option.Range().Start; start > 0 && p.text[start-1] == '-' {
				return nil
			}
		case "dotted_name":
			if !option.Child(1).Exists() { // a bare name captures
				return nil
			}
		default:
			return nil
		}
		conds = append(conds, equals(value, p.expr(option)))
	}
	return anyOf(conds)
}

func (p *python) handler(n syntax.Node) ir.Stmt {
	var body []ir.Stmt
	alias := n.Field("alias")
	if !alias.Exists() {
		alias = n.Field("value").Field("alias").Child(0)
	}
	if alias.Exists() {
		body = append(body, &ir.Assign{Range: alias.Range(), Target: p.expr(alias), Value: &ir.Other{Range: alias.Range()}})
	}
	return &ir.If{Range: n.Range(), Then: p.block(body, n.Find("block"))}
}

func (p *python) imports(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	from := dotted(n.Field("module_name"))
	if n.Has("wildcard_import") {
		return append(out, &ir.Import{Range: n.Range(), Module: from, Name: "*"})
	}
	for child := range n.Children() {
		if child.Role() != "name" {
			continue
		}
		name := dotted(child)
		as := name
		if child.Kind() == "aliased_import" {
			name, as = dotted(child.Field("name")), child.Field("alias").Text()
		}
		if n.Kind() == "import_statement" {
			out = append(out, &ir.Import{Range: n.Range(), Module: name, As: as})
		} else {
			out = append(out, &ir.Import{Range: n.Range(), Module: from, Name: name, As: as})
		}
	}
	return out
}

// dotted is a module's name without the spaces and line breaks that it may hold.
func dotted(n syntax.Node) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(n.Text(), `\`, "")), "")
}

func (p *python) typeAlias(n syntax.Node) ir.Stmt {
	left := n.Field("left")
	id, _, _ := strings.Cut(left.Text(), "[")
	name := &ir.Name{Range: left.Range(), ID: id}
	return &ir.Assign{Range: n.Range(), Target: name, Value: named(&ir.Class{Range: n.Range(), Underlying: pythonType(n.Field("right").Text(), 0)}, name)}
}

func (p *python) decorated(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	var decorators []ir.Expr
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			decorators = append(decorators, p.expr(child.Child(0)))
		}
	}
	return append(out, p.definition(n.Field("definition"), n.Range(), decorators))
}

func (p *python) definition(n syntax.Node, at ir.Range, decorators []ir.Expr) ir.Stmt {
	name := nameOf(n.Field("name"))
	doc, body := docstring(p.block(nil, n.Field("body")))
	if n.Kind() == "class_definition" {
		class := &ir.Class{Range: at, Decorators: decorators, Doc: doc, Body: body}
		for base := range n.Field("superclasses").Children() {
			switch base.Kind() {
			case "keyword_argument":
			case "subscript": // type arguments
				class.Bases = append(class.Bases, p.expr(base.Field("value")))
			default:
				class.Bases = append(class.Bases, p.expr(base))
			}
		}
		return &ir.Assign{Range: at, Target: name, Value: named(class, name)}
	}
	params := n.Field("parameters")
	fn := &ir.Func{Range: at, Params: p.params(params), ParamsRange: params.Range(), Decorators: decorators, Doc: doc, Body: body, Async: n.Has("async")}
	if result := n.Field("return_type"); result.Exists() {
		fn.Results = []*ir.Param{{Range: result.Range(), Type: pythonType(result.Text(), 0)}}
	}
	return &ir.Assign{Range: at, Target: name, Value: named(fn, name)}
}

func docstring(body []ir.Stmt) (*ir.Str, []ir.Stmt) {
	if len(body) > 0 {
		if doc, ok := body[0].(*ir.Str); ok {
			return doc, body[1:]
		}
	}
	return nil, body
}

func (p *python) params(n syntax.Node) []*ir.Param {
	var params []*ir.Param
	for child := range n.Children() {
		param := &ir.Param{Range: child.Range(), Type: pythonType(child.Field("type").Text(), 0), Default: p.optional(child.Field("value"))}
		target := child
		switch child.Kind() {
		case "keyword_separator", "positional_separator", syntax.Error:
			continue
		case "typed_parameter", "default_parameter", "typed_default_parameter":
			target = child.Child(0)
		}
		param.Rest, param.Keywords = target.Kind() == "list_splat_pattern", target.Kind() == "dictionary_splat_pattern"
		if param.Rest || param.Keywords {
			target = target.Child(0)
		}
		param.Target = p.expr(target)
		params = append(params, param)
	}
	return params
}
