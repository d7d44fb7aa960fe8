package lsp

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const manifest = `model: claude-sonnet-4-6
system_prompt:
  base: { file: prompts/base.md }
  suffix: "The time is {{ now }}."
tools:
  core:
    - { name: read_file, description: Read a file, parameters: { path: string } }
  standby:
    discover: tools/*.json
memory: [notes.md]
middleware: [summarization, memory, prompt_caching, human_in_the_loop]
`

const allFour = "dynamic-prompt memory-before-cache tool-order unbounded-read"

func sample(more ...string) map[string]string {
	files := map[string]string{
		".git/HEAD":        "",
		"agent.yaml":       manifest,
		"prompts/base.md":  "# Role\nYou help with orders.\n\n## Tone\n" + strings.Repeat("Answer kindly, and keep it short.\n", 200),
		"notes.md":         "The shop opens at nine.\n",
		"tools/track.json": `{"name": "track", "description": "Track an order"}`,
		"tools/issue.json": `{"name": "issue", "description": "Issue a refund"}`,
		"README.md":        "# Shop\nNothing to see.\n",
	}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = more[i+1]
	}
	return files
}

func TestFindingsOfFilesThatAreNotOpen(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.wantRules("agent.yaml", allFour)
	d := e.diagnostic("agent.yaml", "dynamic-prompt")
	if got := e.covered("agent.yaml", d.Range); !strings.Contains(got, "now") || d.Severity != protocol.DiagnosticSeverityWarning {
		t.Errorf("%q is underlined with severity %d", got, d.Severity)
	}
}

func TestEachFixClearsItsFinding(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	for rule := range strings.FieldsSeq(allFour) {
		e.apply(e.actions("agent.yaml", e.diagnostic("agent.yaml", rule).Range, "quickfix")[0].Edit)
	}
	e.wantRules("agent.yaml", "")
	wantIn(t, e.text("agent.yaml"), "limit", "sort")
	e.close("agent.yaml")
	e.wantRules("agent.yaml", allFour)
}

func TestIgnoreKeepsTheHash(t *testing.T) {
	for name, file := range map[string]string{
		"agent.yaml": "model: gpt-5\nsystem_prompt: \"You help. It is {{ now }}.\"\n",
		"agent.json": `{"model": "gpt-5", "system_prompt": "You help. It is {{ now }}."}`, // takes no comment
	} {
		e := start(t, setup{files: map[string]string{name: file}})
		e.open(name)
		hash := e.agents(name)[0].Hash
		for _, action := range e.actions(name, e.diagnostic(name, "dynamic-prompt").Range) {
			if strings.HasPrefix(action.Title, "Ignore") {
				e.apply(action.Edit)
			}
		}
		e.wantRules(name, "")
		if e.agents(name)[0].Hash != hash {
			t.Errorf("ignoring changed the hash of %s", name)
		}
	}
}

func TestFindingShowsInEachOpenFileOnItsPath(t *testing.T) {
	var policy string
	for i := range 100 {
		policy += fmt.Sprintf("Rule %d: answer each question about an order kindly, and keep it short.\n", i)
	}
	e := start(t, setup{files: map[string]string{
		"agent.yaml": "model: gpt-5\nsystem_prompt:\n  base: { file: base.md }\n  suffix: { file: notes.md }\n",
		"base.md":    policy,
		"notes.md":   policy,
	}})
	e.wantRules("notes.md", "duplicate-context")
	e.wantRules("base.md", "")
	e.open("base.md")
	if related := e.diagnostic("base.md", "duplicate-context").RelatedInformation; related[0].Location.URI != e.uri("notes.md") {
		t.Errorf("related places are %v", related)
	}
	e.close("base.md")
	e.wantRules("base.md", "")
}

func TestSilentOnOtherFiles(t *testing.T) {
	e := start(t, setup{files: sample("main.py", "def f(:\n", "ci.yaml", "steps: [\n")})
	for _, name := range []string{"README.md", "main.py", "ci.yaml"} {
		e.open(name)
		e.splice(name, 0, 0, "model: ")
		params := e.at(name, " ")
		params["range"] = protocol.Range{End: protocol.Position{Line: 9}}
		for _, method := range []string{"hover", "inlayHint", "codeLens", "codeAction", "documentLink", "definition", "completion"} {
			var result protocol.LSPAny
			if e.call("textDocument/"+method, params, &result); string(result) != "null" && string(result) != "[]" {
				t.Errorf("%s on %s gave %s", method, name, result)
			}
		}
	}
	for _, published := range e.got(protocol.MethodTextDocumentPublishDiagnostics) {
		wantIn(t, string(published), `agent.yaml","diagnostics"`)
	}
}

