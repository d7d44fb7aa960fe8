package engine

import (
	"maps"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A fileTable holds the files that spans refer to, as they were in one pass. A
// file that cannot be read is nil.
type fileTable map[string]*workspace.File

func (t fileTable) add(v *workspace.View, name string) {
	if _, seen := t[name]; !seen && name != "" {
		t[name], _ = v.Read(name)
	}
}

func (t fileTable) addAll(v *workspace.View, d *digest) {
	for _, a := range d.agents {
		t.addAgent(v, a)
	}
	for i := range d.findings {
		for _, span := range d.findings[i].Spans() {
			t.add(v, span.Path)
		}
		for _, fix := range d.findings[i].Fixes {
			for _, edit := range fix.Edits {
				t.add(v, edit.Path)
			}
		}
	}
	for _, p := range d.problems {
		t.add(v, p.Path)
	}
	for _, link := range d.key.set.Links {
		t.add(v, link.Path)
	}
}

func (t fileTable) addAgent(v *workspace.View, a *assemble.Agent) {
	t.add(v, a.Span.Path)
	for _, layer := range a.Stack {
		t.add(v, layer.Span.Path)
	}
	if a.Tail != nil {
		t.add(v, a.Tail.Span.Path)
	}
	for i := range a.Segments {
		s := &a.Segments[i]
		t.addOrigin(v, s.Origin)
		if s.Order != nil {
			t.addOrigin(v, s.Order.Origin)
		}
		if s.Breakpoint != nil {
			t.add(v, s.Breakpoint.Span.Path)
		}
		for j := range s.Parts {
			t.addOrigin(v, s.Parts[j].Origin)
			for _, cause := range s.Parts[j].Causes {
				t.addOrigin(v, cause.Origin)
			}
		}
	}
}

func (t fileTable) addOrigin(v *workspace.View, o assemble.Origin) {
	t.add(v, o.Path)
	for _, step := range o.Steps {
		t.add(v, step.Path)
	}
}

// maxSearches is about how many searches of the tables cost as much as merging them.
const maxSearches = 16

// A fileIndex finds a file in the tables of a pass. It merges them only once it
// has been asked for many, since after an edit the server needs very few.
type fileIndex struct {
	mu      sync.Mutex
	found   fileTable
	digests []*digest // nil once merged
}

func (x *fileIndex) find(name string) *workspace.File {
	x.mu.Lock()
	defer x.mu.Unlock()
	if file, known := x.found[name]; known {
		return file
	}
	if len(x.found) > maxSearches {
		for _, d := range x.digests {
			maps.Copy(x.found, d.files)
		}
		x.digests = nil
		return x.found[name]
	}
	var file *workspace.File
	for i := 0; file == nil && i < len(x.digests); i++ {
		file = x.digests[i].files[name]
	}
	x.found[name] = file
	return file
}
