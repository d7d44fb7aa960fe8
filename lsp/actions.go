package lsp

import (
	"iter"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/preview"
	"github.com/ctxls/ctxls/internal/prose"
	"github.com/ctxls/ctxls/internal/rules"
)

const (
	kindFixAll protocol.CodeActionKind = "source.fixAll.ctxls"
	// kindView is for what is on offer anywhere in a file. Editors show no light
	// bulb for a source action.
	kindView protocol.CodeActionKind = "source.ctxls"

	fixAllTitle = "Apply all safe ctxls fixes"

	// maxPreviewActions leaves room for every harness that reads one file.
	maxPreviewActions = 7
)

func (s *server) codeActions(params *protocol.CodeActionParams) []protocol.CodeAction {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	only := params.Context.Only
	wanted := func(kind protocol.CodeActionKind) bool {
		return len(only) == 0 || slices.ContainsFunc(only, func(k protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind)+".", string(k)+".") })
	}
	var actions []protocol.CodeAction
	if wanted(protocol.CodeActionKindQuickFix) {
		actions = s.quickFixes(d, params.Range)
	}
	switch safe := d.project.safeFixes(d); {
	case safe > 0 && len(only) > 0 && wanted(kindFixAll):
		if edit, _ := s.fixAll(d.uri); edit != nil {
			actions = append(actions, protocol.CodeAction{Title: fixAllTitle, Kind: new(kindFixAll), Edit: edit})
		}
	case safe > 1 && len(only) == 0: // as a command, since the edit takes passes to work out
		actions = append(actions, commandAction(kindFixAll, command(fixAllTitle, commandFixAll, string(d.uri))))
	}
	// An editor that asks by itself, on each move of the cursor, only wants to light a bulb.
	if wanted(kindView) && params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic {
		actions = append(actions, s.fileActions(d, params.Range.Start)...)
	}
	return actions
}

func commandAction(kind protocol.CodeActionKind, c protocol.Command) protocol.CodeAction {
	return protocol.CodeAction{Title: c.Title, Kind: &kind, Command: c}
}

// findingsIn yields the findings that a document shows, each with its place there.
func (p *project) findingsIn(d *document) iter.Seq2[*rules.Finding, assemble.Span] {
	return func(yield func(*rules.Finding, assemble.Span) bool) {
		for i := range p.result.Findings {
			f := &p.result.Findings[i]
			for _, at := range p.shownAt(f) {
				if at.Path == d.name && !yield(f, at) {
					return
				}
			}
		}
	}
}

func (p *project) safeFixes(d *document) (n int) {
	for f := range p.findingsIn(d) {
		if d.editable() && slices.ContainsFunc(f.Fixes, func(fix facts.Fix) bool { return fix.Safe }) {
			n++
		}
	}
	return n
}

// quickFixes are for the findings on the lines of a range, since a cursor is
// seldom on the very characters.
func (s *server) quickFixes(d *document, lines protocol.Range) []protocol.CodeAction {
	p := d.project
	var fixes, ignores, pages []protocol.CodeAction
	for f, at := range p.findingsIn(d) {
		if r := p.rangeOf(at); r.End.Line < lines.Start.Line || r.Start.Line > lines.End.Line {
			continue
		}
		diagnostics := []protocol.Diagnostic{s.diagnostic(p, note{Span: at, rule: f.Rule, severity: f.Severity, message: f.Message})}
		offer := func(to *[]protocol.CodeAction, fix facts.Fix, preferred bool) {
			if edit := s.workspaceEdit(p.convertEdits(fix.Edits, p.result.File)); edit != nil && !slices.ContainsFunc(f.Spans(), p.isHeld) {
				*to = append(*to, protocol.CodeAction{
					Title: display.Line(fix.Title), Kind: new(protocol.CodeActionKindQuickFix),
					Diagnostics: diagnostics, Edit: edit, IsPreferred: &preferred,
				})
			}
		}
		for i, fix := range f.Fixes {
			offer(&fixes, fix, i == 0 && fix.Safe)
		}
		offer(&ignores, p.result.IgnoreFix(*f), false)
		page := commandAction(protocol.CodeActionKindQuickFix, command("Explain "+f.Rule, commandExplain, f.Rule))
		if !slices.ContainsFunc(pages, func(a protocol.CodeAction) bool { return a.Title == page.Title }) {
			pages = append(pages, page)
		}
	}
	return slices.Concat(fixes, ignores, pages)
}

func (s *server) fileActions(d *document, at protocol.Position) (actions []protocol.CodeAction) {
	p := d.project
	agents := onePerHarness(p.agentsIn(d.name, p.offsetOf(d, at)))
	for i, a := range agents[:min(len(agents), maxPreviewActions)] {
		name := display.Line(a.Name)
		actions = append(actions, commandAction(kindView, command("Preview the prefix of "+name, commandPreview, p.idOf(a))))
		if i == 0 && d.dirty() {
			actions = append(actions, commandAction(kindView, command("Diff the unsaved prefix of "+name, commandDiff, p.idOf(a))))
		}
	}
	if !slices.ContainsFunc(agents, func(a *assemble.Agent) bool { return loadsAsMemory(a, d.name) }) {
		return actions
	}
	if fix, ok := prose.AddGuideline(p.file(d.name)); ok {
		if edit := s.workspaceEdit(p.convertEdits(fix.Edits, p.file)); edit != nil {
			actions = append(actions, protocol.CodeAction{Title: fix.Title, Kind: new(kindView), Edit: edit})
		}
	}
	return actions
}

// loadsAsMemory reports whether the file is one of the agent's instruction files.
func loadsAsMemory(a *assemble.Agent, name string) bool {
	return preview.IsMarkdown(name) && slices.ContainsFunc(a.Segments, func(s assemble.Segment) bool {
		return s.Kind == assemble.KindMemory && s.Origin.Path == name
	})
}
