package code_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/internal/code"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
	"golang.org/x/tools/txtar"
)

// prefixes gives each agent's name and text, with holes in brackets.
func prefixes(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	found := map[string]string{}
	for _, set := range code.Read(workspace.Open("/project", workspace.Options{FS: fsys}).View(), facts.Options{Config: config.Default()}) {
		for _, problem := range set.Problems {
			if !problem.Quiet {
				t.Errorf("%s in\n%s", problem.Message, files[problem.Path])
			}
		}
		for _, agent := range set.Agents {
			for _, s := range agent.Segments {
				found[agent.Name] += s.Display()
			}
		}
	}
	return found
}

func TestPrefixIsAssembledAcrossFiles(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"Python": {map[string]string{
			"app/prompts/intro.md": "You work for {shop}.",
			"app/text.py": `from pathlib import Path
from textwrap import dedent
INTRO = (Path(__file__).parent / "prompts" / "intro.md").read_text()
RULES = dedent("""
    Be brief.
    Be kind.
""").strip()`,
			"app/main.py": `from openai import OpenAI
from .text import INTRO, RULES
def ask(shop, history):
    lines = [INTRO.format(shop=shop), RULES]
    lines.extend(f"- {day}" for day in ("Mon", "Tue"))
    return OpenAI().chat.completions.create(model="gpt-4.1", messages=[{"role": "system", "content": "\n".join(lines)}, *history])`,
		}, "You work for ⟨shop⟩.\nBe brief.\nBe kind.\n- Mon\n- Tue"},
		"TypeScript": {map[string]string{
			"tsconfig.json":     `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
			"src/text/index.ts": `export * from "./rules";`,
			"src/text/rules.ts": "export const rules = (polite = true) => [\"Be brief.\", polite && \"Be kind.\"].filter(Boolean).join(\" \");",
			"src/main.ts": "import { streamText } from \"ai\"; import { rules } from \"@/text\";\n" +
				"export function ask(shop, messages) { return streamText({ model: \"m\", system: `You work for ${shop}. ${rules()}`, messages }); }",
		}, "You work for ⟨shop⟩. Be brief. Be kind."},
		"Go": {map[string]string{
			"go.mod":       "module example.com/app",
			"text/text.go": "package text\n\nconst Rules = \"Be brief.\"\n",
			"main.go": `package app
import ("fmt"; "strings"; "example.com/app/text")
func ask(shop string) Request {
	var b strings.Builder
	fmt.Fprintf(&b, "You work for %s.\n", shop)
	b.WriteString(text.Rules)
	return Request{Model: "m", System: b.String()}
}`,
		}, "You work for ⟨shop⟩.\nBe brief."},
	} {
		if got := prefixes(t, c.files)["ask"]; got != c.want {
			t.Errorf("%s: the prefix is %q, want %q", name, got, c.want)
		}
	}
}

// Each branch doubles the ways back to the first record.
func TestABranchingRecordLeavesBudgetForTheRest(t *testing.T) {
	source := "def closing(): return 'Be kind.'\ndef system_prompt(flags):\n    notes = {'a': 'x'}\n"
	for i := range 30 {
		source += fmt.Sprintf("    if flags[%d]:\n        notes['k%[1]d'] = 'y'\n", i)
	}
	source += "    return 'You note ' + ', '.join(notes.keys()) + closing()\n"
	if got := prefixes(t, map[string]string{"a.py": source})["system_prompt"]; !strings.HasSuffix(got, "Be kind.") {
		t.Errorf("the prefix is %q", got)
	}
}

// Each function doubles the work of the one below, and so does each variable.
func TestExplosiveCodeEndsWithTheSameResult(t *testing.T) {
	var source strings.Builder
	source.WriteString("def f0(): return 'x'\nv0 = 'y'\nr0 = {'a': 1}\n")
	for i := 1; i <= 80; i++ {
		fmt.Fprintf(&source, "def f%d(): return f%d() + f%[2]d()\nv%[1]d = v%[2]d + v%[2]d\nr%[1]d = {**r%[2]d, **r%[2]d} if v0 else [r%[2]d, r%[2]d]\n", i, i-1)
	}
	source.WriteString("def system_prompt(): return f'You count. {f80()} {v80} {r80}'\n")
	files := map[string]string{"a.py": source.String()}
	first := prefixes(t, files)["system_prompt"]
	if !strings.HasPrefix(first, "You count. ") || first != prefixes(t, files)["system_prompt"] {
		t.Errorf("the prefix starts %.40q, or differs between runs", first)
	}
}

// samples are the source files of the rule cases.
func samples(tb testing.TB) (files []txtar.File) {
	tb.Helper()
	paths, _ := filepath.Glob("../engine/testdata/cases/*/*.txtar") // the pattern is valid
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, f := range archive.Files {
			if workspace.IsSource(f.Name) && !strings.HasPrefix(f.Name, "fixed/") {
				files = append(files, f)
			}
		}
	}
	return files
}

// Half-typed code must not panic, in the evaluator or in a fix.
func TestDamagedCodeIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	agents := 0
	for _, f := range samples(t) {
		for range 40 {
			text := string(f.Data)
			from := random.IntN(len(text))
			to := min(from+random.IntN(25), len(text))
			text = text[:from] + []string{"", "", "(", ")", "[]", "None", "*", ",", "\n", `"`}[random.IntN(10)] + text[to:]
			agents += len(prefixes(t, map[string]string{f.Name: text}))
		}
	}
	if agents == 0 {
		t.Error("no damaged sample reached the evaluator")
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(filepath.Ext(sample.Name), string(sample.Data))
	}
	f.Fuzz(func(t *testing.T, ext, text string) { prefixes(t, map[string]string{"a" + filepath.Ext(ext): text}) })
}

// BenchmarkProject reads the project at CTXLS_BENCH_ROOT from cold.
func BenchmarkProject(b *testing.B) {
	root := os.Getenv("CTXLS_BENCH_ROOT")
	if root == "" {
		b.Skip("CTXLS_BENCH_ROOT is not set")
	}
	for b.Loop() {
		code.Read(workspace.Open(root, workspace.Options{}).View(), facts.Options{Config: config.Default()})
	}
}

func TestToolsUnderAnUnknownKeyAreShownApart(t *testing.T) {
	got := prefixes(t, map[string]string{"main.py": `from openai import OpenAI
TOOLS = {"a": {"name": "open", "description": "Open it."}, "b": {"name": "shut", "description": "Shut it."}}
def ask(key, history):
    return OpenAI().responses.create(model="gpt-5", input=history, tools=[TOOLS[key]])`})["ask"]
	for _, want := range []string{`{"name":"open","description":"Open it."}`, `{"name":"shut","description":"Shut it."}`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestAValueInASlotIsNotShownAsTheCallThatFillsIt(t *testing.T) {
	got := prefixes(t, map[string]string{"app.py": `import os
def build_system_prompt(base):
    return "You edit {where} with care.".format(where=os.path.join(base, "notes"))
`})["build_system_prompt"]
	if want := "You edit ⟨where⟩/notes with care."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
