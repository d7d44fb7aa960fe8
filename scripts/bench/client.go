//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/uri"
)

// patience is how long a server may live, so that a silent one ends the run.
const patience = 10 * time.Minute

type object = map[string]any

// A message is any JSON-RPC message from a server.
type message struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  json.RawMessage
}

// A client edits one document on one server. After its first error it does
// nothing, and close returns that error.
type client struct {
	cmd      *exec.Cmd
	watchdog *time.Timer
	in       io.WriteCloser
	out      *textproto.Reader
	// pulls means that diagnostics are asked for. ctxls pushes only those that
	// changed, so most edits would get no answer to time.
	pulls           bool
	uri             uri.URI
	lastID, version int
	err             error
}

// open starts a server, opens a file in it and waits for its diagnostics.
func open(command []string, pulls bool, dir, name, text string) *client {
	c := &client{cmd: exec.Command(command[0], command[1:]...), pulls: pulls, uri: uri.File(filepath.Join(dir, name))}
	c.cmd.Dir = dir
	if c.err = c.start(); c.err != nil {
		return c
	}
	capabilities := object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}
	if pulls {
		capabilities["textDocument"] = object{"diagnostic": object{}}
	}
	c.call("initialize", object{"rootUri": uri.File(dir), "capabilities": capabilities, "initializationOptions": object{"pullDiagnostics": pulls}})
	c.notify("initialized", object{})
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri, "languageId": "", "version": 0, "text": text}})
	c.diagnostics()
	return c
}

func (c *client) start() (err error) {
	if c.in, err = c.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	c.out = textproto.NewReader(bufio.NewReader(out))
	if err := c.cmd.Start(); err != nil {
		return err
	}
	c.watchdog = time.AfterFunc(patience, func() { _ = c.cmd.Process.Kill() })
	return nil
}

func (c *client) close() error {
	if c.watchdog != nil {
		c.watchdog.Stop()
		_ = c.cmd.Process.Kill()
		_ = c.cmd.Wait()
	}
	return c.err
}

func encode(m object) []byte {
	m["jsonrpc"] = "2.0"
	body, _ := json.Marshal(m) // maps, strings and numbers always encode
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (c *client) write(frame []byte) {
	if c.err == nil {
		_, c.err = c.in.Write(frame)
	}
}

func (c *client) notify(method string, params object) {
	c.write(encode(object{"method": method, "params": params}))
}

func (c *client) call(method string, params object) json.RawMessage {
	c.lastID++
	c.write(encode(object{"id": c.lastID, "method": method, "params": params}))
	reply := c.await("")
	if reply.Error != nil {
		c.err = fmt.Errorf("%s: %s", method, reply.Error)
	}
	return reply.Result
}

// await reads up to the next message with a method, or the next reply if that is "".
func (c *client) await(method string) message {
	for c.err == nil {
		var m message
		if m, c.err = c.read(); m.Method == method {
			return m
		}
		if m.Method != "" && m.ID != nil {
			c.write(encode(object{"id": m.ID, "result": nil}))
		}
	}
	return message{}
}

func (c *client) read() (m message, err error) {
	header, err := c.out.ReadMIMEHeader()
	if err != nil {
		return m, fmt.Errorf("reading from %s: %w", c.cmd.Path, err)
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return m, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(c.out.R, body); err != nil {
		return m, err
	}
	err = json.Unmarshal(body, &m)
	return m, err
}

func (c *client) document() object { return object{"textDocument": object{"uri": c.uri}} }

func (c *client) diagnostics() {
	if c.pulls {
		c.call("textDocument/diagnostic", c.document())
	} else {
		c.await("textDocument/publishDiagnostics")
	}
}

// edit sends the whole new text, and returns how long its diagnostics took.
func (c *client) edit(text string) time.Duration {
	c.version++
	frame := encode(object{"method": "textDocument/didChange", "params": object{
		"textDocument": object{"uri": c.uri, "version": c.version}, "contentChanges": []object{{"text": text}},
	}})
	start := time.Now()
	c.write(frame)
	c.diagnostics()
	return time.Since(start)
}

// memory is the server's resident size in bytes.
func (c *client) memory() int64 {
	if c.err != nil {
		return 0
	}
	var out []byte
	if out, c.err = exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(c.cmd.Process.Pid)).Output(); c.err != nil {
		return 0
	}
	var kilobytes int64
	kilobytes, c.err = strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	return kilobytes << 10
}
