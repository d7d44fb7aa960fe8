package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is how many symbolic links one path may pass, as on Linux.
const maxLinks = 40

// An Entry is one name in a folder.
type Entry struct {
	Name string
	// Type is that of the entry itself, so a symbolic link is not a folder.
	Type fs.FileMode
}

type (
	dirKey  string
	linkKey string
)

// ReadDir returns a folder's entries sorted by name, and none if it cannot be read.
func (v *View) ReadDir(name string) []Entry {
	name, kind, err := v.resolve(name)
	if err != nil || !kind.IsDir() {
		return nil
	}
	return v.entries(name)
}

// IsDir reports whether the name leads to a folder.
func (v *View) IsDir(name string) bool {
	_, kind, err := v.resolve(name)
	return err == nil && kind.IsDir()
}

// IsFile reports whether the name leads to a regular file.
func (v *View) IsFile(name string) bool {
	_, kind, err := v.resolve(name)
	return err == nil && kind.IsRegular()
}

// Resolve follows symbolic links to the path that holds the content.
func (v *View) Resolve(name string) (string, error) {
	name, _, err := v.resolve(name)
	return name, err
}

// resolve walks the cached folder listings, so it costs no system call and a
// failed look-up is recorded like a read.
func (v *View) resolve(name string) (string, fs.FileMode, error) {
	for range maxLinks {
		name = path.Clean(name)
		if isAbs(name) || name == ".." || strings.HasPrefix(name, "../") {
			name = v.w.Rel(v.w.Abs(name))
		}
		if isAbs(name) && !v.w.options.Outside {
			return "", 0, ErrOutside
		}
		reached, kind, ok := v.descend(name)
		if !ok {
			return "", 0, fs.ErrNotExist
		}
		if kind != fs.ModeSymlink {
			return name, kind, nil
		}
		target := Memo(v, linkKey(reached), func(*View) string { return v.w.readLink(reached) })
		if !isAbs(target) {
			target = path.Join(path.Dir(reached), target)
		}
		name = target + name[len(reached):]
	}
	return "", 0, ErrLinkLoop
}

// descend goes down a clean path as far as its end or its first symbolic link.
func (v *View) descend(name string) (reached string, kind fs.FileMode, ok bool) {
	dir, start := ".", 0
	if isAbs(name) {
		start = strings.IndexByte(name, '/') + 1
		dir = name[:start]
	}
	if name == dir {
		return name, fs.ModeDir, true
	}
	for {
		base, _, more := strings.Cut(name[start:], "/")
		entries := v.entries(dir)
		i, found := findEntry(entries, base)
		if !found {
			return "", 0, false
		}
		dir, kind = name[:start+len(base)], entries[i].Type
		if !more || kind == fs.ModeSymlink {
			return dir, kind, true
		}
		if !kind.IsDir() {
			return "", 0, false
		}
		start = len(dir) + 1
	}
}

func findEntry(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

func (v *View) entries(dir string) []Entry {
	return Memo(v, dirKey(dir), func(*View) []Entry { return v.w.list(dir) })
}

// list reads a folder and adds the buffers that are not saved yet.
func (w *Workspace) list(dir string) []Entry {
	var listed []fs.DirEntry // an unreadable folder counts as empty
	if isAbs(dir) {
		listed, _ = os.ReadDir(w.Abs(dir))
	} else {
		listed, _ = fs.ReadDir(w.options.FS, dir)
	}
	entries := make([]Entry, len(listed))
	for i, e := range listed {
		entries[i] = Entry{e.Name(), e.Type()}
	}
	for name := range w.buffers {
		for kind := fs.FileMode(0); name != path.Dir(name); name, kind = path.Dir(name), fs.ModeDir {
			if path.Dir(name) != dir {
				continue
			}
			if i, found := findEntry(entries, path.Base(name)); !found {
				entries = slices.Insert(entries, i, Entry{path.Base(name), kind})
			}
		}
	}
	return entries
}

// touchDir drops a listing only if it changed, since a great deal depends on one.
func (w *Workspace) touchDir(dir string) {
	if e := w.entries[dirKey(dir)]; e != nil && !slices.Equal(e.value.([]Entry), w.list(dir)) {
		w.invalidate(dirKey(dir))
	}
}

// readLink gives an unreadable link as a link to itself, which ends as a loop.
func (w *Workspace) readLink(name string) string {
	read := func() (string, error) { return fs.ReadLink(w.options.FS, name) }
	if isAbs(name) {
		read = func() (string, error) { return os.Readlink(w.Abs(name)) }
	}
	target, err := read()
	if err != nil {
		return path.Base(name)
	}
	return filepath.ToSlash(target)
}
