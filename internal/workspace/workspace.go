// Package workspace is the one way to read a project: from disk, editor buffers
// or a git tree. It keeps reads inside the project root, and it remembers what
// each cached result read or looked for, so that an edit redoes only the work
// that depends on it.
package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Options say what a workspace covers.
type Options struct {
	// FS replaces the disk, as for a git tree.
	FS fs.FS
	// Shallow lists only the root's own files, for a lone file in a folder that
	// is no project.
	Shallow bool
	// Outside allows reads outside the root. Only the user can ask for it.
	Outside bool
}

// A Workspace is a project's files and the results cached from them. Its methods
// must not run while one of its views is in use. What a view returned stays
// valid after any change.
type Workspace struct {
	root    string
	options Options
	onDisk  bool
	buffers map[string]string
	named   []string

	revision uint64
	mu       sync.Mutex
	entries  map[any]*entry
	turns    sync.Map        // a mutex for each key of CostlyMemo
	listed   []string        // Files as the searches know them, and nil until they are asked for
	changed  map[string]bool // source files changed since the index last looked
	stop     func() bool     // of the pass that Unless runs
	swept    uint64          // the revision at which stale entries were last dropped
}

// Open returns the workspace at root, an absolute path.
func Open(root string, options Options) *Workspace {
	onDisk := options.FS == nil
	if onDisk {
		options.FS = os.DirFS(root)
	}
	return &Workspace{
		root:     root,
		options:  options,
		onDisk:   onDisk,
		buffers:  map[string]string{},
		revision: 1,
		entries:  map[any]*entry{},
		changed:  map[string]bool{},
	}
}

// FindRoot returns the nearest folder at or above dir, an absolute path, that
// has .ctxls.toml or .git. If there is none it returns dir and false.
func FindRoot(dir string) (string, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		for _, marker := range []string{".ctxls.toml", ".git"} {
			if _, err := os.Lstat(filepath.Join(at, marker)); err == nil {
				return at, true
			}
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// Root is the absolute path of the project.
func (w *Workspace) Root() string { return w.root }

// Abs turns a workspace path into the operating system's absolute path.
func (w *Workspace) Abs(name string) string {
	if isAbs(name) {
		return filepath.FromSlash(name)
	}
	return filepath.Join(w.root, filepath.FromSlash(name))
}

// Rel turns an absolute path into a workspace path: relative to the root if it
// is inside, and else absolute, with forward slashes either way.
func (w *Workspace) Rel(abs string) string {
	if rel, err := filepath.Rel(w.root, abs); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

func isAbs(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." && !isAbs(name) || ok && (rest == "" || rest[0] == '/')
}

// SetNamed lists these files and folders even where they would be skipped as
// tests, vendored or git-ignored.
func (w *Workspace) SetNamed(names []string) {
	w.named = names
	w.invalidate(listingKey{})
}

// SetBuffer lays an editor's text over a file.
func (w *Workspace) SetBuffer(name, text string) {
	name = w.real(name)
	if _, wasOpen := w.buffers[name]; wasOpen {
		w.buffers[name] = text
		w.touchFile(name)
		return
	}
	old, err := (&View{w: w}).Read(name)
	w.buffers[name] = text
	if err != nil {
		w.Touch(name) // it may be new to its folder
	} else if old.Text != strings.TrimPrefix(text, BOM) { // opening a file must not redo all that depends on it
		w.touchFile(name)
	}
}

// Buffer returns the editor's text for a file, if it has one.
func (w *Workspace) Buffer(name string) (string, bool) {
	text, ok := w.buffers[w.real(name)]
	return text, ok
}

// DropBuffer goes back to the file on disk.
func (w *Workspace) DropBuffer(name string) {
	if _, open := w.buffers[name]; !open { // else it may have become a link since
		name = w.real(name)
	}
	delete(w.buffers, name)
	if onDisk := w.stamp(name); onDisk != (stamp{}) && onDisk.mode.IsRegular() {
		w.touchFile(name) // it stays in its folder's listing
	} else {
		w.Touch(name)
	}
}

// real follows symbolic links, so that an edit shows under every name of a file.
func (w *Workspace) real(name string) string {
	if target, err := (&View{w: w}).Resolve(name); err == nil {
		return target
	}
	return name
}

// Touch says that a file or folder was changed, made or removed.
func (w *Workspace) Touch(name string) {
	w.touchFile(name)
	w.invalidate(linkKey(name))
	w.touchDir(name)
	for name != path.Dir(name) {
		name = path.Dir(name)
		w.touchDir(name)
	}
}

func (w *Workspace) touchFile(name string) {
	if _, listed := slices.BinarySearch(w.listed, name); listed { // updateListing notes a new one
		w.noteChange(name)
	}
	w.invalidate(fileKey(name))
}

func (w *Workspace) noteChange(name string) {
	if IsSource(name) {
		w.changed[name] = true
	}
}

// Refresh looks at everything read so far for changes on disk, for callers that
// are told of none. It reports whether it found any.
func (w *Workspace) Refresh() bool {
	before := w.revision
	for key, e := range w.entries {
		switch name := key.(type) {
		case fileKey:
			if e.value.(fileResult).stamp != w.stamp(string(name)) {
				w.touchFile(string(name))
			}
		case dirKey:
			w.touchDir(string(name))
		case linkKey:
			if e.value != w.readLink(string(name)) {
				w.invalidate(name)
			}
		}
	}
	return w.revision != before
}
