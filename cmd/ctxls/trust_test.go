//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// everything runs each command that reads a project, in each format, and returns
// all that they print. The project must be committed.
func everything(t *testing.T) string {
	t.Helper()
	var out strings.Builder
	for _, command := range []string{
		"check", "check --format json", "check --format sarif", "check --format github", "check --diff --unsafe-fixes",
		"prefix", "prefix --format json",
		"diff", "diff HEAD HEAD", "diff --format json", "diff --format markdown",
	} {
		o := ctxls("", strings.Fields(command)...)
		out.WriteString(o.stdout + o.stderr)
	}
	return out.String()
}

func wantText(t *testing.T, out string, shown bool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if i := strings.Index(out, text); (i >= 0) != shown {
			t.Errorf("%q shown: got %v, near %q", text, !shown, out[max(i-200, 0):min(max(i, 0)+200, len(out))])
		}
	}
}

func TestNoCodeOfTheProjectRuns(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	touch := "touch " + trace
	enter(t, map[string]string{
		"CLAUDE.md":             "Be brief.\n",
		".claude/commands/x.md": "!`" + touch + "`\n",
		".claude/settings.json": `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "./hook.sh"}]}]}}`,
		".mcp.json":             `{"mcpServers": {"s": {"command": "./hook.sh"}}}`,
		"hook.sh":               "#!/bin/sh\n" + touch + "\ndate\n",
		"agent.py":              fmt.Sprintf("import os\nos.system(%q)\nm = [{'role': 'system', 'content': 'Be brief.'}]\n", touch),
		".gitattributes":        "* filter=f diff=f text\n",
	})
	commit(t)
	script, _ := filepath.Abs("hook.sh")
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.f.clean", "filter.f.smudge", "diff.f.textconv", "diff.external"} {
		git(t, "", "config", key, script)
	}
	for _, hook := range []string{"post-index-change", "post-checkout", "reference-transaction"} {
		write(t, ".git/hooks/"+hook, read(t, script))
	}
	write(t, "CLAUDE.md", "Be kind.\r\n")

	wantText(t, everything(t), true, "+Be kind.", "hook.sh")
	ctxls("", "check", "--fix", "--unsafe-fixes")
	if _, err := os.Stat(trace); err == nil {
		t.Fatal("something of the project's ran")
	}
	git(t, "", "status")
	if _, err := os.Stat(trace); err != nil {
		t.Error("git status ran nothing either, so the test proves nothing")
	}
}

func TestNoConnectionIsOpened(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusNotFound)
	}))
	defer server.Close()
	enter(t, map[string]string{
		"CLAUDE.md":     "See @" + server.URL + "/rules.md\n",
		".mcp.json":     `{"mcpServers": {"s": {"type": "http", "url": "` + server.URL + `"}}}`,
		"opencode.json": `{"instructions": ["` + server.URL + `/rules.md"]}`,
		"agent.yaml":    "model: gpt-4o\nsystem_prompt_file: " + server.URL + "/prompt.md\n",
	})
	commit(t)
	wantText(t, everything(t), true, "Prefix of claude-code")

	// A partial clone would fetch a missing file by itself.
	git(t, "", "remote", "add", "origin", server.URL)
	git(t, "", "config", "remote.origin.promisor", "true")
	git(t, "", "config", "protocol.http.allow", "always")
	id := strings.TrimSpace(git(t, "", "rev-parse", "HEAD:CLAUDE.md"))
	must(t, os.Remove(".git/objects/"+id[:2]+"/"+id[2:]))
	wantText(t, everything(t), true, "is not in this clone")
	if n := requests.Load(); n != 0 {
		t.Errorf("the server had %d requests", n)
	}
}

