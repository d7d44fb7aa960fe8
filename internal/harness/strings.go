package harness

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/ctxls/ctxls/assemble"
)

// Four of the harnesses are JavaScript programs. The functions here treat
// strings as that language does, wherever the difference reaches a prompt.

func isScriptSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

func trimScript(s string) string { return strings.TrimFunc(s, isScriptSpace) }

// trimParts trims the text that the parts make together, and their spans with it.
func trimParts(parts []assemble.Part, isSpace func(rune) bool) []assemble.Part {
	return trimEnd(trimStart(parts, isSpace), isSpace)
}

func trimStart(parts []assemble.Part, isSpace func(rune) bool) []assemble.Part {
	parts = slices.Clone(parts)
	for len(parts) > 0 && parts[0].Form == assemble.Text {
		p := &parts[0]
		if rest := strings.TrimLeftFunc(p.Text, isSpace); rest != "" {
			p.Origin.Start = min(p.Origin.End, p.Origin.Start+len(p.Text)-len(rest))
			p.Text = rest
			break
		}
		parts = parts[1:]
	}
	return parts
}

func trimEnd(parts []assemble.Part, isSpace func(rune) bool) []assemble.Part {
	parts = slices.Clone(parts)
	for len(parts) > 0 && parts[len(parts)-1].Form == assemble.Text {
		p := &parts[len(parts)-1]
		if rest := strings.TrimRightFunc(p.Text, isSpace); rest != "" {
			p.Origin.End = max(p.Origin.Start, p.Origin.End-len(p.Text)+len(rest))
			p.Text = rest
			break
		}
		parts = parts[:len(parts)-1]
	}
	return parts
}

// scriptLength counts UTF-16 code units.
func scriptLength(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// columns is the width of text in a terminal.
func columns(s string) (n int) {
	for _, r := range s {
		if r < utf8.RuneSelf {
			n++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.Is(unicode.Mn, r) {
			n++
		}
	}
	return n
}

// shorten ends text of more than limit code units with an ellipsis that fits.
func shorten(s string, limit int, ellipsis string) string {
	if len(s) <= limit || scriptLength(s) <= limit {
		return s
	}
	room := limit - scriptLength(ellipsis)
	for i, r := range s {
		if room -= utf16.RuneLen(r); room < 0 {
			return s[:i] + ellipsis
		}
	}
	return s
}

// compareLocale orders names as localeCompare does: punctuation, then digits,
// then letters, with accents and then case only breaking ties.
func compareLocale(a, b string) int {
	a, b = norm.NFD.String(a), norm.NFD.String(b)
	for x, y := a, b; x != "" || y != ""; {
		var m, n int
		m, x = nextWeight(x)
		n, y = nextWeight(y)
		if m != n {
			return cmp.Compare(m, n)
		}
	}
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(b, a))
}

func nextWeight(s string) (weight int, rest string) {
	const punctuation = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
	for i, r := range s {
		if unicode.Is(unicode.Mn, r) {
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		if weight = strings.IndexRune(punctuation, r); weight < 0 {
			weight = len(punctuation) + int(unicode.ToLower(r))
		}
		return weight, s[i+size:]
	}
	return -1, ""
}

// wireName replaces what providers do not take in a tool's name, keeping
// letters, digits and the given punctuation.
func wireName(name, keep string, with rune) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) || strings.ContainsRune(keep, r) {
			return r
		}
		return with
	}, name)
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isAlphanumeric(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' }

func code(s string) string { return "`" + s + "`" }

// splitOutside splits a list at the separators that are not within brackets.
func splitOutside(list, separators string, opener, closer rune) []string {
	var items []string
	depth, start := 0, 0
	for i, r := range list + separators[:1] {
		switch {
		case r == opener:
			depth++
		case r == closer:
			depth--
		case depth <= 0 && strings.ContainsRune(separators, r) || i == len(list):
			if item := strings.TrimSpace(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

// A placeholder runs from its opener to the next "}".
type placeholder struct {
	start, end int
	value      string
}

func placeholders(s, opener string) []placeholder {
	var found []placeholder
	for at := 0; ; {
		before, after, opened := strings.Cut(s[at:], opener)
		value, rest, closed := strings.Cut(after, "}")
		if !opened || !closed {
			return found
		}
		found = append(found, placeholder{at + len(before), len(s) - len(rest), value})
		at = len(s) - len(rest)
	}
}
