package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/internal/linediff"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

// enter makes a project of the files and moves into it. The user's own git
// settings and files stay out of the test.
func enter(t *testing.T, files map[string]string) {
	t.Helper()
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
		"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z",
	} {
		t.Setenv(name, value)
	}
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} { // set inside a git hook
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	t.Chdir(t.TempDir())
	for name, content := range files {
		write(t, name, content)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o777))
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func git(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	cmd := exec.Command("git", args...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, &stderr)
	}
	return string(out)
}

func commit(t *testing.T) {
	t.Helper()
	git(t, "", "init", "-q", "-b", "main")
	git(t, "", "add", "-A")
	git(t, "", "commit", "-qm", "commit")
}

type outcome struct {
	stdout, stderr string
	code           int
}

func ctxls(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), code}
}

// TestTranscripts replays the commands at the top of each archive in testdata,
// and expects the text that follows each. Standard error is marked with "2>".
// Besides ctxls and git there are: cat FILE, cd DIR, commit, mv FROM TO.
func TestTranscripts(t *testing.T) {
	defer func(old string) { release = old }(release)
	release = "1.2.3"
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		name, _ := filepath.Abs(name)
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			must(t, err)
			files := map[string]string{}
			for _, f := range archive.Files {
				files[f.Name] = string(f.Data)
			}
			enter(t, files)
			got := replay(t, string(archive.Comment))
			if *update {
				archive.Comment = []byte(got)
				must(t, os.WriteFile(name, txtar.Format(archive), 0o666))
			} else if diff := linediff.Unified(string(archive.Comment), got); diff != "" {
				t.Errorf("if this is meant, run: go test ./cmd/ctxls -update\n%s", diff)
			}
		})
	}
}

func replay(t *testing.T, transcript string) string {
	var out strings.Builder
	for line := range strings.Lines(transcript) {
		commands, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		out.WriteString(line)
		var last outcome
		for command := range strings.SplitSeq(commands, "|") {
			last = perform(t, last.stdout, strings.Fields(command))
		}
		out.WriteString(last.stdout)
		for line := range strings.Lines(last.stderr) {
			out.WriteString("2> " + line)
		}
		if last.code != 0 {
			fmt.Fprintf(&out, "[exit %d]\n", last.code)
		}
		if last != (outcome{}) {
			out.WriteString("\n")
		}
	}
	return out.String()
}

func perform(t *testing.T, stdin string, words []string) (o outcome) {
	switch words[0] {
	case "ctxls":
		return ctxls(stdin, words[1:]...)
	case "git":
		o.stdout = git(t, stdin, words[1:]...)
	case "cat":
		o.stdout = read(t, words[1])
	case "cd":
		t.Chdir(words[1])
	case "commit":
		commit(t)
	case "mv":
		must(t, os.Rename(words[1], words[2]))
	default:
		t.Fatalf("unknown command %q", words[0])
	}
	return o
}
