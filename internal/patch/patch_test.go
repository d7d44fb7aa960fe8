package patch

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/workspace"
)

func TestParse(t *testing.T) {
	const change = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
	for name, c := range map[string]struct {
		diff string
		want Patch
	}{
		"empty":                  {"", Patch{}},
		"git":                    {"diff --git a/x/f b/x/f\n--- a/x/f\n+++ b/x/f\n" + change, Patch{"x/f": {1}}},
		"no prefix":              {"--- b/f\n+++ b/f\n" + change, Patch{"b/f": {1}}},
		"diff -ru":               {"--- old/f\t2024-01-01 00:00:00.000000000 +0000\n+++ new/f\t2024-01-01 00:00:00.000000000 +0000\n" + change, Patch{"f": {1}}},
		"project in a subfolder": {"--- a/app/f\n+++ b/app/f\n" + change, Patch{"f": {1}}},
		"namesake at the top":    {"--- a/f\n+++ b/f\n" + change + "--- a/app/g\n+++ b/app/g\n" + change, Patch{"g": {1}}},
		"space":                  {"--- a/my f\t\n+++ b/my f\t\n" + change, Patch{"my f": {1}}},
		"accent":                 {"--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n" + change, Patch{"é": {1}}},
		"CRLF":                   {strings.ReplaceAll("--- a/f\n+++ b/f\n"+change, "\n", "\r\n"), Patch{"f": {1}}},
		"new file":               {"--- /dev/null\n+++ b/f\n@@ -0,0 +1,2 @@\n+a\n+b\n", Patch{"f": {0, 1}}},
		"removal":                {"--- a/f\n+++ b/f\n@@ -1,3 +1,2 @@\n a\n-b\n c\n", Patch{"f": {0, 1}}},
		"removal, no context":    {"--- a/f\n+++ b/f\n@@ -5 +4,0 @@\n-b\n", Patch{"f": {3, 4}}},
		"rename":                 {"diff --git a/f b/g\nsimilarity index 100%\nrename from f\nrename to g\n", Patch{"g": nil}},
	} {
		if got, err := Parse([]byte(c.diff), "app"); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, %v, want %v", name, got, err, c.want)
		}
	}
}

func TestWhatIsNoDiffIsRefused(t *testing.T) {
	for _, input := range []string{"agent.yaml\nAGENTS.md\n", "--- a/f\n+++ b/f\n@@ -1 +1 @@\n a [-b-]{+c+}\n", "\x1b[1m--- a/f\x1b[m\n\x1b[1m+++ b/f\x1b[m\n", "\xff\xfe-\x00-\x00-\x00"} {
		if p, err := Parse([]byte(input), "."); err == nil {
			t.Errorf("%q gave %v", input, p)
		}
	}
}

func TestTouches(t *testing.T) {
	file := &workspace.File{Path: "f", Text: "a\nb\nc\n"}
	p := Patch{"f": {1}}
	for span, want := range map[[2]int]bool{{0, 2}: false, {0, 3}: true, {2, 3}: true, {4, 5}: false, {0, 0}: true} {
		if got := p.Touches(file.Span(span[0], span[1]), file); got != want {
			t.Errorf("%v: got %v", span, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a\n+b\n c\n\\ No newline at end of file\n", "app")
	f.Add("diff --git \"a/\\303\" b/g\nrename from f\nrename to g\n", "")
	f.Fuzz(func(t *testing.T, diff, prefix string) {
		touched, _ := Parse([]byte(diff), prefix)
		for name, lines := range touched {
			if !slices.IsSorted(lines) {
				t.Errorf("%s has the lines %v", name, lines)
			}
		}
	})
}
