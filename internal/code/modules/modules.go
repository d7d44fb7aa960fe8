// Package modules finds the project file that an import names, and the version
// of a dependency. It reads manifests and lock files and never an installed package.
package modules

import (
	"iter"
	"path"
	"strings"

	"github.com/ctxls/ctxls/internal/workspace"
)

type resolveKey struct {
	dir, extension, module string
}

// Resolve gives what an import of module in the file from names: a file or, for
// Go and for a Python namespace package, a folder. It reports false for anything
// outside the project.
//
// A Python module is dotted and may start with dots. For "from p import x", x is
// a submodule if "p.x" resolves (".x" where p is ".").
func Resolve(v *workspace.View, from, module string) (target string, ok bool) {
	if module == "" {
		return "", false
	}
	key := resolveKey{path.Dir(from), strings.ToLower(path.Ext(from)), module}
	target = workspace.Memo(v, key, func(v *workspace.View) string {
		switch key.extension {
		case ".py", ".pyi":
			return resolvePython(v, key.dir, module)
		case ".go":
			return resolveGo(v, key.dir, module)
		}
		return resolveJavaScript(v, key.dir, module, strings.Contains(key.extension, "ts"))
	})
	return target, target != ""
}

// upFrom yields dir and each folder above it, ending with the project root.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}

// nearest is the closest file, at or above dir, with one of the names.
func nearest(v *workspace.View, dir string, names ...string) string {
	for at := range upFrom(dir) {
		for _, name := range names {
			if file := path.Join(at, name); v.IsFile(file) {
				return file
			}
		}
	}
	return ""
}

// foldersWith lists the project's folders that hold a file of this name.
func foldersWith(v *workspace.View, name string) []string {
	var folders []string
	for _, file := range v.FilesCalled(name) {
		folders = append(folders, path.Dir(file))
	}
	return folders
}

// closest picks the path that shares the most leading folders with dir. It is
// empty if there is none, or a tie.
func closest(dir string, paths []string) string {
	best, most := "", -1
	for _, candidate := range paths {
		shared := 0
		for at := range upFrom(dir) {
			if workspace.Within(candidate, at) {
				shared++
			}
		}
		if shared > most {
			best, most = candidate, shared
		} else if shared == most && candidate != best {
			best = ""
		}
	}
	return best
}

// text is a file's content, and empty if it cannot be read.
func text(v *workspace.View, name string) string {
	file, err := v.Read(name)
	if err != nil {
		return ""
	}
	return file.Text
}
