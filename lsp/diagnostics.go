package lsp

import (
	"maps"
	"slices"
	"strconv"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A report is the diagnostics of one file, as the editor was last given them.
type report struct {
	from        *project
	id          string
	notes       []note
	diagnostics []protocol.Diagnostic
}

// updateReports replaces a project's reports, and pushes those that changed or
// asks the editor to pull them.
func (s *server) updateReports(p *project, notes map[uri.URI][]note) {
	var changed []uri.URI
	for u, r := range s.reports {
		if r.from == p && notes[u] == nil {
			delete(s.reports, u)
			if len(r.diagnostics) > 0 {
				changed = append(changed, u)
			}
		}
	}
	for u, current := range notes {
		if r := s.reports[u]; r == nil || r.from != p || !slices.Equal(r.notes, current) {
			s.lastReport++
			s.reports[u] = &report{p, strconv.Itoa(s.lastReport), current, s.diagnostics(p, current)}
			changed = append(changed, u)
		}
	}
	if s.client.pulls {
		if len(changed) > 0 && s.client.refreshDiagnostics {
			s.conn.call(protocol.MethodWorkspaceDiagnosticRefresh, nil)
		}
		return
	}
	// What the user is looking at goes first.
	slices.SortFunc(changed, func(a, b uri.URI) int { return s.recency(b) - s.recency(a) })
	for _, u := range changed {
		params := &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: s.fullReport(u).Items}
		if d := s.documents[u]; d != nil {
			params.Version.Set(d.version)
		}
		s.conn.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

func (s *server) recency(u uri.URI) int {
	if d := s.documents[u]; d != nil {
		return d.touched
	}
	return 0
}

func (s *server) fullReport(u uri.URI) protocol.FullDocumentDiagnosticReport {
	if r := s.reports[u]; r != nil {
		return protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &r.id, Items: r.diagnostics}
	}
	return protocol.FullDocumentDiagnosticReport{Kind: "full", Items: []protocol.Diagnostic{}}
}

func (s *server) documentDiagnostics(params *protocol.DocumentDiagnosticParams) *protocol.RelatedFullDocumentDiagnosticReport {
	full := s.fullReport(params.TextDocument.URI)
	if !s.client.pulls {
		full = s.fullReport("") // they were pushed, and would show twice
	}
	return &protocol.RelatedFullDocumentDiagnosticReport{FullDocumentDiagnosticReport: full}
}

// workspaceDiagnostics covers every file that has diagnostics or that the editor had some for.
func (s *server) workspaceDiagnostics(params *protocol.WorkspaceDiagnosticParams) *protocol.WorkspaceDiagnosticReport {
	result := &protocol.WorkspaceDiagnosticReport{Items: []protocol.WorkspaceDocumentDiagnosticReport{}}
	if !s.client.pulls {
		return result
	}
	known := map[uri.URI]string{}
	for u := range s.reports {
		known[u] = ""
	}
	for _, previous := range params.PreviousResultIds {
		known[previous.URI] = previous.Value
	}
	for _, u := range slices.Sorted(maps.Keys(known)) {
		var version *int32
		if d := s.documents[u]; d != nil {
			version = &d.version
		}
		if r := s.reports[u]; r != nil && r.id == known[u] {
			unchanged := protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: r.id}
			result.Items = append(result.Items, &protocol.WorkspaceUnchangedDocumentDiagnosticReport{UnchangedDocumentDiagnosticReport: unchanged, URI: u, Version: version})
		} else {
			result.Items = append(result.Items, &protocol.WorkspaceFullDocumentDiagnosticReport{FullDocumentDiagnosticReport: s.fullReport(u), URI: u, Version: version})
		}
	}
	return result
}
