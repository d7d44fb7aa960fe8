// Package snapshot reads and writes the record of a project's MCP tools.
//
// It is apart from the code that talks to servers, so that checking a project
// cannot start one.
package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// FileName is the snapshot's name in the project root.
const FileName = ".ctxls-tools.json"

// Version is the format that this package reads and writes.
const Version = 1

// A File is a whole snapshot. It holds no command, URL, environment or header,
// and no time, so it is safe to commit and changes only when the tools do.
type File struct {
	Version int      `json:"version"`
	Servers []Server `json:"servers"`
}

// A Server is what one MCP server offered.
type Server struct {
	Name string `json:"name"`
	// Sources are the config files that declare it, relative to the root.
	Sources      []string `json:"sources"`
	Instructions string   `json:"instructions,omitempty"`
	// InstructionsVary means that two starts gave different instructions.
	InstructionsVary bool `json:"instructions_vary,omitempty"`
	// OrderVaries means that two starts listed the tools in different orders.
	OrderVaries bool `json:"order_varies,omitempty"`
	// Tools are in the server's order, or sorted by name if that varies.
	Tools []Tool `json:"tools"`
}

// A Tool is the part of an MCP tool that reaches a model.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// InputSchema is compact JSON with the keys in the server's order.
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	// Varies means that two starts gave a different description or schema, or
	// that only one of them listed the tool.
	Varies bool `json:"varies,omitempty"`
}

// Parse reads a snapshot.
func Parse(data []byte) (*File, error) {
	var f File
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &f)
	if f.Version > Version {
		return nil, fmt.Errorf("the snapshot has version %d and this ctxls reads version %d; upgrade ctxls", f.Version, Version)
	}
	if err != nil {
		return nil, fmt.Errorf("not a tool snapshot: %w", err)
	}
	if f.Version != Version {
		return nil, fmt.Errorf(`not a tool snapshot: "version" must be %d`, Version)
	}
	for _, s := range f.Servers {
		for i, t := range s.Tools {
			var compact bytes.Buffer
			if json.Compact(&compact, t.InputSchema) == nil {
				s.Tools[i].InputSchema = compact.Bytes()
			}
		}
	}
	return &f, nil
}

// Encode returns the file's content, with the servers sorted.
func Encode(servers []Server) ([]byte, error) {
	sorted := append([]Server{}, servers...)
	slices.SortFunc(sorted, func(a, b Server) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), slices.Compare(a.Sources, b.Sources))
	})
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(File{Version: Version, Servers: sorted})
	return out.Bytes(), err
}

// Server returns the entry for the server that the config file source declares
// under name, or nil. Two config files may give one name to different servers,
// so another file's entry does not count. A nil File has no entries.
func (f *File) Server(name, source string) *Server {
	if f == nil {
		return nil
	}
	for i, s := range f.Servers {
		if s.Name == name && slices.Contains(s.Sources, source) {
			return &f.Servers[i]
		}
	}
	return nil
}

// Definition returns the tool as compact JSON in the Messages API's shape,
// under the name that a harness gives it.
func (t Tool) Definition(name string) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	// The schema came out of a JSON decoder, so it encodes.
	_ = enc.Encode(Tool{Name: name, Description: t.Description, InputSchema: t.InputSchema})
	return string(bytes.TrimSpace(out.Bytes()))
}
