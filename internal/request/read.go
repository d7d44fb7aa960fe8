package request

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const instructionsPath = "instructions"

var markerKeys = []string{"cache_control", "prompt_cache_breakpoint"}

// connectionKeys say how to reach a remote MCP server, and may hold its secrets.
var connectionKeys = []string{"authorization", "headers", "server_url"}

// keyedSettings are the fields that each provider documents as part of the
// cache key, as of 2027-01-02.
var keyedSettings = map[API][]Setting{
	Anthropic: {
		{Name: "speed", Scope: System},
		{Name: "tool_choice", Scope: Messages},
		{Name: "thinking", Scope: Messages},
		{Name: "output_config.effort", Scope: Messages},
	},
	Converse: {
		{Name: "toolConfig.toolChoice", Scope: Messages},
		{Name: "additionalModelRequestFields.thinking", Scope: Messages},
		{Name: "additionalModelRequestFields.output_config.effort", Scope: Messages},
	},
	Chat: {
		{Name: "prompt_cache_key"}, {Name: "prompt_cache_options.mode"}, {Name: "parallel_tool_calls"},
		{Name: "response_format"}, {Name: "reasoning_effort"}, {Name: "verbosity"},
	},
	Responses: {
		{Name: "prompt_cache_key"}, {Name: "prompt_cache_options.mode"}, {Name: "parallel_tool_calls"},
		{Name: "text.format"}, {Name: "reasoning.effort"}, {Name: "text.verbosity"}, {Name: "context_management"},
		{Name: "prompt.id", Scope: System}, {Name: "prompt.version", Scope: System},
	},
}

func (r *Request) read(body node) {
	for _, s := range keyedSettings[r.API] {
		s.Value = cmp.Or(body.get("extra_body").at(s.Name).format(asRendered), body.at(s.Name).format(asRendered))
		r.Settings = append(r.Settings, s)
	}
	r.TTL = body.at("prompt_cache_options.ttl").text()
	switch r.API {
	case Anthropic, Chat:
		r.addTools("tools", "", body.get("tools"))
		r.addContent(System, "system", "system", body.get("system"))
		r.addMessages("messages", body.get("messages"))
		if marker := body.get("cache_control"); marker.exists() {
			r.markLast(marker)
		}
	case Converse:
		r.addTools("toolConfig.tools", "", body.at("toolConfig.tools"))
		r.addContent(System, "system", "system", body.get("system"))
		r.addMessages("messages", body.get("messages"))
	case Responses:
		r.Continues = body.get("previous_response_id", "conversation").exists()
		r.addTools("tools", "", body.get("tools"))
		r.addContent(System, instructionsPath, "system", body.get("instructions"))
		r.addMessages("input", body.get("input"))
	case Gemini:
		// The SDKs take in "config" what the wire has at the top.
		config, at := body, ""
		if body.get("config").exists() {
			config, at = body.get("config"), "config."
		}
		r.addTools(at+"tools", "", config.get("tools"))
		system := config.get("systemInstruction", "system_instruction")
		r.addMessage(System, at+string(system.key), "system", system)
		r.Settings = append(r.Settings, Setting{Name: "cachedContent", Value: config.get("cachedContent", "cached_content").format(asRendered)})
		r.addMessages("contents", body.get("contents"))
	}
}

func itemPath(path string, list node, i int) string {
	if list.raw.Kind() != '[' {
		return path
	}
	return path + "[" + strconv.Itoa(i) + "]"
}

// ToolName is the name by which ctxls knows a tool in one of OpenAI's namespaces.
func ToolName(namespace, name string) string {
	if namespace == "" || namespace == "functions" {
		return name
	}
	return namespace + "." + name
}

