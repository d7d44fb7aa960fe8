package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A document is a file that is open in the editor.
//
// Results refer to its accepted text. That is the editor's text, except while
// the file is half typed: then the last text that parsed stands in for it, and
// offsets are shifted through the edits since.
type document struct {
	uri     uri.URI
	version int32
	project *project
	// name is its path in the project, after any symbolic links.
	name    string
	touched int

	text  string
	index *text.Lines
	saved string // the text on disk, without a byte order mark

	accepted string
	shifts   []shift
	faults   []int // where the accepted text has problems
	// trusted means that the text is accepted next time, whether it parses or not.
	trusted bool
	held    bool

	// unsure means that an edit was malformed, so the text may not be the editor's.
	unsure bool
	// relevant means that the file has had something to do with an agent.
	relevant bool
}

// A shift is an edit that put size bytes in place of those from start to end.
type shift struct{ start, end, size int }

func (d *document) lines() *text.Lines {
	if d.index == nil {
		d.index = text.NewLines(d.text)
	}
	return d.index
}

func (d *document) replace(start, end int, with string) {
	d.text, d.index = d.text[:start]+with+d.text[end:], nil
	d.shifts = append(d.shifts, shift{start, end, len(with)})
}

// setText replaces all of the text, as one edit of the part that differs.
func (d *document) setText(to string) {
	if to == d.text {
		return
	}
	head, tail := 0, 0
	shorter := min(len(d.text), len(to))
	for head < shorter && d.text[head] == to[head] {
		head++
	}
	for head+tail < shorter && d.text[len(d.text)-1-tail] == to[len(to)-1-tail] {
		tail++
	}
	d.shifts = append(d.shifts, shift{head, len(d.text) - tail, len(to) - head - tail})
	d.text, d.index = to, nil
}

func (d *document) dirty() bool { return d.text[bomSize(d.text):] != d.saved }

// editable reports whether an edit that is made from a result would fit the editor's text.
func (d *document) editable() bool { return !d.held && !d.unsure }

// judge decides, from the problems in the editor's text, whether to accept it.
// A problem that the accepted text had too does not count, since a grammar may
// reject a valid file for good.
func (d *document) judge(problems []facts.Problem) {
	var faults []int
	for _, p := range problems {
		if p.Path == d.name {
			faults = append(faults, p.Start)
		}
	}
	d.held = !d.trusted && len(d.shifts) > 0 && slices.ContainsFunc(faults, func(at int) bool {
		return !slices.Contains(d.faults, d.fromEditor(at+bomSize(d.text)))
	})
	if !d.held {
		d.accepted, d.shifts, d.faults, d.trusted = d.text, nil, faults, false
	}
}

// toEditor turns the span of a result into offsets in the editor's text. Text
// that is typed at either end stays outside it.
func (d *document) toEditor(start, end int) (int, int) {
	start, end = start+bomSize(d.accepted), end+bomSize(d.accepted)
	for _, s := range d.shifts {
		grown := s.size - (s.end - s.start)
		if start >= s.end {
			start += grown
		} else {
			start = min(start, s.start)
		}
		if end > s.start {
			end = max(end, s.end) + grown
		}
		end = max(start, end)
	}
	return start, end
}

// fromEditor turns an offset in the editor's text into one that results use.
func (d *document) fromEditor(offset int) int {
	for _, s := range slices.Backward(d.shifts) {
		if offset >= s.start+s.size {
			offset += s.end - s.start - s.size
		} else {
			offset = min(offset, s.start)
		}
	}
	return max(offset-bomSize(d.accepted), 0)
}

// bomSize is what a workspace leaves out of the start of a text.
func bomSize(text string) int {
	if strings.HasPrefix(text, workspace.BOM) {
		return len(workspace.BOM)
	}
	return 0
}
