package lsp

import (
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// The additions to the protocol, which docs/protocol.md describes.
const (
	methodAgents          = "ctxls/agents"
	methodPreview         = "ctxls/preview"
	methodModels          = "ctxls/models"
	methodDidChangePrefix = "ctxls/didChangePrefix"
)

type handler func(params []byte) (any, error)

func (s *server) handlers() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:  request(s.initialize),
		protocol.MethodInitialized: notification(s.initialized),
		protocol.MethodShutdown:    notification(s.shutdown),

		protocol.MethodTextDocumentDidOpen:                notification(s.didOpen),
		protocol.MethodTextDocumentDidChange:              s.didChange,
		protocol.MethodTextDocumentDidSave:                notification(s.didSave),
		protocol.MethodTextDocumentDidClose:               notification(s.didClose),
		protocol.MethodWorkspaceDidChangeWatchedFiles:     notification(s.didChangeWatchedFiles),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification(s.didChangeWorkspaceFolders),

		protocol.MethodTextDocumentDiagnostic:       query(s, s.documentDiagnostics),
		protocol.MethodWorkspaceDiagnostic:          query(s, s.workspaceDiagnostics),
		protocol.MethodTextDocumentCodeAction:       query(s, s.codeActions),
		protocol.MethodTextDocumentHover:            glance(s, s.hover),
		protocol.MethodTextDocumentInlayHint:        glance(s, s.inlayHints),
		protocol.MethodTextDocumentCodeLens:         glance(s, s.codeLenses),
		protocol.MethodTextDocumentDocumentLink:     glance(s, s.documentLinks),
		protocol.MethodTextDocumentDefinition:       glance(s, s.definition),
		protocol.MethodTextDocumentCompletion:       atOnce(s, s.completion),
		protocol.MethodWorkspaceTextDocumentContent: glance(s, s.textDocumentContent),
		protocol.MethodWorkspaceExecuteCommand:      request(s.executeCommand),

		methodAgents:  glance(s, s.listAgents),
		methodPreview: glance(s, s.describePrefix),
		methodModels:  query(s, s.listModels),
	}
}

func request[P any](f func(*P) (any, error)) handler {
	return func(raw []byte) (any, error) {
		params := new(P)
		if len(raw) > 0 && string(raw) != "[]" { // Lua has one value for both empty list and empty object
			if err := protocol.Unmarshal(raw, params); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
			}
		}
		return f(params)
	}
}

func notification[P any](f func(*P)) handler {
	return request(func(params *P) (any, error) {
		f(params)
		return nil, nil
	})
}

// query is a request that is answered from an analysis of every edit before it.
func query[P, R any](s *server, f func(*P) R) handler {
	return request(func(params *P) (any, error) {
		s.settle()
		return f(params), nil
	})
}

// glance is a query that editors repeat on every keystroke. If more edits wait
// behind it, it is answered from the last analysis, shifted through the edits
// since. So a slow pass never lets the queue grow while someone types.
func glance[P, R any](s *server, f func(*P) R) handler {
	return request(func(params *P) (any, error) {
		overtaken := func() bool { return s.conn.queuedEdits.Load() > 0 }
		if !overtaken() || s.anyOutdated() {
			s.settleUnless(overtaken)
		}
		return f(params), nil
	})
}

// atOnce is a query that never waits for a slow pass. An editor shows no
// completions until all of its servers have answered.
func atOnce[P, R any](s *server, f func(*P) R) handler {
	return request(func(params *P) (any, error) {
		s.settleUnless(func() bool { return true })
		return f(params), nil
	})
}
