// Package fix applies the fixes of many findings at once, and writes the result.
package fix

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/linediff"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxRounds ends a run in which fixes keep undoing each other.
const maxRounds = 100

// Options say which fixes to apply.
type Options struct {
	// Unsafe allows fixes that may change behaviour.
	Unsafe bool
	// Keep picks the findings to fix; nil picks all.
	Keep func(*rules.Finding) bool
}

// A Change is the new text of one file.
type Change struct {
	// File is the file as it was read. It is empty if Created is set.
	File    *workspace.File
	Created bool
	Text    string
}

// Edits are the change as replacements of whole lines.
func (c Change) Edits() []text.Edit {
	var edits []text.Edit
	lines := c.File.Lines()
	for _, d := range linediff.Changes(c.File.Text, c.Text) {
		span := c.File.Span(lines.Start(d.Line), lines.Start(d.Line+len(d.Removed)))
		edits = append(edits, text.Edit{Span: span, New: strings.Join(d.Added, "")})
	}
	return edits
}

// An Outcome is what fixing would do.
type Outcome struct {
	// Changes are sorted by path.
	Changes []Change
	// Fixed is the number of fixes applied.
	Fixed int
	// Result is the check of the project with the changes made.
	Result *engine.Result
}

// Settle applies fixes that do not conflict, checks again, and repeats until
// none is left. It drops a fix that breaks a file or leaves its finding. It
// works in the engine's buffers, and puts them back as they were.
func Settle(e *engine.Engine, q engine.Query, options Options) Outcome {
	d := draft{engine: e, changes: map[string]*Change{}, buffers: map[string]string{}}
	defer d.discard()
	out := Outcome{Result: e.Check(q)}
	chooser := newChooser(options)
	for range maxRounds {
		round := chooser.choose(out.Result, d.read)
		if len(round.picks) == 0 {
			break
		}
		before := d.apply(round.edits)
		after := e.Check(q)
		if chooser.review(round, out.Result, after) {
			out.Result, out.Fixed = after, out.Fixed+len(round.picks)
			continue
		}
		for name, content := range before {
			d.set(name, content)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.changes)) {
		if c := d.changes[name]; c.Text != c.File.Text {
			out.Changes = append(out.Changes, *c)
		}
	}
	return out
}

// A draft is the changes so far, laid over the engine's workspace.
type draft struct {
	engine  *engine.Engine
	changes map[string]*Change
	buffers map[string]string // the editor's, to be put back
}

// read gives a file's current text, which is empty for one that a fix creates.
func (d *draft) read(name string) (string, bool) {
	if c := d.changes[name]; c != nil {
		return c.Text, true
	}
	file, err := d.engine.View().Read(name)
	created := errors.Is(err, fs.ErrNotExist)
	if created {
		file = &workspace.File{Path: name}
	} else if err != nil || file.Path != name {
		return "", false
	}
	d.changes[name] = &Change{File: file, Created: created, Text: file.Text}
	if buffer, open := d.engine.Buffer(name); open {
		d.buffers[name] = buffer
	}
	return file.Text, true
}

// apply makes the edits and returns the texts that they replace.
func (d *draft) apply(edits map[string][]text.Edit) map[string]string {
	before := map[string]string{}
	for name := range edits {
		before[name] = d.changes[name].Text
		after, _ := text.Apply(before[name], edits[name]) // the chooser took only edits that fit
		d.set(name, after)
	}
	return before
}

func (d *draft) set(name, content string) {
	d.changes[name].Text = content
	d.engine.SetBuffer(name, content)
}

func (d *draft) discard() {
	for name := range d.changes {
		if buffer, open := d.buffers[name]; open {
			d.engine.SetBuffer(name, buffer)
		} else {
			d.engine.DropBuffer(name)
		}
	}
}
