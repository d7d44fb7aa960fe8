package lower

import (
	"strconv"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

// function lowers any kind of function, method or method signature.
func (j *javascript) function(n syntax.Node) *ir.Func {
	outer := j.inFunction
	j.inFunction = true
	defer func() { j.inFunction = outer }()

	fn := &ir.Func{Range: n.Range(), Arrow: n.Kind() == "arrow_function", Async: n.Has("async")}
	if name := n.Field("name"); name.Kind() == "identifier" {
		fn.Name, fn.NameRange = name.Text(), name.Range()
	}
	if only := n.Field("parameter"); only.Exists() {
		fn.Params, fn.ParamsRange = []*ir.Param{{Range: only.Range(), Target: nameOf(only)}}, only.Range()
	} else {
		j.params(fn, n.Field("parameters"))
	}
	if result := n.Field("return_type"); result.Exists() {
		fn.Results = []*ir.Param{{Range: result.Child(0).Range(), Type: j.typeOf(result, 0)}}
	}
	if getter := n.Find("get"); getter.Exists() {
		fn.Decorators = append(fn.Decorators, &ir.Name{Range: getter.Range(), ID: "property"})
	}
	if static := n.Find("static"); static.Exists() {
		fn.Decorators = append(fn.Decorators, &ir.Name{Range: static.Range(), ID: "staticmethod"})
	}
	if body := n.Field("body"); body.Kind() == "statement_block" {
		fn.Body = j.block(fn.Body, body)
	} else if body.Exists() {
		fn.Body = returning(j.expr(body))
	}
	return fn
}

// params fills in the parameters, and starts the body with any parameter properties.
func (j *javascript) params(fn *ir.Func, n syntax.Node) {
	fn.ParamsRange = n.Range()
	for child := range n.Children() {
		target := child.Field("pattern")
		if !target.Exists() || target.Kind() == "this" {
			continue
		}
		param := &ir.Param{
			Range: child.Range(), Type: j.typeOf(child.Field("type"), 0), Default: j.optional(child.Field("value")),
			Rest: target.Kind() == "rest_pattern", Optional: child.Kind() == "optional_parameter",
		}
		if param.Rest {
			target = target.Child(0)
		}
		param.Target = j.expr(target)
		fn.Params = append(fn.Params, param)
		if child.Has("accessibility_modifier") || child.Has("readonly") || child.Has("override_modifier") {
			property := &ir.Attr{Range: target.Range(), X: &ir.Name{Range: target.Range(), ID: "this"}, Name: target.Text()}
			fn.Body = append(fn.Body, &ir.Assign{Range: child.Range(), Target: property, Value: nameOf(target), Type: param.Type})
		}
	}
}

func (j *javascript) decorators(n syntax.Node) []ir.Expr {
	var decorators []ir.Expr
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			decorators = append(decorators, j.expr(child.Child(0)))
		}
	}
	return decorators
}

func (j *javascript) class(n syntax.Node) *ir.Class {
	name := n.Field("name")
	class := &ir.Class{Range: n.Range(), Name: name.Text(), NameRange: name.Range(), Decorators: j.decorators(n)}
	for clause := range n.Find("class_heritage").Children() {
		j.bases(class, clause)
	}
	j.members(class, n.Field("body"))
	return class
}

func (j *javascript) bases(class *ir.Class, clause syntax.Node) {
	for base := range clause.Children() {
		if base.Kind() != "type_arguments" {
			class.Bases = append(class.Bases, j.expr(base))
		}
	}
}

func (j *javascript) members(class *ir.Class, body syntax.Node) {
	var decorators []ir.Expr // a method's come before it, as its siblings
	for n := range body.Children() {
		member := &ir.Assign{Range: n.Range(), Declares: true}
		switch kind := n.Kind(); kind {
		case "decorator":
			decorators = append(decorators, j.expr(n.Child(0)))
			continue
		case "method_definition", "abstract_method_signature", "method_signature":
			if kind == "method_signature" && !class.Interface { // an overload
				continue
			}
			method := j.function(n)
			method.Decorators, decorators = append(decorators, method.Decorators...), nil
			member.Value = method
		case "public_field_definition", "property_signature":
			member.Value, member.Type = j.optional(n.Field("value")), j.typeOf(n.Field("type"), 0)
		default:
			continue
		}
		name := n.Field("name")
		if name.Kind() == "string" {
			member.Target = &ir.Name{Range: name.Range(), ID: stringValue(name)}
		} else {
			member.Target = nameOf(name)
		}
		member.Value = named(member.Value, member.Target)
		if n.Has("set") { // it must not take the getter's place
			class.Body = append(class.Body, member.Value)
		} else {
			class.Body = append(class.Body, member)
		}
	}
}

