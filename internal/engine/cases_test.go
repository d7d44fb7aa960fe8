package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/workspace"
)

var updateCases = flag.Bool("update", false, "rewrite the fixed/ files of the cases")

// A project is the content of each file.
type project map[string]string

func (p project) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range p {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (p project) open() *engine.Engine { return openFS(p.fs()) }

func openFS(fsys fstest.MapFS) *engine.Engine {
	root, _ := filepath.Abs("/project")
	return engine.Open(root, workspace.Options{FS: fsys})
}

func (p project) check() *engine.Result { return p.open().Check(engine.Query{}) }

// asOnWindows is the project with CRLF line ends and byte order marks.
func (p project) asOnWindows() project {
	saved := project{}
	for name, content := range p {
		saved[name] = workspace.BOM + strings.ReplaceAll(content, "\n", "\r\n")
	}
	return saved
}

// TestCases runs the projects in testdata/cases, whose README gives the format.
func TestCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/cases/*/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runCase(t, name)
		})
	}
}

func runCase(t *testing.T, name string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files, wants := loadCase(t, archive)
	result := files.check()
	checkFindings(t, result, wants)
	checkFixes(t, files, result)
	checkGolden(t, name, archive, files)

	t.Run("CRLF and BOM", func(t *testing.T) {
		saved := files.asOnWindows()
		other := saved.check()
		if got, want := outline(other), outline(result); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
		checkFixes(t, saved, other)
	})
}

// A want is an expected finding, or with the rule "problem" an expected problem.
type want struct {
	place, rule, severity, message string
}

const wantSyntax = `([a-z]+(?:-[a-z]+)*)(?: (hint|info|warning|error)\b)?(?: "([^"]*)")?`

func loadCase(t *testing.T, archive *txtar.Archive) (project, []want) {
	inline, listed := regexp.MustCompile(`\bwant: `+wantSyntax), regexp.MustCompile(`^(.+:\d+) `+wantSyntax+`\n$`)
	files := project{}
	var wants []want
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "fixed/") {
			continue
		}
		if file.Name != "want" {
			files[file.Name], _ = expandFillers(string(file.Data))
		}
		for i, line := range slices.Collect(strings.Lines(string(file.Data))) {
			if file.Name != "want" {
				for _, m := range inline.FindAllStringSubmatch(line, -1) {
					wants = append(wants, want{fmt.Sprintf("%s:%d", file.Name, i+1), m[1], m[2], m[3]})
				}
			} else if m := listed.FindStringSubmatch(line); m != nil {
				wants = append(wants, want{m[1], m[2], m[3], m[4]})
			} else if line != "\n" {
				t.Errorf("cannot read the expectation %q", line)
			}
		}
	}
	return files, wants
}

// expandFillers replaces each <<N words>> with that many words, and returns the way back.
func expandFillers(content string) (string, *strings.Replacer) {
	var back []string
	expanded := regexp.MustCompile(`<<\d+ words>>`).ReplaceAllStringFunc(content, func(mark string) string {
		n, _ := strconv.Atoi(strings.Trim(mark, "<> words"))
		back = append(back, filler(n), mark)
		return back[len(back)-2]
	})
	return expanded, strings.NewReplacer(back...)
}

// filler is one line of words of one token each, the same for the same n.
func filler(n int) string {
	vocabulary := strings.Fields("keep each change small and test what you build then write down why it works for the team")
	random := rand.New(rand.NewPCG(uint64(n), 0))
	words := make([]string, n)
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

func place(r *engine.Result, path string, offset int) string {
	line := 1
	if file := r.File(path); file != nil {
		line, _ = file.Lines().Position(offset)
	}
	return fmt.Sprintf("%s:%d", path, line)
}

func checkFindings(t *testing.T, r *engine.Result, wants []want) {
	t.Helper()
	expect := func(got want) {
		i := slices.IndexFunc(wants, func(w want) bool {
			return w.place == got.place && w.rule == got.rule && (w.severity == "" || w.severity == got.severity) && strings.Contains(got.message, w.message)
		})
		if i < 0 {
			t.Errorf("unexpected: %s %s %s %q", got.place, got.rule, got.severity, got.message)
		} else {
			wants = slices.Delete(wants, i, i+1)
		}
	}
	for _, f := range r.Findings {
		expect(want{place(r, f.Path, f.Start), f.Rule, f.Severity.String(), f.Message})
	}
	for _, p := range r.Problems {
		expect(want{place(r, p.Path, p.Start), "problem", "", p.Message})
	}
	for _, w := range wants {
		t.Errorf("missing: %s %s %s %q", w.place, w.rule, w.severity, w.message)
	}
}

// outline is what must not depend on how files are saved.
func outline(r *engine.Result) string {
	var out strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "%s %s %s, %d fixes\n", place(r, f.Path, f.Start), f.Rule, f.Severity, len(f.Fixes))
	}
	for _, p := range r.Problems {
		fmt.Fprintf(&out, "%s problem\n", place(r, p.Path, p.Start))
	}
	return out.String()
}

// checkGolden compares the fixed/ files with what `check --unsafe-fixes` leaves.
func checkGolden(t *testing.T, name string, archive *txtar.Archive, files project) {
	t.Helper()
	if !slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "fixed/") }) {
		return
	}
	fixed := maps.Clone(files)
	for _, change := range fix.Settle(files.open(), engine.Query{}, fix.Options{Unsafe: true}).Changes {
		fixed[change.File.Path] = change.Text
	}
	for _, file := range archive.Files {
		if _, back := expandFillers(string(file.Data)); files[file.Name] != "" {
			fixed[file.Name] = back.Replace(fixed[file.Name])
		}
	}
	for i, file := range archive.Files {
		path, ok := strings.CutPrefix(file.Name, "fixed/")
		if !ok || fixed[path] == string(file.Data) {
			continue
		}
		if !*updateCases {
			t.Errorf("%s: got\n%swant\n%s", file.Name, fixed[path], file.Data)
			continue
		}
		archive.Files[i].Data = []byte(fixed[path])
		if err := os.WriteFile(name, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func countFindings(r *engine.Result, match func(rules.Finding) bool) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f rules.Finding) bool { return !match(f) }))
}