func TestNothingOutsideIsReadUnlessTheUserAsks(t *testing.T) {
	enter(t, map[string]string{
		"outside/notes.md":       "OUTSIDE-TEXT\n",
		"outside/skill/SKILL.md": "---\nname: s\ndescription: OUTSIDE-SKILL\n---\n",
		"project/CLAUDE.md":      "See @../outside/notes.md and @linked.md and @~/home.md\n",
		"project/agent.yaml":     "model: gpt-4o\nsystem_prompt_file: ../outside/notes.md\nskills: [../outside]\n",
		"project/.claude/keep":   "",
	})
	write(t, filepath.Join(os.Getenv("HOME"), "home.md"), "OUTSIDE-HOME\n")
	write(t, filepath.Join(os.Getenv("HOME"), ".claude/CLAUDE.md"), "OUTSIDE-USER\n")
	outside, _ := filepath.Abs("outside")
	t.Chdir("project")
	must(t, os.Symlink("../outside/notes.md", "linked.md"))
	must(t, os.Symlink(outside, ".claude/skills"))
	commit(t)

	wantText(t, everything(t), false, "OUTSIDE-")
	if o := ctxls("", "check", "linked.md"); o.code != exitFailure || !strings.Contains(o.stderr, "outside the project") {
		t.Errorf("got %+v", o)
	}
	wantText(t, ctxls("", "prefix", "--user").stdout, true, "OUTSIDE-TEXT", "OUTSIDE-SKILL", "OUTSIDE-USER")

	write(t, ".ctxls.toml", "user = true\n")
	wantText(t, everything(t), false, "OUTSIDE-")
}

func TestNoSecretIsPrinted(t *testing.T) {
	t.Setenv("SERVICE_KEY", "SECRET-variable")
	enter(t, map[string]string{"CLAUDE.md": "Be brief.\n", "AGENTS.md": "Be brief.\n"})
	commit(t)
	for name, content := range map[string]string{
		".mcp.json": `{"mcpServers": {"a": {"command": "a", "env": {"K": "SECRET-env", "L": "${SERVICE_KEY}"}},` +
			` "b": {"type": "http", "url": "https://example.com", "headers": {"X": "SECRET-header"}}}}`,
		".claude/settings.json": `{"env": {"K": "SECRET-settings"}, "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}`,
		".pi/mcp.json":          `{"mcpServers": {"a": {"env": {"K": SECRET-unquoted}}}}`,
		"hook.sh":               "echo \"hookSpecificOutput additionalContext\"; PGPASSWORD=SECRET-hook cat -n ~/notes.md\n",
		".claude/settings.local.json": `{"model": "claude-sonnet-4-6", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "curl -H 'X-Team: SECRET-inline' h; date"}, ` +
			`{"type": "command", "command": "hooks/start"}]}]}}`,
		"hooks/start":           "#!/bin/sh\nexport API_TOKEN=SECRET-script; date\nGH_TOKEN=SECRET-before git status\ngit -c http.extraHeader='Authorization: SECRET-argument' log\n",
		".codex/config.toml":    "tool_output_token_limit = 90000\n[mcp_servers.a]\ncommand = 'a'\nenv = { K = 'SECRET-codex' }\n",
		".gemini/settings.json": "{\"mcpServers\": {\"a\": {\"env\": {\n\"K\": \"SECRET-broken\" \"L\": \"\"}}}}",
		"agent.json":            `{"model": "gpt-4o", "env": {"K": "SECRET-manifest"}, "system_prompt": "Use ${SERVICE_KEY} at {{ now }}."}`,
		"agent.py":              "import os\nm = [{'role': 'system', 'content': 'Use ' + os.environ['SERVICE_KEY']}]\n",
	} {
		write(t, name, content)
	}
	out := everything(t)
	wantText(t, out, true, "agent.json:1", ".claude/settings.json:1", "settings.local.json:1", "hooks/start:4")
	wantText(t, out, false, "SECRET-")
}

func TestProjectTextStaysText(t *testing.T) {
	const escape, reorder = "\x1b]0;title\a", "\u202e"
	name := "a" + escape + ",b:\n::error::c.yaml"
	enter(t, map[string]string{"prompt.md": "Be brief.\n", name: "model: claude-sonnet-4-6\nsystem_prompt_file: prompt.md\nmiddleware: [memory, prompt_caching]\n"})
	commit(t)
	write(t, "prompt.md", "It is {{ now }}."+escape+reorder+"\n```\n<script>\n")

	for _, command := range []string{"check", "check --format github", "prefix", "diff", "diff --format markdown"} {
		out := ctxls("", strings.Fields(command)...).stdout
		wantText(t, out, true, "␛")
		wantText(t, out, false, "\x1b", "\a", reorder, "\n::error::")
	}
	wantText(t, ctxls("", "check", "--format", "github").stdout, true, "%2Cb%3A%0A%3A%3Aerror")
	wantText(t, ctxls("", "diff", "--format", "markdown").stdout, true, "````diff\n")
	wantText(t, ctxls("", "check", "no"+escape).stderr, false, "\x1b")
}
