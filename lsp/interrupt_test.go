package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestASlowPassGivesWayToACompletionAndThenEnds(t *testing.T) {
	const source = `import anthropic
from datetime import datetime

def ask(client):
    return client.messages.create(model="claude-", system=f"You are a clerk. It is {datetime.now()}.", messages=[])
`
	busy := make(chan struct{})
	e := start(t, setup{files: map[string]string{"app.py": source}, tune: func(s *server) {
		s.slowAfter = 0
		s.methods["busy"] = notification(func(*struct{}) { <-busy })
	}})
	e.open("app.py")
	e.wantRules("app.py", "dynamic-prompt")
	before := len(e.got(protocol.MethodTextDocumentPublishDiagnostics))

	e.notify("busy", nil)
	e.replace("app.py", " It is {datetime.now()}.", "")
	_, completions := e.ask("textDocument/completion", e.at("app.py", `", system`))
	e.notify("busy", nil)
	e.notify("$/unknown", nil) // once this is read, the rest is in the queue
	busy <- struct{}{}
	if got := string(completions().Result()); !strings.Contains(got, "claude-sonnet") {
		t.Errorf("the completions are %s", got)
	}
	if n := len(e.got(protocol.MethodTextDocumentPublishDiagnostics)); n != before {
		t.Error("the completion waited for the pass")
	}
	close(busy)
	e.eventually("the finding clears", func() bool { return len(e.pushed("app.py")) == 0 })
}
