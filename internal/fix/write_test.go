//go:build unix

package fix

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func change(t *testing.T, dir, name, after string) Change {
	t.Helper()
	file, err := workspace.Open(dir, workspace.Options{}).View().Read(name)
	must(t, err)
	return Change{File: file, Text: after}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if got, _ := os.ReadFile(filepath.Join(dir, e.Name())); string(got) != want[e.Name()] || want[e.Name()] == "" {
			t.Errorf("%s holds %q, want %q", e.Name(), got, want[e.Name()])
		}
	}
	if len(entries) != len(want) {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWriteKeepsModeLinkAndBOM(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, _ := os.Getwd()
	must(t, os.WriteFile("real", []byte(workspace.BOM+"old"), 0o600), os.Chmod("real", 0o772), os.Symlink("real", "link"))
	must(t, Write(dir, []Change{change(t, dir, "link", "new"), {File: &workspace.File{Path: "made"}, Created: true, Text: "x"}}))

	wantFiles(t, dir, map[string]string{"real": workspace.BOM + "new", "link": workspace.BOM + "new", "made": "x"})
	link, _ := os.Lstat("link")
	target, _ := os.Lstat("real")
	if link.Mode().Type() != fs.ModeSymlink || target.Mode() != 0o772 {
		t.Errorf("modes are %v and %v", link.Mode(), target.Mode())
	}
}

func TestOneRefusalChangesNoFile(t *testing.T) {
	for name, c := range map[string]struct {
		meddle func() error
		err    error
		second string
	}{
		"changed":    {func() error { return os.WriteFile("b", []byte("two"), 0) }, ErrChanged, "two"},
		"read-only":  {func() error { return os.Chmod("b", 0o444) }, ErrReadOnly, "old"},
		"now a link": {func() error { return errors.Join(os.Remove("b"), os.Symlink("a", "b")) }, ErrChanged, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			dir, _ := os.Getwd()
			must(t, os.WriteFile("a", []byte("old"), 0o666), os.WriteFile("b", []byte("old"), 0o666))
			changes := []Change{change(t, dir, "a", "new"), change(t, dir, "b", "new")}
			must(t, c.meddle())
			if err := Write(dir, changes); !errors.Is(err, c.err) {
				t.Errorf("got %v, want %v", err, c.err)
			}
			wantFiles(t, dir, map[string]string{"a": "old", "b": c.second})
		})
	}
}

func TestAFullDiskChangesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, _ := os.Getwd()
	must(t, os.WriteFile("a", []byte("old"), 0o666), os.WriteFile("b", []byte("old"), 0o666))
	changes := []Change{change(t, dir, "a", "new"), change(t, dir, "b", strings.Repeat("x", 2<<20))}

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := Write(dir, changes)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, dir, map[string]string{"a": "old", "b": "old"})
}

// A file that is never written in place is whole wherever the process is killed.
func TestNoFileIsWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, _ := os.Getwd()
	must(t, os.WriteFile("a", []byte("old"), 0o666), os.Link("a", "original"))
	must(t, Write(dir, []Change{change(t, dir, "a", "new")}))
	wantFiles(t, dir, map[string]string{"a": "new", "original": "old"})
}

func TestWriteStaysInsideTheRoot(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "f"), []byte("old"), 0o666), os.Symlink(outside, filepath.Join(dir, "out")))
	for _, name := range []string{"out/f", "../" + filepath.Base(outside) + "/f", filepath.Join(outside, "f")} {
		if err := Write(dir, []Change{{File: &workspace.File{Path: name, Text: "old"}, Text: "new"}}); err == nil {
			t.Errorf("%s was written", name)
		}
	}
	wantFiles(t, outside, map[string]string{"f": "old"})
}

func TestEditsGiveTheNewText(t *testing.T) {
	c := Change{File: &workspace.File{Path: "f", Text: "a\nb\nc\nd"}, Text: "top\na\nc\nD\n"}
	if got, err := text.Apply(c.File.Text, c.Edits()); got != c.Text || len(c.Edits()) != 3 {
		t.Errorf("%v gave %q, %v", c.Edits(), got, err)
	}
}
