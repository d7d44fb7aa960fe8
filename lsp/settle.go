package lsp

import (
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/assemble"
)

// settle analyses what has changed and tells the editor.
func (s *server) settle() { s.settleUnless(func() bool { return false }) }

// settleUnless leaves edits unanalysed if their pass is slow and the server is
// wanted for something else.
func (s *server) settleUnless(wanted func() bool) {
	start := time.Now()
	stop := func() bool { return wanted() && time.Since(start) >= s.slowAfter }
	var changed []string
	for _, p := range s.dropped {
		s.updateReports(p, nil)
		for _, a := range p.agents() {
			changed = append(changed, p.idOf(a))
		}
	}
	s.dropped = nil
	for _, p := range s.projects {
		if p.edited || p.outdated {
			changed = append(changed, s.settleProject(p, stop)...)
		}
	}
	if len(changed) == 0 {
		return
	}
	s.refreshViews(changed)
	if s.options.NotifyPrefix {
		s.conn.notify(methodDidChangePrefix, map[string][]string{"agents": changed})
	}
}

// settleProject returns the ids of the agents that may have changed.
func (s *server) settleProject(p *project, stop func() bool) (changed []string) {
	before, typed := p.agents(), !p.outdated
	if !typed {
		defer s.showProgress(p)()
		defer s.shed.Reset(s.shedAfter)
	}
	wasHeld := p.heldFiles()
	if !p.analyse(s.query, stop) {
		return nil
	}
	s.updateReports(p, s.collectNotes(p))
	s.tellFailures(p)

	held := p.heldFiles()
	if len(held) > 0 {
		s.release.Reset(s.holdFor)
	}
	var paused []string
	if !slices.Equal(held, wasHeld) {
		paused = slices.Concat(held, wasHeld)
	}
	// Editors ask again by themselves for the lenses and hints of what was typed in.
	refresh := !typed
	for _, a := range changedAgents(before, p.result.Agents, paused) {
		changed = append(changed, p.idOf(a))
		refresh = refresh || slices.ContainsFunc(p.documents, func(d *document) bool { return d.touched != s.touches && a.Uses(d.name) })
	}
	if refresh && len(changed) > 0 && len(p.documents) > 0 {
		s.refreshAnnotations()
	}
	return changed
}

// maxSpare is how many bytes of parsed files a project may keep for no open file.
const maxSpare = 16 << 20

func (s *server) shedParsedFiles() {
	for _, p := range s.projects {
		if p.Shed(maxSpare) {
			go debug.FreeOSMemory()
		}
	}
}

func (p *project) agents() []*assemble.Agent {
	if p.result == nil {
		return nil
	}
	return p.result.Agents
}

func (p *project) heldFiles() (names []string) {
	for _, d := range p.documents {
		if d.held {
			names = append(names, d.name)
		}
	}
	return names
}

// changedAgents are those that came, went, were built anew or use one of the files.
func changedAgents(before, after []*assemble.Agent, files []string) []*assemble.Agent {
	gone := byName(before)
	var changed []*assemble.Agent
	for _, a := range after {
		if old := gone[a.Name]; old == nil || !sameBuild(old, a) || slices.ContainsFunc(files, a.Uses) {
			changed = append(changed, a)
		}
		delete(gone, a.Name)
	}
	return slices.AppendSeq(changed, maps.Values(gone))
}

// sameBuild sees through the copies that the engine makes to rename an agent.
func sameBuild(a, b *assemble.Agent) bool {
	return a == b || a.Model == b.Model && len(a.Segments) > 0 && len(b.Segments) > 0 && &a.Segments[0] == &b.Segments[0]
}

func (s *server) refreshAnnotations() {
	if s.client.refreshLenses && s.options.CodeLens {
		s.conn.call(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
	if s.client.refreshHints && s.options.InlayHints {
		s.conn.call(protocol.MethodWorkspaceInlayHintRefresh, nil)
	}
}

// tellFailures reports, once each, the problems that are ctxls's own.
func (s *server) tellFailures(p *project) {
	for _, problem := range p.result.Problems {
		if problem.Path == "" && !s.failures[problem.Message] {
			s.failures[problem.Message] = true
			s.tell(protocol.MessageTypeError, problem.Message)
		}
	}
}
