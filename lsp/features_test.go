package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/internal/engine"
)

func (e *editor) hover(name, needle string) string {
	e.t.Helper()
	var hover protocol.Hover
	e.call("textDocument/hover", e.at(name, needle), &hover)
	content, ok := hover.Contents.(*protocol.MarkupContent)
	if !ok {
		e.t.Fatalf("no hover on %q", needle)
	}
	return content.Value
}

func TestHover(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	e.open("prompts/base.md")
	wantIn(t, e.hover("agent.yaml", "The time"), "system prompt", "Not cached", "changes on every request")
	wantIn(t, e.hover("agent.yaml", "read_file"), "**~", "tool `read_file`", "per 1,000 requests to `claude-sonnet-4-6`")
	wantIn(t, e.hover("agent.yaml", "memory, prompt"), "tokens** · middleware `memory`")
	wantIn(t, e.hover("prompts/base.md", "kindly"), "section `Tone`", "% of the")

	e.execute(commandSetModel, "mystery-1", nil)
	if got := e.hover("prompts/base.md", "kindly"); strings.Contains(got, "$") || !strings.HasPrefix(got, "**~") {
		t.Errorf("claims for an unknown model:\n%s", got)
	}
	e.execute(commandSetModel, "", nil)
	wantIn(t, e.hover("prompts/base.md", "kindly"), "$")
}

func TestHoverOnAManifestsKeysAndPaths(t *testing.T) {
	e := start(t, setup{files: sample("agent.yaml", manifest+"skills: [abilities/]\n", "abilities/a/SKILL.md", "---\ndescription: Track a parcel\n---\n")})
	e.open("agent.yaml")
	wantIn(t, e.hover("agent.yaml", "suffix"), "system prompt `suffix`")
	wantIn(t, e.hover("agent.yaml", "base:"), "system prompt `base`")
	wantIn(t, e.hover("agent.yaml", "abilities/"), "tokens** · skill list")
}

func TestLensesAndHints(t *testing.T) {
	e := start(t, setup{files: sample(), capabilities: object{"workspace": object{"codeLens": object{"refreshSupport": true}}}})
	for name, hinted := range map[string]string{"agent.yaml": "read_file", "prompts/base.md": "## Tone"} {
		e.open(name)
		var lenses []protocol.CodeLens
		e.call("textDocument/codeLens", object{"textDocument": e.document(name)}, &lenses)
		if len(lenses) != 1 || lenses[0].Command.Command != commandPreview {
			t.Fatalf("%s has lenses %+v", name, lenses)
		}
		wantIn(t, lenses[0].Command.Title, "tokens", "reusable", e.agents(name)[0].Hash.Short())

		var hints []protocol.InlayHint
		params := e.at(name, hinted)
		e.call("textDocument/inlayHint", params, &hints)
		if len(hints) != 1 || e.text(name)[e.offset(e.text(name), hints[0].Position)] != '\n' {
			t.Fatalf("%s has hints %+v", name, hints)
		}
		wantIn(t, fmt.Sprint(hints[0].Label), " tokens")
	}
	before := len(e.got(protocol.MethodWorkspaceCodeLensRefresh))
	e.replace("prompts/base.md", "orders", "parcels")
	if e.sync(); len(e.got(protocol.MethodWorkspaceCodeLensRefresh)) == before {
		t.Error("the manifest's lens was left stale by an edit of its prompt")
	}
}

func TestLinks(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	var links []protocol.DocumentLink
	e.call("textDocument/documentLink", object{"textDocument": e.document("agent.yaml")}, &links)
	if len(links) < 2 || *links[0].Target != e.uri("prompts/base.md") || e.covered("agent.yaml", links[0].Range) != "prompts/base.md" {
		t.Errorf("got %+v", links)
	}
	var target protocol.Location
	if e.call("textDocument/definition", e.at("agent.yaml", "otes.md"), &target); target.URI != e.uri("notes.md") {
		t.Errorf("got %+v", target)
	}
}

