package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

func TestPrefixBudget(t *testing.T) {
	file := func(path string, tokens int) assemble.Segment {
		return segment(assemble.KindMemory, from(path, words(tokens)))
	}
	local := file("local.md", 8000)
	local.Local = true
	a, b := from("a/SKILL.md", words(3000)), from("b/SKILL.md", words(3000))
	a.Item, b.Item = "a", "b"
	agentCases{
		{"many skills", on(gpt, file("a.md", 5000), segment(assemble.KindSkills, a, b)), "starting with the skill list (~6,000), `a.md` (~5,000)."},
		{"placed on a file", on(gpt, file("a.md", 5000), segment(assemble.KindSkills, a, b)), "a.md info"},
		{"over", on(gpt, file("a.md", 3000), file("b.md", 8000)), "b.md info: Project context takes about 11,000 tokens"},
		{"under", on(gpt, file("a.md", 3000), file("b.md", 6000)), ""},
		{"a local file", on(gpt, file("a.md", 3000), local), ""},
		{"a harness's own text", on(gpt, system(words(20_000))), ""},
	}.run(t, "prefix-budget")

	set := on(gpt, file("a.md", 3000), file("big.md", 12_000)).set()
	set.Reads = []facts.Read{{Origin: origin("a.md"), Kind: facts.ImportRead, File: &workspace.File{Path: "big.md", Text: words(12_000).Text}}}
	expect(t, "an import that is reported already", findings("prefix-budget", set), "")
}
