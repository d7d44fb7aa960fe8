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

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct{ URI string }
		Region           struct{ StartLine, StartColumn int }
	}
}

type sarifResult struct {
	RuleID              string
	RuleIndex           int
	Locations           []sarifLocation
	PartialFingerprints map[string]string
	CodeFlows, Fixes    []any
}

func sarif(t *testing.T) []sarifResult {
	t.Helper()
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []sarifResult
		}
	}
	must(t, json.Unmarshal([]byte(ctxls("", "check", "--format", "sarif").stdout), &log))
	for _, r := range log.Runs[0].Results {
		if id := log.Runs[0].Tool.Driver.Rules[r.RuleIndex].ID; id != r.RuleID {
			t.Errorf("%s has the index of %s", r.RuleID, id)
		}
	}
	return log.Runs[0].Results
}

func TestSARIF(t *testing.T) {
	enter(t, map[string]string{"my agent.yaml": faultyAgent})
	before := sarif(t)
	write(t, "my agent.yaml", "# A comment moves every line.\n"+strings.Replace(faultyAgent, "billing", "billing and refunds", 1))
	after := sarif(t)
	if len(before) != 2 || len(after) != 2 {
		t.Fatalf("results are %+v and %+v", before, after)
	}
	for i := range before {
		if a, b := before[i].PartialFingerprints["ctxls/v1"], after[i].PartialFingerprints["ctxls/v1"]; a != b || a == before[1-i].PartialFingerprints["ctxls/v1"] {
			t.Errorf("the fingerprint went from %q to %q", a, b)
		}
	}
	memory := after[1]
	at := memory.Locations[0].PhysicalLocation
	if at.ArtifactLocation.URI != "my%20agent.yaml" || at.Region.StartLine != 4 || at.Region.StartColumn != 14 || len(memory.CodeFlows) != 1 || len(memory.Fixes) == 0 {
		t.Errorf("got %+v", memory)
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
