package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// A names is a list of identifiers, matched without regard to case or underscores.
type names []string

func (n names) has(name string) bool {
	return slices.ContainsFunc(n, func(known string) bool { return ir.SameName(known, name) })
}

// The keys of a request, across SDKs, frameworks and home-made types.
var (
	// promptKeys hold a system prompt wherever they appear.
	promptKeys = names{
		"system_prompt", "system_message", "system_instruction", "system_instructions", "system_prompts", "system_messages",
		"system_blocks", "system_content", "system_parts", "sys_prompt", "static_instruction", "global_instruction",
		"custom_system_prompt", "append_system_prompt", "extra_system_prompt",
	}
	// loosePromptKeys hold one beside another key of a request.
	loosePromptKeys = names{"system", "instructions", "instruction", "preamble", "backstory"}
	toolKeys        = names{"tools", "tool_config", "function_declarations", "toolsets"}
	schemaKeys      = names{"input_schema", "parameters", "args_schema"}
	messageKeys     = names{"messages", "input", "contents"}
	modelKeys       = names{"model", "model_id", "model_name", "llm"}
	requestKeys     = slices.Concat(messageKeys, modelKeys, names{"prompt", "max_tokens", "tool_choice", "temperature", "goal"})
	contentKeys     = names{"content", "text", "parts"}
	markerKeys      = names{"cache_control", "cache_point", "prompt_cache_breakpoint", "cache", "cacheable", "cache_breakpoint"}
	// optionKeys hold more of a request, or of a block, in a record of their own.
	optionKeys = names{"config", "options", "provider_options", "anthropic", "bedrock", "openai", "openrouter", "additional_kwargs"}
)

// The words of names, in lower case.
var (
	sendWords    = strings.Fields("chat complete completion completions generate stream reply invoke ainvoke converse send run agent llm")
	historyWords = strings.Fields("messages msgs history conversation")
	requestWords = strings.Fields("req request params kwargs payload body options opts args")
	// uncachedWords mark the part of a prompt that its author keeps behind the cache.
	uncachedWords = strings.Fields("dynamic volatile uncached ephemeral suffix tail runtime reminder")
	// asideWords mark what is about a prompt, and is not one.
	asideWords = strings.Fields("hash tokens token length len size count path file id key name preview log debug changed is has set")
)

// namesSystemPrompt reports whether a variable or a function is named for a system prompt.
func namesSystemPrompt(name string) bool {
	if !strings.Contains(name, "ys") && !strings.Contains(name, "YS") {
		return false
	}
	words := template.Words(name)
	i := slices.IndexFunc(words, func(w string) bool { return w == "system" || w == "sys" })
	return i >= 0 && i+1 < len(words) &&
		slices.Contains([]string{"prompt", "prompts", "instruction", "instructions", "blocks"}, words[i+1]) &&
		!template.HasWord(name, uncachedWords...) && !template.HasWord(name, asideWords...)
}

// getsSystemMessage reports whether a function is named like get_system_message.
// One that creates or adds such a message is more often a notice in a chat.
func getsSystemMessage(fn *ir.Func) bool {
	return names{"get_system_message", "build_system_message"}.has(fn.Name)
}

// isPromptFlag reports whether an argument of a command introduces a system prompt.
func isPromptFlag(x ir.Expr) bool {
	flag, ok := x.(*ir.Str)
	return ok && (flag.Value == "--system-prompt" || flag.Value == "--append-system-prompt")
}

// isSystemRole reports whether an expression is written as the system or developer role.
func isSystemRole(x ir.Expr) bool {
	if typed, ok := x.(*ir.Typed); ok {
		x = typed.X
	}
	if role, ok := x.(*ir.Str); ok {
		return role.Value == "system" || role.Value == "developer"
	}
	name := strings.ToLower(ir.LastName(x))
	return strings.HasSuffix(name, "system") && name != "filesystem" || strings.HasSuffix(name, "systemrole")
}

// makesSystemMessage reports whether a constructor is named for a system message.
func makesSystemMessage(name string) bool {
	return names{
		"SystemMessage", "DeveloperMessage", "NewSystemMessage", "SystemText", "SystemPromptPart", "SystemChatMessage", "from_system",
		"ChatCompletionSystemMessageParam", "SystemContent",
	}.has(name)
}

// setsTools reports whether a callee is a setter for the tools of a conversation.
// One that is no method is a user interface's state.
func setsTools(callee ir.Expr) bool {
	method, ok := callee.(*ir.Attr)
	return ok && names{"set_tools", "set_tool_definitions", "set_function_definitions", "set_function_declarations"}.has(method.Name)
}

// setsPrompt reports whether a function is an option or a setter for a system prompt.
func setsPrompt(name string) bool {
	if len(name) < len("withSystem") || !strings.Contains(name, "ystem") && !strings.Contains(name, "nstruction") {
		return false
	}
	words := template.Words(name)
	key := strings.Join(words[1:], "_")
	return template.AnyAmong(words[:1], "with set update append") && (promptKeys.has(key) || words[0] == "with" && loosePromptKeys.has(key))
}
