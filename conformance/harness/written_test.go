package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/conformance/rig"
	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
)

func writtenProjects() []project {
	return slices.Concat(
		of(rig.ClaudeCode, claudeProjects()), of(rig.Codex, codexProjects()), of(rig.GeminiCLI, geminiProjects()),
		of(rig.Pi, piProjects()), of(rig.OpenCode, openCodeProjects()))
}

func of(h *rig.Harness, projects []project) []project {
	for i := range projects {
		projects[i].harness = h
	}
	return projects
}

func merged(all ...files) files {
	sum := files{}
	for _, some := range all {
		maps.Copy(sum, some)
	}
	return sum
}

// page is a skill or a subagent, with further lines of front matter.
func page(name, description string, more ...string) string {
	return strings.Join(slices.Concat([]string{"---", "name: " + name, "description: " + description}, more, []string{"---", "Body of zq-" + name, ""}), "\n")
}

// chain is files that each import the next.
func chain(length int) files {
	links := files{}
	for i := 1; i <= length; i++ {
		links[fmt.Sprint("hop", i, ".md")] = fmt.Sprint("zq", i, " @hop", i+1, ".md\n")
	}
	return links
}

func hooks(events ...string) string {
	var fields []string
	for _, event := range events {
		fields = append(fields, fmt.Sprintf(`%q: [{"hooks": [{"type": "command", "command": "echo hook"}]}]`, event))
	}
	return `"hooks": {` + strings.Join(fields, ", ") + "}"
}

// mcpCommand starts a server from a project's root: the live test puts a link to
// itself beside the project.
const mcpCommand = "../server"

func stdio(name string, more ...string) string {
	return fmt.Sprintf(`{%s}`, strings.Join(append(more, fmt.Sprintf(`"command": %q, "args": ["mcp", %q]`, mcpCommand, name)), ", "))
}

func mcpServer(name string) snapshot.Server {
	server := snapshot.Server{Name: name, Instructions: "How to use " + name + ",\non two lines."}
	for _, tool := range []string{"search", "get-item"} {
		server.Tools = append(server.Tools, snapshot.Tool{
			Name: tool, Description: "Does <" + tool + "> in zq-" + name + ", é",
			InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"},"at":{"type":"number"}},"required":["query"]}`),
		})
	}
	return server
}

// mcpSnapshot is what `ctxls tools` would write for the servers of a config file.
func mcpSnapshot(source string, names ...string) files {
	var servers []snapshot.Server
	for _, name := range names {
		server := mcpServer(name)
		server.Sources = []string{source}
		servers = append(servers, server)
	}
	data, err := snapshot.Encode(servers)
	if err != nil {
		panic(err)
	}
	return files{snapshot.FileName: string(data)}
}

