package code_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

func hashOf(t *testing.T, name, source string) assemble.Hash {
	t.Helper()
	view := workspace.Open("/project", workspace.Options{FS: fstest.MapFS{name: {Data: []byte(source)}}}).View()
	for _, set := range code.Read(view, facts.Options{Config: config.Default()}) {
		if len(set.Agents) > 0 {
			return set.Agents[0].Hash()
		}
	}
	t.Fatalf("no agent in\n%s", source)
	return ""
}

func TestHashFollowsEditsToCode(t *testing.T) {
	sources := map[string]string{
		"agent.py": `from datetime import datetime
from langchain.agents import create_agent
from langchain_core.tools import tool
@tool
def find(words: list[str], most: int = 3):
    """Find."""
    return []
agent = create_agent("openai:gpt-4.1", tools=[find], system_prompt=f"You help. It is {datetime.now():%Y-%m-%d}.")`,
		"agent.ts": `import { generateText, tool } from "ai";
const schema = z.object({ padding: z.string().describe("` + strings.Repeat("word ", 200) + `"), last: z.string().describe("The end") });
const find = tool({ description: "Find.", inputSchema: schema });
export const ask = (prompt) => generateText({ model: "m", system: "You help.", tools: { find }, prompt });`,
	}
	for _, c := range []struct {
		file, from, to string
		changes        bool
	}{
		{"agent.py", "%Y-%m-%d", "%d/%m/%Y", true},
		{"agent.py", "= 3", "= 4", true},
		{"agent.py", "list[str]", "list[int]", true},
		{"agent.py", "@tool\n", "@tool(\"search\")\n", true},
		{"agent.py", "@tool\n", "@tool(description=\"Search.\")\n", true},
		{"agent.py", "most: int = 3", "\n    most: int=3,  # a comment\n", false},
		{"agent.py", "return []", "return [1]", false},
		{"agent.ts", "The end", "The finish", true},
		{"agent.ts", "{ find }", "{ search: find }", true},
		{"agent.ts", `"The end"`, "\n// a comment\n'The end'", false},
	} {
		source := sources[c.file]
		if changed := hashOf(t, c.file, source) != hashOf(t, c.file, strings.Replace(source, c.from, c.to, 1)); changed != c.changes {
			t.Errorf("%q to %q: the hash changed: %v", c.from, c.to, changed)
		}
	}
}

func TestSecretsAreNotShown(t *testing.T) {
	got := prefixes(t, map[string]string{".env": "KEY=hunter2", "agent.py": `from openai import OpenAI
def ask(question):
    tools = [{"type": "mcp", "server_label": "docs", "headers": {"Authorization": "hunter2"}}, Server(env={"KEY": "hunter2"})]
    return OpenAI().responses.create(model="gpt-4.1", tools=tools, instructions="You help. " + open(".env").read(), input=question)`})["ask"]
	if strings.Contains(got, "hunter2") || !strings.Contains(got, "docs") {
		t.Errorf("the prefix is %s", got)
	}
}
