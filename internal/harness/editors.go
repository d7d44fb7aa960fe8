package harness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Cursor and Copilot are known only from their documentation, which says what
// they load and when, but not in what order or with what wrappers.

func cursor() harness {
	return harness{
		name: "cursor", title: "Cursor", own: []string{".cursor", ".cursorrules"}, readsAgentsFile: true, wholeWorkspace: true,
		servers: func(s *session) []Server {
			return s.readServers(s.loadSettings(s.home(".cursor/mcp.json"), inEach(s.repository(), ".cursor/mcp.json")).under("mcpServers"))
		},
		assemble: assembleCursor,
	}
}

func copilot() harness {
	return harness{
		name: "copilot", title: "Copilot", readsAgentsFile: true, wholeWorkspace: true,
		own: []string{copilotFile, ".github/instructions", ".github/agents", ".github/prompts", ".github/skills", ".vscode/mcp.json"},
		servers: func(s *session) []Server {
			return s.readServers(s.loadSettings(inEach(s.repository(), ".vscode/mcp.json")).under("servers"))
		},
		assemble: assembleCopilot,
	}
}

const copilotFile = ".github/copilot-instructions.md"

// An editor builds the approximate prefix of an editor's agent.
type editor struct {
	*session
	prefix *prefix
	// loaded holds the texts so far, since a file is often a copy for another tool.
	loaded map[string]bool
}

func newEditor(s *session) *editor {
	p := s.newAgent("", s.pickModel(""), assemble.Span{})
	p.Approximate, p.Partial, p.MarkersKnown = true, true, false
	for _, server := range s.servers(s) {
		p.addAll(s.declaredTools(server, func(tool string) string { return server.Name + "_" + tool }))
	}
	return &editor{s, p, map[string]bool{}}
}

func (e *editor) add(name string, file *workspace.File, bodyStart int, presence assemble.Presence) {
	if e.loaded[file.Text] {
		return
	}
	e.loaded[file.Text] = true
	e.instructVerbatim(file.Span(bodyStart, len(file.Text)))
	like := e.fileSegment(assemble.KindMemory, name, file)
	like.Presence = presence
	e.prefix.block("system")
	e.prefix.add(like, e.excerpt(file, bodyStart, len(file.Text)))
}

func (e *editor) addAlways(names ...string) {
	for _, name := range inEach(e.repository(), names...) {
		if file := e.read(name); file != nil {
			e.add(name, file, 0, assemble.Always)
		}
	}
}

// pages reads the Markdown files below a folder at each level of the project.
func (e *editor) pages(folder, suffix string) []*page {
	var pages []*page
	for _, dir := range inEach(e.repository(), folder) {
		for _, name := range e.filesIn(dir, suffix) {
			if p := e.readPage(name, lenientYAML); p != nil {
				pages = append(pages, p)
			}
		}
	}
	return pages
}

// addCatalogue lists the skills of the folders, and the rules that the agent may ask for.
func (e *editor) addCatalogue(onRequest []*page, folders ...string) {
	for _, root := range inEach(e.repository(), folders...) {
		for _, name := range e.skillFiles(root, 1) {
			if p := e.readPage(name, lenientYAML); p != nil {
				e.instruct(body(p.doc))
				onRequest = append(onRequest, p)
			}
		}
	}
	e.prefix.block("system")
	seen := map[string]bool{}
	for _, p := range onRequest {
		name := cmp.Or(p.text("name"), p.path)
		if description := p.text("description"); description != "" && !seen[name] && !p.fields.Get("disable-model-invocation").IsTrue() {
			seen[name] = true
			e.prefix.add(e.catalogueSegment("skills", p), item(name, p.header(), known(name+": "+description+"\n"))...)
		}
	}
}

func assembleCursor(s *session) {
	e := newEditor(s)
	e.addAlways(".cursorrules", agentsFile)
	rules := e.pages(".cursor/rules", ".mdc")
	var onRequest []*page
	for _, p := range rules {
		switch {
		case p.fields.Get("alwaysApply").IsTrue():
			e.add(p.path, p.doc.File, p.bodyStart, assemble.Always)
		case len(globsOf(p.fields.Get("globs"))) > 0:
			e.add(p.path, p.doc.File, p.bodyStart, assemble.Conditional)
		default:
			e.instruct(body(p.doc))
			onRequest = append(onRequest, p)
		}
	}
	e.addCatalogue(onRequest, ".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills")

	ignored := slices.DeleteFunc(e.pages(".cursor/rules", ".md"), func(p *page) bool {
		base := path.Base(p.path)
		isReference := slices.ContainsFunc(rules, func(rule *page) bool { return strings.Contains(rule.doc.File.Text, base) })
		return isReference || base == "README.md" || base == "RULE.md" || base == agentsFile || p.doc.File.Path != p.path || !e.judges(p.path)
	})
	if len(ignored) > 0 {
		detail := "Cursor loads only `.mdc` files from this folder, so it skips this one"
		if len(ignored) > 1 {
			detail += fmt.Sprintf(" and %d more", len(ignored)-1)
		}
		e.lose(facts.Ignored, firstLine(ignored[0].doc.File), detail, "use that extension, with `alwaysApply`, `globs` or `description` in the front matter")
	}
}

func assembleCopilot(s *session) {
	e := newEditor(s)
	e.addAlways(copilotFile, agentsFile)
	if e.chosen { // otherwise it is only another harness's copy of AGENTS.md
		e.addAlways("CLAUDE.md")
	}
	for _, p := range e.pages(".github/instructions", ".md") {
		globs, misnamed := globsOf(p.fields.Get("applyTo")), p.fields.First("globs", "paths", "applyto", "apply_to")
		switch {
		case !strings.HasSuffix(p.path, ".instructions.md"):
			if len(globs) > 0 {
				e.lose(facts.Ignored, firstLine(p.doc.File), "Copilot loads only `*.instructions.md` files from this folder", "rename the file")
			}
		case slices.ContainsFunc(globs, matchesAll):
			e.add(p.path, p.doc.File, p.bodyStart, assemble.Always)
		case len(globs) > 0:
			e.add(p.path, p.doc.File, p.bodyStart, assemble.Conditional)
		case len(globsOf(misnamed)) > 0:
			at := misnamed.Key().Span()
			e.lose(facts.Ignored, at, "Copilot ignores "+code(misnamed.Name())+", so it never applies this file by itself", "call the key `applyTo`")
			e.offer(facts.Load, at, "Rename "+misnamed.Name()+" to applyTo", func() []text.Edit { return []text.Edit{{Span: at, New: "applyTo"}} })
		default:
			e.instruct(body(p.doc))
		}
	}
	e.addCatalogue(nil, ".github/skills", ".agents/skills", ".claude/skills")
	for _, p := range e.pages(".github/prompts", ".md") {
		e.instruct(body(p.doc))
	}
	for _, p := range e.pages(".github/agents", ".md") {
		if p.fields != nil {
			e.instruct(body(p.doc))
			e.sketchSubagent(strings.TrimSuffix(stem(p.path), ".agent"), e.prefix.Model, p.doc.File.Whole(), e.trimmedBody(p)...)
		}
	}
}
