package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

const deepAgentFile = "agent.json"

func opaque(name string, size int) assemble.Part {
	return assemble.Part{Form: assemble.Opaque, Text: name, Size: size}
}

// namedTools adds tools whose schemas are in code.
func (b *prompt) namedTools(list *tree.Node) {
	var parts []assemble.Part
	for _, item := range list.Items() {
		part := hole(cmp.Or(item.First("name", "ref", "command", "type", "config_path"), item).Text(), item.Span())
		part.Item = part.Text
		parts = append(parts, part)
	}
	b.add(assemble.KindTools, list.Name(), cmp.Or(list.Key(), list).Span(), parts...)
}

// readDeepAgent reads the DeepAgents deployment layout, in which the AGENTS.md
// beside agent.json is the system prompt. The server assembles the request.
func (r *reader) readDeepAgent(root *tree.Node) bool {
	dir := path.Dir(r.file.Path)
	beside := func(name string) string { return path.Join(dir, name) }
	if path.Base(r.file.Path) != deepAgentFile || !r.v.IsFile(beside("AGENTS.md")) || r.promptSources(root) != nil ||
		root.First("model", "model_id", "runtime", "backend") == nil && !r.v.IsFile(beside("tools.json")) && path.Base(path.Dir(dir)) != "subagents" {
		return false
	}
	b := r.newPrompt(r.newAgent("DeepAgents", root, cmp.Or(modelOf(root), modelOf(root.Get("runtime")))))
	b.agent.Approximate = true
	at := b.agent.Span
	b.namedTools(r.load(r.open(beside("tools.json"), at)).Root().Get("tools"))
	var subagents []assemble.Part
	for _, entry := range r.v.ReadDir(beside("subagents")) {
		doc, _ := tree.Load(r.v, path.Join(dir, "subagents", entry.Name, deepAgentFile)) // its own set reports an error
		if description := doc.Root().Get("description"); description != nil {
			part := known("- "+entry.Name+": "+description.Text()+"\n", description.Span())
			part.Item = entry.Name
			subagents = append(subagents, part)
		}
	}
	b.add(assemble.KindTools, "subagents", at, subagents...)
	if file := r.open(beside("AGENTS.md"), at); file != nil {
		b.system("AGENTS.md", fileProse(file, 0, len(file.Text), template.Plain))
	}
	b.add(assemble.KindSkills, "skills", at, r.catalogue(r.skillsIn(beside("skills")), at, false)...)
	return true
}

// readADK reads a Google ADK agent config. With static_instruction, which is never
// expanded, instruction goes to the user turn.
func (r *reader) readADK(doc *tree.Document, n *tree.Node) bool {
	instruction, static := n.Get("instruction"), n.Get("static_instruction")
	if n.Parent() != nil || instruction.Kind() != tree.String {
		return false
	}
	isADK := n.First("agent_class", "static_instruction", "output_key") != nil || stem(r.file.Path) == "root_agent" ||
		strings.Contains(r.file.Text, "AgentConfig.json") || r.v.IsFile(path.Join(path.Dir(r.file.Path), "root_agent.yaml"))
	if !isADK {
		return false
	}
	b := r.newPrompt(r.newAgent("Google ADK", n, modelOf(n)))
	b.agent.Partial = true // ADK adds the agent's identity and its transfer rules
	b.namedTools(n.Get("tools"))
	for _, sub := range n.Get("sub_agents").Items() {
		if config := sub.Get("config_path"); config != nil {
			r.require(config)
		}
	}
	if static != nil {
		b.system(static.Name(), stringProse(static, template.Plain))
		r.instruct(stringProse(instruction, template.Braces))
		return true
	}
	b.system(instruction.Name(), stringProse(instruction, template.Braces))
	allMove := b.unknown == 0 && !slices.ContainsFunc(b.slots, func(s slot) bool { _, ok := s.sentence(); return !ok })
	b.offerSteady(&destination{"the user turn, by making the rest `static_instruction`", doc, func(s string) []text.Edit {
		added := n.Add(tree.Pair{Key: "instruction", Value: s})
		if !allMove || added == nil {
			return nil
		}
		key := instruction.Key().Locate().Span(0, 0)
		return append(added, text.Insert(key.Path, key.Start, "static_"))
	}})
	return true
}

// readCrewAI reads one agent of a crew. CrewAI fills {name} from the kickoff
// inputs, and marks the end of the system message.
func (r *reader) readCrewAI(n *tree.Node) bool {
	keys := []string{"role", "backstory", "goal"}
	if slices.ContainsFunc(keys, func(key string) bool { return n.Get(key).Kind() != tree.String }) ||
		!isAgentPath(r.file.Path) && modelOf(n) == "" && n.Parent().Name() != "agents" {
		return false
	}
	b := r.newPrompt(r.newAgent("CrewAI", n, modelOf(n)))
	b.agent.Partial = true // tools are attached in code
	b.namedTools(n.Get("tools"))
	for i, key := range keys {
		segment := b.system(key, stringProse(n.Get(key), template.Braces))
		segment.Joined = i > 0
		segment.Parts = slices.Insert(segment.Parts, 0, opaque("CrewAI's lead-in", [...]int{8, 2, 24}[i]))
	}
	for _, s := range b.slots {
		s.cause.Advice = "move it to the task's description"
	}
	if inject := n.Get("inject_date"); inject.IsTrue() {
		b.injectDate(inject, n.Get("date_format"))
	}
	b.mark(assemble.Breakpoint{})
	return true
}

