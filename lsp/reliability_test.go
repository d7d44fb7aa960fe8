package lsp

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

var seeds = flag.Uint64("seeds", 6, "how many seeds each property test tries")

var encodings = []encoding{utf8Bytes, utf16Units, utf32Runes}

var scraps = []string{"😀", "漢字", "é", "a", " ", "\n", "\r\n", "\t", "👩‍💻"}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// boundary picks an offset that an editor could name.
func boundary(r *rand.Rand, s string) int {
	i := r.IntN(len(s) + 1)
	for i > 0 && i < len(s) && (!utf8.RuneStart(s[i]) || s[i-1] == '\r') {
		i--
	}
	return i
}

func TestPositionsRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 * *seeds {
		var s string
		for range r.IntN(12) {
			s += pick(r, scraps)
		}
		e, lines, offset := pick(r, encodings), text.NewLines(s), boundary(r, s)
		want := (&editor{setup: setup{encoding: e}}).position(s, offset)
		if got := e.position(lines, offset); got != want || e.offset(lines, want) != offset {
			t.Fatalf("%s, offset %d of %q: got %v and %d, want %v", e, offset, s, got, e.offset(lines, want), want)
		}
		wild := e.offset(lines, protocol.Position{Line: r.Uint32N(6), Character: r.Uint32N(20)})
		if !utf8.ValidString(s[:wild]) || strings.HasSuffix(s[:wild], "\r") {
			t.Fatalf("%s: offset %d splits a character or line end of %q", e, wild, s)
		}
	}
}

func TestUnderlinesSurviveWideText(t *testing.T) {
	for _, enc := range encodings {
		for _, bom := range []string{"", workspace.BOM} {
			file := bom + "system_prompt: \"You 😀 help 漢字 at {{ now }} é\"\r\nmodel: gpt-5\r\n"
			e := start(t, setup{files: map[string]string{"agent.yaml": file}, encoding: enc})
			e.open("agent.yaml")
			e.replace("agent.yaml", "漢", "👩‍💻")
			if got := e.covered("agent.yaml", e.diagnostic("agent.yaml", "dynamic-prompt").Range); got != "{{ now }}" {
				t.Errorf("%s, BOM %q: %q is underlined", enc, bom, got)
			}
		}
	}
}

// state is what the editor was told: each diagnostic's place and words, and each hash.
func (e *editor) state() (state []string) {
	for _, a := range e.agents("") {
		state = append(state, fmt.Sprint(a.Name, " ", a.Hash))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for u, diagnostics := range e.diagnostics {
		for _, d := range diagnostics {
			if len(d.RelatedInformation) == 0 || d.RelatedInformation[0].Message != causeElsewhere {
				state = append(state, fmt.Sprint(e.name(u), " ", d.Range.Start, " ", d.Message))
			}
		}
	}
	slices.Sort(state)
	return state
}

// freshState is the same from a new engine, on a copy of the project with every buffer saved.
func (e *editor) freshState(names []string) (state []string) {
	copied := &editor{t: e.t, root: e.t.TempDir()}
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(copied.path(name)), 0o755); err != nil {
			e.t.Fatal(err)
		}
		_, open := e.buffers[name]
		if _, err := os.Stat(e.path(name)); open || err == nil {
			copied.write(name, e.text(name))
		}
	}
	fresh := engine.Open(copied.root, workspace.Options{})
	fresh.SetNamed(slices.Collect(maps.Keys(e.buffers)))
	r := fresh.Check(engine.Query{})
	for _, a := range r.Agents {
		state = append(state, fmt.Sprint(a.Name, " ", a.Hash()))
	}
	add := func(name string, offset int, message string) {
		if offset > 0 && e.text(name)[offset-1] == '\r' {
			offset--
		}
		state = append(state, fmt.Sprint(name, " ", e.position(e.text(name), offset), " ", message))
	}
	for _, f := range r.Findings {
		add(f.Path, f.Start, f.Message)
	}
	for _, p := range r.Problems {
		if !p.Quiet {
			add(p.Path, p.Start, p.Message)
		}
	}
	slices.Sort(state)
	return state
}

func randomProject() map[string]string {
	return sample(
		"prompts/base.md", "# Role 😀\r\nYou help with 漢字 orders.\r\n",
		".ctxls.toml", "[rules]\ntool-order = \"info\"\n",
		".gitignore", "local.yaml\n",
		"local.yaml", "model: gpt-5\nsystem_prompt: \"You 😀 help at {{ now }}\"\n",
		"tests/agent.json", `{"model": "gpt-5", "system_prompt": "You 😀 help at {{ now }}"}`,
		"CLAUDE.md", "# Shop\n@notes.md\n@./missing.md\nAlways read the entire file before you edit it.\n",
		"clock.py", "from datetime import datetime\n\ndef stamp():\n    return f\"😀 {datetime.now()}\"\n",
		"bot.py", "import anthropic\nfrom clock import stamp\n\ndef ask(q):\n"+
			"    return anthropic.Anthropic().messages.create(model=\"claude-sonnet-4-6\", system=\"You help. \" + stamp(), messages=q)\n",
	)
}

// act does one random thing that a user or their tools might.
func (e *editor) act(r *rand.Rand, names []string) {
	name := pick(r, names)
	buffer, open := e.buffers[name]
	switch roll := r.IntN(12); {
	case roll == 0:
		e.write(name, e.setup.files[name]+pick(r, []string{"", "\n", "# more\n"}))
		e.changedOnDisk(name)
	case roll == 1:
		_ = os.Remove(e.path(name))
		e.changedOnDisk(name)
	case !open:
		e.open(name)
	case roll == 2:
		e.close(name)
	case roll == 3:
		e.save(name)
	case roll <= 5:
		e.splice(name, 0, len(buffer), e.setup.files[name])
	default:
		start := boundary(r, buffer)
		end := start + boundary(r, buffer[start:][:strings.IndexAny(buffer[start:]+" ", " \r\n")])
		e.splice(name, start, end, pick(r, slices.Concat(scraps, []string{"", "{{ uuid }}", "[", "(", "\"", "# ctxls: ignore-file dynamic-prompt\n"})))
	}
}

func startRandom(t *testing.T, enc encoding) (*editor, []string) {
	files := randomProject()
	e := start(t, setup{files: files, encoding: enc, tune: func(s *server) {
		s.slowAfter = 0 // every pass that can give way does
		s.methods["pause"] = notification(func(*struct{}) {
			s.settle()
			s.releaseDocuments()
		})
	}})
	return e, slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == ".git/HEAD" })
}

func (e *editor) wantFreshState(names []string) {
	e.t.Helper()
	e.notify("pause", nil)
	if got, want := e.state(), e.freshState(names); !slices.Equal(got, want) {
		e.t.Fatalf("the server has\n%s\n\na fresh run has\n%s\n\nwith buffers %q", strings.Join(got, "\n"), strings.Join(want, "\n"), e.buffers)
	}
	if logged := e.got(protocol.MethodWindowLogMessage); len(logged) > 0 {
		e.t.Fatalf("%s", logged)
	}
}

func TestServerEqualsAFreshRun(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 2))
			e, names := startRandom(t, encodings[seed%3])
			for range 12 {
				for range 1 + r.IntN(12) {
					if e.act(r, names); r.IntN(2) == 0 {
						e.agents("")
					}
				}
				e.wantFreshState(names)
			}
		})
	}
}

// Run this one with -race.
func TestBurstOfEditsAndCancellations(t *testing.T) {
	for seed := range (*seeds + 5) / 6 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { burst(t, rand.New(rand.NewPCG(seed, 3))) })
	}
}

func burst(t *testing.T, r *rand.Rand) {
	e, names := startRandom(t, pick(r, encodings))
	var waits []func() *jsonrpc2.Response
	for range 400 {
		e.act(r, names)
		at := protocol.Position{Line: r.Uint32N(12), Character: r.Uint32N(40)}
		method := pick(r, []string{"hover", "inlayHint", "codeLens", "codeAction", "documentLink", "definition", "completion"})
		id, wait := e.ask("textDocument/"+method, object{"textDocument": e.document(pick(r, names)), "position": at, "range": protocol.Range{End: at}})
		if waits = append(waits, wait); r.IntN(2) == 0 {
			e.notify("$/cancelRequest", object{"id": id})
		}
	}
	for _, wait := range waits {
		if err := wait().Err(); err != nil && !errors.Is(err, protocol.ErrRequestCancelled) {
			t.Fatal(err)
		}
	}
	e.wantFreshState(names)
}

func TestWhileBusyEditsCoalesceAndRequestsCanBeCancelled(t *testing.T) {
	busy := make(chan struct{})
	e := start(t, setup{files: sample(), tune: func(s *server) {
		s.methods["busy"] = notification(func(*struct{}) { <-busy })
	}})
	e.open("agent.yaml")
	e.sync()
	before := len(e.got(protocol.MethodTextDocumentPublishDiagnostics))
	e.notify("busy", nil)
	id, wait := e.ask("textDocument/hover", e.at("agent.yaml", "read_file"))
	e.notify("$/cancelRequest", object{"id": id})
	var lenses func() *jsonrpc2.Response
	for range 100 {
		_, lenses = e.ask("textDocument/codeLens", object{"textDocument": e.document("agent.yaml")})
		e.splice("agent.yaml", 0, 0, "\n")
	}
	e.notify("$/unknown", nil) // once this is read, the edits are all in the queue
	close(busy)
	if err := wait().Err(); !errors.Is(err, protocol.ErrRequestCancelled) {
		t.Errorf("the cancelled request gave %v", err)
	}
	wantIn(t, string(lenses().Result()), `"line":99`)
	if line := e.diagnostic("agent.yaml", "dynamic-prompt").Range.Start.Line; line != 103 {
		t.Errorf("the finding is on line %d", line)
	}
	if n := len(e.got(protocol.MethodTextDocumentPublishDiagnostics)) - before; n != 1 {
		t.Errorf("the burst took %d passes", n)
	}
}

func TestMalformedMessagesCorruptNothing(t *testing.T) {
	e := start(t, setup{files: sample()})
	e.open("agent.yaml")
	hash := e.agents("agent.yaml")[0].Hash
	const sound = `{"text":"","range":{"start":{"line":0,"character":0},"end":{"line":3,"character":0}}}`
	for _, changes := range []string{
		`[{"text":"x","range":{"start":{"line":-1,"character":0},"end":{"line":0,"character":0}}}]`,
		`[{"text":"x","range":{"start":{"line":3,"character":0},"end":{"line":1,"character":0}}}]`,
		`[{"text":"x","range":{"start":{"line":0.5,"character":0},"end":{"line":1,"character":0}}}]`,
		`[{"text":"x","range":{}}]`, `[{"text":"x","range":7}]`, `[` + sound + `,{}]`, `[null]`, `"x"`,
	} {
		e.sendRaw(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":9},"contentChanges":%s}}`, e.uri("agent.yaml"), changes))
	}
	broken := []string{`{"jsonrpc":`, `[]`, `7`, `{}`, "\xff", strings.Repeat("[", 1<<20), `{"jsonrpc":"2.0","method":"x","params":` + strings.Repeat("[", 1<<22)}
	for _, body := range broken {
		e.sendRaw(body)
	}
	for method := range newServer("").methods {
		if method != "shutdown" {
			e.notify(method, object{"textDocument": 7})
			e.notify(method, nil)
		}
	}
	if err := e.try("textDocument/hover", object{"position": "x"}); !errors.Is(err, jsonrpc2.ErrInvalidParams) {
		t.Errorf("bad params gave %v", err)
	}
	if err := e.try("textDocument/rename", nil); !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		t.Errorf("an unknown method gave %v", err)
	}
	if len(e.got("error")) != len(broken) || e.agents("agent.yaml")[0].Hash != hash {
		t.Errorf("the prefix changed, or the errors are not one a message: %s", e.got("error"))
	}

	// The editor may have made the edit that the server refused.
	at := e.diagnostic("agent.yaml", "tool-order").Range
	if e.actions("agent.yaml", at)[0].Edit != nil || len(e.got(protocol.MethodWindowShowMessage)) != 1 {
		t.Error("a fix is offered for a text in doubt, or the user was not told once")
	}
	if e.save("agent.yaml"); e.actions("agent.yaml", at)[0].Edit == nil {
		t.Error("saving did not bring the fixes back")
	}
}

