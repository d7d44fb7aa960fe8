package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type object = map[string]any

const patience = 20 * time.Second

// An editor drives a server over pipes. It keeps its own buffers and counts
// columns by itself, so it checks the server's arithmetic.
type editor struct {
	t       testing.TB
	root    string
	in      io.WriteCloser
	stream  jsonrpc2.Stream
	exited  chan error
	setup   setup
	buffers map[string]string
	version int32
	lastID  int64

	mu          sync.Mutex
	answers     map[jsonrpc2.ID]chan *jsonrpc2.Response
	diagnostics map[uri.URI][]protocol.Diagnostic
	received    map[string][]json.RawMessage
}

type setup struct {
	files        map[string]string
	encoding     encoding
	capabilities object // replace the defaults of the same name
	options      object
	noFolder     bool
	tune         func(*server)
}

func start(t testing.TB, s setup) *editor {
	t.Helper()
	e := connect(t, s)
	capabilities := object{
		"general":      object{"positionEncodings": []encoding{e.setup.encoding}},
		"window":       object{"showDocument": object{"support": true}},
		"textDocument": object{"publishDiagnostics": object{}, "diagnostic": object{}, "hover": object{"contentFormat": []string{"markdown"}}},
		"workspace":    object{"workspaceEdit": object{"documentChanges": true, "resourceOperations": []string{"create"}}},
	}
	for name, value := range s.capabilities {
		capabilities[name] = value
	}
	params := object{"capabilities": capabilities, "initializationOptions": s.options}
	if !s.noFolder {
		params["rootUri"] = uri.File(e.root)
	}
	e.call("initialize", params, nil)
	e.notify("initialized", object{})
	return e
}

func connect(t testing.TB, s setup) *editor {
	if s.encoding == "" {
		s.encoding = utf16Units
	}
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	e := &editor{
		t: t, root: filepath.Join(t.TempDir(), "my projé"), in: in, stream: jsonrpc2.NewStream(pipes{out, in}), exited: make(chan error, 1), setup: s,
		buffers: map[string]string{}, answers: map[jsonrpc2.ID]chan *jsonrpc2.Response{},
		diagnostics: map[uri.URI][]protocol.Diagnostic{}, received: map[string][]json.RawMessage{},
	}
	for name, text := range s.files {
		e.write(name, text)
	}
	server := newServer("test")
	server.pollEvery, server.holdFor = time.Hour, time.Hour
	if s.tune != nil {
		s.tune(server)
	}
	go func() {
		e.exited <- server.serve(context.Background(), serverIn, serverOut)
		close(e.exited)
		_ = serverOut.Close()
		_ = serverIn.Close()
	}()
	go e.listen()
	t.Cleanup(func() {
		_ = in.Close()
		<-e.exited
		for _, logged := range e.got("window/logMessage") {
			if s.tune == nil && bytes.Contains(logged, []byte("a bug in ctxls")) {
				t.Errorf("%s", logged)
			}
		}
	})
	return e
}

func (e *editor) listen() {
	for {
		message, _, err := e.stream.Read(context.Background())
		if err != nil {
			return
		}
		e.mu.Lock()
		switch m := message.(type) {
		case *jsonrpc2.Response:
			if answer := e.answers[m.ID()]; answer != nil {
				answer <- m
			} else {
				e.received["error"] = append(e.received["error"], encode(m.Err()))
			}
		case jsonrpc2.RequestMessage:
			method, params := strings.Clone(m.Method()), bytes.Clone(m.Params())
			e.received[method] = append(e.received[method], params)
			if method == protocol.MethodTextDocumentPublishDiagnostics {
				var published protocol.PublishDiagnosticsParams
				_ = protocol.Unmarshal(params, &published)
				e.diagnostics[published.URI] = published.Diagnostics
			}
			if call, ok := m.(*jsonrpc2.Call); ok {
				go e.send(jsonrpc2.NewResponse(call.ID(), []byte(`{"applied":true}`), nil))
			}
		}
		e.mu.Unlock()
	}
}

