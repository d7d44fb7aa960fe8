package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctxls/ctxls/internal/tokens/claude/trie"
)

// mark rewrites normalised text into the form that the vocabulary spells. Words
// always get start and end markers. Signs get them only on a side that faces a
// single space. One space between an end and a start is then implied.
func (f Family) mark(s string) []byte {
	out := make([]byte, 0, len(s)+len(s)/2+8)
	if f.afterSpace {
		out = appendFrameGap(out, s)
	}
	var (
		closed     bool // the last run ends in a sign
		apostrophe bool // the last run is an apostrophe that can start a contraction
	)
	for i := 0; i < len(s); {
		k, end := runAt(s, i)
		run := s[i:end]
		closes := false
		switch k {
		case letter:
			if apostrophe && isContraction(run) {
				out = append(out, run...)
			} else {
				out = f.appendWord(dropGap(out), run)
			}
			out = append(out, trie.WordEnd)
			if s[end-1] >= utf8.RuneSelf {
				last, _ := utf8.DecodeLastRuneInString(run)
				closes = unicode.IsSymbol(last) // a circled letter is a sign too
			}
		case space:
			out = append(out, run...)
		default:
			var opens bool
			opens, closes = edges(k, run)
			spaceBefore := i == 0 && f.afterSpace || i > 0 && s[i-1] == ' '
			if opens && spaceBefore && !quotesWord(s[i:]) {
				out = append(dropGap(out), trie.WordStart)
			}
			out = append(out, run...)
			if closes && strings.HasPrefix(s[end:], " ") && !strings.HasPrefix(s[end:], "  ") {
				out = append(out, trie.WordEnd)
			}
		}
		apostrophe, closed = run == "'" && !closed, closes
		i = end
	}
	return out
}

// appendFrameGap writes the frame's word gap, unless the start of s takes it up.
func appendFrameGap(out []byte, s string) []byte {
	if quotesWord(s) {
		return append(out, ' ')
	}
	k, end := runAt(s, 0)
	if opens, _ := edges(k, s[:end]); opens || k == letter || strings.HasPrefix(s, " ") {
		return out
	}
	return append(out, trie.WordStart)
}

// dropGap removes a space that follows a word end, ahead of a word start.
func dropGap(out []byte) []byte {
	if n := len(out); n >= 2 && out[n-1] == ' ' && out[n-2] == trie.WordEnd {
		return out[:n-1]
	}
	return out
}

// runAt returns the kind and the end of the run that starts at i.
func runAt(s string, i int) (k kind, end int) {
	k, size := kindAt(s, i)
	if k == selector {
		k = isolated
	}
	for end = i + size; ; end += size {
		for end < len(s) && s[end] < utf8.RuneSelf {
			if asciiKind[s[end]] != k {
				return k, end
			}
			end++
		}
		var next kind
		if next, size = kindAt(s, end); next == none || next != k && (next != selector || k < symbol) {
			return k, end
		}
	}
}

// edges reports on which sides a run that is not a word can take a marker.
func edges(k kind, run string) (start, end bool) {
	switch k {
	case operator, symbol:
		return true, true
	case digit:
		return run[0] >= utf8.RuneSelf, run[len(run)-1] >= utf8.RuneSelf
	case numeral:
		if strings.TrimFunc(run, unicode.IsDigit) == "" || strings.TrimFunc(run, isOtherNumber) == "" {
			return true, true
		}
	default:
	}
	first, _ := utf8.DecodeRuneInString(run)
	last, _ := utf8.DecodeLastRuneInString(run)
	return isSelector(first), isSelector(last)
}

func isOtherNumber(r rune) bool { return unicode.Is(unicode.No, r) }

// quotesWord reports whether s starts with an apostrophe and then a word.
func quotesWord(s string) bool {
	if !strings.HasPrefix(s, "'") {
		return false
	}
	k, _ := kindAt(s, 1)
	return k == letter
}

func isContraction(word string) bool {
	switch word {
	case "s", "t", "d", "m", "ll", "re", "ve":
		return true
	}
	return false
}

// appendWord writes the start marker and the word. A word with only a leading
// capital, or with four capitals or more and nothing else, goes in lower case
// behind a case marker.
func (f Family) appendWord(out []byte, word string) []byte {
	marker := f.caseMarker(word)
	if marker == 0 {
		return append(append(out, trie.WordStart), word...)
	}
	out = append(out, marker, trie.WordStart)
	for _, r := range word {
		out = utf8.AppendRune(out, toLower(r))
	}
	return out
}

func (f Family) caseMarker(word string) byte {
	if 'a' <= word[0] && word[0] <= 'z' {
		return 0
	}
	letters, capitals := 0, 0
	for _, r := range word {
		letters++
		if toLower(r) != r && !unicode.IsTitle(r) {
			capitals++
		}
		if capitals == 0 || r == 'ẞ' {
			return 0
		}
	}
	switch {
	case capitals == 1:
		return trie.Capital
	case f.marksCaps && capitals == letters && letters >= 4:
		return trie.AllCaps
	}
	return 0
}
