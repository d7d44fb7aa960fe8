//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// wantRefusal checks a project in which some file cannot be read. The message
// must name the cause, and the other files must still be checked.
func wantRefusal(t *testing.T, messages ...string) {
	t.Helper()
	write(t, "other.yaml", faultyAgent)
	o := ctxls("", "check")
	wantText(t, o.stdout+o.stderr, true, append(messages, "other.yaml:2:")...)
}

func TestPastALimit(t *testing.T) {
	page := read(t, "../../docs/limits.md")
	nested := strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)
	aliases := "a0: &a0 x\n"
	for i := range 30 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ name, content, limit string }{
		{"CLAUDE.md", strings.Repeat("word ", 4<<20), "16 MiB"},
		{"agent.yaml", faultyAgent + strings.Repeat("# more\n", 400_000), "2 MiB"},
		{"agent.py", "system_prompt = 'Be brief.'\n" + strings.Repeat("# more\n", 400_000), "2 MiB"},
		{"agents.yaml", strings.Repeat("- {model: gpt-5, system_prompt: You are a guide.}\n", 201), "200 agents"},
		{"agent.yaml", faultyAgent + "x: " + nested, "200 levels"},
		{"agent.json", `{"model": "gpt-5", "system_prompt": "You are a guide.", "x": ` + nested + "}", "200 levels"},
		{"agent.toml", "model = 'gpt-5'\nsystem_prompt = 'You are a guide.'\nx = " + nested, "200 levels"},
		{"agent.yaml", faultyAgent + aliases, "200000 values"},
	} {
		t.Run(c.name+" "+c.limit, func(t *testing.T) {
			enter(t, map[string]string{c.name: c.content})
			wantRefusal(t, c.name+":", "limit of "+c.limit)
			wantText(t, strings.ReplaceAll(page, ",", ""), true, c.limit)
		})
	}
}

func TestImportsThatBranchWithoutEnd(t *testing.T) {
	files := map[string]string{"CLAUDE.md": "@./0.md", "GEMINI.md": "@./0.md", "agent.yaml": "model: gpt-5\nsystem_prompt_file: 0.j2\n"}
	for i := range 40 {
		files[fmt.Sprint(i, ".md")] = strings.Repeat(fmt.Sprintf("@./%d.md @./0.md ", i+1), 4)
		files[fmt.Sprint(i, ".j2")] = strings.Repeat(fmt.Sprintf(`Be brief. {%% include "%d.j2" %%}`, i+1), 4)
	}
	enter(t, files)
	wantRefusal(t, "Claude Code follows at most 4 imports", "Gemini CLI follows at most 5 imports")
}

func TestFilesThatCannotBeRead(t *testing.T) {
	everywhere := func(t *testing.T, create func(name string) error) {
		enter(t, map[string]string{"AGENTS.md": "Be brief.\n", "GEMINI.md": "@./notes.md\n", ".claude/skills/a/keep": ""})
		for _, name := range []string{"CLAUDE.md", "notes.md", "agent.yaml", "agent.py", ".mcp.json", ".gitignore", ".claude/skills/a/SKILL.md"} {
			must(t, create(name))
		}
	}
	t.Run("named pipe", func(t *testing.T) {
		everywhere(t, func(name string) error { return syscall.Mkfifo(name, 0o666) })
		wantRefusal(t)
		wantText(t, ctxls("", "check", "agent.yaml").stderr, true, "agent.yaml: is not a regular file")
	})
	t.Run("loop of links", func(t *testing.T) {
		everywhere(t, func(name string) error { return os.Symlink(name[strings.LastIndexByte(name, '/')+1:], name) })
		for _, name := range []string{"up", ".claude/skills/b", ".claude/skills/c", ".claude/skills/a/up"} {
			must(t, os.Symlink(".", name))
		}
		wantRefusal(t, "CLAUDE.md:1:1: error: is a loop of symbolic links")
	})
	t.Run("binary", func(t *testing.T) {
		everywhere(t, func(name string) error { return os.WriteFile(name, []byte("\x89PNG\x00\x00"), 0o666) })
		wantRefusal(t, "CLAUDE.md:1:1: error: holds NUL bytes", "agent.yaml:1:1: error: the file holds NUL bytes")
	})
	t.Run("no permission", func(t *testing.T) {
		if os.Getuid() == 0 {
			t.Skip("root may read any file")
		}
		everywhere(t, func(name string) error { return os.WriteFile(name, []byte(faultyAgent), 0) })
		wantRefusal(t, "CLAUDE.md:1:1: error: cannot be read: permission denied", "agent.py: not checked: the file cannot be read: permission denied")
	})
}
