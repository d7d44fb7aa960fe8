// Package suppress reads ignore comments, and writes the fix that silences a finding.
package suppress

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

const marker = "ctxls:"

// Marks are what is ignored in one file, by comments and by the config file.
type Marks struct {
	file   []string
	byLine map[int][]string
	lines  *text.Lines
}

// Scan finds a file's marks, and returns nil if it has none.
func Scan(file *workspace.File, cfg *config.Config) *Marks {
	entries := slices.DeleteFunc(slices.Clone(cfg.Ignores), func(i config.Ignore) bool { return path.Clean(i.Path) != file.Path })
	commented := strings.Contains(file.Text, marker)
	if !commented && len(entries) == 0 {
		return nil
	}
	m := &Marks{byLine: map[int][]string{}, lines: file.Lines()}
	if commented {
		m.addComments()
	}
	for _, entry := range entries {
		m.addEntry(entry)
	}
	return m
}

func (m *Marks) addEntry(entry config.Ignore) {
	if entry.Text == "" {
		m.file = append(m.file, entry.Rule)
		return
	}
	for n := range m.lines.Len() {
		if strings.Contains(m.lines.Text(n), entry.Text) {
			m.byLine[n] = union(m.byLine[n], []string{entry.Rule})
		}
	}
}

// addComments needs no grammar, since the marker is distinctive enough in any
// comment syntax. A comment after code covers its own line; one on a line of its
// own covers the next as well.
func (m *Marks) addComments() {
	var above []string // from the comment-only lines just above
	for n := range m.lines.Len() {
		pieces := strings.Split(m.lines.Text(n), marker)
		var rules []string
		for _, piece := range pieces[1:] {
			switch verb, names := directive(piece); verb {
			case "ignore":
				rules = append(rules, names...)
			case "ignore-file":
				m.file = append(m.file, names...)
			}
		}
		if len(rules) > 0 && isCommentOpener(pieces[0]) {
			above = union(above, rules)
			m.byLine[n] = above
		} else if rules = union(above, rules); rules != nil {
			m.byLine[n], above = rules, nil
		}
	}
}

// Silence reports whether the rule is ignored at the offset.
func (m *Marks) Silence(rule string, offset int) bool {
	return m != nil && (slices.Contains(m.file, rule) || slices.Contains(m.byLine[m.lines.At(offset)], rule))
}

// directive splits what follows the marker into a verb and rule names. The
// names end at the first word that cannot be one, so a reason may follow.
func directive(s string) (verb string, rules []string) {
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' })
	if len(words) == 0 {
		return "", nil
	}
	for _, word := range words[1:] {
		rest := strings.TrimLeft(word, "abcdefghijklmnopqrstuvwxyz-")
		name := strings.TrimRight(word[:len(word)-len(rest)], "-") // "-->" may follow with no space
		if strings.Contains(name, "-") {
			rules = append(rules, name)
		}
		if name != word || !strings.Contains(name, "-") {
			break
		}
	}
	return words[0], rules
}

func isCommentOpener(s string) bool { return strings.Trim(s, " \t#/*<!-{;%~") == "" }

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
