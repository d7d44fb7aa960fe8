package lower

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

func (j *javascript) optional(n syntax.Node) ir.Expr {
	if !n.Exists() {
		return nil
	}
	return j.expr(n)
}

func (j *javascript) expr(n syntax.Node) ir.Expr {
	at := n.Range()
	if !j.enter() {
		return &ir.Other{Range: at}
	}
	defer j.leave()
	switch n.Kind() {
	case "identifier", "this", "super", "import", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return nameOf(n)
	case "member_expression", "nested_identifier":
		return &ir.Attr{Range: at, X: j.expr(n.Field("object")), Name: n.Field("property").Text()}
	case "nested_type_identifier":
		return &ir.Attr{Range: at, X: j.expr(n.Field("module")), Name: n.Field("name").Text()}
	case "meta_property":
		object, property, _ := strings.Cut(n.Text(), ".")
		return &ir.Attr{Range: at, X: &ir.Name{Range: ir.Range{Start: at.Start, End: at.Start + len(object)}, ID: object}, Name: property}
	case "subscript_expression":
		return &ir.Index{Range: at, X: j.expr(n.Field("object")), Key: j.expr(n.Field("index"))}
	case "call_expression":
		return j.call(n)
	case "new_expression":
		return &ir.Call{Range: at, Fn: j.expr(n.Field("constructor")), Args: j.fields(n.Field("arguments")), New: true}
	case "string":
		return &ir.Str{Range: at, Value: stringValue(n)}
	case "template_string":
		return j.template(n, false)
	case "number", "true", "false":
		return &ir.Const{Range: at, Value: n.Text()}
	case "null", "undefined":
		return &ir.Const{Range: at, Value: "nil"}
	case "regex":
		return &ir.Regexp{Range: at, Pattern: n.Field("pattern").Text(), Flags: n.Field("flags").Text()}
	case "object", "object_pattern":
		return &ir.Record{Range: at, Fields: j.fields(n)}
	case "array", "array_pattern":
		return j.list(n)
	case "spread_element", "rest_pattern":
		return &ir.Spread{Range: at, X: j.expr(n.Child(0))}
	case "assignment_pattern", "object_assignment_pattern":
		return &ir.Binary{Range: at, Op: "??", X: j.expr(n.Field("left")), Y: j.expr(n.Field("right"))}
	case "binary_expression":
		op := n.Operator()
		if op == "===" || op == "!==" {
			op = op[:2]
		}
		return &ir.Binary{Range: at, Op: op, X: j.expr(n.Field("left")), Y: j.expr(n.Field("right"))}
	case "unary_expression", "await_expression":
		if op := n.Operator(); op == "!" || op == "-" || op == "typeof" || op == "await" {
			return &ir.Unary{Range: at, Op: op, X: j.expr(n.Child(0))}
		}
	case "ternary_expression":
		return &ir.Cond{Range: at, If: j.expr(n.Field("condition")), Then: j.expr(n.Field("consequence")), Else: j.expr(n.Field("alternative"))}
	case "assignment_expression", "augmented_assignment_expression":
		target := j.expr(n.Field("left"))
		assign := &ir.Assign{Range: at, Target: target, Value: named(j.expr(n.Field("right")), target)}
		if n.Has("using") {
			assign.Declares = true
		} else {
			assign.Op = strings.TrimSuffix(n.Operator(), "=")
		}
		return assign
	case "update_expression":
		op := "+"
		if n.Has("--") {
			op = "-"
		}
		return &ir.Assign{Range: at, Target: j.expr(n.Field("argument")), Op: op, Value: &ir.Const{Range: at, Value: "1"}}
	case "parenthesized_expression":
		if !n.Has(syntax.Error) {
			return j.expr(n.Child(0))
		}
	case "non_null_expression", "satisfies_expression", "instantiation_expression", "generic_type", "computed_property_name":
		return j.expr(n.Child(0))
	case "as_expression":
		return cast(at, j.expr(n.Child(0)), j.typeOf(n.Child(1), 0))
	case "type_assertion":
		return cast(at, j.expr(n.Child(1)), j.typeOf(n.Child(0).Child(0), 0))
	case "arrow_function", "function_expression", "generator_function":
		return j.function(n)
	case "class":
		return j.class(n)
	case "yield_expression":
		x := j.optional(n.Child(0))
		if x != nil && n.Has("*") {
			x = &ir.Spread{Range: x.Pos(), X: x}
		}
		return &ir.Yield{Range: at, X: x}
	}
	return &ir.Other{Range: at, Inside: j.inside(n)}
}

