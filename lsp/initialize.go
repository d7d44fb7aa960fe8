package lsp

import (
	"os"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// options are the editor's initialization options.
type options struct {
	Model           string `json:"model"`
	UserFiles       bool   `json:"userFiles"`
	CodeLens        bool   `json:"codeLens"`
	InlayHints      bool   `json:"inlayHints"`
	PullDiagnostics bool   `json:"pullDiagnostics"`
	NotifyPrefix    bool   `json:"notifyPrefix"`
}

// A client is what the editor can do.
type client struct {
	encoding encoding
	// pulls means that diagnostics are pulled, and so never pushed.
	pulls                                           bool
	markdown, progress, showDocument, content       bool
	versionedEdits, createFile, watches             bool
	refreshLenses, refreshHints, refreshDiagnostics bool
}

// initializeParams are not the library's, which refuse a whole client for one
// capability that it spells wrongly, even one that is of no use here.
type initializeParams struct {
	RootURI          uri.URI                    `json:"rootUri"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities     any                        `json:"capabilities"`
	Options          protocol.LSPAny            `json:"initializationOptions"`
}

func (s *server) initialize(params *initializeParams) (any, error) {
	s.options = options{CodeLens: true, InlayHints: true}
	if params.Options.Kind() == '{' {
		if err := protocol.Unmarshal(params.Options, &s.options); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "ctxls: bad initialization options: %v", err)
		}
	}
	s.query.Model = s.options.Model
	if s.options.UserFiles {
		s.query.Home, _ = os.UserHomeDir() // with no home folder there are no such files
	}
	s.client = readCapabilities(params.Capabilities, s.options)
	for _, folder := range params.WorkspaceFolders {
		s.addFolder(folder.URI)
	}
	if len(params.WorkspaceFolders) == 0 {
		s.addFolder(params.RootURI)
	}
	s.phase = running
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "ctxls", Version: protocol.NewOptional(s.version)},
	}, nil
}

func readCapabilities(all any, o options) client {
	get := func(path ...string) any {
		at := all
		for _, key := range path {
			object, _ := at.(map[string]any)
			at = object[key]
		}
		return at
	}
	has := func(path ...string) bool { return get(path...) != nil && get(path...) != false }
	lists := func(item any, path ...string) bool {
		items, _ := get(path...).([]any)
		return slices.Contains(items, item)
	}
	c := client{
		encoding:           utf16Units,
		markdown:           lists("markdown", "textDocument", "hover", "contentFormat"),
		progress:           has("window", "workDoneProgress"),
		showDocument:       has("window", "showDocument", "support"),
		content:            has("workspace", "textDocumentContent"),
		versionedEdits:     has("workspace", "workspaceEdit", "documentChanges"),
		createFile:         lists("create", "workspace", "workspaceEdit", "resourceOperations"),
		watches:            has("workspace", "didChangeWatchedFiles", "dynamicRegistration"),
		refreshLenses:      has("workspace", "codeLens", "refreshSupport"),
		refreshHints:       has("workspace", "inlayHint", "refreshSupport"),
		refreshDiagnostics: has("workspace", "diagnostics", "refreshSupport"),
	}
	// Pushing is preferred: it needs no round trip, and reaches files that are not open.
	c.pulls = has("textDocument", "diagnostic") && (o.PullDiagnostics || !has("textDocument", "publishDiagnostics"))
	for _, e := range []encoding{utf8Bytes, utf16Units, utf32Runes} {
		if lists(string(e), "general", "positionEncodings") {
			c.encoding = e
			break
		}
	}
	return c
}

func (s *server) capabilities() protocol.ServerCapabilities {
	c := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKind(s.client.encoding),
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      &protocol.SaveOptions{IncludeText: new(true)},
		},
		HoverProvider:        protocol.Boolean(true),
		DefinitionProvider:   protocol.Boolean(true),
		DocumentLinkProvider: &protocol.DocumentLinkOptions{},
		CompletionProvider:   &protocol.CompletionOptions{TriggerCharacters: []string{"@", "/"}},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, kindFixAll, kindView},
		},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{
			Commands: []string{commandPreview, commandDiff, commandExplain, commandSetModel, commandFixAll},
		},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders:    &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			TextDocumentContent: &protocol.TextDocumentContentOptions{Schemes: []string{scheme}},
		},
	}
	if s.options.CodeLens {
		c.CodeLensProvider = &protocol.CodeLensOptions{}
	}
	if s.options.InlayHints {
		c.InlayHintProvider = protocol.Boolean(true)
	}
	if s.client.pulls {
		c.DiagnosticProvider = &protocol.DiagnosticOptions{InterFileDependencies: true, WorkspaceDiagnostics: true}
	}
	return c
}

func (s *server) initialized(*struct{}) {
	s.assignProjects()
	s.watchDisk()
}

// shutdown cleans up before it answers, since Helix then kills the process.
func (s *server) shutdown(*struct{}) {
	s.phase = stopping
	s.views.removeFiles()
}
