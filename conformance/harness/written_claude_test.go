package harness

import (
	"fmt"
	"strings"
)

const sonnet = "claude-sonnet-4-6"

func claudeProjects() []project {
	const settings = `"enableAllProjectMcpServers": true, "outputStyle": "Terse", "claudeMdExcludes": ["**/excluded.md"], "skillOverrides": {"bare": "name-only", "off": "off"}`
	everything := merged(mcpSnapshot(".mcp.json", "wiki", "my.files"), files{
		"CLAUDE.md": "zq1 @docs/a.md\n", "docs/a.md": "zq2", ".claude/CLAUDE.md": "zq3", "CLAUDE.local.md": "zq4", "AGENTS.md": "zq5",
		".claude/rules/a.md": "zq6", ".claude/rules/in/b.md": "---\nglobs: src/**\n---\nzq7", ".claude/rules/excluded.md": "zq8",
		".claude/rules/scoped.md": "---\npaths: src/**\n---\nzq9 @../../docs/b.md", "docs/b.md": "zq10",
		".claude/rules/broken.md": "---\npaths:\n  - **/*.ts\n---\nzq11", ".claude/rules/c.mdc": "zq12",
		".claude/settings.json":                 "{" + settings + ", " + hooks("SessionStart", "UserPromptSubmit") + "}",
		".mcp.json":                             `{"mcpServers": {"wiki": ` + stdio("wiki") + `, "my.files": ` + stdio("my.files", `"alwaysLoad": true`) + "}}",
		".claude/output-styles/style.md":        page("Terse", "zq13"),
		".claude/skills/folder/SKILL.md":        page("other", `"  zq14 <b>\n\n x\t\u200b"`, "when_to_use: zq15"),
		".claude/skills/bare/SKILL.md":          page("bare", "zq16"),
		".claude/skills/off/SKILL.md":           page("off", "zq17"),
		".claude/skills/long/SKILL.md":          page("long", strings.Repeat("zq<宽", 600)),
		".claude/skills/plain/SKILL.md":         "\n## zq18 " + strings.Repeat("w", 120) + "\n",
		".claude/skills/bad/SKILL.md":           page("bad", "zq19: a\n  more"),
		".claude/skills/dashes/SKILL.md":        page("dashes", "zq20 --- zq21"),
		".claude/skills/a/deep/SKILL.md":        page("deep", "zq22"),
		".claude/commands/git/commit.md":        page("renamed", "zq23", "argument-hint: [a] [b]"),
		".claude/commands/Ask.md":               "zq24 $ARGUMENTS",
		".claude/agents/review.md":              page("review", `zq25\nnext`, "tools: Read Bash(git add, x), Skill", "memory: project"),
		".claude/agents/in/all.md":              page("Zed", "zq26", "disallowedTools: [Write, Edit]"),
		".claude/agents/unreadable.md":          page("unreadable", "zq27: a\n\n<example>\nContext: b\n</example>"),
		".claude/agent-memory/review/MEMORY.md": "zq28\n",
	})
	user := files{
		".claude/CLAUDE.md": "zq29 @~/more.md", "more.md": "zq30", ".claude/rules/mine.md": "zq31", ".claude/skills/z/SKILL.md": page("z", "zq32"),
		".claude/projects/SLUG/memory/MEMORY.md": "zq33\n\nzq34\n", "../CLAUDE.md": "zq35",
	}
	withSetting := func(setting string) files { return files{".claude/settings.json": "{" + setting + "}"} }
	return []project{
		{name: "everything", files: everything, user: user},
		{name: "everything-sonnet", files: everything, model: sonnet},
		{name: "subagent", files: everything, subagent: "review"},
		{name: "subagent-sonnet", files: everything, subagent: "Zed", model: sonnet},
		{
			name: "edits",
			files: files{
				"CLAUDE.md": "zq1\n\n<!-- a note -->\n", ".claude/settings.json": "{}",
				".claude/skills/a/SKILL.md": page("a", "zq2"), ".claude/rules/a.md": "---\npaths: src/**\n---\nzq3",
			},
			edits: []files{
				{"CLAUDE.md": "zq1\n\n<!-- another note -->\n\n"},
				{".claude/skills/a/SKILL.md": page("a", "zq2") + "More.\n", ".claude/rules/a.md": "---\npaths: lib/**\n---\nzq4"},
				{".claude/skills/a/SKILL.md": page("a", "zq5")},
				withSetting(`"permissions": {"allow": ["Bash(ls)"], "deny": ["Bash(rm:*)"]}, "env": {"OTHER": "1"}`),
				withSetting(`"permissions": {"deny": ["WebFetch"]}`),
				withSetting(`"env": {"CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS": "50000"}`),
				withSetting(`"env": {"CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS": "60000"}`),
				withSetting(`"language": "French"`),
				withSetting(`"language": "French", "autoMemoryEnabled": false`),
				withSetting(`"includeGitInstructions": false`),
				withSetting(`"includeGitInstructions": false, "disableAllHooks": true, ` + hooks("SessionStart")),
				withSetting(`"env": {"ENABLE_PROMPT_CACHING_1H": "1", "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1"}`),
			},
		},
		{
			name: "all-tools-declared",
			files: merged(mcpSnapshot(".mcp.json", "wiki"), files{".mcp.json": `{"mcpServers": {"wiki": ` + stdio("wiki") + "}}"},
				withSetting(`"enableAllProjectMcpServers": true, "env": {"ENABLE_TOOL_SEARCH": "false", "DISABLE_PROMPT_CACHING": "1"}`)),
		},
		{
			name: "links-and-hops",
			files: merged(chain(6), files{
				"AGENTS.md": "zq-a @AGENTS.md @d/link.md @hop1.md @a\\ b.md", "a b.md": "zq-b", "x/real.md": "zq-c @n.md", "x/n.md": "zq-d", "d/n.md": "zq-e",
				"shared/r.md": "zq-f", "lib/s/SKILL.md": page("s", "zq-g"),
			}),
			links: files{"CLAUDE.md": "AGENTS.md", "d/link.md": "../x/real.md", ".claude/rules/shared": "../../shared", ".claude/skills/s": "../../lib/s"},
		},
		{
			name: "agents-file-from-a-subfolder", start: "app",
			files: files{
				"AGENTS.md": "zq1 @outer.md @app/inner.md", "outer.md": "zq2", "app/inner.md": "zq3", "CLAUDE.md": "<!-- none -->\n", "app/AGENTS.md": "zq4",
				".claude/skills/a/SKILL.md": page("a", "zq5"), "app/.claude/skills/a/SKILL.md": page("a", "zq6"), ".claude/agents/b.md": page("b", "zq7"),
			},
		},
		{name: "opus-4-7", files: files{"CLAUDE.md": "zq1", ".claude/skills/a/SKILL.md": page("a", "zq2")}, model: "claude-opus-4-7"},
		{name: "extensions", files: importsByExtension()},
		{name: "over-the-listing-budget", files: manySkills(20), model: sonnet},
		{name: "a-larger-listing-budget", files: merged(manySkills(30), withSetting(`"skillListingBudgetFraction": 0.0125`)), model: sonnet},
	}
}

func importsByExtension() files {
	all := files{}
	for i, extension := range strings.Fields(`MD txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts
		py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config
		properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm
		ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock log diff patch
		bin svg mdc mdx markdown jsonc jsonl tsv tf prisma mod nix example`) {
		all["CLAUDE.md"] += "@f." + extension + " "
		all["f."+extension] = fmt.Sprint(canary, i)
	}
	return all
}

func manySkills(count int) files {
	all := files{}
	for i := range count {
		name := fmt.Sprintf("s%02d", i)
		all[".claude/skills/"+name+"/SKILL.md"] = page(name, canary+strings.Repeat([]string{"long ", "宽é ", "x"}[i%3], 55)+".")
	}
	return all
}
