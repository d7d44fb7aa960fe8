package eval

import (
	"path"
	"slices"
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
	case "Infinity":
		if f.e.inTool {
			return at.noBound()
		}
	case "__dirname":
		return at.projectPath(path.Dir(f.unit.Source.Path))
	}
	if f.language() == ir.Go && !slices.Contains([]string{"len", "append", "error", "any", "int", "min", "max"}, name) {
		if v := f.packageMember(path.Dir(f.unit.Source.Path), name); v != nil {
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
		return v.frame.packageMember(v.Name, name)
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

func (f *frame) packageMember(dir, name string) *Value {
	for module := range f.modules(search{word: name, as: goDeclaration, dir: dir}) {
		if v := module.export(name, 0); v != nil {
			return v
		}
	}
	return nil
}