func TestHalfTypedFileKeepsItsFindings(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	underlined := e.covered("agent.yaml", e.diagnostic("agent.yaml", "dynamic-prompt").Range)
	e.splice("agent.yaml", 0, 0, "tags: [😀\n\n")
	e.wantRules("agent.yaml", "dynamic-prompt error memory-before-cache tool-order unbounded-read")
	at := e.diagnostic("agent.yaml", "dynamic-prompt").Range
	if got := e.covered("agent.yaml", at); got != underlined {
		t.Errorf("%q is underlined, want %q", got, underlined)
	}
	for _, action := range e.actions("agent.yaml", at) {
		if action.Edit != nil {
			t.Errorf("%q is offered for a stale text", action.Title)
		}
	}
	wantIn(t, e.hover("agent.yaml", "read_file"), "tool `read_file`")
	wantIn(t, e.content(e.agents("agent.yaml")[0].PreviewURI), "until agent.yaml parses again")

	// Other files go on working meanwhile.
	e.open("prompts/base.md")
	e.replace("prompts/base.md", "orders", "parcels")
	wantIn(t, e.content(e.agents("agent.yaml")[0].PreviewURI), "You help with parcels")

	e.replace("agent.yaml", "😀", "a]")
	e.wantRules("agent.yaml", allFour)
	if e.actions("agent.yaml", e.diagnostic("agent.yaml", "tool-order").Range)[0].Edit == nil {
		t.Error("the fixes did not come back")
	}
}

func TestHoldEndsOnSaveOrAfterAPause(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	e.sync()
	e.splice("agent.yaml", 0, 0, "tags: [\n")
	e.sync()
	e.save("agent.yaml")
	e.wantRules("agent.yaml", "error")

	e = start(t, setup{files: sample(), tune: func(s *server) { s.holdFor = time.Millisecond }})
	e.open("agent.yaml")
	e.sync()
	e.splice("agent.yaml", 0, 0, "tags: [\n")
	e.eventually("the old findings go", func() bool { return e.rules("agent.yaml") == "error" })
}

func TestPullIsNeverMixedWithPush(t *testing.T) {
	pull := func(e *editor) int {
		var report protocol.RelatedFullDocumentDiagnosticReport
		e.call("textDocument/diagnostic", object{"textDocument": e.document("agent.yaml")}, &report)
		return len(report.Items)
	}
	if n := pull(start(t, setup{files: sample()})); n != 0 {
		t.Errorf("pulled %d diagnostics that were pushed too", n)
	}

	e := start(t, setup{files: sample(), capabilities: object{
		"textDocument": object{"diagnostic": object{}},
		"workspace":    object{"diagnostics": object{"refreshSupport": true}},
	}})
	if n := pull(e); n != 4 {
		t.Errorf("pulled %d diagnostics", n)
	}
	var all struct {
		Items []struct {
			Kind     string `json:"kind"`
			ResultID string `json:"resultId"`
			Items    []any  `json:"items"`
		} `json:"items"`
	}
	e.call("workspace/diagnostic", object{}, &all)
	known := object{"previousResultIds": []object{{"uri": e.uri("agent.yaml"), "value": all.Items[0].ResultID}}}
	if e.call("workspace/diagnostic", known, &all); all.Items[0].Kind != "unchanged" {
		t.Errorf("got %+v", all)
	}
	e.write("agent.yaml", "")
	e.changedOnDisk("agent.yaml")
	if e.call("workspace/diagnostic", known, &all); all.Items[0].Kind != "full" || len(all.Items[0].Items) > 0 {
		t.Errorf("got %+v", all)
	}
	if pushes, refreshes := len(e.got(protocol.MethodTextDocumentPublishDiagnostics)), len(e.got(protocol.MethodWorkspaceDiagnosticRefresh)); pushes != 0 || refreshes != 2 {
		t.Errorf("%d pushes and %d refreshes", pushes, refreshes)
	}
}

func TestDiskIsPolled(t *testing.T) {
	e := start(t, setup{files: sample(), tune: func(s *server) { s.pollEvery = time.Millisecond }})
	e.wantRules("agent.yaml", allFour)
	e.write(".ctxls.toml", "[rules]\ntool-order = \"off\"\n")
	e.eventually("the new settings", func() bool { return len(e.pushed("agent.yaml")) == 3 })
	if err := os.Rename(e.path("agent.yaml"), e.path("shop.yaml")); err != nil {
		t.Fatal(err)
	}
	e.eventually("the move", func() bool { return len(e.pushed("agent.yaml")) == 0 && len(e.pushed("shop.yaml")) == 3 })
}

func TestWorkspaceFolders(t *testing.T) {
	files := map[string]string{}
	for name, text := range sample() {
		maps.Copy(files, map[string]string{"a/" + name: text, "b/" + name: text})
	}
	e := start(t, setup{files: files, noFolder: true})
	change := func(kind, name string) {
		e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{kind: []object{{"uri": e.uri(name), "name": name}}}})
	}
	change("added", "a")
	change("added", "b")
	if agents := e.agents(""); len(agents) != 2 || agents[0].ID == agents[1].ID {
		t.Errorf("got %+v", agents)
	}
	change("removed", "a")
	e.wantRules("a/agent.yaml", "")
	e.wantRules("b/agent.yaml", allFour)
}

