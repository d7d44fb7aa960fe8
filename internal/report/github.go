package report

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/rules"
)

var githubLevels = [...]string{rules.Hint: "notice", rules.Info: "notice", rules.Warning: "warning", rules.Error: "error"}

// GitHub writes the report as workflow commands, which GitHub Actions turns into
// annotations.
func (c *Check) GitHub(t *Terminal) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotate := func(level, title string, span assemble.Span, message string) {
		properties := "title=" + property.Replace(title)
		if span.Path != "" {
			at := locate(c.Result, span)
			properties += fmt.Sprintf(",file=%s,line=%d,endLine=%d", property.Replace(c.Paths.InRepository(at.Path)), at.Line, at.EndLine)
			if at.Line == at.EndLine { // GitHub takes columns only within one line
				properties += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
			}
		}
		t.line(plain, fmt.Sprintf("::%s %s::%s", level, properties, data.Replace(message)))
	}
	for _, f := range c.Result.Findings {
		message := display.Line(f.Message)
		for _, step := range f.Related {
			at := locate(c.Result, step.Span)
			message += "\n" + display.Line(fmt.Sprintf("%s:%d: %s", c.Paths.InRepository(at.Path), at.Line, step.Note))
		}
		annotate(githubLevels[f.Severity], "ctxls "+f.Rule, f.Span, message)
	}
	for _, p := range Problems(c.Result) {
		annotate("error", "ctxls", p.Span, p.Message)
	}
	c.writeSummary(t)
	return t.flush()
}
