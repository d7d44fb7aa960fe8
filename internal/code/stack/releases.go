package stack

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/modules"
)

// The facts in this file are as of 2027-01-02. Orders and first versions were read
// in the published packages. Sizes are the bytes of captured requests: of a tool's
// compact JSON, and of a block without the author's text.

// A release is the deepagents package from one version on.
type release struct {
	since string
	// order is the default stack, outermost first, without what leaves the prefix alone.
	order []Kind
	model string
	text  guidance
	tools toolSizes
}

// guidance is the size of each built-in stretch of the system prompt.
type guidance struct{ base, filesystem, subagents, skills, memory int }

// toolSizes has zero for a tool that a release lacks.
type toolSizes struct{ ls, read, write, edit, remove, glob, grep, task int }

const (
	sonnet45 = "claude-sonnet-4-5-20250929"
	sonnet46 = "claude-sonnet-4-6"
)

var (
	memoryFirst  = []Kind{Todo, Memory, Skills, Filesystem, Subagents, Summarization, Caching, authorSlot}
	pythonTools3 = toolSizes{420, 1872, 555, 1105, 0, 686, 1300, 7516}
	pythonTools4 = toolSizes{420, 2336, 555, 1105, 0, 686, 1300, 7518}
	pythonTools7 = toolSizes{420, 1620, 683, 1038, 590, 1577, 2212, 1902}

	pythonReleases = []release{
		{"0", memoryFirst, sonnet45, guidance{110, 485, 2545, 1570, 4450}, pythonTools3},
		{"0.4.12", memoryFirst, sonnet46, guidance{1670, 1170, 2545, 1570, 4450}, pythonTools4},
		{"0.5.0", []Kind{Todo, Skills, Filesystem, Subagents, Summarization, authorSlot, Caching, Memory},
			sonnet46, guidance{2278, 1170, 2550, 1840, 5110}, pythonTools4},
		{"0.7.0", []Kind{Skills, Filesystem, Subagents, Summarization, authorSlot, Caching, Memory},
			sonnet46, guidance{skills: 1840, memory: 5110}, pythonTools7},
		{"0.7.22", []Kind{Filesystem, Subagents, Summarization, authorSlot, Skills, Caching, Memory},
			sonnet46, guidance{skills: 1840, memory: 5110}, pythonTools7},
	}

	scriptTools8  = toolSizes{484, 1869, 567, 1015, 0, 728, 1026, 7454}
	scriptTools12 = toolSizes{484, 1619, 769, 948, 676, 606, 1715, 1836}

	scriptReleases = []release{
		{"0", []Kind{Todo, Filesystem, Subagents, Summarization, Caching, Skills, Memory, authorSlot},
			sonnet45, guidance{110, 483, 2150, 1840, 4450}, scriptTools8},
		{"1.8.2", []Kind{Todo, Filesystem, Subagents, Summarization, Caching, Skills, cacheBreakpoint, Memory, authorSlot},
			sonnet45, guidance{110, 483, 2150, 1840, 4450}, scriptTools8},
		{"1.8.6", []Kind{Todo, Filesystem, Subagents, Summarization, Skills, authorSlot, Caching, cacheBreakpoint, Memory},
			sonnet45, guidance{110, 483, 2150, 1840, 4450}, scriptTools8},
		{"1.9.0", []Kind{Todo, Skills, Filesystem, Subagents, Summarization, authorSlot, Caching, cacheBreakpoint, Memory},
			sonnet46, guidance{1676, 649, 2150, 1920, 4450}, scriptTools8},
		{"1.12.0", []Kind{Skills, Filesystem, Subagents, Summarization, authorSlot, Caching, cacheBreakpoint, Memory},
			sonnet46, guidance{skills: 1920, memory: 4450}, scriptTools12},
		{"1.15.1", []Kind{Filesystem, Subagents, Summarization, authorSlot, Skills, Caching, cacheBreakpoint, Memory},
			sonnet46, guidance{skills: 1920, memory: 4450}, scriptTools12},
	}
)

// A feature is the first version of deepagents, in each language, that behaves
// in some way. Empty means that none does.
type feature struct{ python, javascript string }

