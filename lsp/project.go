package lsp

import (
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/preview"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A project is one engine, with the open documents laid over its files.
type project struct {
	*engine.Engine
	encoding  encoding
	outside   bool // the user asked for files outside the root
	hasFolder bool
	documents []*document
	// edited means that a document changed since the last pass, and outdated that
	// anything else did.
	edited, outdated bool

	// open has, of the documents that are one file, the last to be touched.
	open    map[string]*document
	buffers map[string]string // as the engine has them
	named   []string

	query  engine.Query
	result *engine.Result
	// typos are the problems in the editor's text of half-typed documents.
	typos []facts.Problem
	// examined are the result's, on demand.
	examined func() []string
	// saved are the agents without unsaved changes, and nil until they are needed.
	saved    map[string]*assemble.Agent
	previews map[string]*preview.Preview
	places   map[string]uri.URI
}

func newProject(key projectKey, outside bool, e encoding) *project {
	return &project{
		Engine:   engine.Open(key.root, workspace.Options{Shallow: key.shallow, Outside: outside}),
		encoding: e, outside: outside, outdated: true, buffers: map[string]string{}, previews: map[string]*preview.Preview{},
	}
}

func (p *project) add(d *document) {
	d.project, d.trusted, p.outdated = p, true, true
	if name := p.Rel(d.uri.FsPath()); !p.View().IsFile(name) {
		p.Touch(name) // it may be newer than the last look at the disk, and a link
	}
	p.resolve(p.View(), d)
	p.documents = append(p.documents, d)
}

func (p *project) remove(d *document) {
	p.documents = slices.DeleteFunc(p.documents, func(other *document) bool { return other == d })
	p.outdated = true
}

func (p *project) resolve(v *workspace.View, d *document) {
	d.name = p.Rel(d.uri.FsPath())
	if target, err := v.Resolve(d.name); err == nil {
		d.name = target
	}
}

// readSaved follows the disk under the documents. An editor reloads a file that
// another program wrote by an edit, with no word of a save.
func (p *project) readSaved() {
	v := p.View()
	for _, d := range p.documents {
		if saved := v.Saved(d.name); saved != d.saved {
			d.saved, p.saved = saved, nil
		}
	}
}

func (p *project) overlay(name, text string) {
	if current, ok := p.buffers[name]; !ok || current != text {
		p.buffers[name] = text
		p.SetBuffer(name, text)
	}
}

func (p *project) drop(name string) {
	if _, ok := p.buffers[name]; ok {
		delete(p.buffers, name)
		p.DropBuffer(name)
	}
}

// analyse brings the result up to date, unless stop tells it to give up. Only a
// pass for edits does that, since the last result can be shifted through them.
func (p *project) analyse(q engine.Query, stop func() bool) (finished bool) {
	onlyTypos := !p.outdated
	if p.outdated {
		p.saved, p.places, stop = nil, map[string]uri.URI{}, nil
	}
	p.edited, p.outdated, p.query = false, false, q
	p.overlayDocuments()
	var result *engine.Result
	if !p.Unless(stop, func() { result = p.Check(q) }) {
		p.edited = true
		return false
	}

	p.typos = nil
	held := false
	for _, d := range p.documents {
		edited := len(d.shifts) > 0
		d.judge(result.Problems)
		held, onlyTypos = held || d.held, onlyTypos && (d.held || !edited)
	}
	if held {
		p.typos = result.Filter(p.isHeld).Problems
		for name, d := range p.open {
			p.overlay(name, d.accepted)
		}
		if result = p.result; !onlyTypos {
			result = p.Check(q)
		}
	}
	p.result, p.examined = result, sync.OnceValue(result.Examined)
	clear(p.previews)
	if !slices.ContainsFunc(p.documents, (*document).dirty) {
		p.saved = byName(result.Agents)
	}
	return true
}

func (p *project) overlayDocuments() {
	v := p.View()
	p.open = make(map[string]*document, len(p.documents))
	for _, d := range p.documents {
		if p.resolve(v, d); p.open[d.name] == nil || p.open[d.name].touched < d.touched {
			p.open[d.name] = d
		}
	}
	for name := range p.buffers {
		if p.open[name] == nil {
			p.drop(name)
		}
	}
	for name, d := range p.open {
		p.overlay(name, d.text)
	}
	p.nameSkippedFiles()
	p.readSaved()
}

// nameSkippedFiles has the engine check the open files that it would skip, such
// as tests. It names no others, since that would expire the whole listing.
func (p *project) nameSkippedFiles() {
	listed := p.View().Files()
	var named []string
	for name := range p.open {
		if _, found := slices.BinarySearch(listed, name); !found || slices.Contains(p.named, name) {
			named = append(named, name)
		}
	}
	if slices.Sort(named); !slices.Equal(named, p.named) {
		p.named = named
		p.SetNamed(named)
	}
}

func byName(agents []*assemble.Agent) map[string]*assemble.Agent {
	named := make(map[string]*assemble.Agent, len(agents))
	for _, a := range agents {
		named[a.Name] = a
	}
	return named
}

// savedAgents are the agents as they are on disk.
func (p *project) savedAgents() map[string]*assemble.Agent {
	if p.saved != nil {
		return p.saved
	}
	for name, d := range p.open {
		if d.dirty() {
			p.drop(name)
		}
	}
	saved := byName(p.Assemble(p.query).Agents)
	for name, d := range p.open {
		p.overlay(name, d.accepted)
	}
	p.readSaved() // polling looks only at what has been read
	p.saved = saved
	return saved
}

// file is the text that the result's spans in a file refer to, or nil.
func (p *project) file(name string) *workspace.File {
	if file := p.result.File(name); file != nil {
		return file
	}
	if d := p.open[name]; d != nil {
		return &workspace.File{Path: name, Text: d.accepted[bomSize(d.accepted):]}
	}
	return nil
}

// relevant reports whether the document has anything to do with agents. Once it
// has, it stays so, because a file is often unrecognisable for a few keystrokes.
func (p *project) relevant(d *document) bool {
	if !d.relevant {
		_, examined := slices.BinarySearch(p.examined(), d.name)
		d.relevant = examined || p.result.File(d.name) != nil
	}
	return d.relevant
}
