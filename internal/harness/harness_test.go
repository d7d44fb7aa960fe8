package harness_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/conformance/rig"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/harness"
	"github.com/ctxls/ctxls/internal/workspace"
)

// project maps paths to contents. A content that starts with "-> " is a link.
type project map[string]string

func (p project) open(t *testing.T) *engine.Engine {
	t.Helper()
	disk := fstest.MapFS{}
	for name, content := range p {
		disk[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			disk[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return engine.Open(t.TempDir(), workspace.Options{FS: disk})
}

func agentNamed(t *testing.T, r *engine.Result, name string) *assemble.Agent {
	t.Helper()
	i := slices.IndexFunc(r.Agents, func(a *assemble.Agent) bool { return a.Name == name })
	if i < 0 {
		t.Fatalf("no agent %s", name)
	}
	return r.Agents[i]
}

func shown(r *engine.Result) string {
	var text strings.Builder
	for _, agent := range r.Agents {
		for _, s := range agent.Segments {
			text.WriteString(s.Name + s.Display())
		}
	}
	return text.String()
}

const skill = "---\nname: a\ndescription: Does a.\n---\nSteps.\n"

func TestWhichAgentsAreShown(t *testing.T) {
	for _, c := range []struct {
		files     project
		dir, want string
	}{
		{project{"README.md": "x", ".github/workflows/ci.yml": "on: push"}, "", ""},
		{project{"CLAUDE.md": "x"}, "", "claude-code"},
		{project{"CLAUDE.md": "-> docs/a.md", "docs/a.md": "x"}, "", "claude-code"},
		{project{"AGENTS.md": "x"}, "", "claude-code codex pi opencode cursor copilot"},
		{project{"AGENTS.md": "x", ".ctxls.toml": `harnesses = ["pi", "gemini-cli"]`}, "", "gemini-cli pi"},
		{project{"GEMINI.md": "x", "api/GEMINI.md": "x", "web/AGENTS.md": "x"}, "", "codex@web gemini-cli gemini-cli@api"},
		{project{"GEMINI.md": "x", "api/CLAUDE.md": "x", "api/v1/a.txt": "x"}, "api/v1", "claude-code gemini-cli"},
		{project{".claude/agents/a.md": skill, "api/CLAUDE.md": "x"}, "", "claude-code claude-code/a claude-code@api"},
		{project{"p/.claude-plugin/plugin.json": `{"name": "kit"}`, "p/agents/a.md": skill, "p/.mcp.json": "{}"}, "", "plugin:kit plugin:kit/a"},
		{project{"lib/skills/a/SKILL.md": skill}, "", "skills:lib"},
	} {
		var names []string
		for _, agent := range c.files.open(t).Assemble(engine.Query{Dir: c.dir}).Agents {
			names = append(names, agent.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%v in %q: got %q, want %q", c.files, c.dir, got, c.want)
		}
	}
}

func TestNothingOutsideIsReadUnlessTheUserAsks(t *testing.T) {
	top := t.TempDir()
	err := rig.WriteFiles(top, map[string]string{
		"private.md": "PRIVATE", "CLAUDE.md": "PRIVATE", "home/.claude/CLAUDE.md": "MINE",
		"repo/CLAUDE.md": "@../private.md @" + filepath.ToSlash(top) + "/private.md @~/.claude/CLAUDE.md",
		"repo/GEMINI.md": "@../private.md", "repo/.codex/config.toml": `model_instructions_file = "../../private.md"`,
		"repo/opencode.json":     `{"instructions": ["../*.md", "~/.claude/CLAUDE.md"], "agent": {"build": {"prompt": "{file:../private.md}"}}}`,
		"repo/.pi/settings.json": `{"skills": ["../.."]}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(top, "repo")
	r := engine.Open(root, workspace.Options{}).Check(engine.Query{})
	if text := shown(r); strings.Contains(text, "PRIVATE") || strings.Contains(text, "MINE") || len(r.Findings)+len(r.Problems) > 0 {
		t.Errorf("findings %v, problems %v, text:\n%s", r.Findings, r.Problems, text)
	}
	r = engine.Open(root, workspace.Options{Outside: true}).Assemble(engine.Query{Home: filepath.Join(top, "home")})
	if !slices.ContainsFunc(agentNamed(t, r, "claude-code").Segments, func(s assemble.Segment) bool { return s.Local && strings.Contains(s.Text(), "MINE") }) {
		t.Error("the user's file is not shown as local")
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	t.Setenv("KEY", "SECRET")
	r := project{
		".mcp.json":             `{"mcpServers": {"a": {"command": "a", "env": {"K": "SECRET"}}, "b": {"url": "https://x.test/?k=SECRET", "headers": {"K": "SECRET"}}}}`,
		".claude/settings.json": `{"env": {"KEY": "SECRET", "BASH_MAX_TIMEOUT_MS": "SECRET"}, "hooks": {"SessionStart": [{"hooks": [{"command": "K=SECRET x"}]}]}}`,
		".gemini/.env":          "GEMINI_API_KEY=SECRET\n",
		"opencode.json":         `{"instructions": ["https://x.test/a.md?k=SECRET"], "agent": {"build": {"prompt": "{env:KEY}"}}}`,
	}.open(t).Check(engine.Query{})
	if text := shown(r); strings.Contains(text, "SECRET") || !strings.Contains(text, "ctxls tools") {
		t.Error(text)
	}
}

func TestIgnoredFilesAreLocalAndNotJudged(t *testing.T) {
	r := project{".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "Mine, with @./gone.md"}.open(t).Check(engine.Query{})
	i := slices.IndexFunc(r.Agents[0].Segments, func(s assemble.Segment) bool { return s.Name == "CLAUDE.local.md" })
	if i < 0 || !r.Agents[0].Segments[i].Local || len(r.Findings) > 0 {
		t.Errorf("segment %d, findings %v", i, r.Findings)
	}
}

func TestEditorsTellConditionalFromAlwaysOn(t *testing.T) {
	r := project{
		".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nA", ".cursor/rules/b.mdc": "---\nglobs: **/*.ts\n---\nB", ".cursor/rules/c.mdc": "C",
		".github/instructions/a.instructions.md": "---\napplyTo: '**'\n---\nA", ".github/instructions/b.instructions.md": "---\napplyTo: src/**\n---\nB",
	}.open(t).Assemble(engine.Query{})
	for _, name := range []string{"cursor", "copilot"} {
		agent, got := agentNamed(t, r, name), ""
		for _, s := range agent.Segments {
			got += fmt.Sprintf("%s %s;", s.Text(), s.Presence)
		}
		if got != "A always;B conditional;" || !agent.Approximate {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestBadInputEndsWithAProblem(t *testing.T) {
	for name, files := range map[string]project{
		"broken JSON":     {".mcp.json": `{"mcpServers": `},
		"broken TOML":     {".codex/config.toml": "model = "},
		"UTF-16":          {"AGENTS.md": "\xff\xfea\x00b\x00"},
		"a loop of links": {"AGENTS.md": "x", "CLAUDE.md": "-> CLAUDE.md"},
		"a broken record": {".mcp.json": `{"mcpServers": {"a": {"command": "a"}}}`, ".ctxls-tools.json": "["},
		"an import storm": {
			"GEMINI.md": strings.Repeat("@a.md ", 99), "a.md": strings.Repeat("@b.md ", 99), "b.md": strings.Repeat("@c.md ", 99),
			"c.md": strings.Repeat("@d.md ", 99), "d.md": "x",
		},
	} {
		r := files.open(t).Check(engine.Query{})
		if len(r.Problems) != 1 || r.Problems[0].Path == "" {
			t.Errorf("%s: problems %v", name, r.Problems)
		}
	}
}

// Half-typed settings have values of the wrong type, which must not stop a check.
func TestValuesOfAnyType(t *testing.T) {
	for _, v := range []string{`null`, `""`, `7`, `[]`, `[null, 1, {}]`, `{}`, `{"a": null, "b": [], "c": {"command": []}}`} {
		settings := strings.ReplaceAll(`{"hooks": V, "env": V, "model": V, "mcpServers": V, "mcp": V, "servers": V, "agent": V, "instructions": V,
			"skills": V, "context": {"fileName": V}, "permission": V, "defaultTools": V, "outputStyle": V, "name": V}`, "V", v)
		page := strings.ReplaceAll("---\nname: V\ndescription: V\ntools: V\npaths: V\nglobs: V\n---\n", "V", v)
		files := project{}
		for _, name := range strings.Fields(".claude/settings.json .mcp.json .gemini/settings.json .pi/mcp.json .pi/settings.json opencode.json .vscode/mcp.json p/.claude-plugin/plugin.json") {
			files[name] = settings
		}
		for _, name := range strings.Fields(".claude/agents/a.md .claude/rules/a.md .claude/skills/a/SKILL.md .agents/skills/a/SKILL.md .opencode/agents/a.md .cursor/rules/a.mdc p/agents/a.md") {
			files[name] = page
		}
		if r := files.open(t).Check(engine.Query{}); len(r.Problems) > 0 {
			t.Errorf("%s: %v", v, r.Problems)
		}
	}
}

func TestAnEditShowsAsInAFreshRead(t *testing.T) {
	files := project{"CLAUDE.md": "@a.md", "a.md": "A", "AGENTS.md": "x", ".claude/skills/a/SKILL.md": skill}
	live := files.open(t)
	for _, edit := range [][2]string{
		{"a.md", "<!-- c -->\n@b.md"}, {"b.md", "B"}, {".claude/skills/a/SKILL.md", "Other."}, {".agents/skills/a/SKILL.md", skill},
		{".claude/settings.json", `{"model": "claude-sonnet-4-6"}`}, {"CLAUDE.md", ""}, {"api/GEMINI.md", "G"},
	} {
		live.Check(engine.Query{})
		files[edit[0]] = edit[1]
		live.SetBuffer(edit[0], edit[1])
		got, want := live.Check(engine.Query{}), files.open(t).Check(engine.Query{})
		if !slices.EqualFunc(got.Agents, want.Agents, func(a, b *assemble.Agent) bool { return a.Hash() == b.Hash() }) || len(got.Findings) != len(want.Findings) {
			t.Errorf("after editing %s, the result is stale", edit[0])
		}
	}
}

func TestMCPServers(t *testing.T) {
	e := project{
		".mcp.json":                    `{"mcpServers": {"a": {"command": "run", "args": ["${X}", 1], "env": {"K": "v"}}, "off": {"command": "x"}}}`,
		".claude/settings.json":        `{"disabledMcpjsonServers": ["off"]}`,
		"api/CLAUDE.md":                "x",
		".codex/config.toml":           "[mcp_servers.b]\nurl = \"https://b.test\"\nbearer_token_env_var = \"T\"\n",
		"opencode.json":                `{"mcp": {"c": {"command": ["run", "c"]}, "off": {"command": ["x"], "enabled": false}}}`,
		"p/.claude-plugin/plugin.json": `{"name": "p"}`,
		"p/.mcp.json":                  `{"d": {"type": "sse", "url": "https://d.test"}}`,
		".gemini/settings.json":        "{",
	}.open(t)
	servers, problems := harness.MCPServers(e.View(), facts.Options{Config: config.Default(), Dir: ""})
	var got []string
	for _, s := range servers {
		got = append(got, fmt.Sprint(s.Span.Path, " ", s.Name, " ", s.Transport, " ", s.Command, s.Args, s.Env, s.URL, s.Headers, s.PluginRoot))
	}
	want := []string{
		".mcp.json a stdio run[${X} 1] map[K:v]map[]",
		".codex/config.toml b http [] map[]https://b.testmap[Authorization:Bearer ${T}]",
		"opencode.json c stdio run[c] map[]map[]",
		"p/.mcp.json d sse [] map[]https://d.testmap[]p",
	}
	if !reflect.DeepEqual(got, want) || len(problems) != 1 {
		t.Errorf("got %q, problems %v", got, problems)
	}
}
