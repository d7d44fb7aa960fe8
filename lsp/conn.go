package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A conn is the link to the editor. It stands in for [jsonrpc2.Conn], which
// hangs up on a malformed message and drops the answers still owed at the end of
// the input. It is safe for concurrent use.
type conn struct {
	stream jsonrpc2.Stream
	done   <-chan struct{}
	// queuedEdits counts the edits that were read and are not made yet.
	queuedEdits atomic.Int64

	mu        sync.Mutex
	cancelled map[jsonrpc2.ID]bool // has a key for each request not yet started
	calls     map[jsonrpc2.ID]chan *jsonrpc2.Response
	lastCall  int64
}

type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

func newConn(in io.Reader, out io.Writer, done <-chan struct{}) *conn {
	return &conn{
		stream:    jsonrpc2.NewStream(pipes{in, out}),
		done:      done,
		cancelled: map[jsonrpc2.ID]bool{},
		calls:     map[jsonrpc2.ID]chan *jsonrpc2.Response{},
	}
}

// read queues the editor's messages until the input ends. It does no analysis,
// so it sees a cancellation while the request still waits its turn.
func (c *conn) read(queue chan<- jsonrpc2.RequestMessage) error {
	for {
		frame, _, err := c.stream.(frameReader).ReadFrame(context.Background())
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading from the editor: %w", err)
		}
		message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame))
		if err != nil {
			c.reply(jsonrpc2.ID{}, nil, err)
			continue
		}
		if request := c.sort(message); request != nil {
			select {
			case queue <- request:
			case <-c.done:
				return nil
			}
		}
	}
}

// sort deals with answers and cancellations, and returns any other message.
func (c *conn) sort(message jsonrpc2.Message) jsonrpc2.RequestMessage {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m := message.(type) {
	case *jsonrpc2.Response:
		if answer := c.calls[m.ID()]; answer != nil {
			delete(c.calls, m.ID())
			answer <- m
		}
	case *jsonrpc2.Call:
		c.cancelled[m.ID()] = false
		return m
	case *jsonrpc2.Notification:
		if m.Method() == protocol.MethodTextDocumentDidChange {
			c.queuedEdits.Add(1)
		}
		if m.Method() != protocol.MethodCancelRequest {
			return m
		}
		id := cancelledID(m.Params())
		if _, waiting := c.cancelled[id]; waiting {
			c.cancelled[id] = true
		}
	}
	return nil
}

func cancelledID(raw []byte) jsonrpc2.ID {
	var params protocol.CancelParams
	_ = protocol.Unmarshal(raw, &params) // a malformed one cancels nothing
	switch id := params.ID.(type) {
	case protocol.Integer:
		return jsonrpc2.NewNumberID(int64(id))
	case protocol.String:
		return jsonrpc2.NewStringID(string(id))
	}
	return jsonrpc2.ID{}
}

// start reports whether the editor still wants an answer to the request.
func (c *conn) start(id jsonrpc2.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.cancelled, id)
	return !c.cancelled[id]
}

func (c *conn) reply(id jsonrpc2.ID, result any, err error) {
	c.write(jsonrpc2.NewResponse(id, encode(result), err))
}

func (c *conn) notify(method string, params any) {
	c.write(jsonrpc2.NewNotification(method, encode(params)))
}

// call sends a request. It returns a function that waits for the answer, which
// the main loop must never run.
func (c *conn) call(method string, params any) (wait func(result any) error) {
	answer := make(chan *jsonrpc2.Response, 1)
	c.mu.Lock()
	c.lastCall++
	id := jsonrpc2.NewNumberID(c.lastCall)
	c.calls[id] = answer
	c.mu.Unlock()

	var raw []byte
	if params != nil {
		raw = encode(params)
	}
	c.write(jsonrpc2.NewCall(id, method, raw))
	return func(result any) error {
		select {
		case <-c.done:
			return jsonrpc2.ErrServerClosing
		case response := <-answer:
			if response.Err() != nil || result == nil {
				return response.Err()
			}
			return protocol.Unmarshal(response.Result(), result)
		}
	}
}

// write ignores errors: when the editor is gone the input ends too.
func (c *conn) write(message jsonrpc2.Message) { _, _ = c.stream.Write(context.Background(), message) }

func encode(v any) []byte {
	raw, err := protocol.Marshal(v)
	if err != nil {
		panic(err) // only a type that is not JSON can fail
	}
	return raw
}