func codexProjects() []project {
	return []project{
		{
			name: "everything",
			files: merged(mcpSnapshot(".codex/config.toml", "wiki"), files{
				"AGENTS.md": "---\nzq: 1\n---\n<!-- zq2 -->\n@docs.md\n\n", "docs.md": "zq3", "CLAUDE.md": "zq4",
				".codex/config.toml": "developer_instructions = \" zq5 ${HOME}\\n\"\n[agents.tester]\ndescription = \"zq6\"\n" +
					"[mcp_servers.wiki]\ncommand = \"" + mcpCommand + "\"\nargs = [\"mcp\", \"wiki\"]\n",
				".codex/hooks.json":                   "{" + hooks("SessionStart") + "}",
				".codex/agents/review.toml":           "name = \"review\"\ndescription = \" zq7\\n\"\ndeveloper_instructions = \"zq8\"\n",
				".codex/skills/b/SKILL.md":            page("zq-b", "zq9"),
				".agents/skills/a/SKILL.md":           page("zq-a", "Use when: zq10"),
				".agents/skills/a/in/SKILL.md":        page("zq-in", "zq11"),
				".agents/skills/c/SKILL.md":           page("zq-c", "zq12"),
				".agents/skills/c/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
				".agents/skills/bom/SKILL.md":         "\uFEFF" + page("zq-bom", "zq13"),
				".agents/skills/bad/SKILL.md":         page("zq-bad", "\"a\" b: c\n  more"),
			}),
			user: files{".codex/AGENTS.md": "\nzq14\n", ".agents/skills/mine/SKILL.md": page("zq-0", "zq15"), ".codex/skills/old/SKILL.md": page("zq-1", "zq16")},
			edits: []files{
				{".codex/skills/b/SKILL.md": page("zq-b", "another description")},
				{".codex/agents/review.toml": "name = \"review\"\ndescription = \"zq17\"\ndeveloper_instructions = \"zq8\"\n"},
			},
		},
		{
			name: "over-the-cap", start: "a/b",
			files: files{"AGENTS.md": "zq1\n" + filler(20_000), "a/AGENTS.md": "zq2\n" + filler(20_000) + "zq3", "a/b/AGENTS.md": "zq4"},
			edits: []files{{"a/b/AGENTS.md": "zq5"}},
		},
		{
			name: "settings", start: "a/b",
			files: files{
				".codex/config.toml": "project_doc_max_bytes = 21\nproject_doc_fallback_filenames = [\"TEAM.md\"]\nmodel_instructions_file = \"base.md\"\n",
				".codex/base.md":     " zq1\n", "AGENTS.md": "\uFEFFzq2\r\n", "a/AGENTS.override.md": " \n", "a/AGENTS.md": "zq3", "a/b/TEAM.md": "zq4 \xff 宽宽宽宽 zq5",
			},
		},
		{name: "user-only", files: files{}, user: files{".codex/AGENTS.override.md": "zq1\n", ".codex/AGENTS.md": "zq2"}},
	}
}

func geminiProjects() []project {
	return []project{
		{
			name: "everything",
			files: merged(chain(7), mcpSnapshot(".gemini/settings.json", "wiki", "files"), files{
				"GEMINI.md": "zq-a @hop1.md\n@someone, @docs @docs/x.md. @docs/x.md/y @../out.md @https://example.com/a\n@docs/x.md @docs/x.md @GEMINI.md ``@docs/x.md\n",
				"docs/x.md": "\uFEFFzq-x\r\n", "AGENTS.md": "zq-b", "CLAUDE.md": "zq-c",
				".gemini/settings.json": `{"context": {"fileName": ["AGENTS.md"]}, "skills": {"disabled": ["off"]}, ` + hooks("SessionStart") +
					`, "mcpServers": {"wiki": ` + stdio("wiki", `"excludeTools": ["search"]`) + `, "files": ` + stdio("files", `"includeTools": ["search"]`) + `}, "mcp": {"excluded": ["files"]}}`,
				".gemini/skills/a/SKILL.md": page("a:b", `"zq-d <&>\n\n\n\nend"`), ".gemini/skills/off/SKILL.md": page("off", "zq-e"),
				".gemini/skills/same/SKILL.md": page("same", "zq-f"), ".agents/skills/same/SKILL.md": page("same", "zq-g"),
			}),
			user:  files{".gemini/GEMINI.md": "zq-h\n\n\n\n@more.md\n", ".gemini/more.md": "zq-i\n", ".gemini/agents/helper.md": page("helper", "zq-j")},
			edits: []files{{"hop6.md": "past the last hop"}, {"hop5.md": "zq-k"}},
		},
		{
			name: "system-file",
			files: files{
				".gemini/.env": "GEMINI_SYSTEM_MD=1\n", ".gemini/skills/a/SKILL.md": page("a", "zq1"),
				".gemini/system.md":     " zq2 ${AgentSkills} zq3 ${read_file_ToolName} ${HOME}\n\n\n\nzq4\n",
				".gemini/settings.json": `{"context": {"importFormat": "flat", "includeDirectoryTree": false}}`,
				"GEMINI.md":             "zq5 @a.md @b.md @none.md\n", "a.md": "zq6 @b.md\n", "b.md": "zq7\n",
			},
		},
	}
}

