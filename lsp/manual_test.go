package lsp

import (
	"os"
	"strings"
	"testing"
)

func TestManualPreview(t *testing.T) {
	page, err := os.ReadFile("../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, sample, _ := strings.Cut(string(page), "```text\n")
	sample, _, found := strings.Cut(sample, "...\n```")

	e := start(t, setup{noFolder: true, files: map[string]string{".ctxls.toml": ""}})
	if err := os.CopyFS(e.root, os.DirFS("../examples/support-agent")); err != nil {
		t.Fatal(err)
	}
	e.open("prompts/base.md")
	e.replace("prompts/base.md", "the support agent", "the friendly support agent")
	if got := e.content(e.agents("prompts/base.md")[0].PreviewURI); !found || !strings.HasPrefix(got, sample) {
		t.Errorf("the manual is out of date; got\n%.1200s", got)
	}
}
