//go:build conformance

package audit_test

import (
	"path/filepath"
	"testing"

	"github.com/ctxls/ctxls/conformance/rig"
	"github.com/ctxls/ctxls/internal/audit"
)

func TestPi(t *testing.T) {
	s := newStory(t, rig.Pi)
	s.logsSide = true
	s.run(args(), turn{prompt: 20_000, miss: audit.FirstTurn, call: call("read", "path", "big.txt")}, turn{prompt: 32_000})
	s.run(args("-c"), turn{prompt: 32_100, miss: audit.Unknown})
	tools := []string{"-c", "--tools", "read,bash,grep"}
	s.run(args(tools...), turn{prompt: 32_200, miss: audit.ToolsChanged})
	system := append(tools, "--append-system-prompt", "Be brief.")
	s.run(args(system...), turn{prompt: 32_300, miss: audit.System})
	thinking := append(system, "--thinking", "high")
	s.run(args(thinking...), turn{prompt: 32_400, miss: audit.Settings})
	s.write(s.home, ".pi/agent/settings.json", `{"compaction": {"keepRecentTokens": 1}}`)
	s.run(args(thinking...), turn{prompt: 995_000})
	s.run(args(thinking...), turn{prompt: 9_000, miss: audit.Compaction})
	forked, _ := filepath.Glob(filepath.Join(s.home, ".pi/agent/sessions/*/*.jsonl"))
	s.run(args(append([]string{"--fork", forked[0]}, thinking[1:]...)...), turn{prompt: 9_100})
	s.check("read", true)
}

func TestClaudeCode(t *testing.T) {
	s := newStory(t, rig.ClaudeCode)
	read := call("Read", "file_path", filepath.Join(s.root, "big.txt"))
	s.run(args(), turn{prompt: 20_000, miss: audit.FirstTurn, call: read}, turn{prompt: 36_000})
	s.run(args("-c"), turn{prompt: 36_100, miss: audit.Unknown})
	s.run(args("-c", "--disallowedTools=Write"), turn{prompt: 36_200, miss: audit.ToolsChanged})
	effort := args("-c", "--disallowedTools=Write", "--effort", "low")
	s.run(effort, turn{prompt: 36_300, miss: audit.Settings})
	s.run(rig.Session{Args: effort.Args, Prompt: "/compact"})
	s.run(effort, turn{prompt: 21_000, miss: audit.Compaction})
	s.run(args(append(effort.Args, "--fork-session")...), turn{prompt: 21_100})
	s.check("Read", true)
}

func TestCodex(t *testing.T) {
	s := newStory(t, rig.Codex)
	resume := func(settings ...string) rig.Session {
		var list []string
		for _, setting := range settings {
			list = append(list, "-c", setting)
		}
		return args(append(list, "resume", "--last")...)
	}
	s.run(args(), turn{prompt: 20_000, miss: audit.FirstTurn, call: call("exec_command", "cmd", "cat big.txt")}, turn{prompt: 32_000})
	s.run(resume(), turn{prompt: 32_100, miss: audit.Unknown})
	const effort, tools = `model_reasoning_effort="high"`, "features.sleep_tool=false"
	s.run(resume(effort), turn{prompt: 32_200, miss: audit.Settings})
	s.run(resume(effort, tools), turn{prompt: 32_300, miss: audit.ToolsChanged})
	// Codex asks for the summary in a turn of the conversation.
	s.run(resume(effort, tools, "model_auto_compact_token_limit=25000"), turn{prompt: 32_400}, turn{prompt: 21_000, miss: audit.Compaction})
	s.check("exec_command", true)
}

// Gemini CLI logs neither its tools nor its system prompt.
func TestGeminiCLI(t *testing.T) {
	s := newStory(t, rig.GeminiCLI)
	s.run(args(), turn{prompt: 20_000, miss: audit.FirstTurn, call: call("read_file", "file_path", "big.txt")}, turn{prompt: 32_000})
	resume := args("--resume", "latest")
	s.run(resume, turn{prompt: 32_100, miss: audit.Unknown})
	s.run(resume, turn{prompt: 900_000, call: call("update_topic", "title", "t")}, turn{prompt: 21_000, miss: audit.Compaction})
	resume.Model = "gemini-2.5-pro"
	s.run(resume, turn{prompt: 21_100, miss: audit.Settings})
	s.check("read_file", false)
}
