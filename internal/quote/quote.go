// Package quote makes a project's text fit to show: it stays text, and it gives
// away no secret.
package quote

import (
	"path"
	"strings"
	"unicode"
)

// Line is text for one line of a terminal. Control characters, line ends and
// marks that reorder text each become one visible character; a tab stays.
func Line(s string) string { return strings.Map(visible, s) }

// Lines is [Line] for text that keeps its line ends.
func Lines(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return visible(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func visible(r rune) rune {
	switch {
	case r == '\t' || ' ' <= r && r < 0x7f:
		return r
	case r < ' ':
		return '␀' + r
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029':
		return unicode.ReplacementChar
	}
	return r
}

// Code is a Markdown code span that holds s.
func Code(s string) string {
	ticks := longerRun(s, "`")
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + Line(s) + ticks
}

// CodeBlock is a fenced Markdown block that holds s.
func CodeBlock(language, s string) string {
	fence := longerRun(s, "```")
	return fence + language + "\n" + strings.TrimSuffix(Lines(s), "\n") + "\n" + fence + "\n"
}

// longerRun lengthens a run of backticks until s does not hold it.
func longerRun(s, ticks string) string {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(len(ticks), longest+1))
}

// Private reports whether a line of a settings file may hold the value of an
// environment variable, a header or a credential, and so must not be copied.
func Private(name, line string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc", ".toml", ".yaml", ".yml":
	default:
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "env", "environment", "headers", "authorization", "bearer", "key", "apikey", "token", "secret", "password", "url", "httpurl", "args":
			return true
		}
	}
	return false
}
