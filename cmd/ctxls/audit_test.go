package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAudit(t *testing.T) {
	home := t.TempDir()
	project, err := filepath.EvalSymlinks(t.TempDir()) // as a harness logs it
	must(t, err)
	for _, name := range []string{"HOME", "USERPROFILE", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, home)
	}
	t.Chdir(project)
	expect := func(code int, want string, args ...string) {
		t.Helper()
		var out strings.Builder
		if got := run(append([]string{"audit"}, args...), nil, &out, &out); got != code || !strings.Contains(out.String(), want) {
			t.Errorf("%q: exit %d, want %d and %q in\n%s", args, got, code, want, &out)
		}
	}
	expect(exitFailure, "found no log")
	expect(exitFailure, "no .jsonl file", ".")

	log := fmt.Sprintf(`{"type":"session","cwd":%q}
{"type":"message","message":{"role":"assistant","model":"ours","usage":{"input":1000000}}}`, project)
	for path, content := range map[string]string{
		filepath.Join(home, "s.jsonl"): log, "here.jsonl": log, "bare.jsonl": `{"request":{"messages":[]},"response":{}}`,
		".ctxls.toml": "[models.ours]\ninput_price = 2\ncache_read_price = 0.5\n",
	} {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect(exitClean, "Misses were $1.50 of $2.00")
	expect(exitClean, `"log": "here.jsonl"`, "--format", "json", filepath.Join(project, "here.jsonl"))
	expect(exitClean, "<svg", "--format", "html")
	expect(exitFailure, "not a log", ".ctxls.toml")
	expect(exitFailure, `no tool named "raed"`, "--core", "raed")
	expect(exitFailure, "no turn with token usage", "bare.jsonl")
	expect(exitFailure, "0 or more", "--idle-turns", "-1")

	// The format is learnt from the start of the pipe, and no turn may be lost to that.
	long := log + strings.Repeat(log[strings.IndexByte(log, '\n'):], 3000)
	write(t, "long.jsonl", long)
	piped, named := ctxls(long, "audit", "-", "-", "--format=json"), ctxls("", "audit", "long.jsonl", "--format=json")
	if piped.code != exitClean || piped.stdout != strings.ReplaceAll(named.stdout, `"long.jsonl"`, `"-"`) {
		t.Errorf("a pipe gives %.500s%s\na file gives %.500s", piped.stdout, piped.stderr, named.stdout)
	}
}

func TestAuditProgress(t *testing.T) {
	var out strings.Builder
	meter := progress{out: &out, total: 40 << 20}
	for range 40 {
		_, _ = meter.Write(make([]byte, 1<<20))
	}
	meter.clear()
	if got := out.String(); !strings.HasPrefix(got, "\rRead 32 of 40 MB\r ") || !strings.HasSuffix(got, " \r") {
		t.Errorf("got %q", got)
	}
}
