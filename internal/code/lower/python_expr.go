package lower

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

func (p *python) optional(n syntax.Node) ir.Expr {
	if !n.Exists() {
		return nil
	}
	return p.expr(n)
}

func (p *python) expr(n syntax.Node) ir.Expr {
	at := n.Range()
	if !p.enter() {
		return &ir.Other{Range: at}
	}
	defer p.leave()
	switch n.Kind() {
	case "identifier":
		return nameOf(n)
	case "attribute":
		attr := &ir.Attr{Range: at, X: p.expr(n.Field("object")), Name: n.Field("attribute").Text()}
		return liftSpread(attr, &attr.Range, &attr.X)
	case "dotted_name":
		return p.dottedName(n)
	case "call":
		x := p.call(n)
		if call, ok := x.(*ir.Call); ok {
			return liftSpread(call, &call.Range, &call.Fn)
		}
		return x
	case "string":
		return joined(at, p.stringParts(nil, n))
	case "concatenated_string":
		concat := &ir.Concat{Range: at}
		for child := range n.Children() {
			concat.Parts = p.stringParts(concat.Parts, child)
		}
		return concat
	case "integer", "float":
		return &ir.Const{Range: at, Value: n.Text()}
	case "true", "false":
		return &ir.Const{Range: at, Value: n.Kind()}
	case "none":
		return &ir.Const{Range: at, Value: "nil"}
	case "assignment", "augmented_assignment":
		return p.assign(n, n.Field("left"), n.Field("right"))
	case "named_expression":
		return p.assign(n, n.Field("name"), n.Field("value"))
	case "as_pattern":
		return p.assign(n, n.Field("alias").Child(0), n.Child(0))
	case "subscript":
		switch x := p.subscript(n).(type) {
		case *ir.Index:
			return liftSpread(x, &x.Range, &x.X)
		case *ir.Slice:
			return liftSpread(x, &x.Range, &x.X)
		default:
			return x
		}
	case "binary_operator", "boolean_operator":
		return &ir.Binary{Range: at, Op: pythonOperator(n.Operator()), X: p.expr(n.Field("left")), Y: p.expr(n.Field("right"))}
	case "comparison_operator":
		if !n.Child(2).Exists() {
			return &ir.Binary{Range: at, Op: pythonOperator(n.Operator()), X: p.expr(n.Child(0)), Y: p.expr(n.Child(1))}
		}
	case "not_operator", "await", "unary_operator":
		if op := pythonOperator(n.Operator()); op != "+" && op != "~" {
			return &ir.Unary{Range: at, Op: op, X: p.expr(n.Child(0))}
		}
	case "conditional_expression":
		return &ir.Cond{Range: at, Then: p.expr(n.Child(0)), If: p.expr(n.Child(1)), Else: p.expr(n.Child(2))}
	case "parenthesized_expression", "parenthesized_list_splat":
		if !n.Child(1).Exists() {
			return p.expr(n.Child(0))
		}
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return &ir.List{Range: at, Items: p.each(n), Set: n.Kind() == "set"}
	case "list_splat", "dictionary_splat", "list_splat_pattern":
		return &ir.Spread{Range: at, X: p.expr(n.Child(0))}
	case "dictionary":
		return &ir.Record{Range: at, Fields: p.fields(n)}
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return p.comprehension(n)
	case "lambda":
		params := n.Field("parameters")
		return &ir.Func{Range: at, Params: p.params(params), ParamsRange: params.Range(), Body: returning(p.expr(n.Field("body")))}
	case "yield":
		x := p.optional(n.Child(0))
		if x != nil && n.Has("from") {
			x = &ir.Spread{Range: x.Pos(), X: x}
		}
		return &ir.Yield{Range: at, X: x}
	}
	return &ir.Other{Range: at, Inside: p.each(n)}
}

func (p *python) each(n syntax.Node) []ir.Expr {
	var exprs []ir.Expr
	for child := range n.Children() {
		exprs = append(exprs, p.expr(child))
	}
	return exprs
}

// tuple lowers the children with a role: one by itself, or several as a List.
func (p *python) tuple(n syntax.Node, role string) ir.Expr {
	var items []ir.Expr
	for child := range n.Children() {
		if child.Role() == role {
			items = append(items, p.expr(child))
		}
	}
	switch len(items) {
	case 0:
		return &ir.Other{Range: n.Range()}
	case 1:
		return items[0]
	}
	return &ir.List{Range: span(items[0].Pos(), items[len(items)-1].Pos()), Items: items}
}

func (p *python) dottedName(n syntax.Node) ir.Expr {
	if n.Child(maxDepth - p.depth + 1).Exists() {
		return &ir.Other{Range: n.Range()}
	}
	var x ir.Expr = nameOf(n.Child(0))
	for part := range n.Children() {
		if part != n.Child(0) {
			x = &ir.Attr{Range: span(x.Pos(), part.Range()), X: x, Name: part.Text()}
		}
	}
	return x
}

func pythonOperator(op string) string {
	switch op {
	case "and":
		return "&&"
	case "or":
		return "||"
	case "not":
		return "!"
	case "is":
		return "=="
	case "is not":
		return "!="
	}
	return op
}

func (p *python) assign(n, target, value syntax.Node) ir.Expr {
	assign := &ir.Assign{Range: n.Range(), Target: p.expr(target), Type: pythonType(n.Field("type").Text(), 0)}
	assign.Value = named(p.optional(value), assign.Target)
	if n.Kind() == "augmented_assignment" {
		assign.Op = strings.TrimSuffix(n.Operator(), "=")
	}
	return assign
}

