// Package harness is the front end for coding agents. For each harness and each
// folder that it may start in, it works out the request that the harness sends.
//
// What it assumes of Claude Code, Codex, Gemini CLI, Pi and OpenCode is checked
// against the programs themselves by the suite in conformance/harness.
package harness

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// agentsFile is the instruction file that most harnesses share.
const agentsFile = "AGENTS.md"

func instructionFiles() []string { return []string{agentsFile, "CLAUDE.md", geminiFile} }

// A harness is one coding agent.
type harness struct {
	// name is that of its agent, and title is the one that people use.
	name, title string
	// own are the files and folders which show that a project uses it.
	own []string
	// readsAgentsFile means that a lone AGENTS.md serves it too.
	readsAgentsFile bool
	// wholeWorkspace marks an editor, which is not started in a subfolder.
	wholeWorkspace bool
	// userDir holds its user-level files, below the home folder.
	userDir string
	// provider is empty if it runs any model; model is its default, if it has one.
	provider, model string

	servers  func(*session) []Server
	assemble func(*session)
}

func harnesses() []harness {
	return []harness{claudeCode(), codex(), geminiCLI(), pi(), openCode(), cursor(), copilot()}
}

// Read is the front end.
func Read(v *workspace.View, options facts.Options) []*facts.Set {
	sets := workspace.Map(v, starts(v, options), func(v *workspace.View, at start) []*facts.Set {
		return workspace.Memo(v, at, func(v *workspace.View) []*facts.Set {
			s := newSession(v, at)
			s.assemble(s)
			return append(s.kept, s.set)
		})
	})
	return slices.Concat(append(sets, readLibraries(v, options), []*facts.Set{misnamed(v)})...)
}

type misnamedKey struct{}

// misnamed finds instruction files at the root whose names are in the wrong case.
// They work on the author's Mac, and not in a container or for a Linux user.
func misnamed(v *workspace.View) *facts.Set {
	return workspace.Memo(v, misnamedKey{}, func(v *workspace.View) *facts.Set {
		s := &session{start: start{dir: ".", chosen: true}, view: v, set: &facts.Set{}}
		for _, e := range v.ReadDir(".") {
			for _, want := range instructionFiles() {
				if strings.EqualFold(e.Name, want) && !v.IsFile(want) && !isWebPage(v, e.Name) {
					s.ignoreFile(e.Name, "where file names are case-sensitive, as on Linux, harnesses do not find "+code(e.Name), "rename it to "+code(want))
				}
			}
		}
		return s.set
	})
}

// isWebPage reports whether a Markdown file has the front matter of a site's page.
func isWebPage(v *workspace.View, name string) bool {
	doc, _ := tree.Load(v, name) // an unreadable file has no front matter
	return doc.Root().First("title", "layout", "sidebar") != nil
}

// A start is one harness in one folder.
type start struct {
	index   int // into harnesses
	dir     string
	options facts.Options
	// chosen means that the project is set up for this harness, and does not just
	// have a file that the harness would read.
	chosen bool
}

type startsKey facts.Options

func starts(v *workspace.View, options facts.Options) []start {
	return workspace.Memo(v, startsKey(options), func(v *workspace.View) []start { return findStarts(v, options) })
}

func findStarts(v *workspace.View, options facts.Options) []start {
	var found []start
	for index, h := range harnesses() {
		listed := slices.Contains(options.Config.Harnesses, h.name)
		if !listed && len(options.Config.Harnesses) > 0 {
			continue
		}
		for _, dir := range startDirs(v, options) {
			chain := foldersDownTo(dir)
			chosen := listed || slices.ContainsFunc(chain, func(dir string) bool { return h.hasOwnFiles(v, dir) })
			served := func(dir string) bool { return h.readsAgentsFile && v.IsFile(path.Join(dir, agentsFile)) }
			var shown bool
			if dir == "." || options.Dir != "" {
				forUser := options.Home != "" && h.userDir != "" && v.IsDir(homePath(options, h.userDir))
				shown = chosen || forUser || slices.ContainsFunc(chain, served)
			} else {
				shown = h.hasOwnFiles(v, dir) || chosen && !h.wholeWorkspace && served(dir)
			}
			if shown {
				found = append(found, start{index, dir, options, chosen})
			}
		}
	}
	return found
}

func startDirs(v *workspace.View, options facts.Options) []string {
	if options.Dir != "" {
		return []string{options.Dir}
	}
	return surveyOf(v).starts
}

func (h *harness) hasOwnFiles(v *workspace.View, dir string) bool {
	return slices.ContainsFunc(h.own, func(name string) bool {
		// Plugins keep their servers in a file of this name too.
		if name == mcpFile && (dir != "." || isPlugin(v, dir)) {
			return false
		}
		_, err := v.Resolve(path.Join(dir, name))
		return err == nil
	})
}

// foldersDownTo lists the root and each folder below it, down to dir.
func foldersDownTo(dir string) []string {
	if dir == path.Dir(dir) {
		return []string{dir}
	}
	return append(foldersDownTo(path.Dir(dir)), dir)
}
