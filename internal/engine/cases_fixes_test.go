package engine_test

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// checkFixes applies each fix of each finding on its own.
func checkFixes(t *testing.T, files project, before *engine.Result, allowed ...string) {
	t.Helper()
	for _, f := range before.Findings {
		for _, fix := range f.Fixes {
			fixed, faults := applyFix(files, fix)
			if faults == nil {
				faults = judgeFix(before, fixed.check(), f, fix)
			}
			faults = slices.DeleteFunc(faults, func(fault string) bool { return slices.Contains(allowed, fault) })
			for _, fault := range faults {
				t.Errorf("%s %s: the fix %q %s", place(before, f.Path, f.Start), f.Rule, fix.Title, fault)
			}
			for name, content := range fixed {
				if len(faults) > 0 && content != files[name] {
					t.Logf("%s is then:\n%.3000s", name, content)
				}
			}
		}
	}
}

func applyFix(files project, fix facts.Fix) (fixed project, faults []string) {
	edits := map[string][]text.Edit{}
	for _, edit := range fix.Edits {
		edits[edit.Path] = append(edits[edit.Path], edit)
	}
	fixed = maps.Clone(files)
	for name := range edits {
		old, hasBOM := strings.CutPrefix(files[name], workspace.BOM)
		content, err := text.Apply(old, edits[name])
		switch {
		case err != nil:
			faults = append(faults, "does not apply: "+err.Error())
		case parses(name, old) && !parses(name, content):
			faults = append(faults, "leaves "+name+" unable to parse")
		case text.Newline(old) == "\r\n" && (strings.Count(content, "\n") != strings.Count(content, "\r\n") || strings.Count(content, "\r") != strings.Count(content, "\n")):
			faults = append(faults, "mixes the line ends of "+name)
		}
		if hasBOM {
			content = workspace.BOM + content
		}
		fixed[name] = content
	}
	return fixed, faults
}

func parses(name, content string) bool {
	var err error
	switch ext := path.Ext(name); {
	case ext == ".sh":
		_, err = syntax.NewParser().Parse(strings.NewReader(content), name)
	case ext == ".go":
		_, err = parser.ParseFile(token.NewFileSet(), name, content, 0)
	case lower.Language(name) != ir.Language(0):
		return len(lower.File(name, content).Errors) == 0
	default:
		_, err = tree.Parse(&workspace.File{Path: name, Text: content}, tree.SyntaxOf(name))
	}
	return err == nil
}

// judgeFix holds a fix to its promise: the finding is gone, or a clock is rounded
// to the day, and nothing else is worse.
func judgeFix(before, after *engine.Result, f rules.Finding, fix facts.Fix) (faults []string) {
	if len(after.Problems) > len(before.Problems) {
		faults = append(faults, "causes a problem: "+after.Problems[0].Message)
	}
	isDaily := func(g rules.Finding) bool {
		return g.Rule == "dynamic-prompt" && g.Severity == rules.Info && strings.Contains(g.Message, "every day")
	}
	alike := func(g rules.Finding) bool { return g.Rule == f.Rule && (isDaily(f) || !isDaily(g)) }
	start, untouched := follow(f, fix)
	stays := untouched && slices.ContainsFunc(after.Findings, func(g rules.Finding) bool { return alike(g) && g.Path == f.Path && g.Start == start })
	if stays {
		faults = append(faults, "leaves its finding")
	} else if countFindings(after, alike) >= countFindings(before, alike) {
		faults = append(faults, "leaves as many findings")
	}
	for _, rule := range rules.All() {
		matters := func(g rules.Finding) bool { return g.Rule == rule.Name && g.Severity > rules.Hint }
		if countFindings(after, matters) > countFindings(before, matters) {
			faults = append(faults, "adds a finding of "+rule.Name)
		}
	}
	return faults
}

// follow says where a finding starts after a fix, unless the fix rewrote that place.
func follow(f rules.Finding, fix facts.Fix) (start int, untouched bool) {
	start = f.Start
	for _, edit := range fix.Edits {
		switch {
		case edit.Path != f.Path || edit.Start > f.Start:
		case edit.End > f.Start:
			return 0, false
		default:
			start += len(edit.New) - (edit.End - edit.Start)
		}
	}
	return start, true
}
