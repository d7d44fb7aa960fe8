package harness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

func pi() harness {
	return harness{
		name: "pi", title: "Pi", userDir: ".pi/agent", own: []string{".pi"}, readsAgentsFile: true,
		servers:  func(s *session) []Server { return newPi(s).mcpServers() },
		assemble: func(s *session) { newPi(s).run() },
	}
}

type piSession struct {
	*session
	// folders are the user's folder and the start's own .pi, weakest first.
	folders  []string
	settings settings
}

func newPi(s *session) *piSession {
	folders := append(s.home(s.userDir), path.Join(s.dir, ".pi"))
	return &piSession{s, folders, s.loadSettings(inEach(folders, "settings.json"))}
}

func (s *piSession) mcpServers() []Server {
	return s.readServers(s.loadSettings(inEach(s.folders, "mcp.json")).under("mcpServers"))
}

// anthropicMarker is the marker of a harness that runs any model. An unknown
// model is taken to be Claude, which is the one that markers matter for.
func anthropicMarker(model string) *assemble.Breakpoint {
	if provider := providerOf(model); provider != "" && provider != models.Anthropic {
		return nil
	}
	return &assemble.Breakpoint{}
}

func (s *piSession) run() {
	p := s.newAgent("", s.pickModel(s.settings.get("defaultModel").Text()), assemble.Span{})
	// Extensions are code, and may add tools and text.
	p.Partial = slices.ContainsFunc(inEach(s.folders, "extensions"), s.view.IsDir) || len(s.settings.items("extensions"))+len(s.settings.items("packages")) > 0
	marker := anthropicMarker(p.Model)
	tools, servers := s.builtInTools(), s.mcpServers()
	p.builtIn(assemble.KindTools, "Pi tools: "+strings.Join(tools, ", "), len(tools)*piUsualToolBytes)
	indirect := s.addServerTools(p, servers)
	p.mark(marker)

	p.block("system")
	if name, file := s.promptFile("SYSTEM.md"); file != nil {
		p.add(s.fileSegment(assemble.KindSystem, name, file), s.whole(file))
	} else {
		p.builtIn(assemble.KindSystem, "Pi system prompt", piPromptBytes)
	}
	if name, file := s.promptFile("APPEND_SYSTEM.md"); file != nil {
		p.add(s.fileSegment(assemble.KindSystem, name, file), known("\n\n<addendum>\n"), s.whole(file), known("\n</addendum>"))
	}
	s.addContextFiles(p)
	skills := apart(s.session, "skills", func(s *session) []piece { return newPi(s).skills() })
	if len(skills) > 0 && (slices.Contains(tools, "read") || slices.Contains(tools, "bash")) {
		p.builtIn(assemble.KindSkills, "heading of the skills", 300)
		p.addAll(skills)
		p.glue("\n</available_skills>\n</skills>")
	}
	p.builtIn(assemble.KindSystem, "model", 110)
	p.add(assemble.Segment{Kind: assemble.KindSystem, Name: "working folder"}, known("\n\n<cwd>\n"), s.absolute(s.dir), known("\n</cwd>"))
	if len(indirect) > 0 {
		p.builtIn(assemble.KindSystem, "list of the MCP servers "+strings.Join(indirect, ", "), 120+100*len(indirect))
	}
	p.mark(marker)
	p.Tail = marker

	for _, name := range s.filesIn(path.Join(s.dir, ".pi/prompts"), ".md") {
		if doc := s.load(name); doc != nil {
			s.instruct(body(doc))
		}
	}
}

func (s *piSession) builtInTools() []string {
	tools := []string{"read", "bash", "edit", "write"}
	for _, layer := range s.settings.under("defaultTools") {
		entries := layer.Strings()
		plain := slices.DeleteFunc(slices.Clone(entries), func(e string) bool { return strings.IndexAny(e, "+-") == 0 })
		if len(plain) > 0 || len(entries) == 0 {
			tools = plain
		}
		for _, entry := range entries {
			if name, ok := strings.CutPrefix(entry, "+"); ok && !slices.Contains(tools, name) {
				tools = append(tools, name)
			} else if name, ok := strings.CutPrefix(entry, "-"); ok {
				tools = slices.DeleteFunc(tools, func(tool string) bool { return tool == name })
			}
		}
	}
	return tools
}

// exposure is how a tool reaches the model. Of "" it is the server's default.
func exposure(server Server, tool string) string {
	overrides := server.config.get("toolExposure")
	if exact := overrides.Get(tool); exact != nil {
		return exact.Text()
	}
	for pattern, value := range overrides.Fields() {
		if tool != "" && doublestar.MatchUnvalidated(pattern, tool) {
			return value.Text()
		}
	}
	return cmp.Or(server.config.get("exposure").Text(), "codemode")
}

func hasDirectTools(server Server) bool {
	for _, value := range server.config.get("toolExposure").Fields() {
		if value.Text() == "direct" {
			return true
		}
	}
	return exposure(server, "") == "direct"
}

