package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// ignoreRules are the .gitignore patterns that hold in one folder, outermost first.
type ignoreRules []ignoreRule

type ignoreRule struct {
	pattern gitignore.Pattern
	// literal is in the base name of everything that the pattern matches. Testing
	// for it first makes a walk several times faster.
	literal string
}

type ignoreKey string

// Ignored reports whether git ignores the file or folder.
func (v *View) Ignored(name string) bool {
	if name == "." || isAbs(name) {
		return false
	}
	dir := path.Dir(name)
	return v.Ignored(dir) || v.ignoreRules(dir).match(splitPath(name), v.IsDir(name))
}

func (v *View) ignoreRules(dir string) ignoreRules {
	return Memo(v, ignoreKey(dir), func(v *View) ignoreRules {
		if dir == "." {
			return v.addIgnoreFile(v.addPatterns(nil, dir, ".git/info/exclude"), dir)
		}
		return v.addIgnoreFile(v.ignoreRules(path.Dir(dir)), dir)
	})
}

func (v *View) addIgnoreFile(rules ignoreRules, dir string) ignoreRules {
	if _, found := findEntry(v.entries(dir), ".gitignore"); !found {
		return rules
	}
	return v.addPatterns(rules, dir, join(dir, ".gitignore"))
}

func (v *View) addPatterns(rules ignoreRules, dir, name string) ignoreRules {
	file, err := v.Read(name)
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
	for line := range strings.Lines(file.Text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, ignoreRule{gitignore.ParsePattern(line, splitPath(dir)), literalOf(line)})
		}
	}
	return rules
}

func literalOf(pattern string) string {
	base := path.Base(strings.TrimRight(strings.TrimPrefix(pattern, "!"), " "))
	base = strings.TrimLeft(base, "*?")
	if i := strings.IndexAny(base, `*?[\`); i >= 0 {
		return base[:i]
	}
	return base
}

// match judges the last element of a path whose folders are not ignored.
func (rules ignoreRules) match(parts []string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if !strings.Contains(parts[len(parts)-1], rule.literal) {
			continue
		}
		if result := rule.pattern.Match(parts, isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}

func splitPath(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}
