package gittree

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/internal/workspace"
)

// A Revision is the files of one commit or tree. Only files can be opened;
// folders are read with ReadDir. Links are never followed.
type Revision struct {
	name    string
	nodes   map[string]*node
	folders map[string][]fs.DirEntry

	mu       sync.Mutex
	reader   *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	failure  error
}

// Open lists what lies below dir in a revision. Contents are read on demand.
func Open(dir, revision string) (*Revision, error) {
	tree, err := resolve(dir, revision, "tree")
	if err != nil {
		return nil, err
	}
	listing, err := records(dir, "ls-tree", "-r", "-z", tree)
	if err != nil {
		return nil, err
	}
	r := &Revision{name: revision, nodes: map[string]*node{".": {name: ".", mode: fs.ModeDir}}, folders: map[string][]fs.DirEntry{}}
	for _, record := range listing {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, type and id
		switch {
		case fields[1] != "blob" || !fs.ValidPath(name): // a submodule has no files here
		case fields[0] == "120000":
			r.add(name, &node{mode: fs.ModeSymlink, id: fields[2]})
		default:
			r.add(name, &node{id: fields[2]})
		}
	}
	for _, entries := range r.folders {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}

	r.reader = git(dir, "cat-file", "--batch")
	if r.requests, err = r.reader.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := r.reader.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.replies = bufio.NewReader(replies)
	return r, r.reader.Start()
}

func (r *Revision) add(name string, n *node) {
	dir := path.Dir(name)
	if r.nodes[dir] == nil {
		r.add(dir, &node{mode: fs.ModeDir})
	}
	n.name = path.Base(name)
	r.nodes[name] = n
	r.folders[dir] = append(r.folders[dir], fs.FileInfoToDirEntry(n))
}

// Close ends git. It reports any file that could not be read, since a front end
// takes such a file as absent, and that would pass for a change.
func (r *Revision) Close() error {
	closeErr := r.requests.Close()
	waitErr := r.reader.Wait()
	return cmp.Or(r.failure, closeErr, waitErr)
}

// ReadDir implements [fs.ReadDirFS].
func (r *Revision) ReadDir(name string) ([]fs.DirEntry, error) {
	_, err := r.Lstat(name)
	return slices.Clone(r.folders[name]), err
}

// Lstat implements [fs.ReadLinkFS]. It gives no size.
func (r *Revision) Lstat(name string) (fs.FileInfo, error) {
	if n := r.nodes[name]; n != nil {
		return n, nil
	}
	return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
}

// ReadLink implements [fs.ReadLinkFS].
func (r *Revision) ReadLink(name string) (string, error) {
	target, err := r.read(name, fs.ModeSymlink)
	return string(target), err
}

// Open implements [fs.FS].
func (r *Revision) Open(name string) (fs.File, error) {
	content, err := r.read(name, 0)
	if err != nil {
		return nil, err
	}
	return newFile(name, content), nil
}

func (r *Revision) read(name string, mode fs.FileMode) ([]byte, error) {
	n := r.nodes[name]
	if n == nil || n.mode != mode {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var id string
	var size int
	_, err := fmt.Fprintln(r.requests, n.id)
	if err == nil {
		header, _ := r.replies.ReadString('\n')
		_, err = fmt.Sscanf(header, "%s blob %d", &id, &size)
	}
	if err == nil && size > workspace.MaxFileSize {
		if _, err = r.replies.Discard(size + 1); err == nil {
			return nil, workspace.ErrTooLarge
		}
	}
	if err == nil {
		content := make([]byte, size+1) // a line end follows
		if _, err = io.ReadFull(r.replies, content); err == nil {
			return content[:size], nil
		}
	}
	r.failure = cmp.Or(r.failure, fmt.Errorf("%s at %s is not in this clone, and ctxls fetches nothing", name, r.name))
	return nil, r.failure
}
