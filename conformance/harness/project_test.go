package harness

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/conformance/rig"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/workspace"
)

type files = map[string]string

// A project is one case. Words that start with "zq" are canaries: if one is sent,
// ctxls must have predicted it as known text.
type project struct {
	name    string
	harness *rig.Harness
	files   files
	links   files // by path, the target of each symbolic link
	// user are files of the home folder, where SLUG stands for the project.
	user  files
	start string
	model string
	// subagent is the one whose request is checked in place of the main agent's.
	subagent string
	// edits are made one after the other. Each must change the hash exactly if
	// it changes the request.
	edits []files
}

func (p project) id() string { return p.harness.Name + "/" + p.name }

func (p project) modelID() string {
	if p.model != "" {
		return p.model
	}
	return p.harness.Model
}

// write lays the project out in a new folder, as repo and home.
func (p project) write(t *testing.T) (dir string) {
	t.Helper()
	dir, err := os.MkdirTemp("", "case") //nolint:usetesting // a test's name would end up in the paths
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	root := filepath.Join(dir, "repo")
	must(t, os.MkdirAll(filepath.Join(root, p.start), 0o755))
	must(t, rig.WriteFiles(root, p.files))
	must(t, rig.WriteFiles(root, files{".ctxls.toml": "harnesses = [\"" + p.harness.Name + "\"]\n"}))
	for _, name := range slices.Sorted(maps.Keys(p.links)) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.Symlink(p.links[name], filepath.Join(root, name)))
	}
	p.resetHome(t, dir)
	return dir
}

func (p project) resetHome(t *testing.T, dir string) {
	t.Helper()
	home := filepath.Join(dir, "home")
	must(t, os.RemoveAll(home))
	must(t, os.Mkdir(home, 0o755))
	slug := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(filepath.Join(dir, "repo"), "-")
	for name, content := range p.user {
		must(t, rig.WriteFiles(home, files{regexp.MustCompile("SLUG").ReplaceAllString(name, slug): content}))
	}
}

// predict returns the agent that `ctxls prefix` shows.
func (p project) predict(t *testing.T, dir string) *assemble.Agent {
	t.Helper()
	query := engine.Query{Dir: filepath.ToSlash(filepath.Clean(p.start)), Model: p.modelID()}
	if p.user != nil {
		query.Home = filepath.Join(dir, "home")
	}
	result := engine.Open(filepath.Join(dir, "repo"), workspace.Options{Outside: p.user != nil}).Assemble(query)
	name := p.harness.Name
	if p.subagent != "" {
		name += "/" + p.subagent
	}
	for _, agent := range result.Agents {
		if agent.Name == name {
			return agent
		}
	}
	t.Fatalf("no agent %s; problems: %v", name, result.Problems)
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
