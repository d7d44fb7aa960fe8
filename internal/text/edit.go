package text

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// An Edit replaces a span with new text.
type Edit struct {
	assemble.Span
	New string
}

// Insert is the edit that adds text at an offset.
func Insert(path string, offset int, text string) Edit {
	return Edit{assemble.Span{Path: path, Start: offset, End: offset}, text}
}

// ErrOverlap means that edits overlap or reach outside the text.
var ErrOverlap = errors.New("edits overlap")

// CompareEdits orders the edits of one file by place.
func CompareEdits(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

// Order sorts the edits of one file, and checks that they fit its text.
// Insertions at one offset keep their order.
func Order(text string, edits []Edit) ([]Edit, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, CompareEdits)
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(text) {
			return nil, ErrOverlap
		}
		done = e.End
	}
	return edits, nil
}

// Apply makes the edits of one file.
func Apply(text string, edits []Edit) (string, error) {
	edits, err := Order(text, edits)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:e.Start])
		out.WriteString(e.New)
		done = e.End
	}
	out.WriteString(text[done:])
	return out.String(), nil
}