// inside lowers the expressions within something that has no form of its own.
func (j *javascript) inside(n syntax.Node) []ir.Expr {
	var exprs []ir.Expr
	for child := range n.Children() {
		if kind := child.Kind(); kind != "jsx_closing_element" && kind != "property_identifier" {
			exprs = append(exprs, j.expr(child))
		}
	}
	return exprs
}

func (j *javascript) call(n syntax.Node) ir.Expr {
	fn, args := n.Field("function"), n.Field("arguments")
	if fn.Kind() == "await_expression" { // the grammar reads await f<T>(x) as (await f)<T>(x)
		callee := fn.Child(0)
		call := &ir.Call{Range: ir.Range{Start: callee.Range().Start, End: n.Range().End}, Fn: j.expr(callee), Args: j.fields(args)}
		return &ir.Unary{Range: n.Range(), Op: "await", X: call}
	}
	call := &ir.Call{Range: n.Range(), Fn: j.expr(fn)}
	if args.Kind() == "template_string" {
		call.Args = []ir.Field{positional(j.template(args, fn.Text() == "String.raw"))}
	} else {
		call.Args = j.fields(args)
	}
	return call
}

// fields lowers the arguments of a call or the entries of an object.
func (j *javascript) fields(n syntax.Node) []ir.Field {
	var fields []ir.Field
	for child := range n.Children() {
		field := ir.Field{Range: child.Range()}
		switch child.Kind() {
		case "pair", "pair_pattern":
			field.Key = j.key(child.Field("key"))
			field.Value = named(j.expr(child.Field("value")), field.Key)
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			field.Key, field.Value = keyOf(child), nameOf(child)
		case "object_assignment_pattern":
			field.Key, field.Value = keyOf(child.Field("left")), j.expr(child)
		case "method_definition":
			if child.Has("set") {
				continue
			}
			field.Key = j.key(child.Field("name"))
			field.Value = named(j.function(child), field.Key)
		default:
			field.Value = j.expr(child)
		}
		fields = append(fields, field)
	}
	return fields
}

func (j *javascript) key(n syntax.Node) ir.Expr {
	if kind := n.Kind(); kind == "property_identifier" || kind == "private_property_identifier" {
		return keyOf(n)
	}
	return j.expr(n)
}

func (j *javascript) list(n syntax.Node) ir.Expr {
	list := &ir.List{Range: n.Range()}
	filled := false
	for child := range n.All() {
		switch {
		case child.Named():
			list.Items = append(list.Items, j.expr(child))
		case !filled:
			list.Items = append(list.Items, &ir.Name{Range: child.Range(), ID: "_"})
		}
		filled = child.Named()
	}
	return list
}

func stringValue(n syntax.Node) string {
	text := n.Text()
	if text == "" {
		return ""
	}
	return unescape(strings.TrimSuffix(text[1:], text[:1]), ir.JavaScript)
}

func (j *javascript) template(n syntax.Node, raw bool) ir.Expr {
	var parts []ir.Expr
	start := n.Range().Start + 1
	runTo := func(end int) {
		if end <= start {
			return
		}
		value := unixLines(j.text[start:end])
		if !raw {
			value = unescape(value, ir.JavaScript)
		}
		parts = append(parts, &ir.Str{Range: ir.Range{Start: start, End: end}, Value: value})
	}
	for child := range n.Children() {
		if child.Kind() == "template_substitution" {
			runTo(child.Range().Start)
			parts = append(parts, &ir.Slot{Range: child.Range(), X: j.expr(child.Child(0))})
			start = child.Range().End
		}
	}
	runTo(n.Range().Start + len(strings.TrimSuffix(n.Text(), "`")))
	return joined(n.Range(), parts)
}
