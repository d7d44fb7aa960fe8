package eval

import (
	"iter"
	"path"
	"strings"

	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/modules"
	"github.com/ctxls/ctxls/internal/workspace"
)

// global is a top-level name of the file or its Go package, or else a built-in.
func (f *frame) global(name string, use ir.Node) *Value {
	top := f.e.moduleOf(f.unit)
	if v := top.export(name, 0); v != nil {
		return v
	}
	at := f.at(use)
	switch name {
	case "__file__", "__filename":
		return at.projectPath(f.unit.Source.Path)
	case "__dirname":
		return at.projectPath(path.Dir(f.unit.Source.Path))
	}
	if f.language() == ir.Go {
		if v := f.e.packageMember(path.Dir(f.unit.Source.Path), name); v != nil {
			return v
		}
	}
	return &Value{Kind: Symbol, Site: at, Name: name}
}

// export is a top-level name of the module, with all that its functions may add.
func (f *frame) export(name string, hops int) *Value {
	if def := f.unit.Globals[name]; def != nil {
		return f.withGlobalWrites(name, def)
	}
	for _, imported := range f.unit.Imports {
		if imported.Name != "*" || hops > 3 {
			continue
		}
		target, ok := modules.Resolve(f.e.view, f.unit.Source.Path, imported.Module)
		if !ok || !f.e.mayExport(target, name) {
			continue
		}
		if module := f.e.module(target); module != nil {
			if v := module.export(name, hops+1); v != nil {
				return v
			}
		}
	}
	return nil
}

// mayExport spares parsing each file behind a barrel of re-exports.
func (e *Evaluator) mayExport(file, name string) bool {
	text := e.textOf(file)
	return strings.Contains(text, name) || strings.Contains(text, "export *") || strings.Contains(text, "import *")
}

func (e *Evaluator) textOf(name string) string {
	if file, err := e.view.Read(name); err == nil {
		return file.Text
	}
	return ""
}

// globalKey is the memo key of a global's final value.
type globalKey struct {
	ir.Range
	name string
}

func (f *frame) withGlobalWrites(name string, def ir.Node) *Value {
	key := globalKey{name: name}
	if v := f.memo[key]; v != nil {
		return v
	}
	v := f.shared(def)
	f.memo[key] = v
	if v.Kind >= Func {
		return v
	}
	for _, stmt := range f.unit.Body {
		if assign, ok := stmt.(*ir.Assign); ok {
			stmt = assign.Value
		}
		fn, ok := stmt.(*ir.Func)
		if !ok || !strings.Contains(f.unit.Text(fn), name) {
			continue
		}
		if changed := f.unit.Summary(fn).Changed[name]; changed != nil && !hasParam(fn, name) {
			writer := f.enter(fn, nil)
			v = writer.afterWrite(v, writer.shared(changed), name)
			f.memo[key] = v
		}
	}
	return v
}

func hasParam(fn *ir.Func, name string) bool {
	for _, p := range fn.Params {
		if p.Name() == name {
			return true
		}
	}
	return fn.Receiver != nil && fn.Receiver.Name() == name
}

// afterWrite merges a field or a global with its value after one call of this
// function, which may come at any time.
func (f *frame) afterWrite(before, after *Value, name string) *Value {
	if count := countOf(f.fn, name, before); count != nil {
		return f.at(count).unknown(f.at(count).tally())
	}
	if grew(before, after) {
		after = withOrder(before, after, f.callOrder(0))
	}
	return either(before, after)
}

// countOf finds the statement by which a function counts a variable up or down.
func countOf(fn *ir.Func, name string, before *Value) (count *ir.Assign) {
	number := before.Is(Scalar) && !before.IsNil()
	ir.Walk(fn, func(n ir.Node) bool {
		if s, ok := n.(*ir.Assign); ok && ir.LastName(s.Target) == name && (flow.Counts(s) || number && s.Op == "+") {
			count = s
		}
		return count == nil
	})
	return count
}

func (f *frame) imported(n *ir.Import) *Value {
	module, name := n.Module, n.Name
	if f.language() == ir.Python && name == "" && n.As == n.Module {
		module, _, _ = strings.Cut(module, ".") // import a.b binds a
	}
	v := f.at(n).importModule(module)
	switch {
	case name == "" || name == "default" && v.Kind == Symbol:
		return v
	case v.Kind == Symbol:
		return f.at(n).symbol(v.Name + "." + name)
	}
	return v.member(name)
}

func (s Site) importModule(module string) *Value {
	if target, ok := modules.Resolve(s.frame.e.view, s.Unit().Source.Path, module); ok {
		return &Value{Kind: Module, Site: s, Name: target}
	}
	if s.frame.language() == ir.Go {
		return s.symbol(flow.PackageName(module))
	}
	return s.symbol(strings.TrimSuffix(strings.TrimPrefix(module, "node:"), "/promises"))
}

func (s Site) symbol(name string) *Value { return &Value{Kind: Symbol, Site: s, Name: name} }

func (v *Value) moduleMember(name string) *Value {
	e := v.frame.e
	if v.frame.language() == ir.Go {
		return e.packageMember(v.Name, name)
	}
	if !workspace.IsSource(v.Name) && e.view.IsFile(v.Name) {
		return v.dataModule(name)
	}
	dir := v.Name
	if module := e.module(v.Name); module != nil {
		if member := module.export(name, 0); member != nil && (member.Kind != Unknown || module.language() != ir.Python || !isImport(member.Node)) {
			return member
		}
		if module.language() != ir.Python {
			if name == "default" {
				return v
			}
			return module.export("default", 0).member(name) // module.exports = {…}
		}
		dir = path.Dir(v.Name)
	}
	for _, submodule := range []string{name + ".py", name + "/__init__.py", name} {
		if target := path.Join(dir, submodule); e.view.IsFile(target) || e.view.IsDir(target) {
			return &Value{Kind: Module, Site: v.Site, Name: target}
		}
	}
	return nil
}

// isImport is true of "from . import x" in a package's own __init__, which names a submodule.
func isImport(n ir.Node) bool {
	_, ok := n.(*ir.Import)
	return ok
}

func (e *Evaluator) packageMember(dir, name string) *Value {
	for module := range e.packageFiles(dir, name, declaresInGo) {
		if v := module.export(name, 0); v != nil {
			return v
		}
	}
	return nil
}

// packageFiles yields the files of a Go package that mention a name and pass a
// test of their text, which is far cheaper than parsing them.
func (e *Evaluator) packageFiles(dir, name string, test func(text, name string) bool) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for _, file := range e.view.Mentions(name) {
			if !strings.HasPrefix(file, dir) && dir != "." || path.Dir(file) != dir || path.Ext(file) != ".go" || !test(e.textOf(file), name) {
				continue
			}
			if module := e.module(file); module != nil && !yield(module) {
				return
			}
		}
	}
}

func declaresInGo(text, name string) bool {
	return occurs(text, name, func(before, after string) bool {
		switch before {
		case "func ", "type ", "var ", "const ":
			return true
		}
		return before == "\t" && strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " :=")
	})
}

// occurs reports whether test accepts what is before and after the word on one of its lines.
func occurs(text, word string, test func(before, after string) bool) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(word)
		if start > 0 && isWordByte(text[start-1]) || from < len(text) && isWordByte(text[from]) {
			continue
		}
		before := text[max(start-200, 0):start]
		after, _, _ := strings.Cut(text[from:min(from+200, len(text))], "\n")
		if test(before[strings.LastIndexByte(before, '\n')+1:], after) {
			return true
		}
	}
}

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }
