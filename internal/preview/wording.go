package preview

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ctxls/ctxls/internal/tokens"
)

// A quoter sets a piece of project text apart in a sentence.
type quoter func(string) string

// maxQuote is the most characters of a name or an expression that are shown.
const maxQuote = 60

func plain(s string) string { return "`" + oneLine(s, maxQuote) + "`" }

// markdown makes a code span that nothing in s can break out of.
func markdown(s string) string {
	s = oneLine(s, maxQuote)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// oneLine folds white space and cuts the text to a number of characters.
func oneLine(s string, limit int) string {
	var out []rune
	for word := range strings.FieldsSeq(s) {
		if len(out) > 0 {
			out = append(out, ' ')
		}
		for _, r := range word {
			if len(out) >= limit {
				return string(out[:limit-1]) + "…"
			}
			out = append(out, visible(r))
		}
	}
	return string(out)
}

// visible replaces what a terminal or an editor would obey instead of showing.
func visible(r rune) rune {
	switch {
	case r == '\t' || r >= ' ' && r < 0x7F:
		return r
	case r < ' ':
		return '␀' + r
	case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return unicode.ReplacementChar
	}
	return r
}

func count(n int, exact bool) string {
	if n == 1 {
		return tokens.Format(n, exact) + " token"
	}
	return tokens.Format(n, exact) + " tokens"
}

// percent rounds, but never to none or all.
func percent(part, whole int) string {
	switch {
	case part <= 0:
		return "0%"
	case part >= whole:
		return "100%"
	case part*100 < whole:
		return "<1%"
	}
	return fmt.Sprintf("%d%%", min((part*200+whole)/(2*whole), 99))
}

func duration(d time.Duration) string {
	if d%time.Hour == 0 {
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return strings.Replace(d.String(), "m0s", "m", 1)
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