func (p *python) call(n syntax.Node) ir.Expr {
	fn, args := n.Field("function"), n.Field("arguments")
	if name := fn.Text(); (name == "cast" || name == "typing.cast") && args.Kind() == "argument_list" {
		if x := args.Child(1); x.Exists() && x.Kind() != "keyword_argument" {
			return cast(n.Range(), p.expr(x), pythonType(args.Child(0).Text(), 0))
		}
	}
	call := &ir.Call{Range: n.Range(), Fn: p.expr(fn)}
	if args.Kind() == "generator_expression" {
		call.Args = []ir.Field{positional(p.expr(args))}
	} else {
		call.Args = p.fields(args)
	}
	return call
}

// fields lowers the arguments of a call or the entries of a dict.
func (p *python) fields(n syntax.Node) []ir.Field {
	var fields []ir.Field
	for child := range n.Children() {
		field := ir.Field{Range: child.Range()}
		switch child.Kind() {
		case "keyword_argument":
			field.Key = keyOf(child.Field("name"))
			field.Value = named(p.expr(child.Field("value")), field.Key)
		case "pair":
			field.Key = p.expr(child.Field("key"))
			field.Value = named(p.expr(child.Field("value")), field.Key)
		default:
			field.Value = p.expr(child)
		}
		fields = append(fields, field)
	}
	return fields
}

func (p *python) subscript(n syntax.Node) ir.Expr {
	x, key := p.expr(n.Field("value")), n.Field("subscript")
	if key.Kind() != "slice" || n.Has(",") {
		return &ir.Index{Range: n.Range(), X: x, Key: p.tuple(n, "subscript")}
	}
	var bounds [3]ir.Expr
	colons := 0
	for child := range key.All() {
		if child.Named() {
			bounds[min(colons, 2)] = p.expr(child)
		} else {
			colons++
		}
	}
	return &ir.Slice{Range: n.Range(), X: x, Low: bounds[0], High: bounds[1]}
}

func (p *python) comprehension(n syntax.Node) ir.Expr {
	c := &ir.Comprehension{Range: n.Range(), Set: n.Kind() == "set_comprehension"}
	if body := n.Field("body"); body.Kind() == "pair" {
		c.Key, c.Value = p.expr(body.Field("key")), p.expr(body.Field("value"))
	} else {
		c.Value = p.expr(body)
	}
	depth := p.depth
	defer func() { p.depth = depth }()
	for child := range n.Children() {
		switch kind := child.Kind(); {
		case kind != "for_in_clause" && kind != "if_clause":
		case !p.enter(): // each clause is evaluated inside the one before
			return &ir.Other{Range: n.Range()}
		case kind == "for_in_clause":
			c.Clauses = append(c.Clauses, &ir.Loop{Range: child.Range(), Value: p.expr(child.Field("left")), Over: p.tuple(child, "right")})
		case len(c.Clauses) > 0:
			loop, cond := c.Clauses[len(c.Clauses)-1], p.expr(child.Child(0))
			if loop.While != nil {
				cond = &ir.Binary{Range: span(loop.While.Pos(), cond.Pos()), Op: "&&", X: loop.While, Y: cond}
			}
			loop.While, loop.End = cond, child.Range().End
		}
	}
	return c
}

// stringParts appends the runs of text and the slots of one literal.
func (p *python) stringParts(parts []ir.Expr, n syntax.Node) []ir.Expr {
	if n.Kind() != "string" {
		return append(parts, &ir.Slot{Range: n.Range(), X: p.expr(n)})
	}
	opening := n.Child(0)
	raw, formatted := strings.ContainsAny(opening.Text(), "rR"), strings.ContainsAny(opening.Text(), "fFtT")
	start := opening.Range().End
	runTo := func(end int) {
		if end <= start {
			return
		}
		value := unixLines(p.text[start:end])
		if formatted {
			value = strings.ReplaceAll(strings.ReplaceAll(value, "{{", "{"), "}}", "}")
		}
		if !raw {
			value = unescape(value, ir.Python)
		}
		parts = append(parts, &ir.Str{Range: ir.Range{Start: start, End: end}, Value: value})
	}
	for child := range n.Children() {
		if child.Kind() == "interpolation" {
			runTo(child.Range().Start)
			spec := strings.TrimPrefix(child.Field("format_specifier").Text(), ":")
			parts = append(parts, &ir.Slot{Range: child.Range(), X: p.expr(child.Field("expression")), Spec: spec})
			start = child.Range().End
		}
	}
	// The grammar's closing token can swallow a raw string's last backslashes.
	quotes := strings.TrimLeft(opening.Text(), "rRbBuUfFtT")
	runTo(n.Range().Start + len(strings.TrimSuffix(n.Text(), quotes)))
	return parts
}

// liftSpread mends the grammar's reading of *f(x) as (*f)(x). operand is the
// first operand of x, and at its range.
func liftSpread(x ir.Expr, at *ir.Range, operand *ir.Expr) ir.Expr {
	spread, ok := (*operand).(*ir.Spread)
	if !ok || spread.X == nil {
		return x
	}
	whole := *at
	*operand, at.Start = spread.X, spread.X.Pos().Start
	return &ir.Spread{Range: whole, X: x}
}
