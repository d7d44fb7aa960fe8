package main

import (
	"encoding/json"
	"strings"
	"testing"
)

const faultyAgent = `model: claude-sonnet-4-6
system_prompt: You answer questions about billing. It is {{ now }}.
middleware: [memory, prompt_caching]
`

func TestGitAppliesWhatFixWouldWrite(t *testing.T) {
	files := map[string]string{
		"app/.ctxls.toml":      "",
		"app/é dir/agent.yaml": faultyAgent,
		"app/windows.yaml":     "\uFEFF" + strings.ReplaceAll(faultyAgent, "\n", "\r\n"),
		"app/unended.yaml":     strings.TrimSuffix(faultyAgent, "\n"),
	}
	enter(t, files)
	commit(t)
	git(t, ctxls("", "check", "app", "--diff", "--unsafe-fixes").stdout, "apply", "--whitespace=nowarn")
	applied := git(t, "", "diff")
	git(t, "", "checkout", "-q", ".")

	if o := ctxls("", "check", "app", "--fix", "--unsafe-fixes"); o.code != exitClean {
		t.Fatalf("%+v", o)
	}
	if fixed := git(t, "", "diff"); fixed != applied || strings.Count(fixed, "diff --git") != 3 {
		t.Errorf("--fix gave:\n%s\n--diff gave:\n%s", fixed, applied)
	}
	if got := read(t, "app/windows.yaml"); !strings.HasPrefix(got, "\uFEFFmodel") || strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("the mark or the line ends were lost: %q", got)
	}
}

func TestALoneFileBringsNoNeighboursFolders(t *testing.T) {
	enter(t, map[string]string{"agent.yaml": faultyAgent, "other/agent.yaml": faultyAgent, "tests/agent.yaml": faultyAgent})
	for args, want := range map[string]int{"agent.yaml": 2, ".": 4, "agent.yaml tests": 4, ". tests": 6} {
		var report struct{ Findings []any }
		must(t, json.Unmarshal([]byte(ctxls("", append([]string{"check", "--format=json"}, strings.Fields(args)...)...).stdout), &report))
		if len(report.Findings) != want {
			t.Errorf("%s: got %d findings, want %d", args, len(report.Findings), want)
		}
	}
}

func TestColorOnlyWhenAsked(t *testing.T) {
	enter(t, map[string]string{"agent.yaml": faultyAgent})
	for flag, want := range map[string]bool{"--color=auto": false, "--color=always": true} {
		if got := strings.Contains(ctxls("", "check", flag).stdout, "\x1b[1;33mwarning"); got != want {
			t.Errorf("%s: got %v", flag, got)
		}
	}
}

func TestFixingAToolAloneIsNoEmptyRun(t *testing.T) {
	enter(t, map[string]string{"tools.py": "from langchain.tools import tool\n\n@tool\ndef read_file(path: str) -> str:\n    return open(path).read()\n"})
	if o := ctxls("", "check", "--fix", "--unsafe-fixes"); !strings.Contains(o.stdout, "Applied 1 fix") || o.stderr != "" {
		t.Errorf("got %+v", o)
	}
}
