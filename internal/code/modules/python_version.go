package modules

import (
	"path"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// pythonVersion prefers a lock file, which in a workspace is above the manifest,
// to the nearest constraint.
func pythonVersion(v *workspace.View, dir, pkg string) string {
	bound, declared := "", false
	for at := range upFrom(dir) {
		for _, lock := range []string{"uv.lock", "poetry.lock", "pdm.lock"} {
			locked := lockedPython(text(v, path.Join(at, lock)), pkg)
			if locked != "" && (bound == "" || Compare(locked, bound) <= 0) {
				return locked
			}
		}
		if constraint, ok := requirements(v, at)[pkg]; ok && !declared {
			bound, declared = newest(constraint), true
		}
	}
	return bound
}

// lockedPython searches the text, since lock files run to megabytes and their
// writers always put a package's version on the line after its name.
func lockedPython(lock, pkg string) string {
	var latest string
	for marker := "\nname = \"" + pkg + `"`; ; {
		var found bool
		if _, lock, found = strings.Cut(lock, marker); !found {
			return latest
		}
		if rest, ok := strings.CutPrefix(strings.TrimLeft(lock, "\r\n"), `version = "`); ok {
			if version, _, _ := strings.Cut(rest, `"`); latest == "" || Compare(version, latest) > 0 {
				latest = version
			}
		}
	}
}

// normalName is the form in which PEP 503 compares the names of distributions.
func normalName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '.' {
			return '-'
		}
		return r
	}, strings.ToLower(name))
}

type requirementsKey string

// requirements maps the distributions that dir's manifests require to their constraints.
func requirements(v *workspace.View, dir string) map[string]string {
	return workspace.Memo(v, requirementsKey(dir), func(v *workspace.View) map[string]string {
		constraints := map[string]string{}
		root := pyproject(v, dir)
		lines := root.Get("project", "dependencies").Strings()
		for _, groups := range []*tree.Node{root.Get("project", "optional-dependencies"), root.Get("dependency-groups")} {
			for _, group := range groups.Children() {
				lines = append(lines, group.Strings()...)
			}
		}
		for name, value := range root.Get("tool", "poetry", "dependencies").Fields() {
			lines = append(lines, name+" "+value.Text()+value.Get("version").Text())
		}
		for _, entry := range v.ReadDir(dir) {
			if strings.HasPrefix(entry.Name, "requirements") && (path.Ext(entry.Name) == ".txt" || path.Ext(entry.Name) == ".in") {
				lines = append(lines, strings.Split(text(v, path.Join(dir, entry.Name)), "\n")...)
			}
		}
		for _, line := range lines {
			if name, constraint := requirement(line); name != "" {
				constraints[name] += "," + constraint
			}
		}
		return constraints
	})
}

// requirement reads a line such as "name[extra] >=1, <2 ; marker".
func requirement(line string) (name, constraint string) {
	if end := strings.IndexAny(line, "#;@\\\r"); end >= 0 {
		line = line[:end]
	}
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "-") { // one of pip's options
		return "", ""
	}
	end := strings.IndexAny(line+" ", " \t[(<>=!~")
	name, constraint = line[:end], line[end:]
	if _, rest, ok := strings.Cut(constraint, "]"); ok {
		constraint = rest
	}
	return normalName(name), constraint
}
