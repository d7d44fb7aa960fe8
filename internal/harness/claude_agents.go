package harness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
)

// A subagent is a Claude Code agent that a Markdown file defines.
type subagent struct {
	skill
	// tools is empty if it may use all but the denied ones.
	tools, denied []string
}

func (c *claude) readAgents() []subagent {
	var agents []subagent
	for _, dir := range c.folders("agents") {
		for _, file := range c.filesIn(dir, ".md") {
			p := c.readPage(file, claudeFrontMatter)
			if p == nil || p.doc.Body == 0 { // a file without front matter is documentation
				continue
			}
			name := p.text("name")
			switch {
			case p.unreadable():
				c.loseToSyntax(facts.Ignored, p, "it skips the subagent")
			case name == "" && p.text("description") == "" || strings.Contains(name, ":"):
			case name == "" || p.text("description") == "":
				c.lose(facts.Ignored, firstLine(p.doc.File), "Claude Code skips a subagent unless its front matter has both `name` and `description`", "add the missing one")
			default:
				agents = slices.DeleteFunc(agents, func(other subagent) bool { return other.name == name })
				agents = append(agents, c.subagentOf(p, name, strings.ReplaceAll(p.text("description"), `\n`, "\n")))
			}
		}
	}
	return agents
}

func (s *session) subagentOf(p *page, name, description string) subagent {
	s.instruct(body(p.doc))
	agent := subagent{
		skill: skill{p, name, description},
		tools: toolNames(p.fields.Get("tools")), denied: toolNames(p.fields.Get("disallowedTools")),
	}
	if slices.Contains(agent.tools, "*") {
		agent.tools = nil
	}
	if len(agent.tools) > 0 && p.text("memory") != "" {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if !slices.Contains(agent.tools, tool) {
				agent.tools = append(agent.tools, tool)
			}
		}
	}
	return agent
}

func toolNames(field *tree.Node) []string {
	var names []string
	for _, list := range field.Strings() {
		names = append(names, splitOutside(list, ", ", '(', ')')...)
	}
	return names
}

func (a subagent) toolList() string {
	switch {
	case len(a.tools) > 0:
		allowed := slices.DeleteFunc(slices.Clone(a.tools), func(tool string) bool { return slices.Contains(a.denied, tool) })
		return cmp.Or(strings.Join(allowed, ", "), "None")
	case len(a.denied) > 0:
		return "All tools except " + strings.Join(a.denied, ", ")
	default:
		return "All tools"
	}
}

func (a subagent) has(tool string) bool {
	return (len(a.tools) == 0 || slices.Contains(a.tools, tool)) && !slices.Contains(a.denied, tool)
}

func (s *session) agentPiece(a subagent) piece {
	line := "\n- " + a.name + ": " + a.description + " (Tools: " + a.toolList() + ")"
	return piece{a.name, s.catalogueSegment("subagents", a.page), item(a.name, a.header(), known(line))}
}

func (c *claude) agentsNote() []piece {
	if c.denies("Agent") {
		return nil
	}
	var list []piece
	for _, builtIn := range claudeBuiltInAgents() {
		if !slices.ContainsFunc(c.agents, func(a subagent) bool { return a.name == builtIn.name }) {
			list = append(list, builtInPiece(assemble.KindSkills, "built-in subagents", builtIn.name, builtIn.bytes))
		}
	}
	for _, a := range c.agents {
		list = append(list, c.agentPiece(a))
	}
	list = slices.DeleteFunc(list, func(p piece) bool { return c.denies("Agent(" + p.key + ")") })
	return slices.Concat(
		[]piece{builtInPiece(assemble.KindSkills, "built-in subagents", "heading of the subagents", 42)},
		sortPieces(list, compareLocale),
		[]piece{builtInPiece(assemble.KindSkills, "built-in subagents", "advice on subagents", 135)})
}

func (c *claude) subagent(a subagent) {
	model := cmp.Or(c.options.Model, claudeAlias(a.text("model")), c.mainModel)
	layout := claudeLayoutOf(model)
	file := a.doc.File
	p := c.newAgent(a.name, model, file.Whole())
	if len(a.tools) > 0 {
		p.builtIn(assemble.KindTools, "Claude Code tools: "+a.toolList(), len(a.tools)*claudeUsualToolBytes)
	} else {
		p.builtIn(assemble.KindTools, "Claude Code tools: "+a.toolList(), layout.toolBytes-claudeMainOnlyToolBytes)
		p.addAll(c.loadedTools())
	}
	c.startSystem(p)
	p.add(c.fileSegment(assemble.KindSystem, a.path, file), c.trimmedBody(a.page)...)
	c.addAgentMemory(p, a)
	p.builtIn(assemble.KindSystem, "notes for subagents", 1660)
	p.mark(c.marker())

	var notes [][]piece
	if len(a.tools) == 0 {
		notes = append(notes, c.deferredNote())
	}
	notes = append(notes, environmentNote())
	switch {
	case !a.has("Skill"):
	case layout.listingBudget == claudeLayoutOf(c.mainModel).listingBudget:
		notes = append(notes, c.skillList)
	default:
		notes = append(notes, c.skillsNote(layout, false))
	}
	c.openConversation(p, layout, notes, !a.fields.Get("omitClaudeMd").IsTrue())
}

func (c *claude) addAgentMemory(p *prefix, a subagent) {
	var folders []string
	switch a.text("memory") {
	case "project":
		folders = []string{path.Join(c.dir, ".claude/agent-memory")}
	case "local":
		folders = []string{path.Join(c.dir, ".claude/agent-memory-local")}
	case "user":
		folders = c.home(".claude/agent-memory")
	default:
		return
	}
	p.builtIn(assemble.KindSystem, "guide to "+a.text("memory")+" memory", 12_900)
	for _, name := range inEach(folders, a.name+"/MEMORY.md") {
		if file, index := c.savedMemory(name, ""); file != nil {
			p.add(c.fileSegment(assemble.KindMemory, name, file), index)
			return
		}
	}
	p.varying(assemble.KindMemory, "the subagent's saved memory", assemble.Memory, assemble.Session)
}
