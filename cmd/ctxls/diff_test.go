//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

func wantDiff(t *testing.T, code int, args ...string) {
	t.Helper()
	if o := ctxls("", append([]string{"diff", "--exit-code"}, args...)...); o.code != code || strings.Contains(o.stderr, "No agent") {
		t.Errorf("diff %v: want exit code %d, got %+v", args, code, o)
	}
}

func TestACleanCheckoutHasNoDiff(t *testing.T) {
	enter(t, map[string]string{
		".gitignore":                       "CLAUDE.local.md\nmine/\n",
		".gitattributes":                   "*.md text eol=crlf\n",
		"app/.ctxls.toml":                  "",
		"app/AGENTS.md":                    "Use tabs.\r\nSee @docs/é.md\r\n",
		"app/docs/é.md":                    "Be brief.\r\n",
		"app/CLAUDE.local.md":              "My own notes.\n",
		"app/.claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: Mine alone\n---\n",
		"app/module/agent.yaml":            faultyAgent,
	})
	must(t, os.Symlink("AGENTS.md", "app/CLAUDE.md"))
	git(t, "", "-C", "app/module", "init", "-q")
	git(t, "", "-C", "app/module", "add", "-A")
	git(t, "", "-C", "app/module", "commit", "-qm", "a submodule")
	commit(t)
	t.Chdir("app")
	wantDiff(t, exitClean)

	write(t, "docs/é.md", "Be kind.\r\n") // reached through a link and an import
	wantDiff(t, exitFindings)
}

func TestAFileThatTheCloneLacksIsAnError(t *testing.T) {
	enter(t, map[string]string{"agent.yaml": faultyAgent})
	commit(t)
	id := strings.TrimSpace(git(t, "", "rev-parse", "HEAD:agent.yaml"))
	must(t, os.Remove(".git/objects/"+id[:2]+"/"+id[2:]))
	if o := ctxls("", "diff"); o.code != exitFailure || !strings.Contains(o.stderr, "agent.yaml at HEAD is not in this clone") {
		t.Errorf("got %+v", o)
	}
}

func TestANamesakeDoesNotChangeAnAgent(t *testing.T) {
	enter(t, map[string]string{"a/agent.yaml": "name: helper\n" + faultyAgent})
	commit(t)
	write(t, "b/agent.yaml", "name: helper\nmodel: gpt-4o\nsystem_prompt: You sell things.\n")
	if o := ctxls("", "diff"); !strings.Contains(o.stdout, ": 1 added, 1 unchanged.") {
		t.Errorf("got %+v", o)
	}
}

func TestRequestBodies(t *testing.T) {
	body := func(system string) string {
		return `{"model": "claude-sonnet-4-6", "max_tokens": 1, "system": "` + system + `", "messages": [{"role": "user", "content": "Hi"}]}`
	}
	enter(t, map[string]string{"a.json": body("It is 10:00:01."), "b.json": body("It is 10:00:02.")})
	wantDiff(t, exitClean, "a.json", "a.json")
	wantDiff(t, exitFindings, "a.json", "b.json")
	wantDiff(t, exitFailure, "a.json", "missing.json")
}

func TestDiffShowsAnEditOnceAndExplainsOneThatItCannotShow(t *testing.T) {
	const hook = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo a"}]}]}}`
	enter(t, map[string]string{"AGENTS.md": "Use tabs.\n", ".claude/settings.json": hook})
	commit(t)
	write(t, ".claude/settings.json", strings.Replace(hook, "echo a", "echo b", 1))
	wantText(t, ctxls("", "diff").stdout, true, "whose text is not shown")
	write(t, "AGENTS.md", "Use spaces.\n")
	for _, format := range []string{"text", "markdown"} {
		if out := ctxls("", "diff", "--format", format).stdout; strings.Count(out, "+Use spaces.") != 1 || !strings.Contains(out, "The same lines change") {
			t.Error(out)
		}
	}
}