func piProjects() []project {
	return []project{
		{
			name: "everything",
			files: merged(mcpSnapshot(".pi/mcp.json", "wiki", "files"), files{
				"AGENTS.md": "\uFEFFzq1 @x.md\r\n", "CLAUDE.md": "zq2", ".pi/APPEND_SYSTEM.md": "zq3 ${HOME}\n",
				".pi/mcp.json":          `{"mcpServers": {"wiki": ` + stdio("wiki", `"exposure": "direct"`, `"toolExposure": {"get-*": "hidden"}`) + `, "files": ` + stdio("files", `"enabled": false`) + `}}`,
				".pi/settings.json":     `{"skills": ["../extra"], "defaultTools": ["+grep"]}`,
				".pi/skills/b/SKILL.md": page("b", `"zq4 <&>'\""`), ".pi/skills/b/in/SKILL.md": page("in", "zq5"), ".pi/skills/flat.md": page("flat", "zq6"),
				".pi/skills/colon/SKILL.md": page("colon", "Use when: zq7"), "extra/e/SKILL.md": page("e", "zq8"),
				".agents/skills/b/SKILL.md": page("b", "zq9"), ".agents/skills/flat.md": page("top", "zq10"), ".agents/skills/g/loose.md": page("loose", "zq11"),
			}),
			user:  files{".pi/agent/AGENTS.md": "zq12\n", ".pi/agent/skills/u/SKILL.md": page("u", "zq13"), ".agents/skills/a/SKILL.md": page("a", "zq14"), "../AGENTS.md": "zq15"},
			edits: []files{{"CLAUDE.md": "shadowed"}, {".pi/settings.json": `{"skills": ["../extra"]}`}},
		},
		{
			name: "indirect-servers",
			files: merged(mcpSnapshot(".pi/mcp.json", "wiki", "files"), files{
				".pi/mcp.json": `{"mcpServers": {"wiki": ` + stdio("wiki") + `, "files": ` + stdio("files", `"exposure": "deferred"`) + `}}`,
			}),
		},
		{
			name: "own-prompt", start: "app",
			files: files{"app/.pi/SYSTEM.md": "zq1\n", ".pi/APPEND_SYSTEM.md": "zq2", "CLAUDE.md": "zq3", "app/AGENTS.override.md": "", "app/AGENTS.md": "zq4"},
		},
	}
}

func openCodeProjects() []project {
	agents := files{
		"AGENTS.md":                  "zq-a\n",
		".opencode/agents/review.md": "---\ndescription: Use when: zq-b\nmode: subagent\n---\n\nzq-c {env:HOME}\n",
		".opencode/agent/lead.md":    "---\ndescription: zq-d\nmode: primary\n---\nzq-e\n",
		".claude/skills/a/SKILL.md":  page("a", "zq-f <&>"),
	}
	return []project{
		{
			name: "everything",
			files: merged(agents, mcpSnapshot("opencode.jsonc", "wiki"), files{
				"opencode.jsonc": `{
  // A comment.
  "instructions": ["docs/*.md", "AGENTS.md", "one.md"],
  "agent": {"build": {"prompt": "zq1 {file:./prompt.txt} {env:LANG} zq2"}, "helper": {"description": "zq3", "prompt": "zq4"}},
  "permission": {"skill": {"secret-*": "deny"}, "wiki_search": "deny"},
  "mcp": {"wiki": {"type": "local", "command": ["` + mcpCommand + `", "mcp", "wiki"]}},
}`,
				"prompt.txt": " zq5\n", "docs/a.md": "zq6\n", "docs/b.md": "\uFEFFzq7", "docs/c.md": "", "docs/in/d.md": "zq8", "one.md": "zq9", "CLAUDE.md": "zq10",
				".opencode/skills/s/SKILL.md": page("secret-plan", "zq11"), ".opencode/skill/z/SKILL.md": page("Zed", "zq12"),
			}),
			user:  files{".claude/CLAUDE.md": "zq13\n"},
			edits: []files{{"prompt.txt": "zq5"}},
		},
		{name: "subagent", files: agents, subagent: "review"},
	}
}
