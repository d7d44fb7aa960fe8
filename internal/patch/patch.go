// Package patch says which lines a unified diff touches.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Patch holds, for each file as it is after a diff, the touched lines: sorted
// and counted from 0. Removing lines touches those on both sides of the gap.
type Patch map[string][]int

// Parse reads a unified diff. prefix is the project's folder within its
// repository, from whose top git's paths start.
func Parse(data []byte, prefix string) (Patch, error) {
	data = bytes.TrimPrefix(data, []byte(workspace.BOM))
	if bytes.HasPrefix(data, []byte("\xff\xfe")) { // as Windows PowerShell redirects it
		return nil, errors.New("the file is UTF-16; write it with git diff --output=FILE")
	}
	files, err := diff.ParseMultiFileDiff(data)
	if err != nil {
		return nil, fmt.Errorf("not a unified diff: %w", err)
	}
	if len(files) == 0 && len(bytes.TrimSpace(data)) > 0 {
		return nil, errors.New("not a unified diff: it has no file header; git diff needs --no-color")
	}
	// Once a path shows where the paths start, the others are outside the project.
	fromTop := slices.ContainsFunc(files, func(file *diff.FileDiff) bool { return strings.HasPrefix(newName(file), prefix+"/") })
	p := Patch{}
	for _, file := range files {
		name, inside := strings.CutPrefix(newName(file), prefix+"/")
		if !inside && fromTop {
			continue
		}
		lines := p[name]
		for _, hunk := range file.Hunks {
			if !changesLines(hunk) {
				return nil, fmt.Errorf("not a unified diff: a hunk of %s adds and removes no line, as with --word-diff", name)
			}
			lines = append(lines, touched(hunk)...)
		}
		slices.Sort(lines)
		p[name] = lines
	}
	return p, nil
}

// newName drops a first folder that only tells the two sides apart, as "b/" does.
func newName(file *diff.FileDiff) string {
	name := strings.TrimRight(file.NewName, "\r\t")
	oldSide, _, _ := strings.Cut(file.OrigName, "/")
	side, rest, nested := strings.Cut(name, "/")
	if nested && side != oldSide && (len(side) == 1 || strings.HasSuffix(strings.TrimRight(file.OrigName, "\r\t"), "/"+rest)) {
		name = rest
	}
	return path.Clean(name)
}

func changesLines(hunk *diff.Hunk) bool {
	for line := range bytes.Lines(hunk.Body) {
		if line[0] == '+' || line[0] == '-' {
			return true
		}
	}
	return false
}

func touched(hunk *diff.Hunk) []int {
	var lines []int
	next := int(hunk.NewStartLine - min(hunk.NewLines, 1)) // an empty range is numbered by the line before it
	gap := false
	for line := range bytes.Lines(append(hunk.Body, "\n "...)) {
		switch line[0] {
		case '-':
			gap = true
		case '+':
			lines, gap = append(lines, next), false
			next++
		default:
			if gap {
				lines, gap = append(lines, next-1, next), false
			}
			next++
		}
	}
	return lines
}

// Touches reports whether the diff touches a span of file, which may be nil. An
// empty span at the start stands for the whole file.
func (p Patch) Touches(span assemble.Span, file *workspace.File) bool {
	lines, inPatch := p[span.Path]
	if !inPatch || file == nil || span.End == 0 || span == file.Whole() {
		return inPatch
	}
	i, _ := slices.BinarySearch(lines, file.Lines().At(span.Start))
	return i < len(lines) && lines[i] <= file.Lines().At(max(span.End-1, span.Start))
}
