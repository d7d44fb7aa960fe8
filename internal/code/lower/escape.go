package lower

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// unixLines gives the line ends that both languages put in a literal's value.
func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// unescape decodes the backslash escapes of a Python or JavaScript literal.
func unescape(s string, language ir.Language) string {
	s = unixLines(s)
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found || after == "" {
			return b.String()
		}
		r, size := escape(after, language)
		switch {
		case size > 0:
			b.WriteRune(r)
		case after[0] == '\n':
			size = 1
		case language == ir.Python: // JavaScript drops the backslash of an unknown escape
			b.WriteByte('\\')
		}
		s = after[size:]
	}
}

// escape decodes what follows a backslash. The size is zero if it is no escape.
func escape(s string, language ir.Language) (r rune, size int) {
	if i := strings.IndexByte(`\'"bfnrtv`, s[0]); i >= 0 {
		return rune("\\'\"\b\f\n\r\t\v"[i]), 1
	}
	switch c := s[0]; {
	case c == 'a' && language == ir.Python:
		return '\a', 1
	case c == 'U' && language == ir.Python:
		return hexEscape(s, 8)
	case c == 'x':
		return hexEscape(s, 2)
	case c == 'u' && language == ir.JavaScript:
		return unicodeEscape(s)
	case c == 'u':
		return hexEscape(s, 4)
	}
	for size < min(3, len(s)) && '0' <= s[size] && s[size] <= '7' {
		r = r*8 + rune(s[size]-'0')
		size++
	}
	return r, size
}

// unicodeEscape decodes JavaScript's u{X}, uXXXX, or a surrogate pair of the latter.
func unicodeEscape(s string) (r rune, size int) {
	if strings.HasPrefix(s, "u{") {
		digits := strings.IndexByte(s[:min(len(s), 12)], '}') - 2
		if r, size = hexEscape(s[1:], max(digits, 0)); size == 0 {
			return 0, 0
		}
		return r, size + 2
	}
	r, size = hexEscape(s, 4)
	if utf16.IsSurrogate(r) && strings.HasPrefix(s[size:], `\u`) {
		if low, more := hexEscape(s[size+1:], 4); utf16.IsSurrogate(low) {
			return utf16.DecodeRune(r, low), size + 1 + more
		}
	}
	return r, size
}

// hexEscape decodes the digits that follow the first byte of s.
func hexEscape(s string, digits int) (r rune, size int) {
	if len(s) <= digits {
		return 0, 0
	}
	value, err := strconv.ParseUint(s[1:1+digits], 16, 31)
	if err != nil {
		return 0, 0
	}
	return rune(value), 1 + digits
}

// joined is the literal made of parts: one Str if it has no slot, else a Concat.
func joined(at ir.Range, parts []ir.Expr) ir.Expr {
	if len(parts) == 0 {
		return &ir.Str{Range: at}
	}
	if only, ok := parts[0].(*ir.Str); ok && len(parts) == 1 {
		only.Range = at
		return only
	}
	return &ir.Concat{Range: at, Parts: parts}
}
