package workspace

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

type (
	listingKey struct{}
	basesKey   struct{}
	baseKey    string
)

// Files lists the project's own regular files, sorted. It leaves out tests,
// fixtures, vendored and git-ignored files unless they were named, and it does
// not follow symbolic links. Whatever it leaves out can still be read.
func (v *View) Files() []string {
	return CostlyMemo(v, listingKey{}, func(v *View) []string {
		files := append([]string{}, v.walk(".", v.ignoreRules("."), v.w.options.Shallow)...)
		for _, name := range v.w.named {
			name, kind, err := v.resolve(name)
			switch {
			case err != nil || name == "." || isAbs(name):
			case kind.IsDir() && v.Ignored(name):
				files = append(files, v.walk(name, nil, false)...)
			case kind.IsDir():
				files = append(files, v.walk(name, v.ignoreRules(name), false)...)
			case kind.IsRegular():
				files = append(files, name)
			}
		}
		slices.Sort(files)
		if files = slices.Compact(files); v.w.listed == nil {
			v.w.listed = files
		}
		return files
	})
}

// FilesCalled lists, sorted, those of [View.Files] that have a base name. The
// answer outlives the coming and going of other files.
func (v *View) FilesCalled(base string) []string {
	return Memo(v, baseKey(base), func(v *View) []string {
		return CostlyMemo(v.untracked(), basesKey{}, func(v *View) map[string][]string { // updateListing follows the changes
			byBase := map[string][]string{}
			for _, name := range v.Files() {
				byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
			}
			return byBase
		})[base]
	})
}

// updateListing tells the searches of the files that came or went.
func (w *Workspace) updateListing() {
	before := w.listed
	if before == nil {
		return
	}
	w.listed = (&View{w: w}).Files()
	if len(before) > 0 && len(w.listed) > 0 && &before[0] == &w.listed[0] {
		return
	}
	for name := range differences(before, w.listed, strings.Compare) {
		w.invalidate(baseKey(path.Base(name)))
		w.noteChange(name)
	}
}

// differences yields what only one of two sorted lists has.
func differences[T comparable](a, b []T, compare func(T, T) int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for len(a)+len(b) > 0 {
			var only T
			switch {
			case len(a) > 0 && len(b) > 0 && a[0] == b[0]:
				a, b = a[1:], b[1:]
				continue
			case len(b) == 0 || len(a) > 0 && compare(a[0], b[0]) <= 0:
				only, a = a[0], a[1:]
			default:
				only, b = b[0], b[1:]
			}
			if !yield(only) {
				return
			}
		}
	}
}

func (v *View) walk(dir string, rules ignoreRules, shallow bool) []string {
	var files, folders []string
	parts := append(splitPath(dir), "")
	for _, e := range v.entries(dir) {
		parts[len(parts)-1] = e.Name
		switch {
		case e.Type.IsRegular() && !isTestOrBuiltFile(e.Name) && !rules.match(parts, false):
			files = append(files, join(dir, e.Name))
		case e.Type == fs.ModeDir && !shallow && !isSkippedFolder(dir, e.Name) && !rules.match(parts, true):
			folders = append(folders, join(dir, e.Name))
		}
	}
	descend := func(v *View, folder string) []string { return v.walk(folder, v.addIgnoreFile(rules, folder), false) }
	if len(parts) <= 2 { // deeper down, a goroutine costs more than it saves
		return append(files, slices.Concat(Map(v, folders, descend)...)...)
	}
	for _, folder := range folders {
		files = append(files, descend(v, folder)...)
	}
	return files
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

func isSkippedFolder(parent, name string) bool {
	switch name {
	case ".git", "node_modules", "__pycache__", ".venv", "venv", "site-packages", ".tox", ".next":
		return true
	case "vendor", "vendored", "_vendor", "third_party", "third-party", "dist", "generated", "__generated__",
		"test", "tests", "__tests__", "testdata", "e2e", "fixtures", "__fixtures__", "__mocks__", "__snapshots__":
		return path.Base(parent) != "skills" // there it is the name of a skill
	}
	return false
}

func isTestOrBuiltFile(name string) bool {
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	switch ext {
	case ".py":
		return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "conftest" || strings.HasSuffix(stem, "_pb2")
	case ".go":
		return strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, ".pb")
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return slices.Contains([]string{".test", ".spec", ".stories", ".d", ".min", ".bundle", ".gen", ".generated"}, path.Ext(stem))
	}
	return false
}
