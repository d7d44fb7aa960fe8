package harness

import (
	"cmp"
	"html"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

func openCode() harness {
	return harness{
		name: "opencode", title: "OpenCode", userDir: ".config/opencode",
		own: []string{"opencode.json", "opencode.jsonc", ".opencode"}, readsAgentsFile: true,
		servers:  func(s *session) []Server { return newOpenCode(s).mcpServers() },
		assemble: func(s *session) { newOpenCode(s).run() },
	}
}

// openCodeSession holds what all of OpenCode's agents share.
type openCodeSession struct {
	*session
	// folders hold agents, commands and skills, weakest first.
	folders      []string
	config       settings
	agents       []openCodeAgent
	mcp          []Server
	instructions []piece
	skills       []piece
}

// An openCodeAgent is defined in the config, in a Markdown file or in both.
type openCodeAgent struct {
	name   string
	fields settings
	at     assemble.Span
	prompt []piece
}

func newOpenCode(s *session) *openCodeSession {
	names := []string{"opencode.json", "opencode.jsonc"}
	project := inEach(reversed(s.repository()), ".opencode")
	config := s.loadSettings(inEach(s.home(s.userDir), names...), inEach(s.repository(), names...), inEach(project, names...))
	return &openCodeSession{session: s, folders: append(s.home(s.userDir), project...), config: config}
}

func (o *openCodeSession) mcpServers() []Server { return o.readServers(o.config.under("mcp")) }

func (o *openCodeSession) run() {
	o.checkLimits(o.config, openCodeLimits()...)
	o.mcp = slices.SortedFunc(slices.Values(o.mcpServers()), byName)
	o.agents = o.readAgents()
	o.instructions = o.readInstructions()
	o.skills = apart(o.session, "skills", func(s *session) []piece { return newOpenCode(s).readSkills() })

	main := openCodeAgent{name: cmp.Or(o.config.get("default_agent").Text(), "build")}
	if i := slices.IndexFunc(o.agents, func(a openCodeAgent) bool { return a.name == main.name }); i >= 0 {
		main = o.agents[i]
	}
	o.addAgent("", main)
	for _, a := range o.agents {
		if a.name != main.name && len(a.prompt) > 0 && o.defines(a.at.Path) {
			o.addAgent(a.name, a)
		}
	}
	for _, dir := range inEach(o.folders, "command", "commands") {
		for _, name := range o.filesIn(dir, ".md") {
			if doc := o.load(name); doc != nil {
				o.instruct(body(doc))
			}
		}
	}
}

// blockColons makes a block scalar of a value that has a colon.
func blockColons(value string) string {
	if !strings.Contains(value, ":") || strings.ContainsAny(value[:1], `"'`) {
		return value
	}
	return "|-\n  " + value
}

func (o *openCodeSession) readAgents() []openCodeAgent {
	var agents []openCodeAgent
	named := func(name string) *openCodeAgent {
		i := slices.IndexFunc(agents, func(a openCodeAgent) bool { return a.name == name })
		if i < 0 {
			i, agents = len(agents), append(agents, openCodeAgent{name: name})
		}
		return &agents[i]
	}
	configured := o.config.under("agent")
	for _, name := range configured.keys() {
		a := named(name)
		a.fields = configured.under(name)
		a.at = a.fields[len(a.fields)-1].Key().Span()
		if prompt := a.fields.get("prompt"); prompt.Text() != "" {
			a.prompt = o.substituted(prompt)
		}
	}
	for _, dir := range inEach(o.folders, "agent", "agents") {
		for _, file := range o.filesIn(dir, ".md") {
			p := o.readPage(file, repairedYAML(blockColons))
			if p == nil {
				continue
			}
			if p.unreadable() {
				o.loseToSyntax(facts.Ignored, p, "it does not load the agent as written")
				continue
			}
			o.instruct(body(p.doc))
			a := named(cmp.Or(p.text("name"), strings.TrimSuffix(file[len(dir)+1:], ".md")))
			a.fields, a.at = append(a.fields, p.fields), p.header()
			if parts := o.trimmedBody(p); len(parts) > 0 {
				a.prompt = []piece{{like: o.fileSegment(assemble.KindSystem, file, p.doc.File), parts: parts}}
			}
		}
	}
	return slices.DeleteFunc(agents, func(a openCodeAgent) bool { return a.fields.get("disable").IsTrue() })
}

func (o *openCodeSession) addAgent(name string, a openCodeAgent) {
	p := o.newAgent(name, o.pickModel(cmp.Or(a.fields.get("model").Text(), o.config.get("model").Text())), a.at)
	// Plugins are code, and may add tools and text.
	p.Partial = slices.ContainsFunc(inEach(o.folders, "plugin", "plugins", "tool", "tools"), o.view.IsDir) || len(o.config.items("plugin")) > 0
	o.addTools(p, a)
	p.block("system")
	if p.addAll(a.prompt); len(a.prompt) == 0 {
		p.builtIn(assemble.KindSystem, "OpenCode system prompt", openCodePromptBytes)
	}
	p.varying(assemble.KindSystem, "model, folder and date", assemble.Clock, assemble.Day)
	p.addAll(o.instructions)
	if instructions := o.serverInstructions(assemble.KindSystem, o.mcp, func(name string, text assemble.Part) []assemble.Part {
		text.Text = "    " + strings.ReplaceAll(text.Text, "\n", "\n    ")
		return []assemble.Part{known("\n  <server name=\"" + name + "\">\n"), text, known("\n  </server>")}
	}); len(instructions) > 0 {
		p.glue("\n<mcp_instructions>")
		p.addAll(instructions)
		p.glue("\n</mcp_instructions>")
	}
	if o.permits(a, "skill", "") {
		p.builtIn(assemble.KindSkills, "heading of the skills", 170)
		p.addAll(slices.DeleteFunc(slices.Clone(o.skills), func(k piece) bool { return !o.permits(a, "skill", k.key) }))
		p.glue("\n</available_skills>")
	}
	p.Tail = anthropicMarker(p.Model)
	p.mark(p.Tail)
}

// permits applies the tool switches and permissions, of which the last match
// counts. With no subject, it asks whether the tool is offered at all.
func (o *openCodeSession) permits(a openCodeAgent, tool, subject string) bool {
	if tool == "write" {
		tool = "edit" // one permission covers both
	}
	permitted := true
	for _, layer := range slices.Concat(o.config, a.fields) {
		for pattern, on := range layer.Get("tools").Fields() {
			if doublestar.MatchUnvalidated(pattern, tool) || pattern == "write" && tool == "edit" {
				permitted = !on.IsFalse()
			}
		}
		for pattern, action := range layer.Get("permission").Fields() {
			if !doublestar.MatchUnvalidated(pattern, tool) {
				continue
			}
			if action.Kind() == tree.String {
				permitted = action.Text() != "deny"
			}
			for pattern, action := range action.Fields() {
				if subject == "" {
					permitted = pattern != "*" || action.Text() != "deny"
				} else if doublestar.MatchUnvalidated(pattern, subject) {
					permitted = action.Text() != "deny"
				}
			}
		}
	}
	return permitted
}

func (o *openCodeSession) addTools(p *prefix, a openCodeAgent) {
	isSubagent := a.fields.get("mode").Text() == "subagent"
	var tools []piece
	for _, tool := range openCodeTools() {
		if !isSubagent || tool.name != "task" && tool.name != "todowrite" {
			tools = append(tools, builtInPiece(assemble.KindTools, "built-in tools", tool.name, tool.bytes))
		}
	}
	for _, server := range o.mcp {
		tools = append(tools, o.declaredTools(server, func(tool string) string { return wireName(server.Name+"_"+tool, "_-", '_') })...)
		entry := server.config[len(server.config)-1]
		o.offer(facts.Standby, server.Span, "Turn off "+server.Name+" until it is needed", func() []text.Edit { return entry.Set("enabled", false) })
	}
	for _, tool := range sortPieces(tools, compareLocale) {
		if !o.permits(a, tool.key, "") {
			continue
		}
		if tool.key == "bash" { // its description quotes the output limits
			tool.parts[0].HashAs = "bash" + o.config.get("tool_output").JSON()
		}
		p.add(tool.like, tool.parts...)
		if tool.key == "task" {
			p.addAll(o.subagentList(a))
		}
	}
}

// subagentList ends the description of the task tool.
func (o *openCodeSession) subagentList(caller openCodeAgent) []piece {
	var list []piece
	for _, builtIn := range openCodeBuiltInAgents() {
		list = append(list, builtInPiece(assemble.KindTools, "built-in tools", builtIn.name, builtIn.bytes))
	}
	for _, a := range o.agents {
		mode, description := a.fields.get("mode").Text(), a.fields.get("description")
		isPrimary := mode == "primary" || mode == "" && slices.Contains([]string{"build", "plan", "title", "summary", "compaction"}, a.name)
		at := slices.IndexFunc(list, func(p piece) bool { return p.key == a.name })
		if isPrimary || description == nil && at >= 0 {
			continue
		}
		if at >= 0 {
			list = slices.Delete(list, at, at+1)
		}
		parts := []assemble.Part{known("\n- " + a.name + ": ")}
		switch {
		case description == nil:
			parts = append(parts, opaque("default description", 60))
		case tree.SyntaxOf(description.Span().Path) == tree.JSON:
			for _, piece := range o.substituted(description) {
				parts = append(parts, piece.parts...)
			}
		default:
			parts = append(parts, known(description.Text()))
		}
		like := assemble.Segment{Kind: assemble.KindTools, Name: "subagents", Local: o.isLocal(a.at.Path)}
		list = append(list, piece{a.name, like, item(a.name, a.at, parts...)})
	}
	return sortPieces(slices.DeleteFunc(list, func(p piece) bool { return !o.permits(caller, "task", p.key) }), compareLocale)
}

func (o *openCodeSession) readSkills() []piece {
	roots := slices.Concat(o.home(".claude/skills", ".agents/skills"), inEach(reversed(o.repository()), ".claude/skills", ".agents/skills"))
	shared := len(roots)
	roots = append(roots, inEach(o.folders, "skill", "skills")...)
	for _, written := range o.config.get("skills", "paths").Strings() {
		roots = append(roots, o.locate(o.dir, written))
	}
	byName := map[string]piece{"customize-opencode": builtInPiece(assemble.KindSkills, "built-in skills", "customize-opencode", 520)}
	chosen := o.chosen
	for i, root := range roots {
		o.chosen = chosen && (i >= shared || path.Base(path.Dir(root)) != ".claude") // those are written for Claude Code
		for _, file := range o.skillFiles(root, maxFolderDepth) {
			if k, ok := o.readSkill(file, repairedYAML(blockColons), true); ok {
				byName[k.name] = o.xmlEntry(k, verbatim, html.EscapeString)
			}
		}
	}
	o.chosen = chosen
	return sortPieces(slices.Collect(maps.Values(byName)), compareLocale)
}