func TestCompletion(t *testing.T) {
	e := start(t, setup{files: sample()})
	for _, c := range []struct{ name, typed, item, want string }{
		{"agent.yaml", "# ctxls: ignore tool-order, dyn", "dynamic-prompt", "# ctxls: ignore tool-order, dynamic-prompt"},
		{"agent.yaml", `model: "anthropic:claude-so`, "claude-sonnet-4-6", `model: "anthropic:claude-sonnet-4-6`},
		{"agent.yaml", "  x: { file: prompts/b", "base.md", "  x: { file: prompts/base.md"},
		{"agent.yaml", "skills: [a, to", "tools/", "skills: [a, tools/"},
		{"notes.md", "Sée 😀 @prompts/", "base.md", "Sée 😀 @prompts/base.md"},
		{"notes.md", "Write to me@pro", "", ""},
		{"notes.md", "@../", "", ""},
	} {
		e.open(c.name)
		e.sync()
		e.splice(c.name, 0, 0, c.typed+"\n")
		var items []protocol.CompletionItem
		e.call("textDocument/completion", e.at(c.name, "\n"), &items)
		got := ""
		for _, item := range items {
			if edit := item.TextEdit.(*protocol.TextEdit); item.Label == c.item || c.item == "" {
				got = c.typed[:e.offset(c.typed, edit.Range.Start)] + edit.NewText
			}
		}
		if got != c.want {
			t.Errorf("%q completes to %q", c.typed, got)
		}
		e.close(c.name)
	}
}

func TestPreviewFollowsUnsavedEdits(t *testing.T) {
	e := start(t, setup{files: sample(), options: object{"notifyPrefix": true}, capabilities: object{"workspace": object{"textDocumentContent": object{}}}})
	e.open("agent.yaml")
	e.open("prompts/base.md")
	saved := e.agents("prompts/base.md")[0]
	wantIn(t, e.content(saved.PreviewURI), saved.Hash.Short(), "✂ reuse ends", "You help with orders.")
	wantIn(t, e.content(saved.DiffURI), "No unsaved changes")

	e.splice("agent.yaml", 0, 0, "# a comment\n")
	if edit := e.agents("agent.yaml")[0].Edit; edit == nil || edit.Changed || edit.Summary != "prefix unchanged" {
		t.Errorf("a comment gives %+v", edit)
	}

	notices := len(e.got(methodDidChangePrefix))
	e.replace("prompts/base.md", "orders", "parcels")
	var prefix prefixInfo
	e.call(methodPreview, object{"agent": saved.ID}, &prefix)
	if edit := prefix.Edit; prefix.Hash == saved.Hash || edit.SavedHash != saved.Hash || prefix.Segments[edit.Segment].Name != "base" || edit.Invalidated < 1000 {
		t.Errorf("the edit gives %+v", edit)
	}
	wantIn(t, string(e.got(methodDidChangePrefix)[notices]), saved.ID)
	wantIn(t, fmt.Sprintf("%s", e.got(protocol.MethodWorkspaceTextDocumentContentRefresh)), string(saved.PreviewURI), string(saved.DiffURI))
	wantIn(t, e.content(saved.DiffURI), "\n-You help with orders.\n+You help with parcels.\n")

	// Saving one file leaves the other's edit unsaved.
	e.save("agent.yaml")
	if edit := e.agents("agent.yaml")[0].Edit; edit == nil || edit.SavedHash != saved.Hash {
		t.Errorf("after one save: %+v", edit)
	}
	e.save("prompts/base.md")
	if now := e.agents("agent.yaml")[0]; now.Edit != nil || now.Hash != prefix.Hash {
		t.Errorf("after both: %+v", now)
	}
}

func TestPreviewInAnEditorWithNoPlugin(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("prompts/base.md")
	action := e.actions("prompts/base.md", protocol.Range{})[0]
	e.execute(action.Command.Command, action.Command.Arguments[0], nil)
	var shown protocol.ShowDocumentParams
	if err := protocol.Unmarshal(e.got(protocol.MethodWindowShowDocument)[0], &shown); err != nil {
		t.Fatal(err)
	}
	name := shown.URI.FsPath()
	for _, at := range []string{name, filepath.Dir(name), filepath.Dir(filepath.Dir(name))} {
		if info, err := os.Stat(at); err != nil || engine.Contains(e.root, at) || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is missing, in the project or open to others", at)
		}
	}

	e.replace("prompts/base.md", "orders", "parcels")
	e.sync()
	text, _ := os.ReadFile(name)
	above, _, found := strings.Cut(string(text), "You help with parcels")
	var source protocol.Location
	e.call("textDocument/definition", object{"textDocument": object{"uri": shown.URI}, "position": protocol.Position{Line: uint32(strings.Count(above, "\n"))}}, &source)
	if !found || source.URI != e.uri("prompts/base.md") || source.Range.Start.Line != 1 {
		t.Errorf("the line leads to %+v in\n%s", source, text)
	}

	e.call("shutdown", nil, nil)
	if _, err := os.Stat(filepath.Dir(filepath.Dir(name))); err == nil {
		t.Error("the temporary folder was left behind")
	}
	e.notify("exit", nil)
	if err := <-e.exited; err != nil {
		t.Error(err)
	}
}

