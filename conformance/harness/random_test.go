package harness

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/conformance/rig"
)

// fillerLine makes files large. Records hold it by name.
var fillerLine = strings.Repeat("Wide text, 宽字, fills the page. ", 30)

func filler(bytes int) string { return strings.Repeat(fillerLine+"\n", bytes/len(fillerLine)+1) }

func randomProjects(count int) []project {
	var projects []project
	for i, h := range rig.All {
		for seed := range count {
			if h == rig.OpenCode && seed >= max(recordedSeeds, count/3) { // it is slow
				break
			}
			g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(i))), files: files{}}
			projects = append(projects, g.project(h, seed))
		}
	}
	return projects
}

type generator struct {
	*rand.Rand
	files    files
	canaries int
}

var (
	folders   = []string{".", "Apps", "Apps/café", "Apps/café/deep end"}
	documents = []string{"docs/a.md", "docs/b_c.md", "docs/in/ünï.md", "Apps/notes.txt", "Apps/d.md", "Apps/café/e.md", "Apps/café/f.json"}
)

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) word() string {
	g.canaries++
	return fmt.Sprint(canary, g.canaries)
}

func (g *generator) project(h *rig.Harness, seed int) project {
	p := project{name: fmt.Sprint("seed-", seed), harness: h, files: g.files, start: folders[seed%len(folders)]}
	if h == rig.ClaudeCode && g.oneIn(3) {
		p.model = "claude-sonnet-4-6"
	}
	for _, name := range documents {
		if !g.oneIn(6) {
			g.files[name] = g.markdown(name, true)
		}
	}
	for _, dir := range folders {
		for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
			g.maybe(2, path.Join(dir, name), true)
			g.maybe(3, path.Join(dir, name), true)
		}
		for _, name := range []string{"AGENTS.override.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/style.md"} {
			g.maybe(5, path.Join(dir, name), true)
		}
		// Which of two rules first imports a file would depend on directory order.
		g.maybe(4, path.Join(dir, ".claude/rules/more/test.md"), false)
		for _, root := range []string{".claude", ".agents", ".codex", ".gemini", ".pi", ".opencode"} {
			for range g.IntN(4) - 1 {
				g.skill(path.Join(dir, root, "skills"))
			}
		}
	}
	names := slices.Sorted(maps.Keys(g.files))
	instructions := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.Contains(name, "skills/") })
	for _, name := range []string{g.pick(instructions...), g.pick(names...)} {
		p.edits = append(p.edits, files{name: g.edited(g.files[name])})
	}
	return p
}

func (g *generator) maybe(odds int, name string, imports bool) {
	if g.oneIn(odds) {
		g.files[name] = g.markdown(name, imports)
	}
}

func (g *generator) edited(text string) string {
	switch g.IntN(4) {
	case 0:
		return text + "\n\n"
	case 1:
		return text + "\n\n<!-- " + g.word() + " -->\n"
	default:
		return strings.Replace(text, canary, canary+"x", 1)
	}
}

// saved gives text one of the forms that editors save it in.
func (g *generator) saved(text string) string {
	if g.oneIn(4) {
		text = strings.TrimRight(text, "\n")
	}
	if g.oneIn(4) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if g.oneIn(6) {
		text = "\uFEFF" + text
	}
	return text
}

func (g *generator) markdown(name string, imports bool) string {
	if g.oneIn(10) {
		return g.pick("", "\n", " \n\t\n")
	}
	text := ""
	if g.oneIn(4) {
		text = "---\n" + g.pick("title: "+g.word(), "paths:\n  - \"src/**\"", "globs: **/*.ts", "description: Use when: "+g.word()) + "\n---\n"
	}
	for range 1 + g.IntN(6) {
		mention := g.word()
		if imports && !g.oneIn(3) {
			mention = g.mention(name)
		}
		text += g.block(mention) + g.pick("\n", "\n\n", "\n\n", "\n\n\n")
	}
	if g.oneIn(12) {
		text += filler(g.IntN(40_000)) + g.word() + "\n"
	}
	return g.saved(text)
}

func (g *generator) mention(from string) string {
	target, _ := filepath.Rel(path.Dir(from), g.pick(append(slices.Clone(documents), "CLAUDE.md", "GEMINI.md", "docs/none.md", "docs")...))
	return "@" + g.pick("", "", "./") + filepath.ToSlash(target) + g.pick("", "", "", "", ".", ",", "#top", ")")
}

func (g *generator) block(m string) string {
	w := g.word()
	return g.pick(
		"See "+m+" and "+w+".", m, "  "+w+" "+m+"  ", "# "+w+" "+m, "> "+w+"\n> "+m,
		"- "+w+"\n- "+m+"\n  - `"+w+" "+m+"`", "1. **"+m+"** "+w, "*"+w+" "+m+"* and ["+m+"](x)",
		"```sh\n"+w+" "+m+"\n<!-- "+w+" -->\n```", "~~~\n"+m+" "+w+"\n~~~", "\n    "+w+" "+m, "Run `"+w+" "+m+"` or ``a ` "+m+"``",
		"<!-- "+w+" "+m+" -->", "<!--\n"+w+"\n\n"+m+"\n-->", "<!-- "+w+" --> "+m, w+" <!-- "+m+" --> end",
		"<details>\n"+m+" "+w+"\n</details>", "| "+w+" | "+m+" |\n|---|---|\n| a | b |",
		"naïve 日本語 🎉 "+w+"\u00a0"+m, "Mail a@b.md or @someone ("+m+") {{date}} ${HOME} $& "+w,
	)
}

func (g *generator) skill(root string) {
	name := fmt.Sprint(g.pick("pdf", "Deploy", "a_b", "a-b", "étude", "x9", "x10"), "-", len(g.files))
	w := g.word()
	text := "---\nname: " + name + g.pick("", "", "", "-tool") + "\ndescription: " + g.pick(
		w, "Reads <xml> & \"more\", it's "+w, "\"Quoted: "+w+"\"", "Use when: "+w, "|\n  Two "+w+"\n  lines", ">-\n  Folded\n  "+w+"\n\n  text",
		"日本語 🎉 "+w, w+" # comment", "'"+w+" '",
	) + "\n" + g.pick("", "", "", "disable-model-invocation: true\n", "metadata:\n  version: 1\n") + "---\nThe body, " + g.word() + "\n"
	g.files[path.Join(root, g.pick("", "", "", "group"), name, "SKILL.md")] = g.saved(text)
}
