package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
)

// handshakeVersion is the last protocol version that opens with `initialize`.
// It is offered first, because older servers may hang or exit on anything else.
const handshakeVersion = "2025-11-25"

// maxPages stops a server that hands out cursors for ever.
const maxPages = 1000

var (
	errNotMCP  = errors.New("did not answer in MCP")
	errEndless = fmt.Errorf("listed more than %d pages of tools", maxPages)
)

// A link is one use of a transport.
type link interface {
	transport() mcp.Transport
	// close releases what the link holds. It returns what the link knows of why
	// the session failed with cause, if it did.
	close(cause error) error
}

// list starts the server once, in the first way that it accepts.
func (c Client) list(ctx context.Context, l launch) (snapshot.Server, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	open := func(sse bool) link {
		if l.Command != "" {
			return c.newProcess(ctx, l)
		}
		return newEndpoint(ctx, l, sse)
	}
	listing, err := c.session(ctx, open(l.SSE), handshakeVersion)
	status, isStatus := errors.AsType[statusError](err)
	_, isRefusal := errors.AsType[refusal](err)
	if isRefusal || isStatus && status.suggestsOtherProtocol() {
		if newest, err := c.session(ctx, open(false), ""); err == nil {
			return newest, nil
		}
	}
	if isStatus && status.suggestsOtherProtocol() && !l.SSE {
		if oldest, err := c.session(ctx, open(true), handshakeVersion); err == nil {
			return oldest, nil
		}
	}
	switch {
	case err == nil:
		return listing, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return listing, fmt.Errorf("gave no list of tools within %s", c.Timeout)
	case ctx.Err() != nil:
		return listing, errors.New("was interrupted")
	}
	return listing, err
}

// A refusal is a JSON-RPC error, reduced to its code.
type refusal struct{ code int64 }

func (r refusal) Error() string { return fmt.Sprintf("answered with JSON-RPC error %d", r.code) }

// session lists the tools over one link. Its errors are in our own words only.
func (c Client) session(ctx context.Context, l link, version string) (snapshot.Server, error) {
	listing, err := c.converse(ctx, l.transport(), version)
	known := l.close(err)
	rpc, isRPC := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil, errors.Is(err, errEndless):
		return listing, err
	case known != nil:
		return listing, known
	case isRPC:
		return listing, refusal{rpc.Code}
	}
	return listing, errNotMCP
}

func (c Client) converse(ctx context.Context, t mcp.Transport, version string) (snapshot.Server, error) {
	var wire wiretap
	client := mcp.NewClient(&mcp.Implementation{Name: "ctxls", Version: c.Version}, nil)
	session, err := client.Connect(ctx, &mcp.LoggingTransport{Transport: t, Writer: &wire}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return snapshot.Server{}, err
	}
	defer func() { _ = session.Close() }() // how the server exits does not change its list

	hello := session.InitializeResult()
	listing := snapshot.Server{Instructions: hello.Instructions}
	if hello.Capabilities == nil || hello.Capabilities.Tools == nil {
		return listing, nil
	}
	cursor := ""
	for range maxPages {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return snapshot.Server{}, err
		}
		listing.Tools = append(listing.Tools, wire.takeTools()...)
		if cursor = page.NextCursor; cursor == "" {
			return listing, nil
		}
	}
	return snapshot.Server{}, errEndless
}

// A wiretap takes tools from the transport's log of messages. The SDK decodes a
// schema into a map, but the order of its keys is part of the prefix.
type wiretap struct {
	mu    sync.Mutex
	tools []snapshot.Tool
}

// Write receives one whole log entry.
func (w *wiretap) Write(entry []byte) (int, error) {
	var message struct {
		Result struct {
			Tools []struct {
				Name        string          `json:"name"`
				Description string          `json:"description"`
				InputSchema json.RawMessage `json:"inputSchema"`
			} `json:"tools"`
		} `json:"result"`
	}
	if data, ok := bytes.CutPrefix(entry, []byte("read: ")); ok && json.Unmarshal(data, &message) == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, t := range message.Result.Tools {
			w.tools = append(w.tools, snapshot.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema})
		}
	}
	return len(entry), nil
}

func (w *wiretap) takeTools() []snapshot.Tool {
	w.mu.Lock()
	defer w.mu.Unlock()
	tools := w.tools
	w.tools = nil
	return tools
}
