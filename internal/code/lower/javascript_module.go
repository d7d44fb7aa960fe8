package lower

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower/syntax"
)

// module lowers a whole file. A type may share its name with a value, as a
// schema and its inferred type often do; the value then keeps the name.
func (j *javascript) module(root syntax.Node) []ir.Stmt {
	j.types = map[ir.Stmt]bool{}
	body := j.block(nil, root)
	if len(j.types) == 0 {
		return body
	}
	values := map[string]bool{}
	for _, stmt := range body {
		if !j.types[stmt] {
			values[boundName(stmt)] = true
		}
	}
	return slices.DeleteFunc(body, func(stmt ir.Stmt) bool { return j.types[stmt] && values[boundName(stmt)] })
}

func boundName(stmt ir.Stmt) string {
	if assign, ok := stmt.(*ir.Assign); ok {
		if name, ok := assign.Target.(*ir.Name); ok {
			return name.ID
		}
	}
	return ""
}

// word is an identifier, or the value of a string that stands for one.
func word(n syntax.Node) string {
	if n.Kind() == "string" {
		return stringValue(n)
	}
	return n.Text()
}

// specifier reads "name" or "name as alias".
func specifier(n syntax.Node) (name, as string) {
	// The grammar takes the name "default" for a keyword, which has no role.
	name, as = "default", "default"
	if given := n.Field("name"); given.Exists() {
		name = word(given)
	}
	if alias := n.Field("alias"); alias.Exists() {
		return name, word(alias)
	}
	if n.Has("as") {
		return name, as
	}
	return name, name
}

func (j *javascript) imports(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	if clause := n.Find("import_require_clause"); clause.Exists() {
		return append(out, &ir.Import{Range: n.Range(), Module: word(clause.Field("source")), As: clause.Child(0).Text()})
	}
	before := len(out)
	add := func(name, as string) {
		out = append(out, &ir.Import{Range: n.Range(), Module: word(n.Field("source")), Name: name, As: as})
	}
	for child := range n.Find("import_clause").Children() {
		switch child.Kind() {
		case "identifier":
			add("default", child.Text())
		case "namespace_import":
			add("", child.Child(0).Text())
		case "named_imports":
			for item := range child.Children() {
				if item.Kind() == "import_specifier" {
					add(specifier(item))
				}
			}
		}
	}
	if len(out) == before {
		add("", "")
	}
	return out
}

func (j *javascript) exports(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	at, from := n.Range(), n.Field("source")
	export := func(name string, value ir.Expr) {
		target := &ir.Name{Range: ir.Range{Start: at.Start, End: at.Start}, ID: name}
		out = append(out, &ir.Assign{Range: at, Target: target, Value: value})
	}
	switch declaration := n.Field("declaration"); {
	case declaration.Exists():
		before := len(out)
		out = j.stmt(out, declaration)
		if len(out) == before {
			break
		}
		if assign, ok := out[before].(*ir.Assign); ok {
			if class, ok := assign.Value.(*ir.Class); ok {
				class.Decorators = append(j.decorators(n), class.Decorators...)
			}
		}
		if name := declaration.Field("name"); n.Has("default") && name.Exists() {
			export("default", nameOf(name))
		}
	case n.Has("export_clause"):
		for item := range n.Find("export_clause").Children() {
			switch name, as := specifier(item); {
			case item.Kind() != "export_specifier":
			case from.Exists():
				out = append(out, &ir.Import{Range: at, Module: word(from), Name: name, As: as})
			case name != as:
				export(as, &ir.Name{Range: item.Child(0).Range(), ID: name})
			}
		}
	case n.Has("namespace_export"):
		out = append(out, &ir.Import{Range: at, Module: word(from), As: word(n.Find("namespace_export").Child(0))})
	case from.Exists():
		out = append(out, &ir.Import{Range: at, Module: word(from), Name: "*"})
	case n.Field("value").Exists():
		export("default", j.expr(n.Field("value")))
	case n.Has("="):
		export("default", j.expr(n.Child(0)))
	}
	return out
}

// assignment appends an assignment statement, which may be a CommonJS export.
func (j *javascript) assignment(out []ir.Stmt, n syntax.Node) []ir.Stmt {
	stmt, left := j.expr(n), n.Field("left")
	assign, ok := stmt.(*ir.Assign)
	if !ok || j.inFunction || left.Kind() != "member_expression" {
		return append(out, stmt)
	}
	if left.Text() == "module.exports" {
		assign.Target = &ir.Name{Range: left.Range(), ID: "default"}
	} else if strings.TrimPrefix(left.Field("object").Text(), "module.") == "exports" {
		name := nameOf(left.Field("property"))
		if value, ok := assign.Value.(*ir.Name); ok && value.ID == name.ID {
			return out
		}
		assign.Target = name
	}
	return append(out, assign)
}

// required turns a declaration from a require call into imports, if it is one.
func required(assign *ir.Assign) []ir.Stmt {
	value, member := assign.Value, ""
	if attr, ok := value.(*ir.Attr); ok {
		value, member = attr.X, attr.Name
	}
	module, ok := requiredModule(value)
	if !ok {
		return nil
	}
	if name, ok := assign.Target.(*ir.Name); ok {
		return []ir.Stmt{&ir.Import{Range: assign.Range, Module: module, Name: member, As: name.ID}}
	}
	pattern, ok := assign.Target.(*ir.Record)
	if !ok || member != "" {
		return nil
	}
	var imports []ir.Stmt
	for _, field := range pattern.Fields {
		key, isPlain := field.Key.(*ir.Str)
		name, isName := field.Value.(*ir.Name)
		if !isPlain || !isName {
			return nil
		}
		imports = append(imports, &ir.Import{Range: assign.Range, Module: module, Name: key.Value, As: name.ID})
	}
	return imports
}

func requiredModule(x ir.Expr) (string, bool) {
	call, ok := x.(*ir.Call)
	if !ok || len(call.Args) != 1 {
		return "", false
	}
	fn, isName := call.Fn.(*ir.Name)
	module, isText := call.Args[0].Value.(*ir.Str)
	if !isName || !isText || fn.ID != "require" {
		return "", false
	}
	return module.Value, true
}
