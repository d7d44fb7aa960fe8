package o200k

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is the set of the splitting pattern's character groups that a
// character is in.
type class uint8

const (
	upper   class = 1 << iota // may start a word: Lu, Lt, Lm, Lo, M
	lower                     // may end a word: Ll, Lm, Lo, M
	number                    // N
	space                     // White_Space
	newline                   // \r and \n
	symbol                    // not space, L or N; so marks too
)

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for r := range table {
		table[r] = classify(rune(r))
	}
	return table
}()

func classify(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return space | newline
	case 0x4e00 <= r && r <= 0x9fff: // spares Chinese the table searches
		return upper | lower
	case unicode.IsLower(r):
		return lower
	case unicode.IsLetter(r):
		if unicode.IsUpper(r) || unicode.IsTitle(r) {
			return upper
		}
		return upper | lower
	case unicode.IsSpace(r):
		return space
	case unicode.IsNumber(r):
		return number
	case unicode.IsMark(r):
		return upper | lower | symbol
	}
	return symbol
}

// at returns the class and size of the character at i, or zeros at the end.
func at(s string, i int) (class, int) {
	if i >= len(s) {
		return 0, 0
	}
	if s[i] < utf8.RuneSelf {
		return asciiClass[s[i]], 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return classify(r), size
}

// skip returns the end of the run of characters in want that starts at i.
func skip(s string, i int, want class) int {
	for {
		for i < len(s) && s[i] < utf8.RuneSelf {
			if asciiClass[s[i]]&want == 0 {
				return i
			}
			i++
		}
		c, size := at(s, i)
		if c&want == 0 {
			return i
		}
		i += size
	}
}

// pieceEnd returns the length of the first piece of s, within which tokens
// merge. It matches what the encoding's regular expression matches: a word with
// one optional character ahead of it, up to three digits, symbols, or spaces.
func pieceEnd(s string) int {
	first, size := at(s, 0)
	if first&(upper|lower) != 0 {
		return wordEnd(s, 0)
	}
	if first == number {
		for range 2 {
			if c, n := at(s, size); c == number {
				size += n
			}
		}
		return size
	}
	second, _ := at(s, size)
	switch {
	case first&newline == 0 && second&(upper|lower) != 0:
		return wordEnd(s, size)
	case first == symbol || s[0] == ' ' && second == symbol:
		end := skip(s, size, symbol)
		for end < len(s) && (s[end] == '\r' || s[end] == '\n' || s[end] == '/') {
			end++
		}
		return end
	}
	return spaceEnd(s)
}

func wordEnd(s string, i int) int {
	caselessEnd := 0
	c, size := at(s, i)
	for c&upper != 0 {
		i += size
		if c&lower != 0 {
			caselessEnd = i
		}
		c, size = at(s, i)
	}
	if c == lower {
		i = skip(s, i+size, lower)
	} else if caselessEnd > 0 {
		i = caselessEnd // the pattern prefers a word that ends in the lower group
	}
	if i < len(s) && s[i] == '\'' {
		i += contractionLen(s[i:])
	}
	return i
}

func contractionLen(s string) int {
	// The long s folds to s, and is two bytes.
	for _, c := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
		if len(s) >= len(c) && strings.EqualFold(s[:len(c)], c) {
			return len(c)
		}
	}
	return 0
}

// spaceEnd ends a run of spaces at its last line break, or else leaves the last
// space to what follows.
func spaceEnd(s string) int {
	end := skip(s, 0, space)
	for i := end; i > 0; i-- {
		if s[i-1] == '\n' || s[i-1] == '\r' {
			return i
		}
	}
	if _, last := utf8.DecodeLastRuneInString(s[:end]); end < len(s) && end > last {
		return end - last
	}
	return end
}
