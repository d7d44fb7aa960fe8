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
		protocol.MethodTextDocumentHover:            query(s, s.hover),
		protocol.MethodTextDocumentInlayHint:        query(s, s.inlayHints),
		protocol.MethodTextDocumentCodeLens:         query(s, s.codeLenses),
		protocol.MethodTextDocumentDocumentLink:     query(s, s.documentLinks),
		protocol.MethodTextDocumentDefinition:       query(s, s.definition),
		protocol.MethodTextDocumentCompletion:       query(s, s.completion),
		protocol.MethodWorkspaceTextDocumentContent: query(s, s.textDocumentContent),
		protocol.MethodWorkspaceExecuteCommand:      request(s.executeCommand),

		methodAgents:  query(s, s.listAgents),
		methodPreview: query(s, s.describePrefix),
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
