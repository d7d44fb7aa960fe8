package rig

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Harness is a coding agent at a pinned version.
type Harness struct {
	Name    string
	Package string // on npm
	Version string
	Model   string // used when a session names none

	// entry is the program, relative to node_modules.
	entry string
	// launch points the harness at the mock served at url.
	launch func(s Session, url string) launch
}

type launch struct {
	args, env []string
	home      map[string]string // files to write, relative to HOME
}

// A Session is one headless run of a harness.
type Session struct {
	// Home is the throwaway HOME. Session logs land here; reuse it to resume.
	Home string
	// Root is the project, a git repository whose ancestors hold no
	// instruction files. It is marked as trusted.
	Root string
	// Start is the working directory, relative to Root.
	Start  string
	Prompt string // default "hello"
	Model  string
	Args   []string // placed just before the prompt
	Env    []string // added to an otherwise empty environment
}

// Run runs one session against the mock and returns what the harness printed.
// It refuses to run outside the namespace made by [Isolate].
func (h *Harness) Run(ctx context.Context, mock *Mock, s Session) (string, error) {
	if err := checkIsolated(); err != nil {
		return "", err
	}
	if !filepath.IsAbs(s.Home) || !filepath.IsAbs(s.Root) {
		return "", fmt.Errorf("%s: Home and Root must be absolute paths", h.Name)
	}
	root, err := installDir()
	if err != nil {
		return "", err
	}
	s.Prompt, s.Model = cmp.Or(s.Prompt, "hello"), cmp.Or(s.Model, h.Model)
	l := h.launch(s, mock.URL)
	if err := WriteFiles(s.Home, l.home); err != nil {
		return "", err
	}
	argv := []string{filepath.Join(h.dir(root), "node_modules", h.entry)}
	if strings.HasSuffix(h.entry, ".js") {
		argv = slices.Insert(argv, 0, filepath.Join(toolDir(root), "node"))
	}
	cmd := exec.CommandContext(ctx, argv[0], slices.Concat(argv[1:], l.args)...)
	cmd.Dir = filepath.Join(s.Root, s.Start)
	cmd.Env = slices.Concat([]string{
		"PATH=" + toolDir(root) + ":/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=/bin/bash", "HOME=" + s.Home,
	}, l.env, s.Env)
	cmd.WaitDelay = time.Second // a child of the harness may keep its output open
	out, err := cmd.CombinedOutput()
	if err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		return string(out), fmt.Errorf("%s: %w\n%s", h.Name, err, out)
	}
	return string(out), nil
}

// WriteFiles writes files, keyed by slash-separated path, below dir.
func WriteFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