// FuzzParams sends each method params of any shape. The editor's clean-up fails
// the test on a panic that the server logs.
func FuzzParams(f *testing.F) {
	methods := slices.DeleteFunc(slices.Sorted(maps.Keys(newServer("").methods)), func(method string) bool {
		// These change the text or the folders, as they should, or end the session.
		return strings.Contains(method, "/did") || method == "shutdown"
	})
	for i := range methods {
		f.Add(uint8(i), `{"textDocument": {"uri": "URI"}, "position": {"line": 3, "character": 4294967295}, "context": {},`+
			`"range": {"start": {"line": 9, "character": 2}, "end": {"line": 1, "character": 99}}, "uri": "ctxls:/prefix/agent", "agent": "agent"}`)
	}
	f.Fuzz(func(t *testing.T, method uint8, params string) {
		e := start(t, setup{files: sample()})
		e.open("agent.yaml")
		hash := e.agents("agent.yaml")[0].Hash
		params = strings.ReplaceAll(params, "URI", string(e.uri("agent.yaml")))
		e.sendRaw(fmt.Sprintf(`{"jsonrpc":"2.0","id":"x","method":%q,"params":%s}`, methods[int(method)%len(methods)], params))
		if got := e.agents("agent.yaml")[0].Hash; got != hash && !strings.Contains(params, commandSetModel) {
			t.Error("the prefix changed")
		}
	})
}

func TestPanicCostsOneRequest(t *testing.T) {
	e := start(t, setup{files: sample(), tune: func(s *server) {
		s.methods["crash"] = func([]byte) (any, error) { panic("boom") }
	}})
	e.notify("crash", nil)
	if err := e.try("crash", nil); !errors.Is(err, jsonrpc2.ErrInternal) {
		t.Errorf("got %v", err)
	}
	e.wantRules("agent.yaml", allFour)
}

func TestAnOpenFilePastALimitSaysSo(t *testing.T) {
	e := start(t, setup{files: sample("big.yaml", manifest+strings.Repeat("# more\n", 400_000))})
	e.wantRules("big.yaml", "")
	e.open("big.yaml")
	e.wantRules("big.yaml", "error")
	wantIn(t, fmt.Sprint(e.pushed("big.yaml")[0].Message), "not checked", "2 MiB")
	e.wantRules("agent.yaml", allFour)
}

func TestLifecycle(t *testing.T) {
	e := connect(t, setup{})
	if err := e.try(methodAgents, nil); !errors.Is(err, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "")) {
		t.Errorf("before initialize: %v", err)
	}
	if err := e.try("initialize", object{"initializationOptions": object{"userFiles": "yes"}}); !errors.Is(err, jsonrpc2.ErrInvalidParams) {
		t.Errorf("bad options: %v", err)
	}
	e.call("initialize", object{"rootUri": nil, "workspaceFolders": nil, "capabilities": object{"window": []any{}}}, nil)
	if err := e.try("initialize", nil); !errors.Is(err, jsonrpc2.ErrInvalidRequest) {
		t.Errorf("a second initialize: %v", err)
	}
	e.notify("exit", nil)
	select {
	case err := <-e.exited:
		if err == nil {
			t.Error("exit without shutdown is no error")
		}
	case <-time.After(patience):
		t.Error("the server did not exit")
	}
}
