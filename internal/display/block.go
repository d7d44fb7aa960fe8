package display

import "strings"

// Lines is [Line] for text that keeps its line ends.
func Lines(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return visible(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// CodeBlock makes a fenced Markdown block that nothing in s can break out of.
func CodeBlock(language, s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(Lines(s), "\n") + "\n" + fence + "\n"
}
