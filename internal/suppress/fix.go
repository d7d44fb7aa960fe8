package suppress

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/secret"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxQuoted is how many bytes of a line an entry in the config file repeats.
const maxQuoted = 100

// Comment is the fix that puts an ignore comment above the offset's line. It
// reports false where a comment is illegal, or would reach a model or change
// an agent's hash.
func Comment(rule string, file *workspace.File, offset int, agents []*assemble.Agent) (facts.Fix, bool) {
	syntax, known := syntaxOf(file.Path)
	at := text.LineStart(file.Text, offset)
	comment := text.Indent(file.Text, at) + syntax.opener + " " + marker + " ignore " + rule + text.Newline(file.Text)
	if !known || strings.HasPrefix(file.Text[at:], "#!") || insidePart(agents, file.Path, at) || !syntax.allows(file.Text, at, comment) {
		return facts.Fix{}, false
	}
	return facts.Fix{
		Title: fmt.Sprintf("Ignore %s on this line", rule),
		Safe:  true,
		Edits: []text.Edit{text.Insert(file.Path, at, comment)},
	}, true
}

// insidePart finds a file that is sent as text whatever its syntax, and a hole
// whose expression, which is hashed, runs over several lines.
func insidePart(agents []*assemble.Agent, name string, at int) bool {
	for _, a := range agents {
		for i := range a.Segments {
			for j := range a.Segments[i].Parts {
				p := &a.Segments[i].Parts[j]
				spansLines := strings.Contains(p.Text, "\n")
				if p.Origin.Path == name && p.Origin.Start <= at && at < p.Origin.End && (spansLines || p.Form == assemble.Hole) {
					return true
				}
			}
		}
	}
	return false
}

// Entry is the fix that adds an ignore entry to the config file, whose text is
// settings. The entry quotes the line, since a line number would go stale. file
// is nil if it cannot be read.
func Entry(rule string, span assemble.Span, file *workspace.File, settings string) facts.Fix {
	entry := config.Ignore{Rule: rule, Path: span.Path}
	where := "in this file"
	if file != nil && span != file.Whole() && span.End > 0 {
		if entry.Text = excerpt(file, span); entry.Text != "" {
			where = "on this line"
		}
	}
	return facts.Fix{Title: fmt.Sprintf("Ignore %s %s (in %s)", rule, where, config.FileName), Safe: true, Edits: add(entry, settings)}
}

func add(entry config.Ignore, settings string) []text.Edit {
	pairs := tree.Object{{Key: "rule", Value: entry.Rule}, {Key: "path", Value: entry.Path}}
	if entry.Text != "" {
		pairs = append(pairs, tree.Pair{Key: "text", Value: entry.Text})
	}
	// TOML does not let a [[table]] extend an array that is written inline.
	doc, _ := tree.Parse(&workspace.File{Path: config.FileName, Text: settings}, tree.TOML)
	if list := doc.Root().Get("ignore"); list != nil && !strings.Contains(strings.ReplaceAll(settings, " ", ""), "[[ignore]]") {
		return list.Append(pairs)
	}
	added := "[[ignore]]\n"
	for _, p := range pairs {
		added += p.Key + " = " + tree.Quote(p.Value.(string)) + "\n"
	}
	if settings != "" {
		added = "\n" + added
		if !strings.HasSuffix(settings, "\n") {
			added = "\n" + added
		}
	}
	return []text.Edit{text.Insert(config.FileName, len(settings), strings.ReplaceAll(added, "\n", text.Newline(settings)))}
}

// excerpt is text that picks out the span's first line.
func excerpt(file *workspace.File, span assemble.Span) string {
	lines := file.Lines()
	n := lines.At(span.Start)
	line := lines.Text(n)
	if len(line) > maxQuoted || secret.MayBeOn(file.Path, line) {
		start := min(span.Start-lines.Start(n), len(line))
		line = line[start:min(len(line), start+span.End-span.Start, start+maxQuoted)]
	}
	if secret.MayBeOn(file.Path, line) {
		return ""
	}
	line, _, _ = strings.Cut(strings.ToValidUTF8(line, "\n"), "\n")
	return strings.TrimSpace(line)
}