func (b *prompt) injectDate(inject, format *tree.Node) {
	at := cmp.Or(format, inject).Entry()
	_, precision := template.Expr{Paths: []template.Path{{"now"}}, Strings: []string{cmp.Or(format.Text(), dayFormat)}}.Varies()
	date := hole("date", at)
	date.Causes = []*assemble.Cause{{
		Origin: assemble.Origin{Span: at}, Source: assemble.Clock, Volatility: precision, What: "date_format",
		BuiltIn: precision == assemble.Day, Advice: "keep only the date",
	}}
	b.add(assemble.KindSystem, inject.Name(), at, opaque("CrewAI's lead-in", 16), date).Joined = true
	b.set.Offer(facts.Steady, at, func() []facts.Fix { return fix("Round the clock to the day", false, format.SetValue(dayFormat)) })
}

// readDockerAgents reads a Docker Agent file. It expands nothing in an instruction,
// and it marks the fixed text and the text of the working folder apart.
func (r *reader) readDockerAgents(root *tree.Node) bool {
	agents := root.Get("agents")
	if agents.Kind() != tree.Map || !slices.ContainsFunc(agents.Children(), func(n *tree.Node) bool {
		return n.Get("instruction") != nil && (n.Name() == "root" && n.Get("model") != nil || n.Get("toolsets") != nil)
	}) {
		return false
	}
	for _, n := range agents.Children() {
		b := r.newPrompt(r.newAgent("Docker Agent", n, cmp.Or(modelOf(root.Get("models", n.Get("model").Text())), modelOf(n))))
		b.agent.Partial = true // toolsets bring instructions of their own
		b.namedTools(n.Get("toolsets"))
		for _, key := range []string{"sub_agents", "handoffs"} {
			if team := n.Get(key); team != nil {
				b.add(assemble.KindSystem, key, team.Span(), hole(strings.Join(team.Strings(), ", "), team.Span()))
			}
		}
		b.system("instruction", stringProse(n.Get("instruction"), template.Plain))
		b.mark(assemble.Breakpoint{})
		b.dockerContext(n.Get("add_date"), assemble.Clock, assemble.Day)
		b.dockerContext(n.Get("add_environment_info"), assemble.Environment, assemble.Machine)
		for _, name := range n.Get("add_prompt_files").Items() {
			if file := r.follow(name.Text(), name.Span()); file != nil {
				b.add(assemble.KindMemory, name.Text(), name.Span(), b.parts(fileProse(file, 0, len(file.Text), template.Plain))...)
			}
		}
		b.mark(assemble.Breakpoint{})
	}
	return true
}

func (b *prompt) dockerContext(setting *tree.Node, source assemble.Source, volatility assemble.Volatility) {
	if setting.IsTrue() {
		part := hole(setting.Name(), setting.Entry())
		part.Causes = []*assemble.Cause{{Origin: part.Origin, Source: source, Volatility: volatility, What: setting.Name(), BuiltIn: true}}
		b.add(assemble.KindSystem, setting.Name(), setting.Entry(), part)
	}
}

// readPydantic reads a Pydantic AI agent spec. It sends the instructions that are
// templates after those that are not, and any marker goes between the two.
func (r *reader) readPydantic(n *tree.Node) bool {
	instructions := n.Get("instructions")
	if n.Parent() != nil || instructions.Strings() == nil || n.First("tools", "middleware") != nil ||
		n.First("deps_schema", "end_strategy") == nil && (modelOf(n) == "" || n.First("capabilities", "model_settings") == nil) {
		return false
	}
	b := r.newPrompt(r.newAgent("Pydantic AI", n, modelOf(n)))
	b.agent.Partial = true // tools are attached in code
	add := func(templates bool) {
		for _, item := range instructions.Items() {
			if strings.Contains(item.Text(), "{{") == templates {
				b.system("instructions", stringProse(item, template.Handlebars))
			}
		}
	}
	add(false)
	if cache := n.Get("model_settings").First("anthropic_cache_instructions", "bedrock_cache_instructions", "openrouter_cache_instructions"); cache != nil && !cache.IsFalse() {
		b.mark(markerAt(cache, cache))
	}
	add(true)
	for _, s := range b.slots {
		s.cause.Advice = "give it an entry of its own in `instructions`, and set `anthropic_cache_instructions`; or move it to the user turn"
	}
	return true
}
