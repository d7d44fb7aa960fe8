package rig

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// A Request is one call for a completion.
type Request struct {
	Path  string
	Body  []byte
	Model string
	// Main is set when the request carries tools. That tells a harness's agent
	// loop from its side requests, such as those for a title.
	Main bool
	// Turn counts the main requests before this one.
	Turn int

	stream bool
}

// A Reply is the model's answer: text, a tool call or both.
type Reply struct {
	Text  string
	Call  *Call
	Usage Usage
}

// A Call asks the client to run a tool.
type Call struct {
	Name      string
	Arguments map[string]any
}

// Usage is what a reply reports. Input excludes cached tokens; the mock adds
// them in for the APIs that count that way.
type Usage struct{ Input, Output, CacheRead, CacheWrite int }

func (u Usage) prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// A Mock is a provider on loopback. It speaks Anthropic's Messages, OpenAI's
// Responses and Chat Completions, and Gemini's generateContent.
type Mock struct {
	*httptest.Server

	script   func(Request) Reply
	mu       sync.Mutex
	requests []Request
	turns    int
}

// NewMock starts a mock that answers by script, which is called for one
// request at a time. A nil script always says "ok". Close the mock when done.
func NewMock(script func(Request) Reply) *Mock {
	if script == nil {
		script = func(Request) Reply { return Reply{Text: "ok", Usage: Usage{Input: 100, Output: 1}} }
	}
	m := &Mock{script: script}
	m.Server = httptest.NewServer(http.HandlerFunc(m.serve))
	return m
}

// Requests returns the requests so far, oldest first.
func (m *Mock) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Mock) serve(w http.ResponseWriter, r *http.Request) {
	var answer func(id string, req Request, reply Reply) (whole object, events []object)
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/count_tokens"), strings.HasSuffix(path, ":countTokens"):
		writeJSON(w, object{"input_tokens": 100, "totalTokens": 100})
		return
	case strings.HasSuffix(path, "/messages"):
		answer = messagesAnswer
	case strings.HasSuffix(path, "/responses"):
		answer = responsesAnswer
	case strings.HasSuffix(path, "/chat/completions"):
		answer = chatAnswer
	case strings.HasSuffix(path, "enerateContent"):
		answer = geminiAnswer
	}
	if answer == nil {
		http.NotFound(w, r)
		return
	}
	req, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	whole, events := answer(m.record(req))
	if !req.stream {
		writeJSON(w, whole)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", compact(event))
	}
}

// record keeps the request and scripts its reply. The id is unique across
// mocks, because harnesses merge log records that share one.
func (m *Mock) record(req Request) (id string, _ Request, _ Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	req.Turn = m.turns
	if req.Main {
		m.turns++
	}
	m.requests = append(m.requests, req)
	return rand.Text(), req, m.script(req)
}

func readRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var fields struct {
		Model  string
		Stream bool
		Tools  []json.RawMessage
	}
	if err := json.Unmarshal(body, &fields); err != nil {
		return Request{}, err
	}
	if _, rest, ok := strings.Cut(r.URL.Path, "/models/"); ok {
		fields.Model, rest, _ = strings.Cut(rest, ":")
		fields.Stream = rest == "streamGenerateContent"
	}
	return Request{
		Path: r.URL.Path, Body: body, Model: fields.Model, stream: fields.Stream,
		Main: len(fields.Tools) > 0 || bytes.Contains(body, []byte(`"type":"additional_tools"`)),
	}, nil
}

type object = map[string]any

func compact(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script passed arguments that are not JSON
	}
	return string(data)
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, compact(v))
}