func (r *Request) addTools(path, namespace string, list node) {
	for i, tool := range list.items() {
		at := itemPath(path, list, i)
		group := tool.get("functionDeclarations", "function_declarations", "tools")
		switch {
		case string(tool.get("defer_loading").raw) == "true":
		case tool.get("cachePoint").exists():
			r.markLast(tool.get("cachePoint"))
		case group.exists():
			r.addTools(at+"."+string(group.key), tool.get("name").text(), group)
		default:
			name := cmp.Or(tool.get("name").text(), tool.get("function", "custom", "toolSpec").get("name").text(), tool.get("type").text())
			if name == "" && len(tool.children) > 0 {
				name = string(tool.children[0].key) // a built-in tool of Gemini's
			}
			if tool.get(connectionKeys...).exists() {
				tool = tool.without(connectionKeys...)
			}
			r.add(Tools, Block{Path: at, Name: ToolName(namespace, name), Content: tool.format(asRendered), source: tool}, tool)
		}
	}
}

func isSystemRole(role string) bool { return role == "system" || role == "developer" }

func (r *Request) addMessages(path string, list node) {
	for i, message := range list.items() {
		at, role := itemPath(path, list, i), message.get("role").text()
		opening := len(r.Sections[Messages]) == 0 && !r.Continues
		switch {
		case opening && message.get("type").text() == "additional_tools":
			r.addTools(at+".tools", "", message.get("tools"))
		case opening && isSystemRole(role):
			r.addMessage(System, at, role, message)
		default:
			r.addMessage(Messages, at, cmp.Or(role, message.get("type").text(), "user"), message)
		}
	}
}

func (r *Request) addMessage(s Section, path, role string, message node) {
	content := message.get("content", "parts")
	if content.exists() {
		r.addContent(s, path+"."+string(content.key), role, content)
	}
	switch calls := message.get("tool_calls"); {
	case calls.exists():
		r.addContent(s, path+".tool_calls", role, calls)
	case !content.exists():
		r.addContent(s, path, role, message) // an item such as a function call
	}
	if id, blocks := message.get("tool_call_id"), r.Sections[s]; id.exists() && len(blocks) > 0 {
		blocks[len(blocks)-1].Answers = r.calls[id.text()]
	}
	if marker := message.get(markerKeys...); marker.exists() {
		r.markLast(marker)
	}
}

// matchCall records a tool call, or returns the tool that a result is from.
func (r *Request) matchCall(part node) string {
	if result := part.get("functionResponse", "function_response"); result.exists() {
		return result.get("name").text()
	}
	if inner := part.get("toolUse", "toolResult"); inner.exists() {
		part = inner
	}
	id := part.get("call_id", "tool_use_id", "toolUseId", "id").text()
	if name := cmp.Or(part.get("name").text(), part.at("function.name").text()); name != "" {
		r.calls[id] = ToolName(part.get("namespace").text(), name)
		return ""
	}
	return r.calls[id]
}

// billingHeader opens a system block in which Claude Code identifies itself.
// Claude Code leaves it out of its own record of the prefix, and so does ctxls.
const billingHeader = "x-anthropic-billing-header:"

func (r *Request) addContent(s Section, path, role string, content node) {
	for i, part := range content.items() {
		b := Block{Path: itemPath(path, content, i), Name: role}
		switch {
		case part.get("cachePoint").exists():
			r.markLast(part.get("cachePoint"))
			continue
		case part.isString():
			b.Content = part.text()
		case part.get("text").isString():
			b.Content = part.get("text").text()
		default:
			b.Content, b.source, b.Answers = part.format(asRendered), part, r.matchCall(part)
		}
		if s != System || !strings.HasPrefix(b.Content, billingHeader) {
			r.add(s, b, part)
		}
	}
}

func (r *Request) add(s Section, b Block, from node) {
	r.Sections[s] = append(r.Sections[s], b)
	// A tool result may carry its marker on one of its own blocks.
	for _, holder := range slices.Concat(from.get("content", "output").items(), []node{from}) {
		if marker := holder.get(markerKeys...); marker.exists() {
			r.Sections[s][len(r.Sections[s])-1].mark(marker)
		}
	}
}

func (r *Request) markLast(marker node) {
	for _, blocks := range slices.Backward(r.Sections[:]) {
		if len(blocks) > 0 {
			blocks[len(blocks)-1].mark(marker)
			return
		}
	}
}

func (b *Block) mark(marker node) { b.Marked, b.TTL = true, marker.get("ttl").text() }
