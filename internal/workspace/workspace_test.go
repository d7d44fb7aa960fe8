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
			return err == nil && len(v.Mentions("three"))+len(v.FilesCalled("go.mod")) > 0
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
		{"a new file beside it", func() { w.SetBuffer("c.py", "five") }, 3},
		{"a new file with the word", func() { w.SetBuffer("d/e.py", "three") }, 4},
		{"the loss of that file", func() { w.DropBuffer("d/e.py") }, 5},
		{"a new file of the name", func() { w.SetBuffer("d/go.mod", "") }, 6},
		{"a build that writes many skipped files", func() {
			for i := range 300 {
				w.Touch(fmt.Sprintf("dist/%d.js", i))
			}
		}, 6},
	} {
		step.change()
		if pass(); runs != step.runs {
			t.Fatalf("after %s it has run %d times, want %d", step.name, runs, step.runs)
		}
	}
}

// After any changes, a cached answer equals that of a workspace opened afresh.
func TestCacheAgreesWithFreshWorkspace(t *testing.T) {
	type key int
	questions := []func(*workspace.View) any{
		func(v *workspace.View) any { return v.Files() },
		func(v *workspace.View) any { return v.Mentions("b") },
		func(v *workspace.View) any { return v.FilesCalled("a.py") },
	}
	names := []string{"a.py", "b.py", "d/a.py", "d/e/f.py", ".gitignore"}
	for _, name := range names {
		questions = append(questions, func(v *workspace.View) any {
			file, err := v.Read(name)
			if err != nil {
				return err
			}
			return file.Text
		})
	}
	describe := func(v *workspace.View) (all string) {
		for i, ask := range questions {
			all += fmt.Sprintln(workspace.Memo(v, key(i), ask))
		}
		return all
	}
	random := rand.New(rand.NewPCG(1, 2))
	w, buffers := open(t, nil), map[string]string{}
	for step := range 400 {
		name := names[random.IntN(len(names))]
		text := []string{"a", "b", "d"}[random.IntN(3)] + strings.Repeat("\n", step) // the size shows each change
		switch random.IntN(5) {
		case 3:
			_ = os.RemoveAll(w.Abs("d"))
			w.Refresh()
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

func TestMentionsSpansManyFilesAndManyChanges(t *testing.T) {
	w := open(t, nil)
	for round := range 3 {
		var want []string
		for i := range 700 {
			name, word := fmt.Sprintf("m%03d.py", i), fmt.Sprint("word", (i+round)%7)
			if w.SetBuffer(name, word+"s "+word); word == "word0" {
				want = append(want, name)
			}
		}
		if got := w.View().Mentions("word0"); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestMentionsFindsJavaScriptNamesWithSigns(t *testing.T) {
	v := open(t, map[string]string{"a.ts": "$ask(reply$, this.#own, a$b)", "b.ts": "ask(reply, own, a, b)"}).View()
	for _, word := range []string{"$ask", "reply$", "#own", "a$b"} {
		if got := v.Mentions(word); !slices.Equal(got, []string{"a.ts"}) {
			t.Errorf("%s is in %v", word, got)
		}
	}
}

type parsed string

func (p parsed) Bulk() int { return len(p) }

func TestShedKeepsResultsAndWhatEditsNeed(t *testing.T) {
	w := open(t, map[string]string{"open": "1", "near": "22", "far": "333"})
	type (
		parseKey  string
		resultKey string
	)
	var parses []string
	result := func(names ...string) string {
		return workspace.Memo(w.View(), resultKey(names[0]), func(v *workspace.View) (all string) {
			for _, name := range names {
				all += string(workspace.Memo(v, parseKey(name), func(v *workspace.View) parsed {
					file, _ := v.Read(name)
					parses = append(parses, name)
					return parsed(file.Text)
				}))
			}
			return all
		})
	}
	w.SetBuffer("open", "1")
	result("open", "near")
	result("far")
	if w.Shed(3) || !w.Shed(2) || w.Shed(0) {
		t.Fatal("want only the three bytes of far to be spare")
	}
	parses = nil
	w.SetBuffer("open", "4")
	if got := result("open", "near") + result("far"); got != "422333" || !slices.Equal(parses, []string{"open"}) {
		t.Errorf("got %q by parsing %v", got, parses)
	}
	w.SetBuffer("far", "5")
	if got := result("far"); got != "5" {
		t.Errorf("after an edit of what was shed, got %q", got)
	}
}
