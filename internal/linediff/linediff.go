// Package linediff compares two texts line by line.
package linediff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
	"github.com/sourcegraph/go-diff/diff"
)

// contextLines is how many unchanged lines a hunk shows on each side.
const contextLines = 3

// A Change replaces some lines with others. The lines keep their line ends.
type Change struct {
	// Line is how many lines of the old text come before it.
	Line           int
	Removed, Added []string
}

// Changes lists, in order, what turns one text into the other.
func Changes(before, after string) []Change {
	dmp := diffmatchpatch.New()
	a, b, _ := dmp.DiffLinesToRunes(before, after)
	oldLines, newLines := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var changes []Change
	i, j, open := 0, 0, false
	for _, d := range dmp.DiffMainRunes(a, b, false) {
		n := utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual {
			i, j, open = i+n, j+n, open && n == 0
			continue
		}
		if !open {
			changes, open = append(changes, Change{Line: i}), true
		}
		if c := &changes[len(changes)-1]; d.Type == diffmatchpatch.DiffDelete {
			c.Removed, i = append(c.Removed, oldLines[i:i+n]...), i+n
		} else {
			c.Added, j = append(c.Added, newLines[j:j+n]...), j+n
		}
	}
	return changes
}

// Unified gives the hunks of a unified diff, with no file header. It is empty
// if the texts are equal.
func Unified(before, after string) string {
	lines := slices.Collect(strings.Lines(before))
	var hunks []*diff.Hunk
	shift := 0
	for changes := Changes(before, after); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].Line-changes[n-1].end() <= 2*contextLines {
			n++
		}
		h := newHunk(lines, changes[:n], shift)
		shift += int(h.NewLines - h.OrigLines)
		hunks, changes = append(hunks, h), changes[n:]
	}
	out, _ := diff.PrintHunks(hunks) // it writes to memory
	return string(out)
}

func (c *Change) end() int { return c.Line + len(c.Removed) }

// newHunk joins nearby changes. shift is the lines that earlier hunks added.
func newHunk(lines []string, changes []Change, shift int) *diff.Hunk {
	start := max(changes[0].Line-contextLines, 0)
	h := &diff.Hunk{}
	at := start
	for _, c := range changes {
		addLines(h, ' ', lines[at:c.Line])
		addLines(h, '-', c.Removed)
		addLines(h, '+', c.Added)
		at = c.end()
	}
	addLines(h, ' ', lines[at:min(at+contextLines, len(lines))])
	// An empty range is numbered by the line before it.
	h.OrigStartLine = int32(start) + min(h.OrigLines, 1)
	h.NewStartLine = int32(start+shift) + min(h.NewLines, 1)
	return h
}

func addLines(h *diff.Hunk, sign byte, lines []string) {
	for _, line := range lines {
		h.Body = append(append(h.Body, sign), line...)
		if sign != '+' {
			h.OrigLines++
		}
		if sign != '-' {
			h.NewLines++
		}
		if sign == '-' && !strings.HasSuffix(line, "\n") {
			h.Body = append(h.Body, '\n')
			h.OrigNoNewlineAt = int32(len(h.Body))
		}
	}
}
