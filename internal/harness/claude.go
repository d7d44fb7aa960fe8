package harness

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tree"
)

func claudeCode() harness {
	return harness{
		name: "claude-code", title: "Claude Code", userDir: ".claude",
		own: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude", mcpFile}, readsAgentsFile: true,
		provider: models.Anthropic, model: claudeAlias("opus"),
		servers:  func(s *session) []Server { return newClaude(s).mcpServers() },
		assemble: func(s *session) { newClaude(s).run() },
	}
}

// claude is a session of Claude Code, with what its agent and subagents share.
type claude struct {
	*session
	settings settings
	claudeSetup
	memory []piece
}

// A claudeSetup is all that Claude Code reads besides memory.
type claudeSetup struct {
	mainModel string
	hooks     hookOutput
	// hookWrites and hookOffers bear on the memory, so they outlive their own set.
	hookWrites map[string][]*assemble.Cause
	hookOffers []facts.Offer
	mcp        []Server
	agents     []subagent
	skills     []listing
	// skillList and agentList are the catalogues of the main model.
	skillList, agentList, style []piece
}

func newClaude(s *session) *claude {
	c := &claude{session: s}
	// Only the local settings are looked for at the top of the repository.
	layers := s.loadSettings(s.home(".claude/settings.json"), inEach([]string{s.dir}, ".claude/settings.json"),
		inEach([]string{s.dir, s.repository()[0]}, ".claude/settings.local.json"))
	for _, layer := range layers {
		if file := s.read(layer.Span().Path); json.Valid([]byte(file.Text)) {
			c.settings = append(c.settings, layer)
		} else {
			s.lose(facts.Ignored, firstLine(file), "Claude Code ignores a settings file that has a comment or a trailing comma", "make it plain JSON")
		}
	}
	return c
}

func (c *claude) run() {
	c.claudeSetup = apart(c.session, "setup", func(s *session) claudeSetup { return newClaude(s).readSetup() })
	c.rewritten, c.set.Offers = c.hookWrites, slices.Clone(c.hookOffers)
	c.memory = c.readMemory()
	c.mainAgent()
	for _, agent := range c.agents {
		if c.defines(agent.path) {
			c.subagent(agent)
		}
	}
}

func (c *claude) readSetup() claudeSetup {
	c.mainModel = cmp.Or(claudeAlias(c.pickModel(cmp.Or(c.env("ANTHROPIC_MODEL"), c.settings.get("model").Text()))), c.model)
	if !c.settings.get("disableAllHooks").IsTrue() {
		c.hooks = c.readHooks(c.settings.under("hooks"), claudePromptEvent, map[string]string{"CLAUDE_PROJECT_DIR": c.dir})
	}
	c.hookWrites, c.hookOffers = c.rewritten, c.set.Offers
	c.checkLimits(c.settings, claudeLimits()...)
	c.mcp, c.skills, c.agents = c.mcpServers(), c.readSkills(), c.readAgents()
	c.skillList, c.agentList, c.style = c.skillsNote(claudeLayoutOf(c.mainModel), true), c.agentsNote(), c.outputStyle()
	return c.claudeSetup
}

const claudePromptEvent = "UserPromptSubmit"

func (c *claude) env(name string) string { return c.settings.get("env", name).Scalar() }

func (c *claude) enabled(name string) bool { return isOn(c.env(name)) }

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

func (c *claude) denies(tool string) bool {
	return slices.Contains(c.settings.strings("permissions", "deny"), tool)
}

func (c *claude) marker() *assemble.Breakpoint {
	switch {
	case c.enabled("DISABLE_PROMPT_CACHING"):
		return nil
	case c.enabled("ENABLE_PROMPT_CACHING_1H"):
		return &assemble.Breakpoint{TTL: time.Hour}
	default:
		return &assemble.Breakpoint{}
	}
}

func (c *claude) mainAgent() {
	layout := claudeLayoutOf(c.mainModel)
	p := c.newAgent("", c.mainModel, assemble.Span{})
	p.add(assemble.Segment{Kind: assemble.KindTools, Name: "built-in tools"}, c.builtInTools(layout.toolBytes))
	p.addAll(c.loadedTools())
	c.startSystem(p)
	prompt := opaque("Claude Code system prompt", layout.systemBytes)
	prompt.HashAs = prompt.Text + c.knobs("CLAUDE_CODE_DISABLE_AUTO_MEMORY") + c.settings.get("autoMemoryEnabled").Scalar()
	p.add(assemble.Segment{Kind: assemble.KindSystem, Name: "system prompt"}, prompt)
	p.mark(c.marker())

	notes := slices.Concat(
		eachAlone(c.hooks[sessionStart]),
		[][]piece{environmentNote(), c.style, c.languageNote(), c.deferredNote(), c.agentList, c.instructionsNote(), c.skillList},
		eachAlone(c.hooks[claudePromptEvent]))
	c.openConversation(p, layout, notes, true)
}

func eachAlone(pieces []piece) [][]piece { return slices.Collect(slices.Chunk(pieces, 1)) }

