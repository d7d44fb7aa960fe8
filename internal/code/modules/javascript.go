package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A scriptResolver resolves the imports of TypeScript and JavaScript files.
type scriptResolver struct {
	v *workspace.View
	// typescript means that "./x.js" is x.ts even where both exist.
	typescript bool
}

func resolveJavaScript(v *workspace.View, dir, module string, typescript bool) string {
	r := scriptResolver{v, typescript}
	module, _, _ = strings.Cut(module, "?") // a bundler's ?raw
	switch {
	case module == "." || module == ".." || strings.HasPrefix(module, "./") || strings.HasPrefix(module, "../"):
		if base := path.Base(module); strings.HasSuffix(module, "/") || base == "." || base == ".." {
			return r.folder(path.Join(dir, module))
		}
		return r.fileOrFolder(path.Join(dir, module))
	case module == "" || module[0] == '/' || strings.Contains(module, ":") || isNodeBuiltin(module):
		return ""
	}
	config := compilerOptionsFor(v, dir)
	for _, target := range mapped(config.paths, module) {
		if file := r.fileOrFolder(path.Join(config.pathsBase(), target)); file != "" {
			return file
		}
	}
	own := path.Dir(nearest(v, dir, "package.json"))
	if module[0] == '#' {
		return r.entry(own, mapped(manifest(v, own).Get("imports"), module))
	}
	name, subpath := splitPackage(module)
	wanted := declaredRange(v, dir, name)
	if config.baseURL != "" && wanted == "" {
		if file := r.fileOrFolder(path.Join(config.baseURL, module)); file != "" {
			return file
		}
	}
	if root := closest(dir, packageFolders(v)[name]); root != "" && !strings.HasPrefix(wanted, "npm:") {
		return r.inPackage(root, subpath)
	}
	return ""
}

func splitPackage(module string) (name, subpath string) {
	parts := strings.Split(module, "/")
	count := 1
	if module[0] == '@' {
		count = min(2, len(parts))
	}
	return strings.Join(parts[:count], "/"), strings.Join(parts[count:], "/")
}

func isNodeBuiltin(module string) bool {
	top, _, _ := strings.Cut(module, "/")
	if top != module { // as in fs/promises; any other subpath is not Node's
		return hasWord(" assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 readline/promises"+
			" stream/consumers stream/promises stream/web timers/promises util/types ", module)
	}
	return hasWord(" assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain"+
		" events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream"+
		" string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib ", module)
}

func (r scriptResolver) fileOrFolder(name string) string {
	if file := r.file(name); file != "" {
		return file
	}
	return r.folder(name)
}

func (r scriptResolver) file(name string) string {
	var sources []string
	switch ext := path.Ext(name); ext {
	case ".js", ".jsx":
		stem := strings.TrimSuffix(name, ext)
		sources = []string{stem + ".ts", stem + ".tsx"}
	case ".mjs", ".cjs":
		sources = []string{strings.TrimSuffix(name, "js") + "ts"}
	}
	candidates := slices.Concat([]string{name}, sources)
	if r.typescript {
		candidates = append(sources, name)
	}
	for _, ext := range []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"} {
		candidates = append(candidates, name+ext)
	}
	if i := slices.IndexFunc(candidates, r.v.IsFile); i >= 0 {
		return candidates[i]
	}
	return ""
}

func (r scriptResolver) folder(dir string) string {
	if file := r.entry(dir, mainEntries(manifest(r.v, dir))); file != "" {
		return file
	}
	return r.file(path.Join(dir, "index"))
}

func manifest(v *workspace.View, dir string) *tree.Node {
	doc, _ := tree.Load(v, path.Join(dir, "package.json")) // a missing or broken one says nothing
	return doc.Root()
}

func mainEntries(pkg *tree.Node) []string {
	return slices.Concat(pkg.Get("source").Strings(), pkg.Get("module").Strings(), pkg.Get("main").Strings(), pkg.Get("types").Strings())
}

type packagesKey struct{}

// packageFolders maps the names of the project's own packages to their folders.
func packageFolders(v *workspace.View) map[string][]string {
	return workspace.Memo(v, packagesKey{}, func(v *workspace.View) map[string][]string {
		folders := map[string][]string{}
		for _, dir := range foldersWith(v, "package.json") {
			pkg := manifest(v, dir)
			// An example named after the library that it shows depends on that library.
			if name := pkg.Get("name").Text(); name != "" && dependencyRange(pkg, name) == "" {
				folders[name] = append(folders[name], dir)
			}
		}
		return folders
	})
}

func (r scriptResolver) inPackage(root, subpath string) string {
	pkg := manifest(r.v, root)
	exports := pkg.Get("exports")
	if subpath != "" {
		return r.entry(root, append(mapped(exports, "./"+subpath), subpath, "src/"+subpath))
	}
	if main := exports.Get("."); main != nil {
		exports = main
	}
	return r.entry(root, slices.Concat(targets(exports), mainEntries(pkg), []string{"src/index", "index"}))
}

// entry finds the source of the first of a package's entry points that has any.
// Entry points usually name build output, which is mapped back to where it is built from.
func (r scriptResolver) entry(root string, entries []string) string {
	for _, entry := range entries {
		for _, candidate := range sourcesOf(path.Clean(entry)) {
			name := path.Join(root, candidate)
			for _, file := range []string{r.file(name), r.file(path.Join(name, "index"))} {
				if file != "" {
					return file
				}
			}
		}
	}
	return ""
}

func sourcesOf(entry string) []string {
	stem := entry
	for _, ext := range []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"} {
		stem = strings.TrimSuffix(stem, ext)
	}
	var sources []string
	for rest := stem; ; {
		folder, below, ok := strings.Cut(rest, "/")
		if !ok || !hasWord(" dist build out lib esm cjs es types ", folder) {
			break
		}
		sources, rest = append(sources, "src/"+below, below), below
	}
	switch {
	case strings.HasPrefix(entry, "dist/") || strings.HasPrefix(entry, "build/"):
		return sources
	case strings.Contains(entry, ".d."):
		return append(sources, stem)
	}
	return append(sources, entry) // lib/ is as often source as output
}

// mapped looks a name up in tsconfig's paths or a package's exports or imports.
// An exact key wins, and then the pattern with the longest text before its star.
func mapped(table *tree.Node, name string) []string {
	if exact := table.Get(name); exact != nil {
		return targets(exact)
	}
	var best *tree.Node
	star, longest := "", -1
	for pattern, value := range table.Fields() {
		prefix, suffix, ok := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); ok && starts && ends && len(prefix) > longest {
			best, star, longest = value, middle, len(prefix)
		}
	}
	found := targets(best)
	for i, target := range found {
		found[i] = strings.ReplaceAll(target, "*", star)
	}
	return found
}

// targets lists the paths in a value, under whatever conditions.
func targets(value *tree.Node) []string {
	if value.Kind() == tree.String {
		return []string{value.Text()}
	}
	var found []string
	for _, child := range value.Children() {
		if !strings.HasPrefix(child.Name(), ".") { // a subpath, not a condition
			found = append(found, targets(child)...)
		}
	}
	return found
}
