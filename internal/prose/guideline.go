package prose

import (
	"strings"

	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

const guideline = `## Reading files

- Search first, then read only the lines around the match, about 200 at a time.
- Cap long command output with ` + "`head` or `tail`.\n"

var boundsReads = pattern(`search (?:the file |files )?first|only the (?:lines|sections|parts) (?:you need|around)|offset.{1,8}limit|只读取需要的`)

// hasGuideline runs the expression only where one of its branches may start.
func hasGuideline(source string) bool {
	const longestMatch = 48
	source = strings.ToLower(source)
	for _, opening := range []string{"search ", "only the ", "offset", "只读取"} {
		for _, rest, found := strings.Cut(source, opening); found; _, rest, found = strings.Cut(rest, opening) {
			if boundsReads().MatchString(opening + rest[:min(len(rest), longestMatch)]) {
				return true
			}
		}
	}
	return false
}

// AddGuideline is the edit that ends a Markdown instruction file with a short
// rule on bounded reads. It reports false if the file has such a rule.
func AddGuideline(file *workspace.File) (facts.Fix, bool) {
	if hasGuideline(file.Text) {
		return facts.Fix{}, false
	}
	gap := ""
	if body := strings.TrimRight(file.Text, "\r\n"); body != "" {
		gap = strings.Repeat("\n", max(2-strings.Count(file.Text[len(body):], "\n"), 0))
	}
	added := strings.ReplaceAll(gap+guideline, "\n", text.Newline(file.Text))
	return facts.Fix{Title: "Add a bounded-read guideline", Edits: []text.Edit{text.Insert(file.Path, len(file.Text), added)}}, true
}
