package lsp

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A fileEdit is the edits of one file.
type fileEdit struct {
	version *int32 // nil if the file is not open
	create  bool
	edits   []protocol.TextEdit
}

// convertEdits turns edits of the files that were analysed into edits of the
// files as they now are. It returns nil if that cannot be done safely.
func (p *project) convertEdits(edits []text.Edit, analysed func(string) *workspace.File) map[uri.URI]*fileEdit {
	files := map[uri.URI]*fileEdit{}
	sources := map[string]*workspace.File{}
	for _, e := range edits {
		u, d := p.uriOf(e.Path), p.open[e.Path]
		if files[u] == nil {
			sources[e.Path] = analysed(e.Path)
			if files[u] = p.startEdit(e.Path, sources[e.Path]); files[u] == nil {
				return nil
			}
		}
		var at protocol.Range
		if d != nil {
			at = p.rangeOf(e.Span)
		} else if !files[u].create {
			at = p.encoding.span(sources[e.Path].Lines(), e.Start, e.End)
		}
		files[u].edits = append(files[u].edits, protocol.TextEdit{Range: at, NewText: e.New})
	}
	return files
}

func (p *project) startEdit(name string, analysed *workspace.File) *fileEdit {
	if d := p.open[name]; d != nil {
		if !d.editable() {
			return nil
		}
		return &fileEdit{version: new(d.version)}
	}
	// A file that is not open has no version to guard it, and may have changed
	// since the disk was last looked at.
	now, err := workspace.Open(p.Root(), workspace.Options{Outside: p.outside}).View().Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && analysed == nil:
		return &fileEdit{create: true}
	case err != nil || analysed == nil || now.Text != analysed.Text:
		return nil
	}
	return &fileEdit{}
}

// workspaceEdit is nil if there is nothing to do or the editor cannot do it.
func (s *server) workspaceEdit(files map[uri.URI]*fileEdit) *protocol.WorkspaceEdit {
	if len(files) == 0 {
		return nil
	}
	edit := &protocol.WorkspaceEdit{}
	if !s.client.versionedEdits {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, u := range slices.Sorted(maps.Keys(files)) {
		f := files[u]
		switch {
		case f.create && (!s.client.createFile || !s.client.versionedEdits):
			return nil
		case !s.client.versionedEdits:
			edit.Changes[u] = f.edits
			continue
		case f.create:
			edit.DocumentChanges = append(edit.DocumentChanges, &protocol.CreateFile{
				Kind: "create", URI: u, Options: &protocol.CreateFileOptions{IgnoreIfExists: new(true)},
			})
		}
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI, change.TextDocument.Version = u, f.version
		for i := range f.edits {
			change.Edits = append(change.Edits, &f.edits[i])
		}
		edit.DocumentChanges = append(edit.DocumentChanges, change)
	}
	return edit
}

// fixAll gathers the safe fixes of the findings that a file shows, or with no
// URI that any file does.
func (s *server) fixAll(only uri.URI) (edit *protocol.WorkspaceEdit, fixed int) {
	files := map[uri.URI]*fileEdit{}
	for _, p := range s.projects {
		name := p.nameOf(only)
		if d := s.documents[only]; only != "" && (name == "" || d != nil && d.project != p) {
			continue
		}
		outcome := fix.Settle(p.Engine, p.query, fix.Options{Keep: func(f *rules.Finding) bool {
			spans := f.Spans()
			if slices.ContainsFunc(spans, p.isHeld) {
				return false
			}
			if only == "" {
				return p.open[f.Path] != nil || s.reportsOn(p, p.Abs(f.Path))
			}
			return slices.ContainsFunc(spans, func(at assemble.Span) bool { return at.Path == name })
		}})
		p.outdated = true // the tried files must be read again, or polling would not look at them
		var edits []text.Edit
		analysed := map[string]*workspace.File{}
		for _, change := range outcome.Changes {
			edits = append(edits, change.Edits()...)
			if !change.Created {
				analysed[change.File.Path] = change.File
			}
		}
		if converted := p.convertEdits(edits, func(name string) *workspace.File { return analysed[name] }); converted != nil {
			maps.Copy(files, converted)
			fixed += outcome.Fixed
		}
	}
	if edit = s.workspaceEdit(files); edit == nil {
		return nil, 0
	}
	return edit, fixed
}
