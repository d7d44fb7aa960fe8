package text_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/text"
)

func TestPosition(t *testing.T) {
	lines := text.NewLines("a\r\n日本x\n")
	for offset, want := range map[int][2]int{0: {1, 1}, 3: {2, 1}, 9: {2, 3}, 11: {3, 1}, 99: {3, 1}} {
		if line, column := lines.Position(offset); [2]int{line, column} != want {
			t.Errorf("Position(%d) = %d:%d, want %v", offset, line, column, want)
		}
	}
	if got := lines.Text(0); got != "a" {
		t.Errorf("Text(0) = %q, want it without its line end", got)
	}
}

func TestWidthOfALongLine(t *testing.T) {
	const start = len("first\n")
	s := "first\n" + strings.Repeat("a é 漢 😀 \xff", 200)
	lines := text.NewLines(s)
	for end := start; end <= len(s); end++ {
		runes := []rune(s[start:end])
		if got, want := lines.Width(start, end), (text.Width{Bytes: end - start, Runes: len(runes), UTF16: len(utf16.Encode(runes))}); got != want {
			t.Fatalf("up to %d: got %+v, want %+v", end, got, want)
		}
	}
}

func TestApply(t *testing.T) {
	replace := func(start, end int, with string) text.Edit {
		return text.Edit{Span: assemble.Span{Start: start, End: end}, New: with}
	}
	got, err := text.Apply("abcd", []text.Edit{replace(2, 3, "C"), replace(2, 2, "1"), replace(2, 2, "2")})
	if got != "ab12Cd" || err != nil {
		t.Errorf("Apply = %q, %v", got, err)
	}
	for _, edits := range [][]text.Edit{{replace(0, 2, ""), replace(1, 3, "")}, {replace(3, 5, "")}} {
		if _, err := text.Apply("abcd", edits); !errors.Is(err, text.ErrOverlap) {
			t.Errorf("Apply(%v) fails with %v, want an overlap", edits, err)
		}
	}
}
