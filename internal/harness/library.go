package harness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A library is a folder of skills, subagents and commands that others install: a
// Claude Code plugin, or a loose collection. No harness starts in it, so its
// agent is only what it would add to one.
type library struct {
	dir     string
	options facts.Options
}

const pluginManifest = ".claude-plugin/plugin.json"

func isPlugin(v *workspace.View, dir string) bool { return v.IsFile(path.Join(dir, pluginManifest)) }

// promptFolders hold a library's Markdown files other than skills.
func promptFolders() []string {
	return []string{"agents", "commands", "instructions", "prompts", "chatmodes"}
}

func libraries(v *workspace.View, options facts.Options) []library {
	var found []library
	for _, dir := range surveyOf(v).libraries {
		if options.Dir == "" || options.Dir == dir {
			found = append(found, library{dir, options})
		}
	}
	return found
}

func readLibraries(v *workspace.View, options facts.Options) []*facts.Set {
	return workspace.Map(v, libraries(v, options), func(v *workspace.View, at library) *facts.Set {
		return workspace.Memo(v, at, func(v *workspace.View) *facts.Set {
			s := newLibrary(v, at)
			s.assemble(s)
			return s.set
		})
	})
}

func newLibrary(v *workspace.View, at library) *session {
	at.options.Dir = at.dir
	h := claudeCode()
	if isPlugin(v, at.dir) {
		h.servers, h.assemble = pluginServers, assemblePlugin
	} else {
		h.servers, h.assemble = func(*session) []Server { return nil }, assembleCollection
	}
	return &session{harness: h, start: start{dir: at.dir, options: at.options, chosen: true}, view: v, set: &facts.Set{}}
}

// component returns a part of a plugin: its usual file, and what the manifest adds.
func (s *session) component(key, usual string) settings {
	layers := s.loadSettings([]string{path.Join(s.dir, usual)})
	for _, entry := range s.load(path.Join(s.dir, pluginManifest)).Root().Get(key).Items() {
		if entry.Kind() == tree.Map {
			layers = append(layers, entry)
		} else if root := s.load(path.Join(s.dir, entry.Text())).Root(); root != nil && !slices.Contains(layers, root) {
			layers = append(layers, root)
		}
	}
	for i, layer := range layers {
		layers[i] = cmp.Or(layer.Get(key), layer) // the outer key is optional
	}
	return layers
}

func pluginServers(s *session) []Server {
	servers := s.readServers(s.component("mcpServers", mcpFile))
	for i := range servers {
		servers[i].PluginRoot = s.dir
	}
	return servers
}

func assemblePlugin(s *session) {
	manifest := s.load(path.Join(s.dir, pluginManifest)).Root()
	name := cmp.Or(manifest.Get("name").Text(), path.Base(s.view.Abs(s.dir)))
	s.name = "plugin:" + name
	hooks := s.readHooks(s.component("hooks", "hooks/hooks.json"), claudePromptEvent, map[string]string{"CLAUDE_PLUGIN_ROOT": s.dir})
	p := s.libraryAgent(manifest.Get("name").Span())
	p.block("system")

	var agents []piece
	dir := path.Join(s.dir, "agents")
	for _, file := range s.filesIn(dir, ".md") {
		page := s.readPage(file, claudeFrontMatter)
		if page == nil {
			continue
		}
		if page.unreadable() {
			s.loseToSyntax(facts.Ignored, page, "the subagent loses its description, tools and model")
		}
		own := strings.ReplaceAll(path.Join(path.Dir(file[len(dir)+1:]), cmp.Or(page.text("name"), stem(file))), "/", ":")
		agent := s.subagentOf(page, name+":"+own, cmp.Or(trimScript(page.text("description")), "Agent from "+name+" plugin"))
		agents = append(agents, s.agentPiece(agent))
		s.sketchSubagent(own, cmp.Or(s.options.Model, claudeAlias(page.text("model")), p.Model), page.doc.File.Whole(), s.trimmedBody(page)...)
	}
	p.addAll(sortPieces(agents, compareLocale))

	p.block("system")
	seen := map[string]bool{}
	for _, l := range slices.Concat(s.commandsIn(path.Join(s.dir, "commands"), name+":"), s.skillsIn(path.Join(s.dir, "skills"), name+":")) {
		if !seen[l.name] && s.isOffered(l) {
			p.addAll([]piece{s.listingPiece(l)})
		}
		seen[l.name] = true
	}
	s.addLooseSkills(p)
	// Where these land depends on the project that installs the plugin.
	for _, server := range pluginServers(s) {
		p.block("system")
		p.addAll(deferredNames(s.declaredTools(server, func(tool string) string {
			return "mcp__" + wireName("plugin_"+name+"_"+server.Name+"__"+tool, "_-", '_')
		})))
	}
	p.block("system")
	p.addAll(slices.Concat(hooks[sessionStart], hooks[claudePromptEvent]))
}

// isOffered reports whether the model is told of a library's skill or command.
// Only a project's own get a description from their first line.
func (s *session) isOffered(l listing) bool {
	described := l.fields.Get("description").Scalar() != "" || l.text("when_to_use") != ""
	if !described && !l.hidden && !l.unreadable() && path.Base(l.path) == skillFile && l.doc.Body > 0 {
		s.lose(facts.Ignored, firstLine(l.doc.File), "a published skill with no `description` is not offered to the model", "add one")
	}
	return described && !l.hidden
}

func (s *session) libraryAgent(definition assemble.Span) *prefix {
	p := s.newAgent("", s.pickModel(""), definition)
	p.Framework, p.Approximate, p.Partial, p.MarkersKnown = "library", true, true, false
	return p
}

// addLooseSkills lists the library's skills that have not been read yet. They
// are installed one by one, into any harness.
func (s *session) addLooseSkills(p *prefix) {
	read := map[string]bool{}
	for _, file := range s.set.Files {
		read[file] = true
	}
	for _, file := range s.libraryFiles() {
		if path.Base(file) != skillFile || read[file] {
			continue
		}
		if page := s.readPage(file, claudeFrontMatter); page != nil {
			l := s.listingOf(page, "", cmp.Or(page.text("name"), path.Base(path.Dir(s.view.Abs(file)))), "Skill")
			entry := s.listingPiece(l)
			if entry.like.Presence = assemble.Conditional; s.isOffered(l) {
				p.add(entry.like, entry.parts...)
			}
		}
	}
}

func (s *session) libraryFiles() []string { return surveyOf(s.view).members[s.dir] }

func assembleCollection(s *session) {
	s.name = "skills:" + path.Base(s.view.Abs(s.dir))
	if s.dir != "." {
		s.name = "skills:" + s.dir
	}
	p := s.libraryAgent(assemble.Span{})
	p.block("system")
	s.addLooseSkills(p)
	if len(p.Segments) == 0 {
		s.set.Agents = nil
	}
	for _, file := range s.libraryFiles() {
		// Folders of these names hold other things too; front matter proves the role.
		doc, _ := tree.Load(s.view, file)
		if path.Base(file) != skillFile && doc.Root().First("description", "applyTo") != nil && !isWebPage(s.view, file) {
			s.set.Files = append(s.set.Files, file)
			s.instruct(body(doc))
		}
	}
}
