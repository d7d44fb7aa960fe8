package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/workspace"
)

// OpenPaths opens the project that holds the paths, which are the operating
// system's; with none it takes the current folder. All of the project is still
// analysed, so that what crosses files is seen as the server sees it.
func OpenPaths(paths []string, options workspace.Options) (*Engine, Scope, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	places := make([]place, len(paths))
	for i, name := range paths {
		var err error
		if places[i], err = locate(name); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	root, marked := places[0].root, places[0].marked
	for i, p := range places {
		if (marked || p.marked) && p.root != root {
			return nil, nil, fmt.Errorf("%s and %s are in different projects; give one project at a time", paths[0], paths[i])
		}
		for !Contains(root, p.root) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	// A folder that is no project may be a home folder or a whole disk.
	options.Shallow = !marked && !slices.ContainsFunc(places, func(p place) bool { return p.abs == root })

	e := Open(root, options)
	v := e.View()
	scope := make(Scope, len(places))
	for i, p := range places {
		name := asListed(v, e.Rel(p.abs))
		var err error
		if scope[i], err = v.Resolve(name); err == nil && !v.IsDir(name) {
			_, err = v.Read(name)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", paths[i], err)
		}
	}
	e.SetNamed(scope)
	return e, scope, nil
}

// asListed spells a path as its folders list it, which is the only way that a
// workspace takes it. The disks of macOS and Windows take any letter case.
func asListed(v *workspace.View, name string) string {
	if _, err := v.Resolve(name); !errors.Is(err, fs.ErrNotExist) {
		return name
	}
	dir, base := asListed(v, path.Dir(name)), path.Base(name)
	for _, entry := range v.ReadDir(dir) {
		if strings.EqualFold(entry.Name, base) {
			return path.Join(dir, entry.Name)
		}
	}
	return name
}

type place struct {
	abs, root string
	marked    bool // the root has .ctxls.toml or .git
}

// locate resolves links in the folders of a path but not in a file's own name,
// so that a file belongs to the project in which the user sees it.
func locate(name string) (p place, err error) {
	info, err := os.Stat(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return p, pathErr.Err
	}
	dir, err := filepath.Abs(name)
	if err != nil {
		return p, err
	}
	base := ""
	if !info.IsDir() {
		dir, base = filepath.Split(dir)
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return p, err
	}
	p.abs = filepath.Join(dir, base)
	p.root, p.marked = workspace.FindRoot(dir)
	return p, nil
}

// Contains reports whether name is dir or lies below it. Both are the operating
// system's absolute paths.
func Contains(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}
