package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWorkflowAndManualNameEveryTarget(t *testing.T) {
	for name, row := range map[string]*regexp.Regexp{
		"../../.github/workflows/release.yml": regexp.MustCompile(`\{ target: ([\w-]+),`),
		"../../docs/releasing.md":             regexp.MustCompile("(?m)^\\| `(\\w+-\\w+)` \\|"),
	} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, m := range row.FindAllStringSubmatch(string(data), -1) {
			names = append(names, m[1])
		}
		if chosen, err := chooseTargets(names); err != nil || names == nil || len(chosen) != len(targets) {
			t.Errorf("%s names %q: %v", name, names, err)
		}
	}
}

func TestArchiveHoldsWhatItsManualLinksTo(t *testing.T) {
	t.Chdir("../..")
	if _, err := os.Stat(".git"); err != nil {
		t.Skip("a release is made from a clone")
	}
	server, err := trackedFiles("NOTICE")
	if err != nil {
		t.Fatal(err)
	}
	server["ctxls"] = &fstest.MapFile{Mode: 0o755}
	base := filepath.Join(t.TempDir(), "top")
	if err := writeArchive(base, server, true); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(base + ".zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close() //nolint:errcheck // nothing was written

	links := 0
	for _, file := range archive.File {
		if !strings.HasPrefix(file.Name, "top/") || file.Mode()&0o200 == 0 {
			t.Errorf("%s, with mode %s, is outside the folder or read-only", file.Name, file.Mode())
		}
		if path.Ext(file.Name) != ".md" {
			continue
		}
		page, _ := fs.ReadFile(archive, file.Name)
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(string(page), -1) {
			links++
			if _, err := fs.Stat(archive, path.Join(path.Dir(file.Name), m[1])); err != nil {
				t.Errorf("%s: %v", file.Name, err)
			}
		}
	}
	if links == 0 {
		t.Error("the archive has no manual")
	}
}

func TestLicences(t *testing.T) {
	t.Chdir("../..")
	mac, _ := chooseTargets([]string{"darwin-arm64"}) // it links no C library of zig's
	text, err := gatherLicences(mac[0])
	if err != nil {
		t.Fatal(err)
	}
	for heading, want := range map[string]int{
		"==== Go: LICENSE\n": 1, "==== github.com/spf13/cobra: LICENSE.txt\n": 1, "==== go.yaml.in/yaml/v4: NOTICE\n": 1,
		": copy.sh\n": 0, "==== github.com/pkoukk/tiktoken-go:": 0, // a script, and a module that only tests use
	} {
		if got := strings.Count(string(text), heading); got != want {
			t.Errorf("%q is there %d times, want %d", heading, got, want)
		}
	}
}
