package request

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/tokens"
)

var fateWords = map[Fate]string{
	Survives:     "survives",
	Lost:         "lost",
	OutOfReach:   "intact, but no marker follows near enough to find it",
	BelowMinimum: "under the model's minimum, never cached",
}

const unbroken = "The second request starts with all of the first."

// Text is the comparison for a terminal.
func (c *Comparison) Text() string {
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(display.Line(fmt.Sprintf(format, args...)) + "\n") }
	difference := func(lead string, d Difference) {
		line("%s at %s: %s.", lead, d.Path, d.Summary)
		if d.Old != "" || d.New != "" {
			line("  - %s", d.Old)
			line("  + %s", d.New)
		}
	}
	line("%s", strings.TrimSuffix(string(c.API)+", "+c.Model, ", "))
	out.WriteString("\n")
	if c.First == nil {
		line(unbroken)
	} else {
		difference("First divergence", *c.First)
	}
	for _, d := range c.Later {
		difference("Then", d)
	}
	out.WriteString("\n")
	width := 0
	for _, p := range c.Breakpoints {
		width = max(width, len(p.label()))
	}
	for _, p := range c.Breakpoints {
		line("Breakpoint %-*s %9s tokens  %s", width, p.label(), tokens.Format(p.Tokens, false), fateWords[p.Fate])
	}
	out.WriteString(c.outcome() + "\n")
	for _, note := range c.Notes {
		line("%s", note)
	}
	return out.String()
}

// Markdown is the comparison for a pull request or an issue.
func (c *Comparison) Markdown() string {
	var out strings.Builder
	difference := func(lead string, d Difference) {
		// A summary may name a tool, and the name may be anything.
		fmt.Fprintf(&out, "**%s** at %s: %s\n\n", lead, display.Code(d.Path), display.Code(d.Summary))
		if d.Old != "" || d.New != "" {
			fmt.Fprintf(&out, "```diff\n-%s\n+%s\n```\n\n", display.Line(d.Old), display.Line(d.New))
		}
	}
	fmt.Fprintf(&out, "### %s", c.API)
	if c.Model != "" {
		fmt.Fprintf(&out, ", %s", display.Code(c.Model))
	}
	out.WriteString("\n\n")
	if c.First == nil {
		out.WriteString(unbroken + "\n\n")
	} else {
		difference("First divergence", *c.First)
	}
	for _, d := range c.Later {
		difference("Then", d)
	}
	for _, p := range c.Breakpoints {
		fmt.Fprintf(&out, "- Breakpoint %s, %s tokens: %s\n", display.Code(p.label()), tokens.Format(p.Tokens, false), fateWords[p.Fate])
	}
	if len(c.Breakpoints) > 0 {
		out.WriteString("\n")
	}
	// Two tildes in a paragraph would strike out what is between them.
	out.WriteString(strings.ReplaceAll(strings.Join(append([]string{c.outcome()}, c.Notes...), "\n\n"), "~", `\~`))
	return out.String() + "\n"
}

func (p Breakpoint) label() string {
	if p.TTL == "" {
		return p.Path
	}
	return p.Path + " (" + p.TTL + ")"
}

func (c *Comparison) outcome() string {
	s := fmt.Sprintf("Of the first request's %s tokens, %s are shared and %s can be read from the cache.",
		tokens.Format(c.Tokens, false), tokens.Format(c.Shared, c.Shared == 0), tokens.Format(c.Reusable, c.Reusable == 0))
	if c.Cost != nil && *c.Cost > 0 {
		s += fmt.Sprintf("\nThe rest costs about %s extra per 1,000 such requests.", 1000**c.Cost)
	}
	return s
}