// addServerTools declares the direct tools, and names the servers that have others.
func (s *piSession) addServerTools(p *prefix, servers []Server) (indirect []string) {
	slices.SortFunc(servers, byName)
	for _, way := range []string{"codemode", "deferred"} {
		before := len(indirect)
		for _, server := range servers {
			if exposure(server, "") == way {
				indirect = append(indirect, server.Name)
			}
		}
		if len(indirect) > before {
			p.builtIn(assemble.KindTools, "Pi's tool for "+way+" MCP servers", piCodemodeBytes)
		}
	}
	direct := slices.DeleteFunc(slices.Clone(servers), func(server Server) bool { return !hasDirectTools(server) })
	race := s.connectionRace(direct)
	for _, server := range direct {
		s.offer(facts.Standby, server.Span, "Load the tools of "+server.Name+" on demand", func() []text.Edit { return deferTools(server) })
		tools := s.inServerOrder(server, s.declaredTools(server, func(tool string) string {
			if tool != "" && exposure(server, tool) != "direct" {
				return ""
			}
			return wireName("mcp__"+server.Name+"__"+tool, "_", '_')
		}))
		for _, tool := range tools {
			tool.like.Order = cmp.Or(race, tool.like.Order)
			p.add(tool.like, tool.parts...)
		}
	}
	return indirect
}

// connectionRace is why the tools of several direct servers have no fixed order.
func (s *piSession) connectionRace(direct []Server) *assemble.Cause {
	if len(direct) < 2 {
		return nil
	}
	direct = slices.SortedStableFunc(slices.Values(direct), func(a, b Server) int { return a.Span.Start - b.Span.Start })
	at := direct[1].Span
	if setting := direct[1].config.get("exposure"); setting.Text() == "direct" {
		at = setting.Entry()
	}
	s.offer(facts.Sort, at, "Defer the tools of every server but "+direct[0].Name, func() []text.Edit {
		var edits []text.Edit
		for _, server := range direct[1:] {
			edits = append(edits, deferTools(server)...)
		}
		return edits
	})
	cause := &assemble.Cause{
		Origin: assemble.Origin{Span: at}, Source: assemble.CompletionOrder, Volatility: assemble.Session, What: direct[1].Name,
		Advice: "Pi adds the tools of `direct` servers as each one connects: keep one direct, and make the others `deferred`",
	}
	cause.Steps = []assemble.Step{{Span: direct[0].Span, Note: "this server is direct too"}}
	return cause
}

func deferTools(server Server) []text.Edit {
	var edits []text.Edit
	for _, setting := range append(slices.Clone(server.config.get("toolExposure").Children()), server.config.get("exposure")) {
		if setting.Text() == "direct" {
			edits = append(edits, setting.SetValue("deferred")...)
		}
	}
	return edits
}

// promptFile returns the project's file of that name or else the user's, if it has text.
func (s *piSession) promptFile(base string) (string, *workspace.File) {
	name := s.firstFile(inEach(reversed(s.folders), base))
	if file := s.read(name); file != nil && file.Text != "" {
		s.instructVerbatim(file.Whole())
		return name, file
	}
	return "", nil
}

func (s *piSession) addContextFiles(p *prefix) {
	seen := map[*workspace.File]bool{}
	for _, dir := range append(s.home(s.userDir), s.ancestors()...) {
		name := s.firstFile(inEach([]string{dir}, overrideFile, agentsFile, "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"))
		file := s.read(name)
		if file == nil || seen[file] {
			continue
		}
		if len(seen) == 0 {
			p.builtIn(assemble.KindMemory, "preamble to the instructions", 66)
		}
		seen[file] = true
		s.instructVerbatim(file.Whole())
		p.add(s.fileSegment(assemble.KindMemory, name, file),
			known("\n\n<project_instructions path=\""), s.absolute(name), known("\">\n"), s.whole(file), known("\n</project_instructions>"))
	}
	if len(seen) > 0 {
		p.glue("\n</project_context>")
	}
}

func (s *piSession) skills() []piece {
	var files []string
	for i, folder := range reversed(s.folders) {
		for _, entry := range s.loadSettings([]string{folder + "/settings.json"}).strings("skills") {
			if name := s.locate(folder, entry); s.view.IsFile(name) {
				files = append(files, name)
			} else {
				files = append(files, s.skillsBelow(name, true)...)
			}
		}
		files = append(files, s.skillsBelow(folder+"/skills", true)...)
		shared := s.home(".agents/skills")
		if i == 0 {
			shared = inEach(reversed(s.repository()), ".agents/skills")
		}
		for _, root := range shared {
			files = append(files, s.skillsBelow(root, false)...)
		}
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;").Replace
	var list []piece
	seen := map[string]bool{}
	for _, file := range files {
		if doc := s.load(file); path.Base(file) != skillFile && doc.Root().Get("description") == nil {
			continue // some other Markdown file
		}
		if k, ok := s.readSkill(file, strictYAML, false); ok && !seen[k.name] {
			if seen[k.name] = true; !k.fields.Get("disable-model-invocation").IsTrue() {
				list = append(list, s.xmlEntry(k, escape, escape))
			}
		}
	}
	return list
}

// skillsBelow lists the files that may be skills. Other Markdown files count too,
// either at the top of the folder or everywhere else.
func (s *piSession) skillsBelow(root string, looseAtTop bool) []string {
	isSkill := func(dir string) bool { return s.view.IsFile(dir + "/" + skillFile) }
	files := s.walk(root, func(dir string, _ int) bool {
		return !strings.HasPrefix(path.Base(dir), ".") && !isSkill(path.Dir(dir))
	})
	return slices.DeleteFunc(files, func(name string) bool {
		dir, base := path.Dir(name), path.Base(name)
		return base != skillFile && (path.Ext(base) != ".md" || base[0] == '.' || isSkill(dir) || (dir == root) != looseAtTop)
	})
}
