package mcptools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// exitGrace is how long a server has to exit once its input is closed.
const exitGrace = 2 * time.Second

// A process is a link to a server on standard input and output. Its standard
// error is discarded.
type process struct{ cmd *exec.Cmd }

func (c Client) newProcess(ctx context.Context, l launch) process {
	cmd := exec.CommandContext(ctx, l.Command, l.Args...)
	cmd.Dir = l.Dir
	if !filepath.IsAbs(l.Dir) {
		cmd.Dir = filepath.Join(c.Root, l.Dir)
	}
	cmd.Env = append(slices.Clone(c.Environ), "PWD="+cmd.Dir)
	for name, value := range l.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cancelWithChildren(cmd)
	return process{cmd}
}

func (p process) transport() mcp.Transport { return p }

// Connect starts the server.
func (p process) Connect(ctx context.Context) (mcp.Connection, error) {
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	return (&mcp.IOTransport{Reader: io.NopCloser(&messageReader{lines: lines}), Writer: stdin}).Connect(ctx)
}

func (p process) close(cause error) error {
	if p.cmd.Process == nil {
		if errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, fs.ErrNotExist) {
			return errors.New("could not start: its command or folder was not found")
		}
		return errors.New("could not start: its command is not executable")
	}
	timer := time.AfterFunc(exitGrace, func() { _ = p.cmd.Cancel() })
	_ = p.cmd.Wait() // the exit code is read below
	timer.Stop()
	_ = p.cmd.Cancel() // launchers such as npx can leave children behind
	if code := p.cmd.ProcessState.ExitCode(); code > 0 {
		return fmt.Errorf("exited with status %d; run its command to see why", code)
	}
	return nil
}

// A messageReader passes on only the lines that are JSON-RPC. Many servers also
// log to standard output, and the harnesses put up with it.
type messageReader struct {
	lines   *bufio.Scanner
	pending bytes.Buffer
}

func (r *messageReader) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 && r.lines.Scan() {
		if line := bytes.TrimSpace(r.lines.Bytes()); bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			r.pending.Write(line)
			r.pending.WriteByte('\n')
		}
	}
	return r.pending.Read(p)
}