func TestDiagnosticRefersToItsPage(t *testing.T) {
	e := start(t, setup{files: sample(), capabilities: object{"workspace": object{"textDocumentContent": object{}}}})
	wantIn(t, e.content(e.diagnostic("agent.yaml", "tool-order").CodeDescription.Href), "# tool-order")
}

func TestInstructionFileOfSeveralHarnesses(t *testing.T) {
	e := start(t, setup{files: map[string]string{
		".git/HEAD":              "",
		"AGENTS.md":              "# Build\nRun make.\n",
		"CLAUDE.md":              "@AGENTS.md\n",
		"api/CLAUDE.md":          "Mind the schema.\n",
		".codex/config.toml":     "",
		".claude/commands/go.md": "# Go\nShip it.\n",
	}})
	e.open("AGENTS.md")
	wantIn(t, e.hover("AGENTS.md", "make"), "section `Build`", "prefix of `claude-code`", "Also in `codex`")
	var titles []string
	for _, action := range e.actions("AGENTS.md", protocol.Range{}) {
		if titles = append(titles, action.Title); action.Edit != nil {
			e.apply(action.Edit)
		}
	}
	if all := strings.Join(titles, "\n"); strings.Count(all, "prefix of claude-code") != 1 || !strings.Contains(all, "prefix of codex") {
		t.Errorf("the actions are\n%s", all)
	}
	wantIn(t, e.text("AGENTS.md"), "## Reading files")

	e.open("CLAUDE.md")
	wantIn(t, e.hover("CLAUDE.md", "AGENTS"), "file `AGENTS.md`")
	e.open(".claude/commands/go.md")
	wantIn(t, e.hover(".claude/commands/go.md", "Ship"), "section `Go`", "Not in the prefix")
}

func TestUserFilesOnlyWhenTheEditorAsks(t *testing.T) {
	home := &editor{t: t, root: t.TempDir()}
	home.write(".claude/CLAUDE.md", "Call me Sam.\n")
	t.Setenv("HOME", home.root)
	t.Setenv("USERPROFILE", home.root)
	for _, asked := range []bool{false, true} {
		e := start(t, setup{files: map[string]string{"CLAUDE.md": "@~/.claude/CLAUDE.md\n"}, options: object{"userFiles": asked}})
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"userFiles": true, "ctxls": object{"userFiles": true}}})
		if read := strings.Contains(e.content(e.agents("CLAUDE.md")[0].PreviewURI), "Call me Sam."); read != asked {
			t.Errorf("asked: %v, read: %v", asked, read)
		}
	}
}

const app = `import anthropic
from datetime import datetime

TOPICS = {"orders", "refunds"}

def ask(messages):
    return anthropic.Anthropic().messages.create(
        model="claude-sonnet-4-6",
        system=f"You help with {', '.join(TOPICS)}. It is {datetime.now()}.",
        messages=messages,
    )
`

func TestFixAll(t *testing.T) {
	e := start(t, setup{files: map[string]string{"a.py": app, "b.py": app}})
	e.open("a.py")
	e.apply(e.actions("a.py", protocol.Range{}, "source.fixAll")[0].Edit)
	e.wantRules("a.py", "dynamic-prompt") // its fixes are not safe
	e.wantRules("b.py", "dynamic-prompt tool-order")

	var result fixAllResult
	e.execute(commandFixAll, "", &result)
	var asked protocol.ApplyWorkspaceEditParams
	if err := protocol.Unmarshal(e.got(protocol.MethodWorkspaceApplyEdit)[0], &asked); err != nil || result.Fixed != 1 {
		t.Fatalf("fixed %d: %v", result.Fixed, err)
	}
	e.wantRules("b.py", "dynamic-prompt tool-order") // until the editor makes the edit
	e.apply(&asked.Edit)
	e.wantRules("b.py", "dynamic-prompt")
}
