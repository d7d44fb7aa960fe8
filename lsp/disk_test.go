package lsp

import (
	"errors"
	"os"
	"testing"
)

// startPolled starts a server that looks at the disk when it is sent "poll".
func startPolled(t *testing.T, files map[string]string) *editor {
	return start(t, setup{files: files, tune: func(s *server) {
		s.methods["poll"] = notification(func(*struct{}) { s.pollDisk() })
	}})
}

func TestAnOpenFileThatBecomesALinkLeavesNoBufferBehind(t *testing.T) {
	e := startPolled(t, sample())
	e.open("agent.yaml")
	e.sync()
	if err := errors.Join(os.Rename(e.path("agent.yaml"), e.path("shop.yaml")), os.Symlink("shop.yaml", e.path("agent.yaml"))); err != nil {
		t.Skip(err)
	}
	e.notify("poll", nil)
	e.sync()
	e.close("agent.yaml")
	e.wantRules("shop.yaml", allFour)
	if err := os.Remove(e.path("agent.yaml")); err != nil {
		t.Fatal(err)
	}
	e.notify("poll", nil)
	e.wantRules("agent.yaml", "")
}

func TestDiskIsStillPolledAfterFixAll(t *testing.T) {
	e := startPolled(t, sample())
	e.execute(commandFixAll, "", nil)
	e.sync()
	e.write("agent.yaml", "model: gpt-5\nsystem_prompt: You help.\n")
	e.notify("poll", nil)
	e.wantRules("agent.yaml", "")
}

func TestAReloadedFileHasNoUnsavedChanges(t *testing.T) {
	for _, seenFirst := range []bool{true, false} {
		e := startPolled(t, sample())
		e.open("notes.md")
		e.sync()
		e.write("notes.md", "The shop opens at eleven.\n")
		if seenFirst {
			e.changedOnDisk("notes.md")
			e.sync()
		}
		e.replace("notes.md", "nine", "eleven")
		reloaded := e.agents("notes.md")[0]
		if reloaded.Edit != nil {
			t.Errorf("the text is as on disk, but: %s", reloaded.Edit.Summary)
		}
		e.replace("notes.md", "eleven", "noon")
		if edit := e.agents("notes.md")[0].Edit; edit == nil || edit.SavedHash != reloaded.Hash {
			t.Errorf("an edit is not compared with the text on disk: %+v", edit)
		}
	}
}
