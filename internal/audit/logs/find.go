package logs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Set is the logs to audit.
type Set struct {
	// Logs are oldest first, so that a fork comes after the log that it copies.
	Logs []*Log
	// Passed are the files that are not logs or could not be read,
	// each with the reason.
	Passed []string

	seen map[string]bool
}

// Collect takes the given logs, and those in and below the given folders.
func Collect(paths []string, stdin io.Reader) (*Set, error) {
	s := &Set{}
	for i, path := range paths {
		var log *Log
		info, err := os.Stat(path)
		switch {
		case path == Stdin && slices.Contains(paths[:i], Stdin):
			continue
		case path == Stdin:
			log, err = openStream(stdin)
		case err == nil && info.IsDir():
			s.addFolder(path, func(*Log) bool { return true })
			continue
		default:
			log, err = open(path)
		}
		switch {
		case errors.Is(err, errNotALog) && len(paths) > 1:
			// A shell pattern also matches the logs of sessions that never began.
			s.Passed = append(s.Passed, describe(path, err).Error())
		case err != nil:
			return nil, describe(path, err)
		default:
			s.add(log)
		}
	}
	s.finish()
	return s, nil
}

func describe(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Homes are the folders in which the harnesses keep their logs.
type Homes struct{ Pi, ClaudeCode, Codex, GeminiCLI string }

// UserHomes finds the folders as the harnesses do.
func UserHomes() (Homes, error) {
	home, err := os.UserHomeDir()
	pi := cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(home, ".pi", "agent"))
	return Homes{
		Pi:         cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), filepath.Join(pi, "sessions")),
		ClaudeCode: filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects"),
		Codex:      filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "sessions"),
		GeminiCLI:  filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp"),
	}, err
}

// Find returns the logs of the sessions that ran in root, an absolute path, or
// below it.
func (h Homes) Find(root string) *Set {
	s := &Set{}
	roots := []string{root}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		roots = append(roots, resolved)
	}
	inProject := func(dir string) bool {
		return slices.ContainsFunc(roots, func(root string) bool {
			rel, err := filepath.Rel(root, dir)
			return err == nil && filepath.IsLocal(rel)
		})
	}
	// A folder's name only narrows the search: /a/b-c and /a/b/c share one.
	ranInProject := func(l *Log) bool { return inProject(l.dir) }
	for _, home := range []string{h.Pi, h.ClaudeCode} {
		entries, _ := os.ReadDir(home) // the harness may not be installed
		for _, e := range entries {
			if !e.IsDir() || slices.ContainsFunc(roots, func(root string) bool { return namedAfter(e.Name(), root) }) {
				s.addFolder(filepath.Join(home, e.Name()), ranInProject)
			}
		}
	}
	s.addFolder(h.Codex, ranInProject)
	projects, _ := os.ReadDir(h.GeminiCLI)
	for _, e := range projects {
		dir, err := os.ReadFile(filepath.Join(h.GeminiCLI, e.Name(), ".project_root"))
		if err == nil && inProject(strings.TrimSpace(string(dir))) {
			s.addFolder(filepath.Join(h.GeminiCLI, e.Name(), "chats"), func(*Log) bool { return true })
		}
	}
	// What could not be read may belong to any project.
	s.Passed = nil
	s.finish()
	return s
}

// namedAfter reports whether a folder could be named after root or a folder
// below it. The harnesses differ in which characters they replace, and Claude
// Code shortens long names, so only the first ASCII letters and digits count.
func namedAfter(folder, root string) bool {
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, strings.ToLower(s))
	}
	return strings.HasPrefix(letters(folder), letters(root[:min(len(root), 150)]))
}

func (s *Set) addFolder(dir string, wanted func(*Log) bool) {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		dir += string(filepath.Separator) // so that a link to a folder is followed
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // the callback returns no error
		if err == nil && (entry.IsDir() || !strings.EqualFold(filepath.Ext(path), ".jsonl")) {
			return nil
		}
		var log *Log
		if err == nil {
			log, err = open(path)
		}
		if err != nil {
			s.Passed = append(s.Passed, describe(path, err).Error())
		} else if wanted(log) {
			s.add(log)
		}
		return nil
	})
}

// add takes a log unless it is there already, under any name.
func (s *Set) add(log *Log) {
	name, _ := filepath.Abs(log.Path)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	if !s.seen[name] {
		s.seen[name] = true
		s.Logs = append(s.Logs, log)
	}
}

func (s *Set) finish() {
	slices.SortFunc(s.Logs, func(a, b *Log) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Path, b.Path)) })
	names := map[string]bool{}
	for _, log := range s.Logs {
		log.hasParent = names[log.parent]
		names[filepath.Base(log.Path)] = true
	}
}
