package lsp

import (
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/engine"
)

// watchDisk asks the editor to report changed files. The server looks for them
// itself too: often if the editor cannot, and else now and then, for the files
// that editors do not watch.
func (s *server) watchDisk() {
	if s.client.watches {
		s.pollEvery *= 15
		watchers := protocol.DidChangeWatchedFilesRegistrationOptions{
			Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
		}
		s.conn.call(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: encode(&watchers)},
		}})
	}
	s.poll.Reset(s.pollEvery)
}

// pollShare keeps polling to a fiftieth of one core, however large the project.
const pollShare = 50

func (s *server) pollDisk() {
	start := time.Now()
	defer func() { s.poll.Reset(max(s.pollEvery, pollShare*time.Since(start))) }()
	s.assignProjects()
	for _, p := range s.projects {
		if p.Refresh() {
			p.outdated = true
		}
	}
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, event := range params.Changes {
		if !event.URI.IsFile() {
			continue
		}
		s.touch(event.URI.FsPath())
		if base := filepath.Base(event.URI.FsPath()); base == config.FileName || base == ".git" {
			s.assignProjects()
		}
		if event.Type != protocol.FileChangeTypeChanged {
			// A folder that is moved or replaced comes as one event, without its files.
			s.poll.Reset(min(s.pollEvery, time.Second))
		}
	}
}

func (s *server) touch(abs string) {
	for _, p := range s.projects {
		if engine.Contains(p.Root(), abs) || s.options.UserFiles {
			p.Touch(p.Rel(abs))
			p.outdated = true
		}
	}
}
