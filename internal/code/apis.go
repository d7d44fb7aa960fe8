package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
)

// An api is a call of an SDK or a framework. The keys of its request are in
// vocabulary.go; this says only how it differs from the rest.
type api struct {
	name string
	// calls are the ends of the callee as written, without regard to case or underscores.
	calls []string
	// marker is a word that the file must hold, where the calls are common names.
	marker string
	// agent means that the call defines an agent, so it runs once for many requests.
	agent bool
	// direct means that nothing adds cache markers after the call.
	direct bool
	// system are the keys that are joined into the system prompt, if not the usual.
	system names
	// positions name the arguments that are given by position.
	positions []string
	// dialect is how the framework fills slots in the prompt.
	dialect template.Dialect
	// injections are the options that put varying text into the prompt.
	injections []injection
	// read replaces the usual reading of the request.
	read func(*builder)
}

// apis is as of January 2027. The first match wins.
func apis() []api {
	return []api{
		{name: "anthropic", direct: true, calls: []string{"messages.create", "messages.stream", "messages.parse", "Messages.New", "Messages.NewStreaming"}, marker: "nthropic"},
		{name: "openai", calls: []string{"completions.create", "completions.parse", "completions.stream", "Completions.New", "Completions.NewStreaming", "CreateChatCompletion", "CreateChatCompletionStream"}},
		{name: "openai-responses", calls: []string{"responses.create", "responses.stream", "responses.parse", "Responses.New", "Responses.NewStreaming"}},
		{name: "google-genai", calls: []string{"models.generate_content", "models.generate_content_stream", "chats.create"}},
		{name: "bedrock", calls: []string{"converse", "converse_stream", "ConverseCommand", "ConverseStreamCommand"}, marker: "edrock"},
		{name: "litellm", calls: []string{"completion", "acompletion"}, marker: "litellm"},
		{name: "ai-sdk", calls: []string{"generateText", "streamText", "generateObject", "streamObject"}},
		{name: "ai-sdk", agent: true, calls: []string{"ToolLoopAgent", "Experimental_Agent"}},
		{name: "langchain", agent: true, calls: []string{"create_agent"}, marker: "angchain", positions: []string{"model", "tools"}, read: (*builder).langchain},
		{name: "deepagents", agent: true, calls: []string{"create_deep_agent"}, positions: []string{"model", "tools"}, read: (*builder).langchain},
		{name: "langgraph", agent: true, calls: []string{"create_react_agent"}, marker: "langgraph", positions: []string{"model", "tools"}, system: names{"prompt", "state_modifier"}},
		{name: "claude-agent-sdk", agent: true, calls: []string{"query", "ClaudeAgentOptions"}, marker: "claude-agent-sdk", injections: claudeInjections()},
		{name: "claude-agent-sdk", agent: true, calls: []string{"ClaudeAgentOptions"}},
		{name: "google-adk", agent: true, calls: []string{"Agent", "LlmAgent"}, marker: "google.adk", dialect: template.Braces, read: (*builder).adk},
		{name: "crewai", agent: true, calls: []string{"Agent"}, marker: "crewai", dialect: template.Braces, system: names{"role", "backstory", "goal"}, injections: crewInjections()},
		{name: "agno", agent: true, calls: []string{"Agent", "Team"}, marker: "agno", dialect: template.Braces,
			system: names{"system_message", "description", "role", "instructions", "expected_output", "additional_context"}, injections: agnoInjections()},
		{name: "pydantic-ai", agent: true, calls: []string{"Agent"}, marker: "pydantic_ai", positions: []string{"model"}, system: names{"system_prompt", "instructions"}},
		{name: "mastra", agent: true, calls: []string{"Agent"}, marker: "@mastra/", injections: mastraInjections()},
		{name: "strands", agent: true, calls: []string{"Agent"}, marker: "strands"},
		{name: "openai-agents", agent: true, calls: []string{"Agent"}, marker: "agents"},
	}
}

func (f *finder) knownAPI(n *ir.Call) *api {
	if len(n.Args) == 0 {
		return nil
	}
	name, owner := ir.LastName(n.Fn), ""
	if method, ok := n.Fn.(*ir.Attr); ok {
		owner = ir.LastName(method.X)
	} else if generic, ok := n.Fn.(*ir.Index); ok {
		name = ir.LastName(generic.X)
	}
	ending := strings.TrimRight(name, "_")
	if ending == "" {
		return nil
	}
	matches := func(call string) bool {
		if call[len(call)-1]|0x20 != ending[len(ending)-1]|0x20 { // settles nearly every call
			return false
		}
		qualifier, last, qualified := strings.Cut(call, ".")
		if !qualified {
			return ir.SameName(call, name) && (call[0] > 'Z') == (name[0] > 'Z')
		}
		return ir.SameName(last, name) && ir.SameName(qualifier, owner)
	}
	if f.apis == nil {
		f.apis = slices.DeleteFunc(apis(), func(a api) bool { return !text.Contains(f.unit.Source.Text, a.marker) })
	}
	for i := range f.apis {
		if slices.ContainsFunc(f.apis[i].calls, matches) {
			return &f.apis[i]
		}
	}
	return nil
}
