package report

import (
	"os"
	"path"
	"path/filepath"
)

// Paths turn workspace paths into those that each reader expects.
type Paths struct {
	root, current string
	// Prefix is the project's folder within its git repository, or ".".
	Prefix string
}

// NewPaths returns the paths of the project at root.
func NewPaths(root string) Paths {
	p := Paths{root: root, current: root, Prefix: "."}
	if current, err := os.Getwd(); err == nil {
		if p.current, err = filepath.EvalSymlinks(current); err != nil {
			p.current = current
		}
	}
	for top, prefix := root, "."; top != filepath.Dir(top); top, prefix = filepath.Dir(top), path.Join(filepath.Base(top), prefix) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			p.Prefix = prefix
			break
		}
	}
	return p
}

// Shown is the path from the current folder, which a terminal can open.
func (p Paths) Shown(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	abs := filepath.Join(p.root, filepath.FromSlash(name))
	rel, err := filepath.Rel(p.current, abs)
	if err != nil || !filepath.IsLocal(rel) && len(abs) < len(rel) {
		return filepath.ToSlash(abs)
	}
	return filepath.ToSlash(rel)
}

// InRepository is the path as git and code hosts know it.
func (p Paths) InRepository(name string) string { return path.Join(p.Prefix, name) }
