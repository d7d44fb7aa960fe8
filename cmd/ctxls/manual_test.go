package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/linediff"
)

// samples are a page's blocks of code in one language.
func samples(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, "../../"+page), -1) {
		blocks = append(blocks, m[1])
	}
	if blocks == nil {
		t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

// findingsIn gives "LINE RULE" for each finding in the current folder.
func findingsIn(t *testing.T) (found []string) {
	t.Helper()
	var report struct {
		Findings []struct {
			Line int
			Rule string
		}
	}
	o := ctxls("", "check", "--format", "json", "--fail-on", "never")
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil || o.code != exitClean {
		t.Fatalf("%v: %+v", err, o)
	}
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(f.Line, " ", f.Rule))
	}
	return found
}

func TestManualUsesRealFlags(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	// A command starts a line of code, a code span, a workflow's step or a part of a pipe.
	commandLine := regexp.MustCompile("(?m)(?:^    |^\\$ |`|run: |\\| |go run \\./cmd/)ctxls ([a-z]+ [^`|#>\n]*)")
	flag := regexp.MustCompile(`--([a-z-]+)`)
	checked := 0
	for _, page := range append(pages, "../../README.md", "../../examples/README.md") {
		for _, m := range commandLine.FindAllStringSubmatch(read(t, page), -1) {
			command, _, err := newRootCommand().Find(strings.Fields(m[1])[:1])
			if err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			for _, name := range flag.FindAllStringSubmatch(m[1], -1) {
				if checked++; command.Flag(name[1]) == nil {
					t.Errorf("%s: ctxls %s has no flag %s", page, command.Name(), name[0])
				}
			}
		}
	}
	if checked == 0 {
		t.Error("the manual has no flags")
	}
}

func TestManualExamples(t *testing.T) {
	sample := samples(t, "README.md", "text")[0]
	examples, err := filepath.Abs("../../examples")
	must(t, err)
	enter(t, map[string]string{".ctxls.toml": ""})
	must(t, os.CopyFS("examples", os.DirFS(examples)))
	if o := ctxls("", "check", "--fail-on", "error", "examples"); o.code != exitClean || !strings.Contains(o.stdout, sample) {
		t.Errorf("the README's finding is not in: %+v", o)
	}
	if o := ctxls("", "check", "--fix", "--unsafe-fixes", "examples"); o.code != exitClean {
		t.Errorf("the fixes leave: %+v", o)
	}
}

func TestManualManifest(t *testing.T) {
	manifest := samples(t, "docs/manifests.md", "yaml")[0]
	enter(t, map[string]string{
		"agent.yaml":        manifest,
		"prompts/base.md":   strings.Repeat("Answer questions about orders. ", 400),
		"tools/a.json":      `{"name": "a", "description": "Do one thing."}`,
		"tools/b.json":      `{"name": "b", "description": "Do another."}`,
		"skills/s/SKILL.md": "---\nname: s\ndescription: A skill.\n---\n",
		"AGENTS.md":         "Be brief.\n",
	})
	var want []string
	for i, line := range strings.Split(manifest, "\n") {
		if _, rule, marked := strings.Cut(line, "# "); marked {
			want = append(want, fmt.Sprint(i+1, " ", rule))
		}
	}
	if got := findingsIn(t); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManualIgnoreComments(t *testing.T) {
	source := `import anthropic
from datetime import datetime
registry = {"a", "b"}
` + samples(t, "docs/configuration.md", "python")[0] + `
anthropic.Anthropic().messages.create(model="m", system=f"It is {stamp}.", tools=tools, messages=[])
`
	enter(t, map[string]string{"agent.py": source})
	if got := findingsIn(t); got != nil {
		t.Errorf("the comments leave %q", got)
	}
	write(t, "agent.py", strings.ReplaceAll(source, "ctxls:", ""))
	if got := findingsIn(t); len(got) != 2 {
		t.Errorf("without the comments, got %q", got)
	}
}

func TestManualModelFacts(t *testing.T) {
	enter(t, map[string]string{
		".ctxls.toml": samples(t, "docs/tokens.md", "toml")[0],
		"agent.yaml":  "model: house-model\nsystem_prompt: You sell bicycles.\n",
	})
	if o := ctxls("", "prefix"); o.code != exitClean || !strings.Contains(o.stdout, "uncached, per 1,000 requests") {
		t.Errorf("the added model has no price: %+v", o)
	}
}

func TestManualToolSnapshot(t *testing.T) {
	enter(t, map[string]string{
		".ctxls-tools.json": samples(t, "docs/tools.md", "json")[0],
		".mcp.json":         `{"mcpServers": {"notes": {"command": "notes"}}}`,
	})
	if o := ctxls("", "prefix", "--agent", "claude-code"); o.code != exitClean || !strings.Contains(o.stdout, "mcp__notes__search") {
		t.Errorf("the recorded tool is missing: %+v", o)
	}
}

func TestManualReport(t *testing.T) {
	sample := samples(t, "docs/cli.md", "json")[0]
	enter(t, map[string]string{
		"agent.yaml": "model: claude-sonnet-4-6\nsystem_prompt: You sell bicycles.\nmiddleware: [memory, prompt_caching]\n",
	})
	report := ctxls("", "check", "--format", "json").stdout
	report = regexp.MustCompile(`"message": ".*"`).ReplaceAllString(report, `"message": "..."`)
	var got, want any
	must(t, json.Unmarshal([]byte(report), &got))
	must(t, json.Unmarshal([]byte(sample), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the manual is out of date; got\n%s", report)
	}
}

func TestManualRequests(t *testing.T) {
	sample := samples(t, "docs/requests.md", "console")[0]
	request := func(clock string) string {
		return fmt.Sprintf(`{"model": "claude-sonnet-4-6",
  "tools": [{"name": "a", "description": %[1]q, "input_schema": {}}, {"name": "b", "description": %[1]q, "input_schema": {}, %[2]s}],
  "system": [{"type": "text", "text": %[3]q, %[2]s}],
  "messages": [{"role": "user", "content": "Hello"}]}`,
			strings.Repeat("Look up an order. ", 200), `"cache_control": {"type": "ephemeral"}`,
			"The time is 2027-01-02T"+clock+"Z.\n"+strings.Repeat("Answer questions about orders.\n", 500))
	}
	enter(t, map[string]string{"first.json": request("09:15:02"), "second.json": request("09:15:47")})
	if diff := linediff.Unified(sample+"\n", replay(t, sample)); diff != "" {
		t.Errorf("the manual is out of date:\n%s", diff)
	}
}
