package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A scan is a file's text, to be tested for the words of a sink before it is
// parsed. Words are given without their first letter where either case may do.
type scan string

// mayHaveSink spares most files from being parsed.
func (s scan) mayHaveSink(path string, own []config.Sink) bool {
	return s.mayHavePrompt() || s.mayHaveTools() || s.mayDefineAgent() || s.mayWriteCatalog() ||
		isReadToolFile(path) || s.has("handleReadFile(", "handle_read_file(") ||
		strings.Contains(path, "ool") && s.has("def read_file", "def _read_file", "function readFile", "readFileImpl", "eReadFile", "readFileTool", "const readFile") ||
		slices.ContainsFunc(own, func(sink config.Sink) bool { return s.has(lastPart(sink.Call)) })
}

func (s scan) mayHavePrompt() bool {
	compounds := []string{"prompt", "mess", "instr", "block", "content", "text", "part"}
	isRole := func(before, after string) bool {
		quoted := strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
		return quoted && (around(before, after, 60).has("ole", "essage") || strings.HasSuffix(before[:len(before)-1], "("))
	}
	return s.goesOn("ystem", compounds...) || s.goesOn("YSTEM", compounds...) || s.has("ys_prompt", "ysPrompt", "dynamic_prompt", ".instructions\n", "system.append(", "system.push(", "ystemMsg", "ystem_msg", "-system-prompt", "essage.system(") ||
		s.has("You are ") && s.formatsClock() ||
		s.any("system", isRole) || s.any("developer", isRole) || s.has("WithInstruction", "RoleSystem", ".SYSTEM", "ole.System") ||
		s.inRequest("ystem") || s.inRequest("nstructions") || s.inRequest("nstruction") || s.inRequest("reamble")
}

func (s scan) mayHaveTools() bool {
	if !s.has("tool", "Tool", "input_schema", "inputSchema", "read_file") {
		return false
	}
	return s.inRequest("ools") || s.has("ools())", "ools(),") && s.has("istory", "essages") ||
		s.has("]Tool {", ".Tool {", "Tool, error) {") && s.has("map[") && s.has("ools(", "List(", "All(") ||
		s.has("bind_tools", "bindTools", "WithTools", "SetTools(", "setTools(", "set_tools(", "registerTool", "add_tool") ||
		s.has("mcp", "MCP") && s.has("list_tools", "istTools", "tools/list", "ession.Tools(", "mcp_tools", "cpTools", "MCPTools", "get_tools(", "etTools(") ||
		s.has("roperties") && (s.usesKey("equired") || s.usesKey("num")) && s.has("Tool", "_tool", "input_schema") ||
		s.has("ool_def", "oolDef", "ool_schemas", "oolSchemas", "ool_specs", "oolSpec", "efinitions(") ||
		s.mayDefineTool() && (s.mayComputeDescription() || s.formatsClock() || s.has("Description:") && s.has("range ") && s.has("strings.Join(", "strings.Builder") ||
			s.has("read_", "eadFile", "eadText", "eadAll", ".read(", "readlines", "ile_content(", "ileContent(", "open(", "os.Open(", ".text()"))
}

// inRequest reports whether the word is a key near others of a request, or is
// stored in something that is named like one.
func (s scan) inRequest(word string) bool {
	return s.any(word, func(before, after string) bool {
		if !isKey(before, after) {
			return false
		}
		near := around(before, after, 800)
		return near.usesKey("essages") || near.usesKey("odel") || near.usesKey("rompt") || near.usesKey("nput") || near.usesKey("istory") ||
			word == "nstructions" && near.usesKey("ools") ||
			near.has("gent(", "gent[", "gent<", ".run(", "Request{") || template.HasWord(before[max(len(before)-24, 0):], requestWords...)
	})
}

func around(before, after string, reach int) scan {
	return scan(before[max(len(before)-reach, 0):] + " " + after[:min(len(after), reach)])
}