func (e *editor) send(m jsonrpc2.Message) { _, _ = e.stream.Write(context.Background(), m) }

func (e *editor) sendRaw(body string) {
	_, _ = fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) notify(method string, params any) {
	e.send(jsonrpc2.NewNotification(method, encode(params)))
}

// ask sends a request and returns its id and a function that waits for the answer.
func (e *editor) ask(method string, params any) (int64, func() *jsonrpc2.Response) {
	e.lastID++
	id, answer := jsonrpc2.NewNumberID(e.lastID), make(chan *jsonrpc2.Response, 1)
	e.mu.Lock()
	e.answers[id] = answer
	e.mu.Unlock()
	e.send(jsonrpc2.NewCall(id, method, encode(params)))
	return e.lastID, func() *jsonrpc2.Response {
		select {
		case response := <-answer:
			return response
		case <-time.After(patience):
			e.t.Fatalf("no answer to %s", method)
			return nil
		}
	}
}

func (e *editor) try(method string, params any) error {
	_, wait := e.ask(method, params)
	return wait().Err()
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	_, wait := e.ask(method, params)
	response := wait()
	err := response.Err()
	if err == nil && result != nil {
		err = protocol.Unmarshal(response.Result(), result)
	}
	if err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

// sync returns once the server has dealt with all that was sent.
func (e *editor) sync() { e.call(methodModels, nil, nil) }

func (e *editor) got(method string) []json.RawMessage {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.received[method])
}

func (e *editor) eventually(what string, holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatalf("never saw %s", what)
		}
	}
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }
func (e *editor) uri(name string) uri.URI { return uri.File(e.path(name)) }

func (e *editor) name(u uri.URI) string {
	name, _ := filepath.Rel(e.root, u.FsPath())
	return filepath.ToSlash(name)
}

func (e *editor) write(name, text string) {
	if err := os.MkdirAll(filepath.Dir(e.path(name)), 0o755); err != nil {
		e.t.Fatal(err)
	}
	if err := os.WriteFile(e.path(name), []byte(text), 0o644); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) changedOnDisk(name string) {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(name), "type": 2}}})
}

func (e *editor) text(name string) string {
	if text, open := e.buffers[name]; open {
		return text
	}
	data, _ := os.ReadFile(e.path(name))
	return string(data)
}

func (e *editor) document(name string) object {
	return object{"uri": e.uri(name), "version": e.version}
}

func (e *editor) open(name string) {
	e.buffers[name] = e.text(name)
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "version": e.version, "text": e.buffers[name]}})
}

func (e *editor) close(name string) {
	delete(e.buffers, name)
	e.notify("textDocument/didClose", object{"textDocument": e.document(name)})
}

func (e *editor) save(name string) {
	e.write(name, e.buffers[name])
	e.notify("textDocument/didSave", object{"textDocument": e.document(name), "text": e.buffers[name]})
}

func (e *editor) splice(name string, start, end int, with string) {
	text := e.buffers[name]
	e.version++
	change := object{"range": protocol.Range{Start: e.position(text, start), End: e.position(text, end)}, "text": with}
	e.buffers[name] = text[:start] + with + text[end:]
	e.notify("textDocument/didChange", object{"textDocument": e.document(name), "contentChanges": []object{change}})
}

func (e *editor) index(name, needle string) int {
	e.t.Helper()
	i := strings.Index(e.text(name), needle)
	if i < 0 {
		e.t.Fatalf("%s lacks %q", name, needle)
	}
	return i
}

func (e *editor) replace(name, old, with string) {
	e.t.Helper()
	e.splice(name, e.index(name, old), e.index(name, old)+len(old), with)
}

