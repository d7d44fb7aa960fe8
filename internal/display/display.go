// Package display writes values for people. Users' text that goes through it
// stays text in a terminal and in Markdown.
package display

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ctxls/ctxls/internal/tokens"
)

// Line replaces what a terminal or an editor would obey instead of showing,
// line ends included. Tabs stay.
func Line(s string) string { return strings.Map(visible, s) }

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

// Code makes a Markdown code span that nothing in s can break out of.
func Code(s string) string {
	s = Line(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Count writes a number with its noun: "1 turn", "3,140 turns", "2 misses".
func Count(n int, noun string) string {
	if n != 1 {
		if strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "x") {
			noun += "e"
		}
		noun += "s"
	}
	return tokens.Format(n, true) + " " + noun
}

// Percent rounds, but never to none or all.
func Percent(part, whole int) string {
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

// Duration leaves out trailing zero units: "5m", "1h", "6m13s".
func Duration(d time.Duration) string {
	if d%time.Hour == 0 {
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return strings.Replace(d.String(), "m0s", "m", 1)
}
