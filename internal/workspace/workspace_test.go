package workspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/workspace"
)

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func open(t *testing.T, files map[string]string) *workspace.Workspace {
	t.Helper()
	root := t.TempDir()
	write(t, root, files)
	return workspace.Open(root, workspace.Options{})
}

func TestFilesLeavesOutWhatIsNotTheProjectsOwn(t *testing.T) {
	w := open(t, map[string]string{
		".gitignore": "*.log\n/out/\n!keep.log\n", "a.py": "", "a.log": "", "keep.log": "", "out/b.py": "", "src/out/c.py": "",
		"src/.gitignore": "secret*\n", "src/secret.py": "", "src/test_a.py": "", "tests/d.py": "", "node_modules/e.js": "",
		"skills/test/SKILL.md": "",
	})
	want := []string{".gitignore", "a.py", "keep.log", "skills/test/SKILL.md", "src/.gitignore", "src/out/c.py"}
	if got := w.View().Files(); !slices.Equal(got, want) {
		t.Errorf("Files() = %v, want %v", got, want)
	}
	w.SetNamed([]string{"tests", "out/b.py"})
	if got := w.View().Files(); !slices.Contains(got, "tests/d.py") || !slices.Contains(got, "out/b.py") {
		t.Errorf("Files() = %v, want the named ones too", got)
	}
}

func TestRead(t *testing.T) {
	outside := t.TempDir()
	write(t, outside, map[string]string{"key": "secret"})
	w := open(t, map[string]string{"docs/a.md": workspace.BOM + "text", "wide.md": "a\x00b\x00", "huge": ""})
	for link, target := range map[string]string{"in": "docs", "out": outside, "loop": "loop", "abs.md": w.Abs("docs/a.md")} {
		if err := os.Symlink(target, w.Abs(link)); err != nil {
			t.Skip(err)
		}
	}
	if err := os.Truncate(w.Abs("huge"), workspace.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"docs/a.md": nil, "in/a.md": nil, "abs.md": nil, "in/../docs/a.md": nil,
		"gone": fs.ErrNotExist, "docs": workspace.ErrNotRegular, "loop": workspace.ErrLinkLoop, "wide.md": workspace.ErrNotText,
		"huge": workspace.ErrTooLarge, "out/key": workspace.ErrOutside, "../key": workspace.ErrOutside,
	} {
		file, err := w.View().Read(name)
		if !errors.Is(err, want) {
			t.Errorf("Read(%q) fails with %v, want %v", name, err, want)
		} else if err == nil && (file.Path != "docs/a.md" || file.Text != "text" || !file.HasBOM) {
			t.Errorf("Read(%q) = %q at %s", name, file.Text, file.Path)
		}
	}
}

func TestMemoRedoesOnlyWhatChanged(t *testing.T) {
	w := open(t, map[string]string{"a.py": "one", "b.py": "two"})
	type key struct{}
	runs := 0
	pass := func() {
		workspace.Memo(w.View(), key{}, func(v *workspace.View) bool {
			runs++
			_, err := v.Read("a.py")
			return err == nil && len(v.Mentions("three")) > 0
		})
	}
	for _, step := range []struct {
		name   string
		change func()
		runs   int
	}{
		{"the first pass", func() {}, 1},
		{"an edit elsewhere", func() { w.SetBuffer("b.py", "two threes") }, 1},
		{"an edit that adds the word", func() { w.SetBuffer("b.py", "two three") }, 2},
		{"an edit of the file that was read", func() { w.SetBuffer("a.py", "four") }, 3},
		{"a refresh with no change", func() { w.Refresh() }, 3},
	} {
		step.change()
		if pass(); runs != step.runs {
			t.Fatalf("after %s it has run %d times, want %d", step.name, runs, step.runs)
		}
	}
}

// After any changes, a cached answer equals that of a workspace opened afresh.
func TestCacheAgreesWithFreshWorkspace(t *testing.T) {
	type key struct{}
	describe := func(v *workspace.View) string {
		return workspace.Memo(v, key{}, func(v *workspace.View) string {
			texts := workspace.Map(v, v.Files(), func(v *workspace.View, name string) string {
				file, err := v.Read(name)
				if err != nil {
					return err.Error()
				}
				return name + "=" + file.Text
			})
			return fmt.Sprint(texts, v.Mentions("b"))
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	w, buffers := open(t, nil), map[string]string{}
	for step := range 400 {
		name := []string{"a.py", "b.py", "d/c.py", "d/e/f.py", ".gitignore"}[random.IntN(5)]
		text := []string{"a", "b", "d"}[random.IntN(3)] + strings.Repeat("\n", step) // the size shows each change
		switch random.IntN(4) {
		case 0:
			buffers[name] = text
			w.SetBuffer(name, text)
		case 1:
			delete(buffers, name)
			w.DropBuffer(name)
		case 2:
			write(t, w.Root(), map[string]string{name: text})
			w.Touch(name)
		default:
			_ = os.Remove(w.Abs(name)) // it may not be there
			w.Refresh()
		}
		fresh := workspace.Open(w.Root(), workspace.Options{})
		for name, text := range buffers {
			fresh.SetBuffer(name, text)
		}
		if got, want := describe(w.View()), describe(fresh.View()); got != want {
			t.Fatalf("step %d: cached %q, fresh %q", step, got, want)
		}
	}
}
