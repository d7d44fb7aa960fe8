package lsp

import (
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/internal/rules"
)

const (
	commandPreview  = "ctxls.showPreview"
	commandDiff     = "ctxls.showDiff"
	commandExplain  = "ctxls.explain"
	commandSetModel = "ctxls.setModel"
	commandFixAll   = "ctxls.fixAll"
)

func command(title, name, argument string) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	var argument string
	if len(params.Arguments) > 0 && protocol.Unmarshal(params.Arguments[0], &argument) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes a string", params.Command)
	}
	s.settle()
	switch params.Command {
	case commandPreview:
		return s.showAgent(argument, previewExt)
	case commandDiff:
		return s.showAgent(argument, diffExt)
	case commandExplain:
		if _, ok := rules.Named(argument); !ok {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no rule %q", argument)
		}
		return s.show(ruleURI(argument))
	case commandSetModel:
		s.query.Model = argument
		s.outdateAll()
		return nil, nil
	case commandFixAll:
		return s.applyFixAll(argument)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
}

func (s *server) showAgent(id, ext string) (any, error) {
	p, a := s.agent(id)
	if a == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "no agent has that id; it may have been renamed or removed")
	}
	return s.show(p.viewURI(a, ext))
}

type fixAllResult struct {
	Fixed int `json:"fixed"`
}

// applyFixAll makes the safe fixes of one file, or of the workspace.
func (s *server) applyFixAll(file string) (any, error) {
	var only uri.URI
	if file != "" {
		var err error
		if only, err = uri.Parse(file); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
	}
	edit, fixed := s.fixAll(only)
	if fixed == 0 {
		return fixAllResult{}, nil
	}
	wait := s.conn.call(protocol.MethodWorkspaceApplyEdit, &protocol.ApplyWorkspaceEditParams{Label: new(fixAllTitle), Edit: *edit})
	return later(func() (any, error) {
		var answer protocol.ApplyWorkspaceEditResult
		if err := wait(&answer); err != nil {
			return nil, err
		}
		if !answer.Applied {
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), "the editor did not apply the fixes")
		}
		return fixAllResult{fixed}, nil
	}), nil
}
