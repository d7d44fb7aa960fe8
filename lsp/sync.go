package lsp

import (
	"errors"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if !item.URI.IsFile() || !filepath.IsAbs(item.URI.FsPath()) || s.views.resolve(item.URI) != "" {
		return
	}
	s.forget(item.URI)
	s.touches++
	d := &document{uri: item.URI, version: item.Version, text: item.Text, touched: s.touches}
	s.documents[d.uri] = d
	s.project(s.keyOf(d)).add(d)
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	s.forget(params.TextDocument.URI)
	s.dropUnusedProjects()
}

func (s *server) forget(u uri.URI) {
	if d := s.documents[u]; d != nil {
		delete(s.documents, u)
		d.project.remove(d)
	}
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return
	}
	if params.Text != nil && d.unsure {
		d.setText(*params.Text)
		d.unsure = false
	}
	d.trusted = true
	s.touch(d.uri.FsPath())
	d.project.Touch(d.name)
}

// A change is not the library's type, which takes a malformed range for none
// and so would replace the whole document.
type change struct {
	Range *struct {
		Start point `json:"start"`
		End   point `json:"end"`
	} `json:"range"`
	Text *string `json:"text"`
}

type point struct {
	Line      *uint32 `json:"line"`
	Character *uint32 `json:"character"`
}

func (p point) complete() bool { return p.Line != nil && p.Character != nil }

func (p point) position() protocol.Position {
	return protocol.Position{Line: *p.Line, Character: *p.Character}
}

func (s *server) didChange(raw []byte) (any, error) {
	var params struct {
		TextDocument protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
		Changes      protocol.LSPAny                          `json:"contentChanges"`
	}
	if err := protocol.Unmarshal(raw, &params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil, nil
	}
	changes, err := decodeChanges(params.Changes)
	if err != nil {
		if !d.unsure {
			s.tell(protocol.MessageTypeWarning, "the editor sent a malformed edit. Save "+filepath.Base(d.name)+" to get its fixes back.")
		}
		d.unsure = true
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	for _, c := range changes {
		if c.Range == nil {
			d.setText(*c.Text)
			d.unsure = false
			continue
		}
		d.replace(s.client.encoding.offset(d.lines(), c.Range.Start.position()), s.client.encoding.offset(d.lines(), c.Range.End.position()), *c.Text)
	}
	s.touches++
	d.version, d.touched, d.project.edited = params.TextDocument.Version, s.touches, true
	return nil, nil
}

// decodeChanges checks all of the changes, so that they are made all or none.
func decodeChanges(raw []byte) ([]change, error) {
	var changes []change
	if err := protocol.Unmarshal(raw, &changes); err != nil {
		return nil, err
	}
	for _, c := range changes {
		switch r := c.Range; {
		case c.Text == nil:
			return nil, errors.New("a change has no text")
		case r == nil:
		case !r.Start.complete() || !r.End.complete():
			return nil, errors.New("a change's range lacks a line or character")
		case *r.End.Line < *r.Start.Line || *r.End.Line == *r.Start.Line && *r.End.Character < *r.Start.Character:
			return nil, errors.New("a change's range ends before it starts")
		}
	}
	return changes, nil
}

// releaseDocuments stops waiting for half-typed files to parse.
func (s *server) releaseDocuments() {
	for _, d := range s.documents {
		if d.held {
			d.trusted, d.project.edited = true, true
		}
	}
}
