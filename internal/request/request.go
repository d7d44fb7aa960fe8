// Package request reads captured request bodies into the order in which the
// provider caches them, and says where two of them part.
package request

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/models"
)

// An API is a request format.
type API string

// The formats that Parse reads.
const (
	Anthropic API = "Anthropic Messages"
	Chat      API = "OpenAI Chat Completions"
	Responses API = "OpenAI Responses"
	Gemini    API = "Gemini"
	Converse  API = "Bedrock Converse"
)

// A Section is a stretch of the cached prefix.
type Section uint8

// The sections in cache order.
const (
	Tools Section = iota
	System
	Messages
)

func (s Section) String() string { return [...]string{"tools", "system", "messages"}[s] }

// MarshalText writes the section's name.
func (s Section) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Block is the unit that a cache marker can follow: one tool, or one piece
// of a message.
type Block struct {
	// Path locates the block in the body, as in "messages[2].content[0]".
	Path string
	// Name is a tool's name, or the role of a message.
	Name string
	// Content is the text of a text block, and normalised JSON for any other.
	Content string
	// Marked means that a cache marker follows. TTL is empty for the default.
	Marked bool
	TTL    string
	// Answers is the tool whose result the block holds.
	Answers string

	// source is what Content was written from, and is zero for text.
	source node
}

// A Setting is a field that is not text but is part of the cache key.
type Setting struct {
	Name string
	// Value is compact JSON, and empty if the request leaves the field out.
	Value string
	// Scope is the first section that a change invalidates.
	Scope Section
}

// A Request is a body, reduced to what bears on the cache.
type Request struct {
	API API
	// Model is empty where the API has it in the URL.
	Model    string
	Settings []Setting
	// Sections holds the blocks, indexed by Section.
	Sections [3][]Block
	// TTL is the cache lifetime, where it is set for the whole request.
	TTL string
	// Continues means that the provider keeps the conversation, so that the
	// messages here are only the newest.
	Continues bool

	// calls maps the id of each tool call to its tool.
	calls map[string]string
}

// Parse reads a request body. It also takes one that a capture tool has wrapped
// in "request" or "body", as an object or as a string.
func Parse(data []byte) (*Request, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return nil, errors.New("the file is UTF-16; save it as UTF-8")
	}
	body, err := parseJSON(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("not one JSON value: %w", err)
	}
	r := &Request{calls: map[string]string{}}
	for ; body.exists(); body = body.get("request", "body") {
		if body.isString() {
			if body, err = parseJSON([]byte(body.text())); err != nil {
				return nil, fmt.Errorf("the wrapped body is not JSON: %w", err)
			}
		}
		if model := body.get("model", "modelId"); model.isString() {
			r.Model = model.text()
		}
		if r.API = detect(body); r.API != "" {
			r.read(body)
			return r, nil
		}
	}
	return nil, errors.New(`not a request body: it has no "messages", "input" or "contents"`)
}

func detect(body node) API {
	switch {
	case body.get("contents").exists():
		return Gemini
	case body.get("input", "instructions").exists():
		return Responses
	case body.get("messages").raw.Kind() != '[':
		return ""
	}
	var first node
	if messages := body.get("messages").items(); len(messages) > 0 {
		first = messages[0]
	}
	untyped := func(n node) bool { return !n.isString() && !n.get("type").exists() }
	chatTool := func(n node) bool { return n.get("function").exists() }
	switch {
	case body.get("modelId", "toolConfig", "inferenceConfig").exists(), slices.ContainsFunc(first.get("content").items(), untyped):
		return Converse
	case isSystemRole(first.get("role").text()), slices.ContainsFunc(body.get("tools").items(), chatTool):
		return Chat
	case body.get("system", "anthropic_version").exists(), strings.HasPrefix(body.get("model").text(), "claude"):
		return Anthropic
	}
	return Chat
}

// ParseTools reads a JSON list of tool definitions in any of the formats.
// Tools whose loading is deferred are outside the prefix and are left out.
func ParseTools(data []byte) ([]Block, error) {
	list, err := parseJSON(data)
	var r Request
	r.addTools("tools", "", list)
	return r.Sections[Tools], err
}

// Cached returns the blocks of a section that m's provider can cache.
func (r *Request) Cached(s Section, m models.Model) []Block {
	blocks := r.Sections[s]
	if m.InstructionsUncached && len(blocks) > 0 && blocks[0].Path == instructionsPath {
		return blocks[1:]
	}
	return blocks
}

// NeedsMarkers reports whether m's provider caches r only up to a marker.
func (r *Request) NeedsMarkers(m models.Model) bool {
	return m.NeedsMarkers || slices.Contains(r.Settings, Setting{Name: "prompt_cache_options.mode", Value: `"explicit"`})
}

// Same reports whether the model is shown the same thing for b and other.
func (b Block) Same(other Block) bool { return b.Name == other.Name && b.Content == other.Content }

// Detached returns a copy that does not keep the whole body in memory.
func (b Block) Detached() Block {
	b.source = node{}
	return b
}
