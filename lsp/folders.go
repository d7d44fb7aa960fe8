package lsp

import (
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A projectKey is a root, and whether only its own files count.
type projectKey struct {
	root    string
	shallow bool
}

func (s *server) addFolder(u uri.URI) {
	if u.IsFile() && filepath.IsAbs(u.FsPath()) {
		s.folders = append(s.folders, filepath.Clean(u.FsPath()))
	}
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, folder := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(dir string) bool { return dir == filepath.Clean(folder.URI.FsPath()) })
	}
	for _, folder := range params.Event.Added {
		s.addFolder(folder.URI)
	}
	s.assignProjects()
	s.outdateAll()
}

func (s *server) outdateAll() {
	for _, p := range s.projects {
		p.outdated = true
	}
}

func (s *server) anyOutdated() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.projects)), func(p *project) bool { return p.outdated })
}

// folderOf is the innermost workspace folder that holds the path, or "".
func (s *server) folderOf(abs string) (folder string) {
	for _, dir := range s.folders {
		if len(dir) > len(folder) && engine.Contains(dir, abs) {
			folder = dir
		}
	}
	return folder
}

// keyOf finds a document's project as the command line would. A file in no
// project and no workspace folder may lie in a home folder, which is not walked.
func (s *server) keyOf(d *document) projectKey {
	dir := filepath.Dir(d.uri.FsPath())
	if root, marked := workspace.FindRoot(dir); marked {
		return projectKey{root: root}
	}
	if folder := s.folderOf(dir); folder != "" {
		return projectKey{root: folder}
	}
	return projectKey{root: dir, shallow: true}
}

func (s *server) project(key projectKey) *project {
	if s.projects[key] == nil {
		s.outdateAll() // they may have been reporting on its files
		s.projects[key] = newProject(key, s.options.UserFiles, s.client.encoding)
	}
	return s.projects[key]
}

// assignProjects gives each folder and document its project. They move when
// folders do, or when a .git or .ctxls.toml comes or goes.
func (s *server) assignProjects() {
	for _, p := range s.projects {
		p.hasFolder = false
	}
	for _, folder := range s.folders {
		root, _ := workspace.FindRoot(folder)
		s.project(projectKey{root: root}).hasFolder = true
	}
	for _, d := range s.documents {
		if p := s.project(s.keyOf(d)); p != d.project {
			d.project.remove(d)
			p.add(d)
		}
	}
	s.dropUnusedProjects()
}

func (s *server) dropUnusedProjects() {
	for key, p := range s.projects {
		if p.hasFolder || len(p.documents) > 0 {
			continue
		}
		delete(s.projects, key)
		s.dropped = append(s.dropped, p)
		s.outdateAll() // its files may now be theirs to report on
	}
}

// reportsOn says whether a file that is not open gets its diagnostics from this
// project: it must be in a workspace folder, and in no project further in.
func (s *server) reportsOn(p *project, abs string) bool {
	for key := range s.projects {
		if len(key.root) > len(p.Root()) && !key.shallow && engine.Contains(key.root, abs) {
			return false
		}
	}
	return engine.Contains(p.Root(), abs) && s.folderOf(abs) != ""
}