// startSystem adds the blocks ahead of the system prompt, and opens its block.
func (c *claude) startSystem(p *prefix) {
	p.block("system")
	p.builtIn(assemble.KindSystem, "billing line and identity", 136)
	p.mark(c.marker())
	p.block("system")
}

// openConversation adds the first messages. The notes come as reminders ahead of
// the memory or, for newer models, as a system message after the user's prompt.
func (c *claude) openConversation(p *prefix, layout claudeLayout, notes [][]piece, withMemory bool) {
	remind := func(note []piece) {
		if len(note) > 0 {
			p.block("user")
			p.glue("<system-reminder>\n")
			p.addAll(note)
			p.glue("\n</system-reminder>")
		}
	}
	if layout.notesFirst {
		for _, note := range notes {
			remind(note)
		}
	}
	if withMemory {
		remind(c.memory)
		remind(c.autoMemoryNote())
	}
	if !c.enabled("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS") && !c.settings.get("includeGitInstructions").IsFalse() {
		p.block("user")
		p.varying(assemble.KindMessage, "git status and recent commits", assemble.Environment, assemble.Session)
		p.block("user")
		p.builtIn(assemble.KindMessage, "commit attribution", 580)
	}
	if layout.notesFirst {
		p.block("user")
	} else {
		p.glue("\n") // ends the last reminder ahead of the prompt
		p.block("user")
		p.varying(assemble.KindMessage, "the user's first prompt", assemble.Caller, assemble.Session)
		p.block("system")
		for _, note := range notes {
			if len(note) > 0 {
				p.addAll(note)
				p.glue("\n\n")
			}
		}
	}
	p.varying(assemble.KindMessage, "date", assemble.Clock, assemble.Day)
	p.Tail = c.marker()
}

// knobs spells out environment settings for the hash, which never shows them.
func (c *claude) knobs(names ...string) string {
	var spelled strings.Builder
	for _, name := range names {
		if value := c.env(name); value != "" {
			spelled.WriteString(" " + name + "=" + value)
		}
	}
	return spelled.String()
}

func (c *claude) builtInTools(size int) assemble.Part {
	part := opaque("Claude Code tools", size)
	denied := slices.DeleteFunc(claudeTools(), func(tool string) bool { return !c.denies(tool) })
	if len(denied) > 0 {
		part.Text += " without " + strings.Join(denied, ", ")
	}
	part.HashAs = part.Text + c.knobs("ENABLE_TOOL_SEARCH", "BASH_MAX_TIMEOUT_MS", "BASH_DEFAULT_TIMEOUT_MS", claudeReadLimit)
	return part
}

func environmentNote() []piece {
	return []piece{builtInPiece(assemble.KindMessage, "environment", "environment and model", 900)}
}

func (c *claude) languageNote() []piece {
	language := c.settings.get("language")
	if language.Text() == "" {
		return nil
	}
	note := builtInPiece(assemble.KindMessage, "language", "instruction to answer in "+language.Text(), 460)
	note.like.Origin.Span = language.Span()
	return []piece{note}
}

func (c *claude) outputStyle() []piece {
	chosen := c.settings.get("outputStyle")
	var note []piece
	if name := chosen.Text(); name != "" && name != "default" {
		note = []piece{builtInPiece(assemble.KindMessage, "output style", "output style "+name, 1000)}
	}
	for _, dir := range c.folders("output-styles") {
		for _, name := range c.filesIn(dir, ".md") {
			p := c.readPage(name, claudeFrontMatter)
			if p == nil {
				continue
			}
			c.instruct(body(p.doc))
			if title := cmp.Or(p.text("name"), stem(name)); title == chosen.Text() {
				parts := append([]assemble.Part{known("# Output Style: " + title + "\n")}, c.trimmedBody(p)...)
				note = []piece{{like: c.fileSegment(assemble.KindSystem, name, p.doc.File), parts: parts}}
			}
		}
	}
	return note
}

// folders are the user's and the project's folders of that name, weakest first.
func (c *claude) folders(name string) []string {
	return append(c.home(".claude/"+name), inEach(c.repository(), ".claude/"+name)...)
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// claudeFrontMatter ends front matter at the first "---", even inside a line.
func claudeFrontMatter(doc *tree.Document) (*tree.Node, int) {
	source := doc.File.Text
	first, rest, _ := strings.Cut(source, "\n")
	length := strings.Index(rest, "---")
	if strings.TrimRightFunc(first, isScriptSpace) != "---" || length < 0 {
		return nil, 0
	}
	bodyStart := len(source) - len(strings.TrimLeftFunc(rest[length+len("---"):], isScriptSpace))
	if doc.Body > 0 && doc.Body <= bodyStart && doc.Invalid == nil {
		return doc.Root(), bodyStart
	}
	if fields := parseYAML(rest[:length]); fields != nil {
		return fields, bodyStart
	}
	return parseRepaired(rest[:length], quoteSpecial), bodyStart
}
