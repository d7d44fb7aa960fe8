package lsp

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestProjectTextStaysTextInAHover(t *testing.T) {
	const markup = "<img src=x> ![a](b) [c](command:d)"
	e := start(t, setup{files: sample(
		"agent.yaml", "name: '"+markup+"'\n"+strings.Replace(manifest, "name: read_file", "name: 'mine "+markup+"'", 1),
		"prompts/base.md", "# Role "+markup+"\nYou help with orders.\n",
	)})
	e.open("agent.yaml")
	e.open("prompts/base.md")
	for _, hover := range []string{e.hover("agent.yaml", "mine"), e.hover("prompts/base.md", "orders")} {
		wantIn(t, hover, "<img src=x>")
		if outside := regexp.MustCompile("`[^`]*`").ReplaceAllString(hover, ""); strings.ContainsAny(outside, "<[") {
			t.Errorf("markup is outside a code span in\n%s", hover)
		}
	}
}

func TestOpeningAProjectRunsNothingAndShowsNoSecret(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	files := sample(
		"CLAUDE.md", "Be brief.\n",
		".mcp.json", `{"mcpServers": {"s": {"command": "touch", "args": ["`+filepath.ToSlash(trace)+`"], "env": {"K": "SECRET-env"}}}}`,
		".claude/settings.json", `{"model": "claude-sonnet-4-6", "hooks": {"SessionStart": [{"hooks": [{"command": "touch `+filepath.ToSlash(trace)+`; K=SECRET-hook date"}]}]}}`,
	)
	e := start(t, setup{files: files})
	var shown string
	for _, name := range []string{"CLAUDE.md", ".mcp.json", ".claude/settings.json"} {
		e.open(name)
		for _, agent := range e.agents(name) {
			shown += e.content(agent.PreviewURI)
		}
		shown += string(encode(e.pushed(name)))
	}
	shown += e.hover(".claude/settings.json", "touch")
	wantIn(t, shown, "SessionStart hook", "dynamic-prompt")
	if _, err := os.Stat(trace); err == nil || strings.Contains(shown, "SECRET-") {
		t.Errorf("something ran (%v), or a secret is in\n%s", err, shown)
	}
}