func (e *editor) position(text string, offset int) protocol.Position {
	head := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	column := map[encoding]int{utf8Bytes: len(head), utf16Units: len(utf16.Encode([]rune(head))), utf32Runes: len([]rune(head))}
	return protocol.Position{Line: uint32(strings.Count(text[:offset], "\n")), Character: uint32(column[e.setup.encoding])}
}

func (e *editor) offset(text string, at protocol.Position) int {
	start := 0
	for range at.Line {
		start += strings.IndexByte(text[start:], '\n') + 1
	}
	for i := range text[start:] + " " {
		if e.position(text, start+i) == at {
			return start + i
		}
	}
	e.t.Fatalf("no such position as %v in %q", at, text)
	return 0
}

// at is the params of a request about the first place that holds the needle.
func (e *editor) at(name, needle string) object {
	e.t.Helper()
	position := e.position(e.text(name), e.index(name, needle))
	return object{"textDocument": e.document(name), "position": position, "range": protocol.Range{Start: position, End: position}}
}

func (e *editor) covered(name string, r protocol.Range) string {
	return e.text(name)[e.offset(e.text(name), r.Start):e.offset(e.text(name), r.End)]
}

func (e *editor) pushed(name string) []protocol.Diagnostic {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.diagnostics[e.uri(name)]
}

// rules are the codes of a file's diagnostics, sorted, with "error" for one that has none.
func (e *editor) rules(name string) string {
	e.sync()
	var codes []string
	for _, d := range e.pushed(name) {
		code, ok := d.Code.(protocol.String)
		if !ok {
			code = "error"
		}
		codes = append(codes, string(code))
	}
	slices.Sort(codes)
	return strings.Join(codes, " ")
}

func (e *editor) wantRules(name, want string) {
	e.t.Helper()
	if got := e.rules(name); got != want {
		e.t.Fatalf("%s has %q, want %q, in\n%s", name, got, want, e.text(name))
	}
}

func (e *editor) diagnostic(name, rule string) protocol.Diagnostic {
	e.t.Helper()
	e.sync()
	for _, d := range e.pushed(name) {
		if d.Code == protocol.String(rule) {
			return d
		}
	}
	e.t.Fatalf("%s has no %s", name, rule)
	return protocol.Diagnostic{}
}

func (e *editor) actions(name string, at protocol.Range, only ...string) (actions []protocol.CodeAction) {
	e.call("textDocument/codeAction", object{"textDocument": e.document(name), "range": at, "context": object{"only": only}}, &actions)
	return actions
}

func (e *editor) apply(edit *protocol.WorkspaceEdit) {
	for _, change := range edit.DocumentChanges {
		c, ok := change.(*protocol.TextDocumentEdit)
		if !ok {
			e.write(e.name(change.(*protocol.CreateFile).URI), "")
			continue
		}
		name := e.name(c.TextDocument.URI)
		if _, open := e.buffers[name]; !open {
			e.open(name)
		}
		text := e.buffers[name]
		start := func(edit protocol.TextDocumentEditElement) int {
			return e.offset(text, edit.(*protocol.TextEdit).Range.Start)
		}
		slices.SortStableFunc(c.Edits, func(a, b protocol.TextDocumentEditElement) int { return start(a) - start(b) })
		for _, edit := range slices.Backward(c.Edits) {
			e.splice(name, start(edit), e.offset(text, edit.(*protocol.TextEdit).Range.End), edit.(*protocol.TextEdit).NewText)
		}
	}
}

func (e *editor) agents(name string) (agents []agentInfo) {
	var params any
	if name != "" {
		params = object{"textDocument": e.document(name)}
	}
	e.call(methodAgents, params, &agents)
	return agents
}

func (e *editor) content(u uri.URI) string {
	var result protocol.TextDocumentContentResult
	e.call("workspace/textDocumentContent", object{"uri": u}, &result)
	return result.Text
}

func (e *editor) execute(command string, argument, result any) {
	e.call("workspace/executeCommand", object{"command": command, "arguments": []any{argument}}, result)
}

func wantIn(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
