package harness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/workspace"
)

const geminiFile = "GEMINI.md"

func geminiCLI() harness {
	return harness{
		name: "gemini-cli", title: "Gemini CLI", userDir: ".gemini", own: []string{geminiFile, ".gemini"},
		provider: models.Google, model: geminiModel,
		servers:  func(s *session) []Server { return newGemini(s).mcpServers() },
		assemble: func(s *session) { newGemini(s).run() },
	}
}

type gemini struct {
	*session
	settings settings
	// inlined counts the imports made so far.
	inlined int
}

func newGemini(s *session) *gemini {
	const name = ".gemini/settings.json"
	return &gemini{session: s, settings: s.loadSettings(s.home(name), []string{path.Join(s.dir, name)})}
}

func (g *gemini) mcpServers() []Server {
	allowed, excluded := g.settings.strings("mcp", "allowed"), g.settings.strings("mcp", "excluded")
	return slices.DeleteFunc(g.readServers(g.settings.under("mcpServers")), func(server Server) bool {
		return len(allowed) > 0 && !slices.Contains(allowed, server.Name) || slices.Contains(excluded, server.Name)
	})
}

func (g *gemini) run() {
	g.checkLimits(g.settings, geminiLimits()...)
	hooks := g.readHooks(g.settings.under("hooks"), "BeforeAgent", map[string]string{"GEMINI_PROJECT_DIR": g.dir, "CLAUDE_PROJECT_DIR": g.dir})
	p := g.newAgent("", g.pickModel(g.settings.get("model", "name").Text()), assemble.Span{})
	servers := g.mcpServers()
	g.addTools(p, servers)

	p.block("system")
	g.addSystemPrompt(p)
	names := append(g.settings.get("context", "fileName").Strings(), geminiFile)
	if global := g.contextFiles(inEach(g.home(".gemini"), names...)); len(global) > 0 {
		p.builtIn(assemble.KindMemory, "preamble to the instructions", 830)
		p.glue("<loaded_context>\n")
		p.addAll(global)
		p.glue("\n</loaded_context>")
	}
	p.block("user")
	collapseBlankLines(p.Segments)

	p.varying(assemble.KindMessage, "date and system", assemble.Clock, assemble.Day)
	if !g.settings.get("context", "includeDirectoryTree").IsFalse() {
		p.varying(assemble.KindMessage, "directory tree", assemble.Environment, assemble.Session)
	}
	g.addProjectContext(p, g.contextFiles(slices.Sorted(slices.Values(inEach(g.repository(), names...)))), servers)
	p.block("user")
	p.addAll(hooks[sessionStart])

	for _, file := range g.filesIn(path.Join(g.dir, ".gemini/commands"), ".toml") {
		g.addInstruction(facts.Instruction{Span: g.load(file).Root().Get("prompt").Span(), Quoted: true})
	}
}

func (g *gemini) addTools(p *prefix, servers []Server) {
	name := "Gemini CLI tools"
	if excluded := g.settings.strings("tools", "exclude"); len(excluded) > 0 {
		name += " without " + strings.Join(excluded, ", ")
	}
	p.builtIn(assemble.KindTools, name, geminiToolBytes)
	for _, server := range slices.SortedFunc(slices.Values(servers), byName) {
		p.addAll(g.inServerOrder(server, g.declaredTools(server, func(tool string) string {
			if !server.allows(tool, "includeTools", "excludeTools") {
				return ""
			}
			return wireName("mcp_"+server.Name+"_"+tool, "_-.:", '_')
		})))
	}
}

func (g *gemini) addProjectContext(p *prefix, files []piece, servers []Server) {
	instructions := g.serverInstructions(assemble.KindMessage, servers, func(name string, text assemble.Part) []assemble.Part {
		return []assemble.Part{opaque("heading of the instructions of "+name, 110), text, opaque("end of the instructions", 35)}
	})
	if len(files) > 0 {
		p.glue("<loaded_context>\n<project_context>\n")
		p.addAll(files)
	}
	p.addAll(instructions)
	p.glue("\n</project_context>\n</loaded_context>\n</session_context>")
}

// addSystemPrompt adds the built-in prompt or the project's replacement for it.
func (g *gemini) addSystemPrompt(p *prefix) {
	skills := apart(g.session, "skills", func(s *session) []piece { return newGemini(s).skills() })
	slots := map[string][]piece{"SubAgents": g.subagents(p.Model), "AgentSkills": skills}
	name, file := g.systemFile()
	if file == nil {
		p.builtIn(assemble.KindSystem, "Gemini CLI system prompt, opening", geminiOpeningBytes)
		p.addAll(slots["SubAgents"])
		p.addAll(slots["AgentSkills"])
		p.builtIn(assemble.KindSystem, "Gemini CLI system prompt, close", geminiClosingBytes)
		return
	}
	g.instruct(file.Whole())
	like := g.fileSegment(assemble.KindSystem, name, file)
	end := len(strings.TrimRightFunc(file.Text, isScriptSpace))
	done := end - len(strings.TrimLeftFunc(file.Text[:end], isScriptSpace))
	for _, slot := range placeholders(file.Text[:end], "${") {
		list, isList := slots[slot.value]
		if !isList && slot.value != "AvailableTools" && !strings.HasSuffix(slot.value, "_ToolName") {
			continue
		}
		p.add(like, g.excerpt(file, done, slot.start))
		if done = slot.end; isList {
			p.addAll(list)
		} else {
			p.add(like, hole(file.Text[slot.start:slot.end]))
		}
	}
	p.add(like, g.excerpt(file, done, end))
}

