package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalize applies the rewrites that come before tokenizing.
func (f Family) normalize(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		if isPlain(text[i]) {
			continue
		}
		start := max(i-1, 0) // an accent may join the character before it
		for i < len(text) && !isPlain(text[i]) {
			i++
		}
		if rewritten := f.rewrite(text[start:i]); rewritten != text[start:i] {
			out.WriteString(text[done:start])
			out.WriteString(rewritten)
			done = i
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func isPlain(c byte) bool { return c-' ' <= '~'-' ' || c == '\n' || c == '\t' }

func (f Family) rewrite(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf && isPlain(byte(r)):
			return r
		case r == 0, r < 0x3000 && unicode.In(r, unicode.Z):
			return ' '
		case r < 0xa0, 0xe000 <= r && r <= 0xf8ff: // controls, \r too, and private use
			return -1
		case f.foldQuotes && (r == '‘' || r == '’'):
			return '\''
		case f.foldQuotes && (r == '“' || r == '”'):
			return '"'
		}
		return r
	}, norm.NFC.String(text))
	return strings.ReplaceAll(text, "\u0e4d\u0e32", "\u0e33") // a Thai vowel that NFC leaves apart
}

// A kind says which characters form a run together.
type kind uint8

const (
	none   kind = iota // the end of the text
	letter             // of a script that has words
	space
	digit    // ASCII and Arabic-Indic
	operator // ASCII punctuation, and a few signs that mix with it
	symbol   // other punctuation, signs and detached accents
	numeral  // other digits, fractions, superscripts
	isolated // ideographs, Hangul, emoji: never marked
	selector // a variation selector, which joins a run of the three kinds above
)

// Sets that ctok measured, and that no Unicode property gives.
const (
	operatorSigns   = "£§«°·»–—„†•…€№→−√─│└═█（།"
	isolatedLetters = "々〆〱〲〳〴〵〻〼"
	isolatedSigns   = "〄〒〓〠〶〷〾〿"
)

var letterSigns = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x16ee, Hi: 0x16f0, Stride: 1}, // Runic numbers
	{Lo: 0x2160, Hi: 0x2188, Stride: 1}, // Roman numerals
	{Lo: 0x24b6, Hi: 0x24e9, Stride: 1}, // circled letters
	{Lo: 0xa6e6, Hi: 0xa6ef, Stride: 1}, // Bamum numbers
}}

var asciiKind = func() (table [utf8.RuneSelf]kind) {
	for c := range table {
		switch {
		case c <= ' ':
			table[c] = space
		case unicode.IsLetter(rune(c)):
			table[c] = letter
		case unicode.IsDigit(rune(c)):
			table[c] = digit
		default:
			table[c] = operator
		}
	}
	return table
}()

// kindAt returns the kind and size of the character at i in normalised text.
func kindAt(s string, i int) (kind, int) {
	if i >= len(s) {
		return none, 0
	}
	if s[i] < utf8.RuneSelf {
		return asciiKind[s[i]], 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return wideKind(r), size
}

func wideKind(r rune) kind {
	switch {
	case 0x4e00 <= r && r <= 0x9fff, 0x3400 <= r && r <= 0x4dbf, 0xf900 <= r && r <= 0xfaff, // ideographs
		0xac00 <= r && r <= 0xd7a3, // Hangul syllables
		r > 0xffff:
		return isolated
	case r == 0x3000:
		return space
	case 0x3001 <= r && r <= 0x303f && (unicode.IsPunct(r) || strings.ContainsRune(isolatedLetters+isolatedSigns, r)):
		return isolated
	case unicode.IsLetter(r), unicode.Is(letterSigns, r):
		return letter
	case strings.ContainsRune(operatorSigns, r):
		return operator
	case isSelector(r):
		return selector
	case unicode.Is(unicode.Other_Alphabetic, r): // vowel signs
		return letter
	case '٠' <= r && r <= '٩', '۰' <= r && r <= '۹':
		return digit
	case unicode.Is(unicode.Nl, r):
		return isolated
	case unicode.IsNumber(r):
		return numeral
	}
	return symbol
}

// toLower is unicode.ToLower, but for two capitals that Claude takes as caseless.
func toLower(r rune) rune {
	if r == 'İ' || r == 'ϴ' {
		return r
	}
	return unicode.ToLower(r)
}

func isSelector(r rune) bool { return 0xfe00 <= r && r <= 0xfe0f }
