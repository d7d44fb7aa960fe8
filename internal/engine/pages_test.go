package engine_test

import (
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/rules"
)

// TestRulePages reruns the manual's examples. A good example is the bad project
// with the files that it shows replaced.
func TestRulePages(t *testing.T) {
	index, err := os.ReadFile("../../docs/rules/README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(string(index), "("+rule.Name+".md) | "+rule.Summary+" |") {
				t.Error("the index lacks the rule or its summary")
			}
			layout := regexp.MustCompile(`(?s)^# ` + rule.Name + `\n\n` + regexp.QuoteMeta(rule.Summary) +
				`\.\n\n## Bad\n(.+)## Good\n(.+)## Why\n.+## When it stays silent\n.+## Fix safety\n.+`)
			sections := layout.FindStringSubmatch(strings.ReplaceAll(rule.Page(), "\r\n", "\n"))
			if sections == nil {
				t.Fatal("the page lacks its summary or a section")
			}

			files := exampleFiles(sections[1])
			bad := files.check()
			if len(bad.Findings) != 1 || bad.Findings[0].Rule != rule.Name || len(bad.Problems) > 0 {
				t.Errorf("the bad example should give one finding of its rule, and gives:\n%s", outline(bad))
			}
			checkFixes(t, files, bad)

			maps.Copy(files, exampleFiles(sections[2]))
			if good := files.check(); outline(good) != "" || len(good.Examined()) == 0 {
				t.Errorf("the good example has %d files examined, and gives:\n%s", len(good.Examined()), outline(good))
			}
		})
	}
}

func exampleFiles(section string) project {
	files := project{}
	for _, m := range regexp.MustCompile("(?s)`([^`\n]+)`:\n\n```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		files[m[1]] = m[2]
	}
	for _, m := range regexp.MustCompile("`([^`\n]+)` has ([\\d,]+) words").FindAllStringSubmatch(section, -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(m[2], ",", ""))
		files[m[1]] = filler(n) + "\n"
	}
	return files
}
