package harness

import "strings"

// This file holds the figures that a new release of a harness may change. They
// were measured on 2027-01-02 in requests from Claude Code 2.1.358, Codex 0.177.4,
// Gemini CLI 0.72.0, Pi 1.11.0 and OpenCode 1.19.5. Sizes are bytes.

// sized is a built-in entry of a sorted list.
type sized struct {
	name  string
	bytes int
}

const (
	claudeImportHops       = 4
	claudeFileLimit        = 4 << 20
	claudeMemoryLines      = 200
	claudeDescriptionLimit = 1536
	claudeServerTextLimit  = 4096
	// claudeListingShare is the share of the context window for the list of
	// skills, and claudeBuiltInListing what the built-in skills take of it.
	claudeListingShare      = 0.01
	claudeBuiltInListing    = 6316
	claudeUsualToolBytes    = 1700
	claudeMainOnlyToolBytes = 15_000
	claudeReadLimit         = "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS"

	claudeImportExtensions = " .md .txt .text .json .yaml .yml .toml .xml .csv .html .htm .css .scss .sass .less" +
		" .js .ts .tsx .jsx .mjs .cjs .mts .cts .py .pyi .pyw .rb .erb .rake .go .rs .java .kt .kts .scala" +
		" .c .cpp .cc .cxx .h .hpp .hxx .cs .swift .sh .bash .zsh .fish .ps1 .bat .cmd .env .ini .cfg .conf .config" +
		" .properties .sql .graphql .gql .proto .vue .svelte .astro .ejs .hbs .pug .jade .php .pl .pm .lua .r .dart" +
		" .ex .exs .erl .hrl .clj .cljs .cljc .edn .hs .lhs .elm .ml .mli .f .f90 .f95 .for .cmake .make .makefile" +
		" .gradle .sbt .rst .adoc .asciidoc .org .tex .latex .lock .log .diff .patch "
)

// A claudeLayout is what differs by model in Claude Code's request.
type claudeLayout struct {
	systemBytes, toolBytes int
	// listingBudget is the characters that the list of skills may take.
	listingBudget int
	// notesFirst means that hook output and the catalogues precede the memory.
	notesFirst bool
}

func claudeLayoutOf(model string) claudeLayout {
	base, longWindow := strings.CutSuffix(model, "[1m]")
	id := lookUp(base).ID
	has := func(prefix string) bool { return strings.HasPrefix(id, prefix) }
	switch {
	case has("claude-opus-4-8"):
		return claudeLayout{6_700, 31_700, 30_000, false}
	case has("claude-3"), has("claude-opus-4"), has("claude-sonnet-4"), has("claude-haiku-4"):
		if longWindow {
			return claudeLayout{28_200, 47_600, 40_000, true}
		}
		return claudeLayout{28_200, 47_600, 8_000, true}
	case id == "claude-sonnet-5":
		return claudeLayout{28_100, 47_600, 30_000, false}
	case has("claude-sonnet"):
		return claudeLayout{8_200, 31_700, 30_000, false}
	case has("claude-haiku"):
		return claudeLayout{9_600, 31_700, 30_000, false}
	case has("claude-fable"):
		return claudeLayout{11_500, 31_700, 30_000, false}
	default:
		return claudeLayout{7_000, 31_700, 30_000, false}
	}
}

// claudeAlias gives the model that a name stands for, and "" for the parent's.
func claudeAlias(name string) string {
	switch strings.TrimSuffix(name, "[1m]") {
	case "opus", "default":
		return "claude-opus-5-6"
	case "sonnet", "opusplan":
		return "claude-sonnet-5-6"
	case "haiku":
		return "claude-haiku-5-5"
	case "fable":
		return "claude-fable-5-2"
	case "inherit":
		return ""
	}
	return name
}

func claudeTools() []string {
	return strings.Fields("Agent Bash CronCreate CronDelete CronList Edit EnterWorktree ExitWorktree ListAgents Monitor NotebookEdit " +
		"Read ReportFindings ScheduleWakeup SendMessage Skill TaskStop ToolSearch WebFetch WebSearch Workflow Write")
}

func claudeBuiltInAgents() []sized {
	return []sized{{"claude", 132}, {"Explore", 539}, {"general-purpose", 309}, {"Plan", 364}, {"statusline-setup", 110}}
}

func claudeLimits() []limit {
	return []limit{
		{keys: []string{"env", claudeReadLimit}, usual: 25_000},
		{keys: []string{"env", "MAX_MCP_OUTPUT_TOKENS"}, usual: 25_000},
		{keys: []string{"env", "BASH_MAX_OUTPUT_LENGTH"}, usual: 30_000},
	}
}

const (
	codexModel         = "gpt-6.3-astra"
	codexToolBytes     = 22_700
	codexPromptBytes   = 18_100
	codexDocBytes      = 32_768
	codexSkillDepth    = 6
	codexSkillNameSize = 64
)

func codexLimits() []limit {
	return []limit{{keys: []string{"tool_output_token_limit"}, usual: 10_000}}
}

const (
	geminiModel      = "gemini-3.1-pro-preview"
	geminiToolBytes  = 15_700
	geminiImportHops = 5
	// The built-in prompt lies ahead of and after the catalogues.
	geminiOpeningBytes = 14_300
	geminiClosingBytes = 14_400
)

func geminiLimits() []limit {
	return []limit{{keys: []string{"tools", "truncateToolOutputThreshold"}, usual: 40_000, zeroLifts: true}}
}

const (
	piPromptBytes    = 2_400
	piUsualToolBytes = 800
	piCodemodeBytes  = 1_900
)

const openCodePromptBytes = 8_200

func openCodeTools() []sized {
	return []sized{
		{"bash", 5_300}, {"edit", 2_000}, {"glob", 1_100}, {"grep", 1_200}, {"read", 1_800},
		{"skill", 700}, {"task", 3_200}, {"todowrite", 2_700}, {"webfetch", 1_300}, {"write", 1_000},
	}
}

func openCodeBuiltInAgents() []sized { return []sized{{"explore", 500}, {"general", 165}} }

func openCodeLimits() []limit {
	return []limit{
		{keys: []string{"tool_output", "max_lines"}, usual: 2_000},
		{keys: []string{"tool_output", "max_bytes"}, usual: 51_200},
	}
}
