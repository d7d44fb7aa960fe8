package lsp

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/rules"
)

// A view is a read-only document that the server writes. Its URI is
// ctxls://AGENT/NAME.prefix or .diff, or ctxls://rules/RULE.md.
const (
	scheme     = "ctxls"
	previewExt = ".prefix"
	diffExt    = ".diff"
	pageExt    = ".md"
)

// views are those that the editor may be showing.
type views struct {
	// fetched are the views that the editor has asked for since they last changed.
	fetched map[uri.URI]bool
	// files stand in for views in an editor that can show nothing but files. They
	// are in dir, which only the user can read.
	files map[uri.URI]string
	dir   string
}

func (p *project) viewURI(a *assemble.Agent, ext string) uri.URI {
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') {
			return r
		}
		return '-'
	}, a.Name)
	return uri.URI(scheme + "://" + p.idOf(a) + "/" + name[:min(len(name), 64)] + ext)
}

func ruleURI(rule string) uri.URI { return uri.URI(scheme + "://rules/" + rule + pageExt) }

// resolve gives the view that a URI is or stands in for, or "".
func (v *views) resolve(u uri.URI) uri.URI {
	if u.Scheme() == scheme {
		return u
	}
	for view, name := range v.files {
		if u == uri.File(name) {
			return view
		}
	}
	return ""
}

func (s *server) viewText(u uri.URI) string {
	ext := path.Ext(u.Path())
	if rule, ok := rules.Named(strings.TrimSuffix(path.Base(u.Path()), pageExt)); ok && ext == pageExt {
		return rule.Page()
	}
	switch p, a := s.agent(u.Authority()); {
	case a == nil:
		return "This agent was renamed or removed.\n"
	case ext == diffExt:
		return p.preview(a).Diff()
	default:
		return p.preview(a).Document().String()
	}
}

func (s *server) textDocumentContent(params *protocol.TextDocumentContentParams) *protocol.TextDocumentContentResult {
	if s.client.content {
		s.views.fetched[params.URI] = true
	}
	return &protocol.TextDocumentContentResult{Text: s.viewText(params.URI)}
}

func (s *server) refreshViews(agents []string) {
	for u := range s.views.fetched {
		if slices.Contains(agents, u.Authority()) {
			delete(s.views.fetched, u) // until it is asked for again, which a closed one never is
			s.conn.call(protocol.MethodWorkspaceTextDocumentContentRefresh, &protocol.TextDocumentContentRefreshParams{URI: u})
		}
	}
	for u := range s.views.files {
		if slices.Contains(agents, u.Authority()) {
			if _, err := s.views.write(u, s.viewText(u)); err != nil {
				s.log("updating the preview: " + err.Error())
			}
		}
	}
}

// show opens a view in the best way that the editor has.
func (s *server) show(u uri.URI) (any, error) {
	if !s.client.content || !s.client.showDocument {
		name, err := s.views.write(u, s.viewText(u))
		if err != nil {
			return nil, err
		}
		if !s.client.showDocument { // it is asked all the same: Helix can, but does not say so
			s.tell(protocol.MessageTypeInfo, "wrote "+name)
		}
		u = uri.File(name)
	}
	s.conn.call(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true)})
	return nil, nil
}

// write replaces a view's file in one step, so the editor never reads half of it.
func (v *views) write(u uri.URI, text string) (name string, err error) {
	if v.dir == "" {
		dir, err := os.MkdirTemp("", "ctxls-")
		if err != nil {
			return "", err
		}
		if v.dir, err = filepath.EvalSymlinks(dir); err != nil { // as editors will name it
			return "", err
		}
	}
	name = filepath.Join(v.dir, u.Authority(), path.Base(u.Path()))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(name+".new", []byte(text), 0o400); err != nil {
		return "", err
	}
	v.files[u] = name
	_ = os.Chmod(name, 0o600) // Windows replaces no read-only file; the first time there is none
	return name, os.Rename(name+".new", name)
}

func (v *views) removeFiles() {
	if v.dir != "" {
		_ = os.RemoveAll(v.dir) // nobody is left to tell
	}
}