var (
	// Memory follows a marker on the static prompt.
	memoryBehindMarker = feature{"0.5.0", "1.8.2"}
	// Memory is added to the end of the system prompt, not to its start.
	memoryAppended = feature{"0", "1.8.2"}
	// The memory argument puts a marker on the memory.
	memoryMarked = feature{"0.5.4", "1.8.2"}
	// An entry of the author's takes the place of the default one with its name.
	replacesByName = feature{"0.7.0", "1.11.0"}
	// Skills middleware of the author's takes its default place even without the skills argument.
	skillsKeepTheirPlace = feature{"0.7.23", "1.15.1"}
	// A string prompt and the built-in text after it are separate blocks, up to joinsAgain.
	splitsPrompt = feature{"", "1.9.0"}
	joinsAgain   = feature{"", "1.11.0"}
	hasProfiles  = feature{"0.5.4", "1.10.2"}
	// A blank line separates a memory file's path from its text.
	spacesMemory = feature{"0.6.2", ""}
	// A skill is listed with its licence and compatibility.
	annotatesSkills = feature{"0.4.0", "0"}
	// HTML comments are cut out of memory.
	stripsComments = feature{"0.6.3", ""}
	// A FilesystemBackend keeps every path under its root unless told otherwise.
	virtualByDefault = feature{"0.7.0", ""}
)

// marksPrefixSince is the version of langchain-anthropic from which its caching
// middleware marks the tools and the system prompt, as well as the conversation.
const marksPrefixSince = "1.4.0"

// profileSuffix is the size of the text that a deep agent adds for a model.
func profileSuffix(model string) int {
	switch model {
	case "claude-sonnet-4-6", "claude-haiku-4-5":
		return 1457
	case "claude-opus-4-7":
		return 2150
	case "gpt-5.1-codex", "gpt-5.2-codex", "gpt-5.3-codex":
		return 1168
	}
	return 0
}

// todoSizes are those of the todo list's guidance and tool, which come from
// langchain. JavaScript deepagents pinned an older langchain before 1.8.8.
func (d *Definition) todoSizes() (guidance, tool int) {
	if d.Deep && !d.has(feature{"0", "1.8.8"}) {
		return 1077, 12146
	}
	return 1376, 4308
}

// A Limit is an option of the filesystem middleware that caps what one call adds
// to the context. None or null removes the cap.
type Limit struct {
	Option  string
	Default int
}

// Limits are the caps on reads. JavaScript spells the options in camel case.
var Limits = []Limit{{"tool_token_limit_before_evict", 20_000}, {"grep_max_count", 1_000}}

// KindOf tells a library's middleware by the name of its class or function.
func KindOf(name string) Kind {
	switch name {
	case "AnthropicPromptCachingMiddleware", "anthropicPromptCachingMiddleware":
		return Caching
	case "MemoryMiddleware", "createMemoryMiddleware":
		return Memory
	case "SkillsMiddleware", "createSkillsMiddleware":
		return Skills
	case "TodoListMiddleware", "todoListMiddleware":
		return Todo
	case "FilesystemMiddleware", "createFilesystemMiddleware":
		return Filesystem
	case "SubAgentMiddleware", "createSubAgentMiddleware":
		return Subagents
	case "SummarizationMiddleware", "summarizationMiddleware", "create_summarization_middleware", "createSummarizationMiddleware":
		return Summarization
	case "LLMToolSelectorMiddleware", "llmToolSelectorMiddleware":
		return ToolSelector
	case "HumanInTheLoopMiddleware", "humanInTheLoopMiddleware", "PatchToolCallsMiddleware", "createPatchToolCallsMiddleware",
		"ModelCallLimitMiddleware", "modelCallLimitMiddleware", "ToolCallLimitMiddleware", "toolCallLimitMiddleware",
		"ModelRetryMiddleware", "modelRetryMiddleware", "ToolRetryMiddleware", "toolRetryMiddleware",
		"ModelFallbackMiddleware", "modelFallbackMiddleware", "ToolErrorMiddleware", "toolErrorMiddleware",
		"ContextEditingMiddleware", "contextEditingMiddleware", "PIIMiddleware", "piiMiddleware", "piiRedactionMiddleware",
		"LLMToolEmulator", "toolEmulatorMiddleware":
		return Inert
	}
	return Unknown
}

func atLeast(version, since string) bool {
	return since != "" && (version == "" || modules.Compare(version, since) >= 0)
}

func (d *Definition) since(f feature) string {
	if d.Language == ir.Python {
		return f.python
	}
	return f.javascript
}

func (d *Definition) has(f feature) bool { return atLeast(d.DeepAgents, d.since(f)) }

func (d *Definition) release() *release {
	releases := scriptReleases
	if d.Language == ir.Python {
		releases = pythonReleases
	}
	for i, r := range slices.Backward(releases) {
		if atLeast(d.DeepAgents, r.since) {
			return &releases[i]
		}
	}
	return &releases[0]
}

// marksPrefix reports whether the caching middleware marks the tools and the
// system prompt. JavaScript's marks only the conversation.
func (d *Definition) marksPrefix() bool {
	return d.Language == ir.Python && atLeast(d.Anthropic, marksPrefixSince)
}

// DefaultModel is the model of a deep agent that names none.
func (d *Definition) DefaultModel() string { return d.release().model }
