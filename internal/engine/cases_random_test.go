package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/workspace"
)

var seeds = flag.Uint64("seeds", 1, "how many seeds each property test tries on each case")

func forEachSeed(t *testing.T, test func(*testing.T, project, *rand.Rand)) {
	forEachCase(t, func(t *testing.T, files project) {
		for seed := range *seeds {
			t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, maps.Clone(files), rand.New(rand.NewPCG(seed, uint64(len(files))))) })
		}
	})
}

func (p project) anyName(r *rand.Rand) string { return slices.Sorted(maps.Keys(p))[r.IntN(len(p))] }

// retype makes one small edit, as someone at work on the file might. Code goes on
// parsing, since the parser's recovery depends on its last tree, and its lines
// keep their order, since no promise is made of code that cannot run.
func retype(r *rand.Rand, name, content string) string {
	lines := strings.SplitAfter(content, "\n")
	i, j := r.IntN(len(lines)), r.IntN(len(lines))
	isCode := workspace.IsSource(name)
	switch roll := r.IntN(6); {
	case roll == 0 && !isCode:
		lines[i], lines[j] = lines[j], lines[i]
	case roll <= 1:
		lines[i] = ""
	case roll == 2 && !strings.Contains(lines[i], "return"):
		lines[i] += lines[i]
	case roll == 3:
		lines[i] = strings.Replace(lines[i], "\n", " \n\n", 1)
	case roll == 4:
		lines = []string{strings.TrimSuffix(content, "\n")}
	default:
		lines = []string{strings.ReplaceAll(content, "You ", "You 😀 漢字 ")}
	}
	if edited := strings.Join(lines, ""); !isCode || parses(name, edited) {
		return edited
	}
	return content
}

// whole is all that a user can see of a result.
func whole(r *engine.Result) string {
	var out strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintln(&out, f.Span, f.Rule, f.Severity, f.Message, f.Related, f.Fixes)
	}
	fmt.Fprintln(&out, r.Problems, r.Skipped(), hashes(r))
	return out.String()
}

func TestEditedEngineEqualsAFreshOne(t *testing.T) {
	forEachSeed(t, func(t *testing.T, original project, r *rand.Rand) {
		disk, buffers := original.fs(), project{}
		e := openFS(disk)
		for range 6 {
			e.Check(engine.Query{})
			switch name := original.anyName(r); r.IntN(6) {
			case 0:
				delete(disk, name)
				e.Touch(name)
			case 1:
				disk[name] = &fstest.MapFile{Data: []byte(retype(r, name, original[name]))}
				e.Touch(name)
			case 2:
				for name := range buffers {
					e.DropBuffer(name)
				}
				clear(buffers)
			default:
				buffers[name] = retype(r, name, original[name])
				e.SetBuffer(name, buffers[name])
			}
			saved := maps.Clone(disk)
			maps.Copy(saved, buffers.fs())
			if got, want := whole(e.Check(engine.Query{})), whole(openFS(saved).Check(engine.Query{})); got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	})
}

func TestFixesOfEditedCases(t *testing.T) {
	forEachSeed(t, func(t *testing.T, files project, r *rand.Rand) {
		for range 1 + len(files) {
			name := files.anyName(r)
			if edited := retype(r, name, files[name]); parses(name, edited) {
				files[name] = edited
			}
		}
		// Where a line is there twice, fixing one copy rightly brings up the other.
		checkFixes(t, files, files.check(), "leaves as many findings")
		for _, c := range fix.Settle(files.open(), engine.Query{}, fix.Options{Unsafe: true}).Changes {
			files[c.File.Path] = c.After()
		}
		for _, c := range fix.Settle(files.open(), engine.Query{}, fix.Options{Unsafe: true}).Changes {
			t.Errorf("a second run changes %s to\n%.3000s", c.File.Path, c.Text)
		}
	})
}

// FuzzProject reaches the scanners that have no entry of their own, such as those
// for each harness's settings, .gitignore and tsconfig.json.
func FuzzProject(f *testing.F) {
	names, _ := filepath.Glob("testdata/cases/*/*.txtar")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		f.Add(data)
	}
	f.Add([]byte("-- .gitignore --\n/a*/[b-c]\\ \n!**/d\n-- tsconfig.json --\n{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./*\"]}}}\n" +
		"-- a.ts --\nimport {b} from '@/b'\nconst systemPrompt = b\n-- b.ts --\nexport const b = Date()\n"))
	f.Fuzz(func(t *testing.T, archive []byte) {
		files := project{}
		for _, file := range txtar.Parse(archive).Files {
			if filepath.IsLocal(file.Name) && filepath.Clean(file.Name) == file.Name && file.Name != "." && !strings.HasPrefix(file.Name, "fixed/") {
				files[file.Name] = strings.TrimPrefix(string(file.Data), workspace.BOM)
			}
		}
		r := files.check()
		for _, p := range r.Problems {
			if p.Path == "" {
				t.Error(p.Message)
			}
		}
		for _, finding := range r.Findings {
			for _, at := range finding.Spans() {
				if at.Start < 0 || at.Start > at.End || at.End > len(files[at.Path]) {
					t.Errorf("%s: %v is not in the file", finding.Rule, at)
				}
			}
		}
	})
}
