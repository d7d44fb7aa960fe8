// Package lsp is the language server. It is the only package that knows the
// protocol, and the only place where byte offsets become positions.
//
// One goroutine reads messages into a queue. Another, the main loop, owns all
// state and takes them strictly in order. An edit only changes a document; the
// project is analysed when the queue runs dry or a request needs the result. So
// a lone edit is answered at once, and a burst costs one pass. A slow pass gives
// way to new messages, and goes on afterwards.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/internal/engine"
)

// queueSize is how many messages may wait before the editor has to.
const queueSize = 4096

type phase uint8

const (
	starting phase = iota
	running
	stopping
)

type server struct {
	conn    *conn
	methods map[string]handler
	version string
	phase   phase
	client  client
	options options
	query   engine.Query

	folders   []string
	documents map[uri.URI]*document
	projects  map[projectKey]*project
	dropped   []*project // since the last pass
	touches   int        // counts opens and edits, to order them

	reports    map[uri.URI]*report
	lastReport int
	views      views
	failures   map[string]bool // those that the user has been told of

	pollEvery, holdFor, progressAfter, shedAfter, slowAfter time.Duration
	poll, release, shed                                     *time.Timer
}

// Serve speaks the protocol until the editor says to exit, the input ends or the
// context is done.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	return newServer(version).serve(ctx, in, out)
}

func newServer(version string) *server {
	s := &server{
		version:       version,
		documents:     map[uri.URI]*document{},
		projects:      map[projectKey]*project{},
		reports:       map[uri.URI]*report{},
		views:         views{fetched: map[uri.URI]bool{}, files: map[uri.URI]string{}},
		failures:      map[string]bool{},
		pollEvery:     time.Second,
		holdFor:       10 * time.Second,
		progressAfter: 200 * time.Millisecond, // spares a flash of progress for a quick pass
		shedAfter:     3 * time.Second,        // by when an editor has opened its files
		slowAfter:     15 * time.Millisecond,
		shed:          stoppedTimer(),
		poll:          stoppedTimer(),
		release:       stoppedTimer(),
	}
	s.methods = s.handlers()
	return s
}

func stoppedTimer() *time.Timer {
	t := time.NewTimer(time.Hour)
	t.Stop()
	return t
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	done := make(chan struct{})
	defer close(done)
	defer s.views.removeFiles()
	s.conn = newConn(in, out, done)

	var readErr error
	queue := make(chan jsonrpc2.RequestMessage, queueSize)
	go func() {
		defer close(queue)
		readErr = s.conn.read(queue)
	}()
	for {
		select {
		case message, open := <-queue:
			switch {
			case !open:
				return readErr
			case message.Method() != protocol.MethodExit:
				s.dispatch(message)
			case s.phase != stopping:
				return errors.New("the editor said to exit without a shutdown")
			default:
				return nil
			}
		case <-ctx.Done():
			return nil
		case <-s.poll.C:
			s.background("looking for changed files", s.pollDisk)
		case <-s.release.C:
			s.releaseDocuments()
		case <-s.shed.C:
			s.background("freeing memory", s.shedParsedFiles)
		}
		if len(queue) == 0 && s.phase == running {
			s.background("analysing the project", func() { s.settleUnless(func() bool { return len(queue) > 0 }) })
		}
	}
}

// A later is a result that waits on the editor, so it is finished off the main loop.
type later func() (any, error)

func (s *server) dispatch(message jsonrpc2.RequestMessage) {
	call, isCall := message.(*jsonrpc2.Call)
	if !isCall {
		if message.Method() == protocol.MethodTextDocumentDidChange {
			s.conn.queuedEdits.Add(-1)
		}
		if _, err := s.handle(message); errors.Is(err, jsonrpc2.ErrInvalidParams) {
			s.log(message.Method() + ": " + err.Error())
		}
		return
	}
	if !s.conn.start(call.ID()) {
		s.conn.reply(call.ID(), nil, protocol.ErrRequestCancelled)
		return
	}
	result, err := s.handle(message)
	if finish, ok := result.(later); ok {
		go func() {
			result, err := finish()
			s.conn.reply(call.ID(), result, err)
		}()
		return
	}
	s.conn.reply(call.ID(), result, err)
}

func (s *server) handle(message jsonrpc2.RequestMessage) (result any, err error) {
	method := message.Method()
	defer s.contain("answering "+method, &err)
	switch initialize := method == protocol.MethodInitialize; {
	case s.phase == starting && !initialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not initialized")
	case s.phase == stopping || s.phase == running && initialize:
		return nil, jsonrpc2.ErrInvalidRequest
	case s.methods[method] == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	}
	return s.methods[method](message.Params())
}

func (s *server) background(doing string, work func()) {
	defer s.contain(doing, new(error))
	work()
}

// contain keeps a panic to the one piece of work. It must be deferred.
func (s *server) contain(doing string, err *error) {
	if r := recover(); r != nil {
		message := fmt.Sprintf("a bug in ctxls stopped it %s: %v", doing, r)
		*err = jsonrpc2.NewError(jsonrpc2.InternalError, message)
		s.log(message + "\n" + string(debug.Stack()))
	}
}

func (s *server) log(message string) {
	s.conn.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}

func (s *server) tell(kind protocol.MessageType, message string) {
	s.conn.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "ctxls: " + message})
}
