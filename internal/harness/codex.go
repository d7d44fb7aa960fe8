package harness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const overrideFile = "AGENTS.override.md"

func codex() harness {
	return harness{
		name: "codex", title: "Codex", userDir: ".codex",
		own:      []string{agentsFile, overrideFile, ".codex", ".agents/skills"},
		provider: models.OpenAI, model: codexModel,
		servers:  func(s *session) []Server { return newCodex(s).mcpServers() },
		assemble: func(s *session) { newCodex(s).run() },
	}
}

type codexSession struct {
	*session
	// folders are the .codex folders, weakest first.
	folders []string
	config  settings
}

func newCodex(s *session) *codexSession {
	folders := append(s.home(".codex"), inEach(s.repository(), ".codex")...)
	return &codexSession{s, folders, s.loadSettings(inEach(folders, "config.toml"))}
}

func (c *codexSession) mcpServers() []Server {
	return slices.SortedFunc(slices.Values(c.readServers(c.config.under("mcp_servers"))), byName)
}

func (c *codexSession) run() {
	c.checkLimits(c.config, codexLimits()...)
	layers := slices.Concat(c.loadSettings(inEach(c.folders, "hooks.json")), c.config)
	hooks := c.readHooks(layers.under("hooks"), "UserPromptSubmit", nil)
	p := c.newAgent("", c.pickModel(c.config.get("model").Text()), assemble.Span{})

	p.builtIn(assemble.KindTools, "Codex tools", codexToolBytes)
	p.addAll(c.roles(p.Model))
	p.block("developer")
	c.addBasePrompt(p)
	if instructions := c.config.get("developer_instructions"); instructions.Text() != "" {
		p.block("developer")
		c.addSetting(p, instructions)
	}
	p.block("developer")
	p.addAll(apart(c.session, "skills", func(s *session) []piece { return newCodex(s).skills() }))
	p.glue("\n</skills_instructions>")
	p.block("developer")
	p.builtIn(assemble.KindSystem, strings.TrimSpace("permissions "+c.config.get("sandbox_mode").Text()+" "+c.config.get("approval_policy").Text()), 4000)
	p.block("developer")
	p.builtIn(assemble.KindSystem, "deferred tool namespaces", 120)
	p.addAll(c.serverInstructions(assemble.KindSystem, c.mcpServers(), func(name string, text assemble.Part) []assemble.Part {
		// Codex shortens and escapes them, by rules that are not known.
		text.Form, text.Size, text.HashAs, text.Text = assemble.Opaque, len(text.Text), text.Text, "summary of the instructions of "+name
		return []assemble.Part{text}
	}))
	p.block("developer")
	p.builtIn(assemble.KindSystem, "notes on subagents", 2400)
	p.block("user")
	c.addInstructions(p)
	p.block("user")
	p.varying(assemble.KindMessage, "folder, shell and date", assemble.Clock, assemble.Day)
	for _, hook := range hooks[sessionStart] {
		p.block("developer")
		p.add(hook.like, hook.parts...)
	}
}

func (c *codexSession) addBasePrompt(p *prefix) {
	if setting := c.config.get("model_instructions_file"); setting.Text() != "" {
		name := c.locate(path.Dir(setting.Span().Path), setting.Text())
		if file := c.referenced(setting.Span(), setting.Text(), name); file != nil {
			c.instructVerbatim(file.Whole())
			p.add(c.fileSegment(assemble.KindSystem, name, file), trimParts([]assemble.Part{bom(file), c.whole(file)}, unicode.IsSpace)...)
		} else {
			p.add(assemble.Segment{Kind: assemble.KindSystem, Name: setting.Text()}, hole(setting.Text()))
		}
		return
	}
	p.builtIn(assemble.KindSystem, "Codex base prompt", codexPromptBytes)
}

// referenced reads the file that a setting names, or records that it is missing.
func (s *session) referenced(at assemble.Span, written, name string) *workspace.File {
	file := s.read(name)
	if file != nil {
		s.link(at, file.Path)
	} else if s.isMissing(name) {
		s.lose(facts.BrokenImport, at, code(written)+" names no file, so "+s.title+" cannot load it", "correct the path")
	}
	return file
}

func (c *codexSession) addSetting(p *prefix, setting *tree.Node) {
	at := setting.Span()
	c.addInstruction(facts.Instruction{Span: at, Quoted: true, ReadBy: c.title})
	p.add(assemble.Segment{Kind: assemble.KindSystem, Name: setting.Name(), Origin: assemble.Origin{Span: at}, Local: c.isLocal(at.Path)},
		written(setting.Text(), at))
}

