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
	stopKey string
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
		at := v.descend(name)
		if !at.found {
			return "", 0, fs.ErrNotExist
		}
		if at.kind != fs.ModeSymlink {
			return name, at.kind, nil
		}
		target := Memo(v, linkKey(at.reached), func(*View) string { return v.w.readLink(at.reached) })
		if !isAbs(target) {
			target = path.Join(path.Dir(at.reached), target)
		}
		name = target + name[len(at.reached):]
	}
	return "", 0, ErrLinkLoop
}

// A stop is how far a path goes: to its end, or to its first symbolic link.
type stop struct {
	reached string
	kind    fs.FileMode
	found   bool
}

// descend follows a clean path. Its answer outlives changes to the other names in
// the folders on the way; touchDir expires it.
func (v *View) descend(name string) stop {
	if name == "." || isVolume(name) {
		return stop{name, fs.ModeDir, true}
	}
	return Memo(v, stopKey(name), func(v *View) stop {
		dir, base := splitLast(name)
		outer := v.descend(dir)
		if outer.kind == fs.ModeSymlink {
			return outer
		} else if !outer.kind.IsDir() {
			return stop{}
		}
		entries := v.untracked().entries(dir)
		if i, found := findEntry(entries, base); found {
			return stop{name, entries[i].Type, true}
		}
		return stop{}
	})
}

// isVolume reports whether a path is the top of a file system, such as "/" or "C:/".
func isVolume(name string) bool { return isAbs(name) && strings.IndexByte(name, '/') == len(name)-1 }

// splitLast keeps the slash of a volume.
func splitLast(name string) (dir, base string) {
	dir, base = path.Split(name)
	switch {
	case dir == "":
		return ".", base
	case isVolume(dir):
		return dir, base
	}
	return dir[:len(dir)-1], base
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

// touchDir expires a listing only if it changed, and the paths of just the names
// that did.
func (w *Workspace) touchDir(dir string) {
	e := w.entries[dirKey(dir)]
	if e == nil {
		return
	}
	before, after := e.value.([]Entry), w.list(dir)
	if slices.Equal(before, after) {
		return
	}
	w.expire(e.cell)
	w.entries[dirKey(dir)] = &entry{&cell{}, after} // the next change is found against it
	for changed := range differences(before, after, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) }) {
		w.invalidate(stopKey(join(dir, changed.Name)))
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