func (j *javascript) typeDeclaration(n syntax.Node) *ir.Class {
	class := &ir.Class{Range: n.Range(), Interface: true}
	j.bases(class, n.Find("extends_type_clause"))
	j.members(class, n.Field("body"))
	switch value := n.Field("value"); value.Kind() {
	case "":
	case "object_type", "intersection_type":
		j.intersect(class, value)
	default:
		class.Interface, class.Underlying = false, j.typeOf(value, 0)
	}
	return class
}

// intersect gives class the members of each object type in n, and the rest as bases.
func (j *javascript) intersect(class *ir.Class, n syntax.Node) {
	if !j.enter() {
		return
	}
	defer j.leave()
	switch n.Kind() {
	case "object_type":
		j.members(class, n)
	case "intersection_type":
		for part := range n.Children() {
			j.intersect(class, part)
		}
	case "type_identifier", "nested_type_identifier", "generic_type":
		class.Bases = append(class.Bases, j.expr(n))
	}
}

func (j *javascript) enum(body syntax.Node) ir.Expr {
	record := &ir.Record{Range: body.Range()}
	counting := true
	for member := range body.Children() {
		field := ir.Field{Range: member.Range()}
		switch {
		case member.Kind() == "enum_assignment":
			field.Key, field.Value, counting = j.key(member.Field("name")), j.expr(member.Field("value")), false
		case counting:
			field.Key, field.Value = j.key(member), &ir.Const{Range: member.Range(), Value: strconv.Itoa(len(record.Fields))}
		default:
			field.Key, field.Value = j.key(member), &ir.Other{Range: member.Range()}
		}
		record.Fields = append(record.Fields, field)
	}
	return record
}

func (j *javascript) typeOf(n syntax.Node, depth int) *ir.Type {
	if depth > 2*maxTypeDepth {
		return nil
	}
	switch n.Kind() {
	case "type_annotation", "parenthesized_type", "readonly_type", "literal_type":
		return j.typeOf(n.Child(0), depth+1)
	case "predefined_type":
		switch n.Text() {
		case "string":
			return &ir.Type{Kind: ir.StringType}
		case "number":
			return &ir.Type{Kind: ir.NumberType}
		case "boolean":
			return &ir.Type{Kind: ir.BoolType}
		}
	case "string", "template_literal_type":
		return &ir.Type{Kind: ir.StringType}
	case "number":
		return &ir.Type{Kind: ir.NumberType}
	case "true", "false":
		return &ir.Type{Kind: ir.BoolType}
	case "array_type":
		return &ir.Type{Kind: ir.ListType, Elem: j.typeOf(n.Child(0), depth+1)}
	case "tuple_type":
		return &ir.Type{Kind: ir.ListType}
	case "object_type":
		if index := n.Child(0); index.Kind() == "index_signature" {
			return &ir.Type{Kind: ir.MapType, Elem: j.typeOf(index.Field("type"), depth+1)}
		}
	case "union_type":
		return j.union(n, depth)
	case "type_identifier", "nested_type_identifier":
		return &ir.Type{Name: n.Text()}
	case "generic_type":
		return j.generic(n.Field("name").Text(), n.Field("type_arguments"), depth)
	}
	return nil
}

func (j *javascript) union(n syntax.Node, depth int) *ir.Type {
	var types []*ir.Type
	for pending := []syntax.Node{n}; len(pending) > 0; pending = pending[1:] {
		for option := range pending[0].Children() {
			if text := option.Text(); option.Kind() == "union_type" {
				pending = append(pending, option)
			} else if text != "undefined" && text != "null" && text != "void" {
				types = append(types, j.typeOf(option, depth+1))
			}
		}
	}
	return oneType(types)
}

func (j *javascript) generic(name string, args syntax.Node, depth int) *ir.Type {
	switch name {
	case "Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit":
		return j.typeOf(args.Child(0), depth+1)
	case "Array", "ReadonlyArray", "Iterable", "Iterator", "IterableIterator", "Generator",
		"AsyncIterable", "AsyncIterator", "AsyncIterableIterator", "AsyncGenerator":
		return &ir.Type{Kind: ir.ListType, Elem: j.typeOf(args.Child(0), depth+1)}
	case "Set", "ReadonlySet":
		return &ir.Type{Kind: ir.SetType, Elem: j.typeOf(args.Child(0), depth+1)}
	case "Map", "ReadonlyMap", "Record":
		return &ir.Type{Kind: ir.MapType, Elem: j.typeOf(args.Child(1), depth+1)}
	case "ReturnType", "Parameters", "InstanceType", "Extract", "Exclude":
		return nil
	}
	return &ir.Type{Name: name}
}