// roles are the subagents, which are described in the schema of a tool.
func (c *codexSession) roles(model string) []piece {
	definitions := map[string]*tree.Node{}
	for _, layer := range c.config.under("agents") {
		for name, role := range layer.Fields() {
			definitions[name] = role
		}
	}
	for _, dir := range c.folders {
		for _, file := range c.filesIn(dir+"/agents", ".toml") {
			role := c.load(file).Root()
			name, prompt := role.Get("name").Text(), role.Get("developer_instructions")
			if name == "" || prompt.Text() == "" {
				continue
			}
			definitions[name] = role
			c.addInstruction(facts.Instruction{Span: prompt.Span(), Quoted: true})
			c.sketchSubagent(name, cmp.Or(c.options.Model, role.Get("model").Text(), model), prompt.Span(), written(prompt.Text(), prompt.Span()))
		}
	}
	var roles []piece
	for name, role := range definitions {
		if description := role.Get("description"); description.Text() != "" {
			like := assemble.Segment{Kind: assemble.KindTools, Name: "subagents", Local: c.isLocal(description.Span().Path)}
			line := known("\n" + name + ": {\n" + strings.TrimSpace(description.Text()) + "\n}")
			roles = append(roles, piece{name, like, item(name, description.Span(), line)})
		}
	}
	if len(roles) == 0 {
		return nil
	}
	return append(sortPieces(roles, strings.Compare), builtInPiece(assemble.KindTools, "built-in subagents", "built-in subagents", 1800))
}

func (c *codexSession) skills() []piece {
	// The roots are numbered in this order, leaving out those with no skill.
	const builtIn = ""
	roots := slices.Concat(inEach(reversed(c.repository()), ".codex/skills"), c.home(".codex/skills", ".agents/skills"),
		[]string{builtIn}, inEach(c.repository(), ".agents/skills"))
	table := []piece{builtInPiece(assemble.KindSkills, "built-in skills", "heading of the skills", 270)}
	var list []piece
	seen := map[*workspace.File]bool{}
	number := 0
	for _, root := range roots {
		alias := fmt.Sprintf("r%d", number)
		if root == builtIn {
			table = append(table, builtInPiece(assemble.KindSkills, "built-in skills", "root of the built-in skills", 50))
			number++
			continue
		}
		listed := len(list)
		for _, file := range c.skillFiles(root, codexSkillDepth) {
			if k, ok := c.readCodexSkill(file); ok && !seen[k.doc.File] {
				seen[k.doc.File] = true
				line := known("\n- " + k.name + ": (file: " + alias + strings.TrimPrefix(file, root) + ")")
				key := fmt.Sprint(isAbsolute(root), "\x00", k.name, "\x00", file) // the project's come first
				list = append(list, piece{key, c.catalogueSegment("skills", k.page), item(k.name, k.header(), line)})
			}
		}
		if len(list) > listed {
			table = append(table, piece{
				like:  assemble.Segment{Kind: assemble.KindSkills, Name: "skill roots", Local: isAbsolute(root)},
				parts: []assemble.Part{known("\n- `" + alias + "` = `"), c.absolute(root), known("`")},
			})
			number++
		}
	}
	table = append(table, builtInPiece(assemble.KindSkills, "built-in skills", "built-in skills", 220))
	return append(table, sortPieces(list, strings.Compare)...)
}

func (c *codexSession) readCodexSkill(name string) (skill, bool) {
	k, ok := c.readSkill(name, repairedYAML(quoteSpecial), false)
	if !ok {
		return k, false
	}
	k.name = strings.Join(strings.Fields(k.name), " ")
	switch {
	case k.doc.File.HasBOM:
		c.lose(facts.Ignored, firstLine(k.doc.File), "Codex skips a skill whose file starts with a byte order mark", "save it as UTF-8 without one")
		return k, false
	case utf8.RuneCountInString(k.name) > codexSkillNameSize:
		c.lose(facts.Ignored, k.keySpan("name"), fmt.Sprintf("Codex skips a skill whose name has over %d characters", codexSkillNameSize), "shorten it")
		return k, false
	}
	policy, _ := tree.Load(c.view, path.Join(path.Dir(name), "agents/openai.yaml")) // Codex too goes on without it
	return k, !policy.Root().Get("policy", "allow_implicit_invocation").IsFalse()
}
