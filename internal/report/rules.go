package report

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/rules"
)

// WriteRules lists the rules.
func WriteRules(t *Terminal) error {
	width := 0
	for _, name := range rules.Names() {
		width = max(width, len(name))
	}
	for _, rule := range rules.All() {
		t.put(bold, fmt.Sprintf("%-*s  ", width, rule.Name))
		t.line(plain, rule.Summary)
	}
	return t.flush()
}

// WritePage shows a rule's page of the manual.
func WritePage(t *Terminal, rule rules.Rule) error {
	inCode := false
	t.lines(rule.Page(), func(line string) style {
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
			return faint
		case inCode:
			return cyan
		case strings.HasPrefix(line, "#"):
			return bold
		}
		return plain
	})
	return t.flush()
}
