package linediff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func randomText(r *rand.Rand) string {
	var text string
	for range r.IntN(30) {
		text += []string{"a\n", "b\n", "c\r\n", "\n", "-- d\n", "é\n"}[r.IntN(6)]
	}
	return text + []string{"", "a", "end"}[r.IntN(3)]
}

func TestGitAppliesTheDiff(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	r, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var patch strings.Builder
	want := map[string]string{}
	for i := range 200 {
		name, shared := fmt.Sprint("f", i), randomText(r)
		before, after := randomText(r), randomText(r)
		if i%2 == 0 {
			before, after = before+shared+shared, after+shared+"x\n"+shared
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		if want[name] = after; before != after {
			fmt.Fprintf(&patch, "--- a/%s\n+++ b/%[1]s\n%s", name, Unified(before, after))
		}
	}
	git := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = dir, strings.NewReader(patch.String())
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, after := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != after {
			t.Errorf("%s is %q, want %q", name, got, after)
		}
	}
}

// The library stands for each distinct line by a rune, and some numbers are none.
func TestManyDistinctLines(t *testing.T) {
	var before strings.Builder
	for i := range 70_000 {
		fmt.Fprintln(&before, i)
	}
	changes := Changes(before.String(), strings.Replace(before.String(), "\n56000\n", "\nx\n", 1))
	if len(changes) != 1 || changes[0].Line != 56000 || changes[0].Added[0] != "x\n" {
		t.Errorf("changes are %v", changes)
	}
}
