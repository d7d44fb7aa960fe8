package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/template"
)

// isLoosePrompt reports whether a text file's name or place suggests a prompt.
func isLoosePrompt(name string) bool {
	ext := extension(name)
	if isTemplateExtension(ext) {
		inner := extension(name[:len(name)-len(ext)])
		return inner == "" || isProseExtension(inner) || inner == ".prompt" || inner == ".xml"
	}
	if !isProseExtension(ext) {
		return false
	}
	lower := strings.ToLower(name)
	if !slices.ContainsFunc([]string{"prompt", "template", "persona", "system"}, func(s string) bool { return strings.Contains(lower, s) }) ||
		isOneOf(stem(name), "readme", "changelog", "agents", "claude", "gemini", "skill") {
		return false
	}
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isPromptFolder) || isSystemName(name)
}

func isPromptFolder(name string) bool {
	return isOneOf(name, "prompt", "prompts", "template", "templates", "prompttemplates", "systemprompts", "personas")
}

func isSystemName(name string) bool {
	return isOneOf(stem(name), "system") || template.HasWord(path.Base(name), "system") && template.HasWord(path.Base(name), "prompt", "message", "instructions")
}

// readLoosePrompt reads a file that nothing is known to load. It is an agent only
// if it is plainly a system prompt and has a slot that varies.
func (r *reader) readLoosePrompt() {
	name := r.file.Path
	if !addressesModel(r.file.Text) {
		return
	}
	p := fileProse(r.file, 0, len(r.file.Text), template.Plain)
	folders := strings.Split(strings.ToLower(path.Dir(name)), "/")
	isSystem := isSystemName(name) || template.HasWord(stem(name), "system") && !template.HasWord(stem(name), "design", "file", "operating") ||
		slices.ContainsFunc(folders, func(folder string) bool { return isOneOf(folder, "system", "systemprompts") })
	if !isSystem || slices.ContainsFunc(folders, func(folder string) bool { return isOneOf(folder, "docs", "doc", "skills", "references") }) {
		r.instruct(p)
		return
	}
	b := r.newPrompt(r.newAgent("prompt file", nil, ""))
	b.agent.Partial = true
	b.system(path.Base(name), p.guess())
	b.offerSteady(nil)
	if b.slots == nil {
		r.set.Agents = nil
	}
}
