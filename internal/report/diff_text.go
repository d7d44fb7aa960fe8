package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/tokens"
)

// These keep a Markdown report under the 65,536 characters of a GitHub comment.
const (
	maxMarkdownBytes = 60_000
	maxMarkdownDiff  = 15_000
)

// Text writes the diff for people.
func (d *Diff) Text(t *Terminal) error {
	shown := edits{}
	for _, a := range d.Agents {
		if a.Status == unchanged {
			continue
		}
		t.line(bold, a.Name+": prefix "+a.Status)
		for _, f := range a.fields(func(s string) string { return s }) {
			t.line(plain, fmt.Sprintf("  %-13s %s", f[0], f[1]))
		}
		t.line(plain, "")
		if a.Status != changed {
			continue
		}
		if note := shown.inPlaceOf(&a, func(s string) string { return s }); note != "" {
			t.line(plain, "  "+note)
		} else {
			t.lines(a.Unified, diffStyle)
		}
		t.line(plain, "")
	}
	t.line(bold, d.summary(func(s string) string { return s }))
	return t.flush()
}

// Markdown is the diff as a comment for a pull request.
func (d *Diff) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Prompt prefixes\n\n%s\n", d.summary(display.Code))
	left, shown := 0, edits{}
	for _, a := range d.Agents {
		if a.Status == unchanged {
			continue
		}
		if section := a.markdown(shown); out.Len()+len(section) <= maxMarkdownBytes {
			out.WriteString(section)
		} else {
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "\nThere is no room here for %d more. Run `ctxls diff` to see them.\n", left)
	}
	return out.String()
}

// edits maps each set of changed lines to the first agent that has it.
type edits map[string]string

// inPlaceOf returns a sentence if an agent's hunks would say nothing new, as
// when many agents load the same file.
func (e edits) inPlaceOf(a *AgentDiff, code func(string) string) string {
	var lines strings.Builder
	for line := range strings.Lines(a.Unified) {
		if line[0] == '+' || line[0] == '-' {
			lines.WriteString(line)
		}
	}
	if lines.Len() == 0 {
		return "The change is in a part whose text is not shown, such as a hook's command or a built-in tool."
	}
	if first, ok := e[lines.String()]; ok {
		return "The same lines change as for " + code(first) + "."
	}
	e[lines.String()] = a.Name
	return ""
}

func (a *AgentDiff) markdown(shown edits) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n#### %s: prefix %s\n\n", display.Code(a.Name), a.Status)
	for _, f := range a.fields(display.Code) {
		// A pair of tildes would strike text out, and a pair of dollars make it a formula.
		if f[0] != "Model" && f[0] != "First change" {
			f[1] = strings.NewReplacer("~", `\~`, "$", `\$`, "<", `\<`).Replace(f[1])
		}
		fmt.Fprintf(&out, "- **%s:** %s\n", f[0], f[1])
	}
	if a.Status != changed {
		return out.String()
	}
	if note := shown.inPlaceOf(a, display.Code); note != "" {
		fmt.Fprintf(&out, "\n%s\n", note)
	} else {
		unified := a.Unified
		if len(unified) > maxMarkdownDiff {
			unified = unified[:strings.LastIndexByte(unified[:maxMarkdownDiff], '\n')+1] + "… cut short\n"
		}
		fmt.Fprintf(&out, "\n<details><summary>Assembled text</summary>\n\n%s\n</details>\n", display.CodeBlock("diff", unified))
	}
	return out.String()
}

// fields are labels and values. code sets the project's own text apart.
func (a *AgentDiff) fields(code func(string) string) [][2]string {
	both := func(before, after string) string {
		switch a.Status {
		case added:
			return after
		case removed:
			return before
		}
		return before + " → " + after
	}
	size := both(tokens.Format(a.OldTokens, a.Exact), tokens.Format(a.NewTokens, a.Exact)) + " tokens"
	fields := [][2]string{{"Hash", both(a.OldHash.Short(), a.NewHash.Short())}}
	if a.Status == changed {
		if a.OldModel != a.NewModel {
			fields = append(fields, [2]string{"Model", both(code(cmp.Or(a.OldModel, "none")), code(cmp.Or(a.NewModel, "none")))})
		} else if a.First != nil {
			fields = append(fields, [2]string{"First change", a.First.describe(code)})
		}
		fields = append(fields, [2]string{"Invalidated", tokens.Format(a.Invalidated, a.Exact || a.Invalidated == 0) + " tokens"})
		size += fmt.Sprintf(" (%+d)", a.NewTokens-a.OldTokens)
	}
	fields = append(fields, [2]string{"Size", size})
	if (a.OldCost != nil || a.Status == added) && (a.NewCost != nil || a.Status == removed) {
		before, after := cmp.Or(a.OldCost, a.NewCost), cmp.Or(a.NewCost, a.OldCost)
		about := "~"
		if a.Exact {
			about = ""
		}
		fields = append(fields, [2]string{"Cost", fmt.Sprintf("%s cached, %s uncached, per 1,000 requests",
			both(about+before.Cached.String(), about+after.Cached.String()),
			both(about+before.Uncached.String(), about+after.Uncached.String()))})
	} else if a.NewModel != "" && a.NewCost == nil {
		fields = append(fields, [2]string{"Cost", "no price is known for the model; set one in .ctxls.toml"})
	}
	return fields
}

func (f *firstChange) describe(code func(string) string) string {
	s := fmt.Sprintf("segment %d, %s", f.Segment, f.Kind)
	if f.Name != "" && f.Name != string(f.Kind) && f.Name != f.Path {
		s += " " + code(f.Name)
	}
	if f.Path != "" {
		s += ", from " + code(f.Path)
	}
	return s
}

func (d *Diff) summary(code func(string) string) string {
	counts := map[string]int{}
	for _, a := range d.Agents {
		counts[a.Status]++
	}
	to := "the working tree"
	if d.To != "" {
		to = code(d.To)
	}
	between := fmt.Sprintf("From %s to %s", code(d.From), to)
	if !d.Changed() {
		return fmt.Sprintf("%s, no prefix changed (%s).", between, display.Count(len(d.Agents), "agent"))
	}
	var words []string
	for _, status := range []string{changed, added, removed, unchanged} {
		if counts[status] > 0 {
			words = append(words, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return fmt.Sprintf("%s: %s.", between, strings.Join(words, ", "))
}
