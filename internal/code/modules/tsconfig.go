package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// compilerOptions are the parts of a tsconfig that bear on imports.
type compilerOptions struct {
	baseURL string // a workspace path, and empty if not set
	paths   *tree.Node
}

// pathsBase is the folder that the targets in paths are relative to.
func (o compilerOptions) pathsBase() string { return cmp.Or(o.baseURL, path.Dir(o.paths.Span().Path)) }

type tsconfigKey string

func compilerOptionsFor(v *workspace.View, dir string) compilerOptions {
	name := nearest(v, dir, "tsconfig.json", "jsconfig.json")
	if name == "" {
		return compilerOptions{}
	}
	return workspace.Memo(v, tsconfigKey(name), func(v *workspace.View) compilerOptions {
		var options compilerOptions
		options.read(v, name, map[string]bool{})
		return options
	})
}

// read fills in the options that are still unset from one file, then from the
// files that it extends, and then from those that it refers to, since a
// solution-style tsconfig leaves all its options to them.
func (o *compilerOptions) read(v *workspace.View, name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	doc, _ := tree.Load(v, name) // a missing or broken one says nothing
	config, dir := doc.Root(), path.Dir(name)
	if base := config.Get("compilerOptions", "baseUrl"); base != nil && o.baseURL == "" {
		o.baseURL = path.Join(dir, base.Text())
	}
	if o.paths == nil {
		o.paths = config.Get("compilerOptions", "paths")
	}
	for _, parent := range slices.Backward(config.Get("extends").Strings()) {
		o.read(v, extended(v, dir, parent), seen)
	}
	for _, reference := range config.Get("references").Items() {
		if file := path.Join(dir, reference.Get("path").Text()); path.Dir(file) == dir && o.paths == nil {
			o.read(v, file, seen)
		}
	}
}

// extended finds the file that an extends entry names, which may be in one of
// the project's own packages.
func extended(v *workspace.View, dir, parent string) string {
	name := path.Join(dir, parent)
	if parent != "" && !strings.HasPrefix(parent, ".") {
		pkg, subpath := splitPackage(parent)
		root := closest(dir, packageFolders(v)[pkg])
		if root == "" {
			return ""
		}
		name = path.Join(root, cmp.Or(subpath, "tsconfig.json"))
	}
	if v.IsFile(name) {
		return name
	}
	return name + ".json"
}
