package preview

import (
	"strings"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/tokens"
)

// A quoter sets a piece of project text apart in a sentence.
type quoter func(string) string

// maxQuote is the most characters of a name or an expression that are shown.
const maxQuote = 60

func plain(s string) string { return "`" + oneLine(s, maxQuote) + "`" }

func markdown(s string) string { return display.Code(oneLine(s, maxQuote)) }

// oneLine folds white space and cuts the text to a number of characters.
func oneLine(s string, limit int) string {
	var out []rune
	for word := range strings.FieldsSeq(s) {
		if len(out) > 0 {
			out = append(out, ' ')
		}
		for _, r := range word {
			if len(out) >= limit {
				return display.Line(string(out[:limit-1])) + "…"
			}
			out = append(out, r)
		}
	}
	return display.Line(string(out))
}

func count(n int, exact bool) string {
	if n == 1 {
		return tokens.Format(n, exact) + " token"
	}
	return tokens.Format(n, exact) + " tokens"
}

// join puts a dot between the pieces that are not empty.
func join(pieces ...string) string {
	var kept []string
	for _, piece := range pieces {
		if piece != "" {
			kept = append(kept, piece)
		}
	}
	return strings.Join(kept, " · ")
}