func (s scan) mayDefineTool() bool {
	return s.has("@tool", ".tool", "_tool\n", "_tool\r", "tool(", "Tool(", "Tool)", "Tool:", "Tool {", "Tool = {", "ToolInvocation", "Tool<", "Tool[", "ToolSpec", "ToolHandler", `"read_file"`, "'read_file'", "read_file:") ||
		s.usesKey("escription") && s.has("execute", "handler") || s.has("async description(")
}

// mayComputeDescription reports whether a description is a method, a call or has a slot.
func (s scan) mayComputeDescription() bool {
	return s.any("escription", func(before, after string) bool {
		line, rest, _ := strings.Cut(after, "\n")
		if strings.HasPrefix(line, "() string {") || strings.HasPrefix(line, "(self") || strings.HasPrefix(line, "()") && strings.HasSuffix(before, "get d") {
			rest = strings.TrimSpace(rest[:min(len(rest), 40)])
			return !strings.Contains(line, "return") && !strings.HasPrefix(rest, `return "`)
		}
		if strings.HasPrefix(line, "(") && strings.HasSuffix(before, "async d") {
			return true
		}
		value := strings.TrimLeft(line, `"':= `)
		if !isKey(before, after) || value == "" {
			return false
		}
		if start := len(line) - len(value); value[0] == '`' {
			text, _, _ := strings.Cut(after[start+1:], "`")
			return strings.Contains(text, "${")
		} else if start > 0 && strings.ContainsAny(line[1:start], `"'`) {
			return false
		}
		name, _, isCall := strings.Cut(value, "(")
		return strings.HasPrefix(value, `f"`) || isCall && !strings.ContainsAny(name, " .")
	})
}

// formatsClock reports whether the present time may be written as text.
func (s scan) formatsClock() bool {
	return s.has("new Date()", "datetime.now(", "utcnow(", "date.today(", "time.Now().Format(", "UTC().Format(")
}

func (s scan) mayWriteCatalog() bool {
	isCatalog := func(before, after string) bool {
		name, _, isCall := strings.Cut(after[:min(len(after), 24)], "(")
		return isCall && !strings.ContainsAny(name, " .\n") && (strings.Contains(name, "rompt") || strings.HasSuffix(before, "vailableS") || strings.HasSuffix(before, "available_s"))
	}
	return s.any("kills", isCatalog) || s.any("ools", isCatalog) || s.has(") Instructions() string") && s.has("range ")
}

func (s scan) mayDefineAgent() bool {
	return s.has("eep_agent(", "eepAgent(", "create_agent(", "createAgent(", "backstory") || s.has("Agent(") && s.has("agno")
}

func (s scan) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return text.Contains(string(s), word) })
}

// goesOn reports whether an identifier has the word and then one of the endings.
func (s scan) goesOn(word string, endings ...string) bool {
	return s.any(word, func(_, after string) bool {
		after = strings.TrimPrefix(after, "_")
		return slices.ContainsFunc(endings, func(e string) bool { return len(after) >= len(e) && strings.EqualFold(after[:len(e)], e) })
	})
}

func (s scan) usesKey(word string) bool { return s.any(word, isKey) }

// isKey reports whether a word is a key, a keyword or an argument, as opposed to
// a word of a sentence.
func isKey(before, after string) bool {
	start := len(before)
	for start > 0 && workspace.IsWordByte(before[start-1]) {
		start--
	}
	before = strings.TrimRight(before[:start], " \t")
	if before != "" && workspace.IsWordByte(before[len(before)-1]) {
		return false
	}
	after = strings.TrimLeft(after, `"'] `)
	return after != "" && strings.IndexByte("=:,)}", after[0]) >= 0
}

func (s scan) any(word string, test func(before, after string) bool) bool {
	for from := 0; ; {
		i := text.Index(string(s[from:]), word)
		if i < 0 {
			return false
		}
		from += i + len(word)
		if test(string(s[:from-len(word)]), string(s[from:])) {
			return true
		}
	}
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
