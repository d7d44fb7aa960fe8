package langchain

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A recording is one file of testdata. Its first section is the program.
type recording struct {
	path string
	*txtar.Archive
}

func recordings(t testing.TB) []recording {
	t.Helper()
	all, err := loadRecordings()
	if err != nil || len(all) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	return all
}

func loadRecordings() ([]recording, error) {
	paths, err := filepath.Glob("testdata/*.txtar")
	var all []recording
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			return nil, err
		}
		all = append(all, recording{path, archive})
	}
	return all, err
}

func (r recording) name() string { return strings.TrimSuffix(filepath.Base(r.path), ".txtar") }

func (r recording) program() string { return r.Files[0].Name }

func (r recording) isPython() bool { return strings.HasSuffix(r.program(), ".py") }

func (r recording) header(key string) string {
	_, rest, _ := strings.Cut(string(r.Comment), "\n"+key+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// pin is the package that the program needs in an older version, if any.
func (r recording) pin() (name, version string) {
	name, version, _ = strings.Cut(r.header("package"), " ")
	return name, version
}

func (r recording) section(name string) string {
	for _, file := range r.Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	return ""
}

// project is the program with the files that it loads.
func (r recording) project(source string) map[string]string {
	files := map[string]string{
		r.program():           source,
		"AGENTS.md":           "MEMORY_TEXT\n",
		"other.md":            "OTHER_TEXT\n",
		"skills/pdf/SKILL.md": "---\nname: pdf\ndescription: SKILL_TEXT\nlicense: MIT\nallowed-tools: ls grep\n---\nBODY_TEXT\n",
	}
	if name, version := r.pin(); name != "" && r.isPython() {
		files["requirements.txt"] = name + "==" + version + "\n"
	} else if name != "" {
		files["package.json"] = fmt.Sprintf(`{"dependencies": {%q: %q}}`, name, version)
	}
	return files
}

func (r recording) check(t *testing.T, source string) *engine.Result {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range r.project(source) {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	result := engine.Open("/project", workspace.Options{FS: fsys}).Check(engine.Query{})
	result.Agents = slices.DeleteFunc(slices.Clone(result.Agents), func(a *assemble.Agent) bool { return a.Span.Path != r.program() || a.Stack == nil })
	if len(result.Agents) != 1 || len(result.Problems) > 0 {
		t.Fatalf("%d agents and the problems %v", len(result.Agents), result.Problems)
	}
	return result
}

// variants maps section prefixes to sources: "" to the program, and "fix N/" to
// what each fix makes of it.
func (r recording) variants(t *testing.T) map[string]string {
	t.Helper()
	source := r.section(r.program())
	variants := map[string]string{"": source}
	for _, finding := range r.check(t, source).Findings {
		for _, fix := range finding.Fixes {
			if finding.Rule != "memory-before-cache" && finding.Rule != "invalid-breakpoints" {
				continue
			}
			fixed, err := text.Apply(source, fix.Edits)
			if err != nil {
				t.Fatal(err)
			}
			variants[fmt.Sprintf("fix %d/", len(variants))] = fixed
		}
	}
	return variants
}

func TestRecordings(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.name(), func(t *testing.T) {
			variants := r.variants(t)
			if len(r.Files) != 2*len(variants) {
				t.Fatalf("%d fixes are offered, but the file has %d sections", len(variants)-1, len(r.Files))
			}
			for _, prefix := range slices.Sorted(maps.Keys(variants)) {
				if got, want := variants[prefix], r.section(prefix+r.program()); got != want {
					t.Fatalf("%s is not the program that was run:\n%s", prefix, got)
				}
				want := ""
				if prefix == "" {
					want = r.header("finding")
				}
				compare(t, r.check(t, variants[prefix]), parseShape(r.section(prefix+"sent")), want)
			}
		})
	}
}

// compare checks a prediction, and that each finding is one that the request bears out.
func compare(t *testing.T, result *engine.Result, sent shape, want string) {
	t.Helper()
	if got := predicted(result.Agents[0]); !got.agrees(sent) {
		t.Errorf("predicted\n%ssent\n%s", got, sent)
	}
	var rules []string
	for _, finding := range result.Findings {
		rules = append(rules, finding.Rule)
	}
	if got := strings.Join(rules, " "); got != want {
		t.Errorf("findings %q, want %q", got, want)
	}
	if sent.reusesPrompt() == (want == "memory-before-cache") || sent.accepted() == (want == "invalid-breakpoints") {
		t.Errorf("the finding %q does not fit the request\n%s", want, sent)
	}
}
