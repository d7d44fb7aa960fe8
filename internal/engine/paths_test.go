package engine

import (
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/internal/workspace"
)

func TestAPathIsSpeltAsListed(t *testing.T) {
	files := fstest.MapFS{"app/Agent.yaml": {}, "a.md": {}, "A.md": {}}
	v := workspace.Open(t.TempDir(), workspace.Options{FS: files}).View()
	for given, want := range map[string]string{"APP/agent.YAML": "app/Agent.yaml", "App": "app", "a.md": "a.md", ".": ".", "no/b.md": "no/b.md"} {
		if got := asListed(v, given); got != want {
			t.Errorf("%s is spelt %s, want %s", given, got, want)
		}
	}
}

func TestANamedFileThatAValuePassesThroughIsCounted(t *testing.T) {
	e := Open(t.TempDir(), workspace.Options{FS: fstest.MapFS{
		"words.py": {Data: []byte("TEXT = 'You help.'\n")},
		"bot.py":   {Data: []byte("import anthropic\nfrom words import TEXT\nanthropic.Anthropic().messages.create(system=TEXT, messages=[])\n")},
	}})
	r := e.Check(Query{})
	if one, both := (Scope{"words.py"}).Files(r), (Scope{"words.py", "bot.py"}).Files(r); one != 1 || both != 2 {
		t.Errorf("counted %d and %d files, want 1 and 2", one, both)
	}
}
