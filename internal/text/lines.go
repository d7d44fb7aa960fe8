// Package text finds lines in a file and applies edits to it. Offsets are bytes.
package text

import (
	"sort"
	"strings"
	"sync"
)

// Lines is an index of the lines of a text. Lines are numbered from 0.
type Lines struct {
	text   string
	starts []int
	// marks are the widths of the text up to every stride. Only a long line needs them.
	marks    []Width
	markOnce sync.Once
}

// NewLines indexes a text. A line ends at "\n" or "\r\n".
func NewLines(text string) *Lines {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		if line[len(line)-1] == '\n' {
			starts = append(starts, offset)
		}
	}
	return &Lines{text: text, starts: starts}
}

// Len is the number of lines, counting the empty one after a final line end.
func (l *Lines) Len() int { return len(l.starts) }

// At is the line that holds the offset.
func (l *Lines) At(offset int) int { return max(sort.SearchInts(l.starts, offset+1)-1, 0) }

// Start is the offset of the line, or the end of the text past the last line.
func (l *Lines) Start(line int) int {
	if line >= len(l.starts) {
		return len(l.text)
	}
	return l.starts[line]
}

// Text is the line without its line end.
func (l *Lines) Text(line int) string {
	s := l.text[l.Start(line):l.Start(line+1)]
	return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r")
}

// Position is the line and column that people see: both start at 1, and the
// column counts characters.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(l.text))
	line = l.At(offset)
	return line + 1, l.Width(l.starts[line], offset).Runes + 1
}

// Newline is the line end that the text uses.
func Newline(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LineStart is the start of the line that holds the offset.
func LineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// NextLine is the start of the line after the one that holds the offset.
func NextLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// Indent is the leading white space of the line that holds the offset.
func Indent(text string, offset int) string {
	line := text[LineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
