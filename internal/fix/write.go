package fix

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/ctxls/ctxls/internal/workspace"
)

// The reasons, other than the file system's own, that a file is not written.
var (
	ErrChanged  = errors.New("changed after it was read; run the command again")
	ErrReadOnly = errors.New("is read-only")
)

// Before is the file's bytes as they were read.
func (c Change) Before() string { return c.withBOM(c.File.Text) }

// After is the bytes to write.
func (c Change) After() string { return c.withBOM(c.Text) }

func (c Change) withBOM(content string) string {
	if c.File.HasBOM {
		return workspace.BOM + content
	}
	return content
}

// Write saves the changes under dir. Each file is replaced in one step, and none
// is until all are ready, since a fix may span files. A change's path has its
// links resolved, so links stay links.
func Write(dir string, changes []Change) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only a handle

	temporary := make([]string, len(changes))
	for i, c := range changes {
		temporary[i] = path.Join(path.Dir(c.File.Path), ".ctxls-"+rand.Text()+".tmp")
		defer root.Remove(temporary[i]) //nolint:errcheck // it is gone after the rename
		if err := stage(root, temporary[i], c); err != nil {
			return fmt.Errorf("no file was changed: %s: %w", c.File.Path, withoutPath(err))
		}
	}
	for _, c := range changes {
		if err := verify(root, c); err != nil {
			return fmt.Errorf("no file was changed: %s: %w", c.File.Path, withoutPath(err))
		}
	}
	for i, c := range changes {
		if err := root.Rename(temporary[i], c.File.Path); err != nil {
			return fmt.Errorf("stopped after %d of %d files: %w", i, len(changes), err)
		}
	}
	return nil
}

func stage(root *os.Root, name string, c Change) (err error) {
	var original fs.FileInfo
	mode := fs.FileMode(0o666)
	if c.Created {
		err = root.MkdirAll(path.Dir(name), 0o777)
	} else if original, err = root.Lstat(c.File.Path); err == nil {
		mode = original.Mode()
	}
	switch {
	case err != nil:
		return err
	case !mode.IsRegular():
		return ErrChanged
	case mode&0o200 == 0:
		return ErrReadOnly
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if _, err := f.WriteString(c.After()); err != nil {
		return err
	}
	if original != nil {
		keepOwner(f, original)
		if err := f.Chmod(mode); err != nil { // the umask may have taken bits away
			return err
		}
	}
	return f.Sync()
}

func verify(root *os.Root, c Change) error {
	current, err := root.ReadFile(c.File.Path)
	switch {
	case c.Created && errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case c.Created || string(current) != c.Before():
		return ErrChanged
	}
	return nil
}

// withoutPath drops the name of a temporary file from an error.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