func TestLoneFile(t *testing.T) {
	files := sample("deep/agent.yaml", manifest)
	delete(files, ".git/HEAD")
	e := start(t, setup{files: files, noFolder: true})
	e.open("agent.yaml")
	e.wantRules("agent.yaml", allFour)
	if agents := e.agents(""); len(agents) != 1 {
		t.Errorf("its folder was walked: %+v", agents)
	}
	e.close("agent.yaml")
	e.wantRules("agent.yaml", "")
}

func TestOpenTestFileCountsAsNamed(t *testing.T) {
	e := start(t, setup{files: map[string]string{"tests/agent.yaml": "model: gpt-5\nsystem_prompt: \"You help. It is {{ now }}.\"\n"}})
	e.wantRules("tests/agent.yaml", "")
	e.open("tests/agent.yaml")
	e.wantRules("tests/agent.yaml", "dynamic-prompt")
	e.close("tests/agent.yaml")
	e.wantRules("tests/agent.yaml", "")
}

func TestFileOpenedThroughALink(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.sync()
	if err := os.Symlink("agent.yaml", e.path("link.yaml")); err != nil {
		t.Skip(err)
	}
	e.open("link.yaml")
	e.replace("link.yaml", "{{ now }}", "noon")
	e.wantRules("link.yaml", "memory-before-cache tool-order unbounded-read")
	e.wantRules("agent.yaml", "")
}

func TestNoFixForAFileThatChangedUnseen(t *testing.T) {
	e := start(t, setup{files: map[string]string{
		".ctxls.toml": "model = \"gpt-5\"\n",
		"agent.json":  `{"model": "gpt-5", "system_prompt": "You help. It is {{ now }}."}`,
	}})
	e.open("agent.json")
	edited := func() (files []uri.URI) {
		for _, action := range e.actions("agent.json", e.diagnostic("agent.json", "dynamic-prompt").Range) {
			if strings.HasPrefix(action.Title, "Ignore") {
				files = append(files, action.Edit.DocumentChanges[0].(*protocol.TextDocumentEdit).TextDocument.URI)
			}
		}
		return files
	}
	if files := edited(); len(files) != 1 || files[0] != e.uri(".ctxls.toml") {
		t.Fatalf("ignoring edits %v", files)
	}
	e.write(".ctxls.toml", "# Settings\nmodel = \"gpt-5\"\n")
	if files := edited(); len(files) > 0 {
		t.Errorf("an edit of the old text of %v is offered", files)
	}
}

func TestProgress(t *testing.T) {
	e := start(t, setup{capabilities: object{"window": object{"workDoneProgress": true}}, tune: func(s *server) {
		s.progressAfter = 0
		s.methods["slow"] = func([]byte) (any, error) {
			end := s.showProgress(newProject(projectKey{root: "/shop"}, false, utf8Bytes))
			s.methods["finish"] = func([]byte) (any, error) { end(); return nil, nil }
			return nil, nil
		}
	}, noFolder: true})
	e.call("slow", nil, nil)
	e.eventually("it begin", func() bool { return len(e.got("$/progress")) == 1 })
	e.call("finish", nil, nil)
	e.eventually("it end", func() bool { return len(e.got("$/progress")) == 2 })
	wantIn(t, string(e.got("$/progress")[0]), `"begin"`, "shop")
	wantIn(t, string(e.got("$/progress")[1]), `"end"`)
}

func TestTypingInCodeNeverFlickers(t *testing.T) {
	e := start(t, setup{files: map[string]string{"app.py": app}})
	e.open("app.py")
	e.sync()
	at := e.index("app.py", "    return")
	e.splice("app.py", at, at, "    \n")
	for i, key := range `log({"asked": [len(messages)]})` {
		e.splice("app.py", at+4+i, at+4+i, string(key))
		e.wantRules("app.py", "dynamic-prompt tool-order")
	}
}

func TestFileThatTheGrammarAlwaysRejects(t *testing.T) {
	e := start(t, setup{files: map[string]string{"app.ts": `export type * from "./types";
import OpenAI from "openai";
export const ask = () => new OpenAI().chat.completions.create({
  model: "gpt-5",
  messages: [{ role: "system", content: "You help. It is " + new Date().toISOString() }],
});
`}})
	e.open("app.ts")
	e.wantRules("app.ts", "dynamic-prompt")
	e.splice("app.ts", 0, 0, "// Asks.\n")
	e.replace("app.ts", "new Date().toISOString()", `"noon"`)
	e.wantRules("app.ts", "")
}