// systemFile is the replacement prompt, if a .env file turns one on.
func (g *gemini) systemFile() (string, *workspace.File) {
	const usual = ".gemini/system.md"
	value := ""
	// Only this one variable is taken from the file, which may hold secrets.
	if env, err := g.view.Read(g.firstFile(inEach(reversed(g.ancestors()), ".gemini/.env", ".env"))); err == nil {
		for line := range strings.Lines(env.Text) {
			if rest, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "export "), "GEMINI_SYSTEM_MD="); ok {
				value = strings.Trim(rest, `"'`)
			}
		}
	}
	switch strings.ToLower(value) {
	case "", "0", "false":
		if file := g.read(path.Join(g.dir, usual)); file != nil {
			g.instruct(file.Whole()) // the user's shell may turn it on
		}
		return "", nil
	case "1", "true":
		value = usual
	}
	name := g.locate(g.dir, value)
	return name, g.read(name)
}

// collapseBlankLines leaves no more than one empty line in a row in the system text.
func collapseBlankLines(segments []assemble.Segment) {
	newlines := 0
	for _, segment := range segments {
		for i := range segment.Parts {
			part := &segment.Parts[i]
			if segment.Role != "system" || part.Form != assemble.Text {
				newlines = 0
				continue
			}
			part.Text = strings.Map(func(r rune) rune {
				if r != '\n' {
					newlines = 0
				} else if newlines++; newlines > 2 {
					return -1
				}
				return r
			}, part.Text)
		}
	}
}

func (g *gemini) skills() []piece {
	disabled := g.settings.strings("skills", "disabled")
	order := builtInCause("the skills folders", assemble.DirectoryOrder, assemble.Machine)
	var list []piece
	for _, root := range append(g.home(".gemini/skills", ".agents/skills"), inEach([]string{g.dir}, ".gemini/skills", ".agents/skills")...) {
		for _, file := range g.skillFiles(root, 1) {
			k, ok := g.readSkill(file, lenientYAML, true)
			k.name = strings.Map(func(r rune) rune {
				if strings.ContainsRune(`:\/<>*?"|`, r) {
					return '-'
				}
				return r
			}, k.name)
			if ok && !slices.Contains(disabled, k.name) {
				list = append(slices.DeleteFunc(list, func(p piece) bool { return p.key == k.name }), g.xmlEntry(k, verbatim, verbatim))
			}
		}
	}
	if g.settings.get("skills", "enabled").IsFalse() {
		return nil
	}
	for i := range list {
		if len(list) > 1 {
			list[i].like.Order = order
		}
	}
	return slices.Concat(
		[]piece{builtInPiece(assemble.KindSkills, "built-in skills", "built-in skills", 1300)},
		list,
		[]piece{builtInPiece(assemble.KindSkills, "built-in skills", "end of the skills", 20)})
}

func (g *gemini) subagents(model string) []piece {
	list := []piece{builtInPiece(assemble.KindSkills, "built-in subagents", "built-in subagents", 1400)}
	for _, dir := range append(g.home(".gemini/agents"), path.Join(g.dir, ".gemini/agents")) {
		for _, e := range g.view.ReadDir(dir) {
			if path.Ext(e.Name) != ".md" || strings.HasPrefix(e.Name, "_") {
				continue
			}
			p := g.readPage(dir+"/"+e.Name, strictYAML)
			if p == nil || p.text("name") == "" || p.text("description") == "" {
				continue
			}
			g.instruct(body(p.doc))
			name, own := p.text("name"), strings.TrimPrefix(p.text("model"), "inherit")
			g.sketchSubagent(name, cmp.Or(g.options.Model, own, model), p.doc.File.Whole(), g.trimmedBody(p)...)
			like := g.catalogueSegment("subagents", p)
			if !isAbsolute(dir) {
				like.Presence = assemble.Conditional // listed once the user has accepted it
			}
			entry := "\n  <subagent>\n    <name>" + name + "</name>\n    <description>" + p.text("description") + "</description>\n  </subagent>"
			list = append(list, piece{name, like, item(name, p.header(), known(entry))})
		}
	}
	return append(list, builtInPiece(assemble.KindSkills, "built-in subagents", "advice on subagents", 400))
}
