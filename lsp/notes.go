package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A note is a diagnostic, or one related place of the diagnostic before it, in
// a form that is cheap to make and compare. Only notes that differ from the last
// pass are turned into positions and sent.
type note struct {
	assemble.Span
	kind     noteKind
	rule     string
	severity rules.Severity
	message  string
	// file and touched change with the text that the span is in.
	file    *workspace.File
	touched int
}

const causeElsewhere = "the cause is here"

type noteKind uint8

const (
	diagnosticNote noteKind = iota
	relatedNote
	typoNote // its span is in the editor's text of a half-typed file
	// A versionNote is no diagnostic. It has each version of an agent's file answered.
	versionNote
)

// collectNotes sorts the project's findings and problems by the file that shows them.
func (s *server) collectNotes(p *project) map[uri.URI][]note {
	byName := map[string][]note{}
	add := func(name string, n note) {
		if d := p.open[n.Path]; d != nil {
			n.touched = d.touched
		} else {
			n.file = p.result.File(n.Path)
		}
		byName[name] = append(byName[name], n)
	}
	for i := range p.result.Findings {
		f := &p.result.Findings[i]
		for _, at := range p.shownAt(f) {
			add(at.Path, note{Span: at, rule: f.Rule, severity: f.Severity, message: f.Message})
			if at != f.Span {
				add(at.Path, note{Span: f.Span, kind: relatedNote, message: causeElsewhere})
			}
			for _, step := range f.Related {
				if step.Path != "" {
					add(at.Path, note{Span: step.Span, kind: relatedNote, message: step.Note})
				}
			}
		}
	}
	addProblems := func(problems []facts.Problem, kind noteKind) {
		for _, problem := range problems {
			if problem.Path != "" && !problem.Quiet && p.isHeld(problem.Span) == (kind == typoNote) {
				add(problem.Path, note{Span: problem.Span, kind: kind, severity: rules.Error, message: problem.Message})
			}
		}
	}
	addProblems(p.result.Problems, diagnosticNote)
	addProblems(p.typos, typoNote)
	for _, skipped := range p.result.Skipped() {
		if p.open[skipped.Path] != nil {
			add(skipped.Path, note{Span: skipped.Span, severity: rules.Info, message: skipped.Message})
		}
	}

	byURI := map[uri.URI][]note{}
	for _, d := range p.documents {
		if len(byName[d.name]) > 0 || p.relevant(d) {
			byURI[d.uri] = append(slices.Clip(byName[d.name]), note{kind: versionNote, touched: d.touched})
		}
	}
	for name, notes := range byName {
		if shown := p.placeOf(s, name); shown != "" && s.documents[shown] == nil {
			byURI[shown] = notes
		}
	}
	return byURI
}

// placeOf is the URI under which a file that is not open gets diagnostics, or "".
func (p *project) placeOf(s *server, name string) uri.URI {
	if p.open[name] != nil {
		return ""
	}
	shown, known := p.places[name]
	if !known {
		if abs := p.Abs(name); s.reportsOn(p, abs) {
			shown = uri.File(abs)
		}
		p.places[name] = shown
	}
	return shown
}

// shownAt is the finding's own span and, in each other open file on its path,
// the step nearest the sink.
func (p *project) shownAt(f *rules.Finding) []assemble.Span {
	spans := []assemble.Span{f.Span}
	for _, step := range slices.Backward(f.Related) {
		if p.open[step.Path] != nil && !slices.ContainsFunc(spans, func(at assemble.Span) bool { return at.Path == step.Path }) {
			spans = append(spans, step.Span)
		}
	}
	return spans
}

func (s *server) diagnostics(p *project, notes []note) []protocol.Diagnostic {
	diagnostics := []protocol.Diagnostic{}
	for _, n := range notes {
		switch n.kind {
		case versionNote:
		case relatedNote:
			last := &diagnostics[len(diagnostics)-1]
			last.RelatedInformation = append(last.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: *p.locate(n.Span), Message: n.message})
		default:
			diagnostics = append(diagnostics, s.diagnostic(p, n))
		}
	}
	return diagnostics
}

// maxUnderlined is the most lines that one diagnostic underlines. Of a longer
// span, such as a whole file, only the first line is.
const maxUnderlined = 4

func (s *server) diagnostic(p *project, n note) protocol.Diagnostic {
	at := p.rangeOf(n.Span)
	if n.kind == typoNote {
		d := p.open[n.Path]
		at = p.encoding.span(d.lines(), n.Start+bomSize(d.text), n.End+bomSize(d.text))
	}
	if at.End.Line-at.Start.Line >= maxUnderlined {
		at.End = protocol.Position{Line: at.Start.Line + 1}
	}
	diagnostic := protocol.Diagnostic{
		Range:    at,
		Severity: protocol.DiagnosticSeverityError + protocol.DiagnosticSeverity(rules.Error-n.severity),
		Source:   protocol.NewOptional("ctxls"),
		Message:  protocol.String(n.message),
	}
	if n.rule != "" {
		diagnostic.Code = protocol.String(n.rule)
		if s.client.content {
			diagnostic.CodeDescription.Href = ruleURI(n.rule)
		}
	}
	return diagnostic
}
