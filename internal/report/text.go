package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
)

var severityStyles = [...]style{rules.Hint: cyan, rules.Info: blue, rules.Warning: yellow, rules.Error: red}

// Text writes the report for people.
func (c *Check) Text(t *Terminal) error {
	for i := range c.Result.Findings {
		c.writeFinding(t, &c.Result.Findings[i])
		t.line(plain, "")
	}
	if problems := Problems(c.Result); len(problems) > 0 {
		if err := WriteProblems(t, c.Result, c.Paths, problems); err != nil {
			return err
		}
		t.line(plain, "")
	}
	c.writeSummary(t)
	return t.flush()
}

// WriteProblems writes a line for each. It shows no excerpt, since a broken line
// of settings may hold a secret.
func WriteProblems(t *Terminal, r *engine.Result, paths Paths, problems []facts.Problem) error {
	for _, p := range problems {
		t.put(bold, position(r, paths, p.Span)+": ")
		t.put(bold+";"+red, "error")
		t.line(plain, ": "+p.Message)
	}
	return t.flush()
}

func position(r *engine.Result, paths Paths, span assemble.Span) string {
	if span.Path == "" {
		return "ctxls"
	}
	at := locate(r, span)
	return fmt.Sprintf("%s:%d:%d", paths.Shown(span.Path), at.Line, at.Column)
}

func (c *Check) writeFinding(t *Terminal, f *rules.Finding) {
	color := severityStyles[f.Severity]
	t.put(bold, position(c.Result, c.Paths, f.Span)+": ")
	t.put(bold+";"+color, fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
	t.line(plain, ": "+f.Message)
	if file := c.Result.File(f.Path); file != nil {
		writeExcerpt(t, file, f.Span, color)
	}
	for _, step := range f.Related {
		t.put(faint, "  → "+position(c.Result, c.Paths, step.Span)+": ")
		t.line(plain, step.Note)
	}
	for _, fix := range f.Fixes {
		label := "  fix: "
		if !fix.Safe {
			label = "  unsafe fix: "
		}
		t.put(green, label)
		t.line(plain, fix.Title)
	}
}

func (c *Check) writeSummary(t *Terminal) {
	if c.Fixed > 0 {
		t.line(green, "Applied "+display.Count(c.Fixed, "fix")+".")
	}
	tally, safe, unsafe := c.tally()
	if c.Agents == 0 && c.Files == 0 && len(tally) == 0 {
		return // the command says what it looked for
	}
	if len(tally) == 0 {
		tally = []string{"no findings"}
	}
	t.line(bold, fmt.Sprintf("Checked %s in %s: %s.",
		display.Count(c.Agents, "agent"), display.Count(c.Files, "file"), strings.Join(tally, ", ")))
	switch {
	case safe > 0 && unsafe > 0:
		t.line(plain, fmt.Sprintf("Fix %d with --fix, and %d more with --fix --unsafe-fixes.", safe, unsafe))
	case safe > 0:
		t.line(plain, fmt.Sprintf("Fix %d with --fix.", safe))
	case unsafe > 0:
		t.line(plain, fmt.Sprintf("Fix %d with --fix --unsafe-fixes; see the change first with --diff --unsafe-fixes.", unsafe))
	}
	if len(c.Result.Findings) > 0 {
		t.line(faint, "To learn about a rule: ctxls explain "+c.Result.Findings[0].Rule)
	}
}

// tally counts findings by severity, and those that have a safe or only an unsafe fix.
func (c *Check) tally() (words []string, safe, unsafe int) {
	var counts [rules.Error + 1]int
	for _, f := range c.Result.Findings {
		counts[f.Severity]++
		if slices.ContainsFunc(f.Fixes, func(fix facts.Fix) bool { return fix.Safe }) {
			safe++
		} else if len(f.Fixes) > 0 {
			unsafe++
		}
	}
	counts[rules.Error] += len(Problems(c.Result))
	for s := rules.Error; s >= rules.Hint; s-- {
		switch {
		case counts[s] == 0:
		case s == rules.Info:
			words = append(words, fmt.Sprintf("%d info", counts[s]))
		default:
			words = append(words, display.Count(counts[s], s.String()))
		}
	}
	return words, safe, unsafe
}
