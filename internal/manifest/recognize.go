package manifest

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

type candidatesKey struct{}

// candidates are the files worth reading, by name alone.
func candidates(v *workspace.View) []string {
	return workspace.Memo(v, candidatesKey{}, func(v *workspace.View) []string {
		var names []string
		for _, name := range v.Files() {
			isData := tree.SyntaxOf(name) != tree.FrontMatter
			isPrompt := extension(name) == ".prompt" || extension(name) == ".prompty" || isLoosePrompt(name)
			if (isData || isPrompt) && !belongsElsewhere(name) {
				names = append(names, name)
			}
		}
		return names
	})
}

// belongsElsewhere is true of a coding agent's own files, translations and lock files.
func belongsElsewhere(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		switch strings.ToLower(folder) {
		case ".claude", ".codex", ".gemini", ".pi", ".opencode", ".cursor":
			return true
		case "i18n", "l10n", "locale", "locales", "_locales", "lang", "langs", "translations":
			return !strings.Contains(strings.ToLower(name), "prompt")
		}
	}
	base := strings.ToLower(stem(name))
	return base == "opencode" || strings.HasSuffix(base, "-lock") || strings.HasPrefix(name, ".github/workflows/")
}

// fold makes system_prompt, systemPrompt and System-Prompt the same.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// isOneOf compares a name with folded names.
func isOneOf(name string, folded ...string) bool { return slices.Contains(folded, fold(name)) }

// field returns the value of the first of the folded keys that a map has.
func field(n *tree.Node, folded ...string) (found *tree.Node) {
	best := len(folded)
	for key, value := range n.Fields() {
		if i := slices.Index(folded, fold(key)); i >= 0 && i <= best && value.Kind() != tree.Null {
			best, found = i, value
		}
	}
	return found
}

// A role is how surely a key holds a system prompt.
type role uint8

const (
	notPrompt role = iota
	maybePrompt
	systemPrompt
)

func keyRole(key string) role {
	key = fold(key)
	for _, suffix := range []string{"file", "files", "path", "template", "text", "prefix", "suffix"} {
		if key != "systemtemplate" {
			key = strings.TrimSuffix(key, suffix)
		}
	}
	switch key {
	case "systemprompt", "sysprompt", "systemmessage", "systeminstruction", "systeminstructions", "systemtemplate":
		return systemPrompt
	case "instruction", "instructions", "system", "prompt", "preamble", "persona":
		return maybePrompt
	}
	return notPrompt
}

func namesFile(key string) bool { return template.HasWord(key, "file", "files", "path") }

// isAgentPath reports whether a file's name or folder speaks of agents or prompts.
func isAgentPath(name string) bool {
	return template.HasWord(path.Base(path.Dir(name))+"/"+path.Base(name), "agent", "agents", "subagent", "subagents", "assistant",
		"assistants", "prompt", "prompts", "persona", "personas", "bot", "chatbot")
}

// isDefinitionName is true of the names that only an agent's definition has.
func isDefinitionName(name string) bool {
	return extension(name) == ".prompty" || tree.SyntaxOf(name) != tree.FrontMatter && isOneOf(stem(name), "agent", "rootagent")
}

// An evidence is what a file's bytes say before it is parsed.
type evidence uint8

const (
	noAgent evidence = iota
	maybeAgent
	surelyAgent // so a syntax error is worth a message
)

func scan(file *workspace.File) evidence {
	src := file.Text
	best := notPrompt
	for _, stem := range []string{"ystem", "rompt", "nstruction", "reamble", "ersona", "SYSTEM", "INSTRUCTION"} {
		for key := range keysWith(src, stem) {
			best = max(best, keyRole(key))
		}
	}
	hasKey := func(name string) bool {
		for key := range keysWith(src, name) {
			if key == name {
				return true
			}
		}
		return false
	}
	named := isAgentPath(file.Path)
	switch {
	case strings.Contains(src, n8nPrefix) && hasKey("nodes"):
		return surelyAgent
	case best == notPrompt && !hasKey("backstory") && path.Base(file.Path) != deepAgentFile:
		if strings.Contains(src, "system") && hasKey("role") && hasKey("messages") {
			return maybeAgent
		}
		return noAgent
	case isTemplated(src):
		return maybeAgent
	case best == systemPrompt && (named || hasKey("model")),
		named && (hasKey("model") || hasKey("backstory")):
		return surelyAgent
	case best == systemPrompt || named || hasKey("backstory") || strings.Contains(src, "odel") || hasKey("MODEL") || hasKey("tools") || hasKey("llm"):
		return maybeAgent
	}
	return noAgent
}

// keysWith yields the names that hold the stem and are written as keys.
func keysWith(src, stem string) iter.Seq[string] {
	isName := func(c byte) bool { return c|0x20-'a' < 26 || c == '_' || c == '-' }
	return func(yield func(string) bool) {
		for end := 0; ; {
			i := strings.Index(src[end:], stem)
			if i < 0 {
				return
			}
			start := end + i
			for end = start; end < len(src) && isName(src[end]); {
				end++
			}
			for start > 0 && isName(src[start-1]) {
				start--
			}
			after := strings.TrimLeft(src[end:], `"' `)
			if after != "" && strings.IndexByte(":=].", after[0]) >= 0 && !yield(src[start:end]) {
				return
			}
		}
	}
}

// isTemplated is true of a file, such as a Helm chart's, that is data only once rendered.
func isTemplated(src string) bool {
	return strings.Contains(src, "\n{{") || strings.Contains(src, "\n{%") || strings.Contains(src, " .Values.") || strings.HasPrefix(src, "{{")
}

func isSchemaOrPipeline(root *tree.Node) bool {
	return root.First("openapi", "swagger", "asyncapi") != nil || root.Get("jobs") != nil && root.Get("on") != nil ||
		root.Get("runs", "using") != nil || strings.Contains(root.Get("$schema").Text(), "json-schema.org")
}

// modelOf reads a model id, alone or in a map. A label such as "Model" is none.
func modelOf(n *tree.Node) string {
	model := field(n, "model", "modelid", "modelname", "llm", "llmconfig", "modelconfig")
	for model.Kind() == tree.Map {
		model = field(model, "model", "modelid", "modelname", "id", "name", "value", "azuredeployment", "configuration")
	}
	id := model.Text()
	if strings.ContainsAny(id, " \n{$<") || !strings.ContainsAny(id, "0123456789-/:") && !slices.Contains([]string{"sonnet", "opus", "haiku"}, id) {
		return ""
	}
	return id
}

// addressesModel reports whether prose opens by telling its reader who they are
// or what they do, as a prompt does and a label or a manual does not.
func addressesModel(prose string) bool {
	prose = prose[:min(len(prose), 2000)]
	for line := range strings.Lines(prose) {
		line = strings.TrimLeft(line, " \t#*->=")
		for _, opener := range []string{"Your role", "Your task", "Your job", "Your goal", "Act as", "你是", "您是", "你的任务", "あなたは"} {
			if strings.HasPrefix(line, opener) {
				return true
			}
		}
		rest, found := strings.CutPrefix(line, "You ")
		verb, _, _ := strings.Cut(rest, " ")
		if found && !slices.Contains([]string{"can", "may", "might", "could", "need", "should", "don't", "were", "also"}, verb) ||
			strings.HasPrefix(line, "You're ") || strings.Contains(line, ". You are a") {
			return true
		}
	}
	return false
}
