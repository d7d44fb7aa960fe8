package harness

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

func (m *memoryLoader) loadRules(dir, label string) {
	order := builtInCause("the rules folder", assemble.DirectoryOrder, assemble.Machine)
	first := len(m.entries)
	for _, name := range m.filesIn(dir, "") {
		target, _ := m.view.Resolve(name)
		if strings.HasSuffix(name, ".md") {
			m.loadFile(target, memorySource{label: label, order: order}, nil, 0)
		} else if path.Ext(name) == ".mdc" && target == name {
			m.ignoreFile(name, "Claude Code loads only `.md` files from this folder", "rename the file")
		}
	}
	if len(m.entries) == first+1 {
		m.entries[first].like.Order = nil
	}
}

// globsOf returns the patterns of a field, which is a list or has commas.
func globsOf(field *tree.Node) []string {
	var globs []string
	for _, list := range field.Strings() {
		globs = append(globs, splitOutside(list, ",", '{', '}')...)
	}
	return globs
}

// isConditional reports whether a rule has paths that leave some file out.
func isConditional(fields *tree.Node) bool {
	return slices.ContainsFunc(globsOf(fields.Get("paths")), func(glob string) bool { return strings.TrimSuffix(glob, "/**") != "**" })
}

func matchesAll(glob string) bool { return glob == "*" || glob == "**" || glob == "**/*" }

// checkCondition finds a rule that has a condition which Claude Code does not see.
func (m *memoryLoader) checkCondition(p *page, conditional bool) {
	root := p.doc.Root()
	field := root.First("paths", "globs", "applyTo", "path")
	globs := globsOf(field)
	switch {
	case conditional || len(globs) == 0 || slices.ContainsFunc(globs, matchesAll) || root.Get("alwaysApply").IsTrue():
	case p.unreadable():
		m.loseToSyntax(facts.AlwaysLoaded, p, "it loads the rule in every session")
	case field.Name() != "paths":
		at := field.Key().Span()
		m.lose(facts.AlwaysLoaded, at, "Claude Code ignores "+code(field.Name())+", so it loads this rule in every session", "call the key `paths`")
		m.offer(facts.Load, at, "Rename "+field.Name()+" to paths", func() []text.Edit { return []text.Edit{{Span: at, New: "paths"}} })
	}
}
