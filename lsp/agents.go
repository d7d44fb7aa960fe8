package lsp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/preview"
)

// idOf names an agent to the editor. It fits the host part of a URI.
func (p *project) idOf(a *assemble.Agent) string {
	sum := sha256.Sum256([]byte(p.Root() + "\x00" + a.Name))
	return hex.EncodeToString(sum[:6])
}

func (s *server) sortedProjects() []*project {
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *project) int { return cmp.Compare(a.Root(), b.Root()) })
}

// agent finds an agent by id, and returns nils if it is gone.
func (s *server) agent(id string) (*project, *assemble.Agent) {
	for _, p := range s.projects {
		for _, a := range p.agents() {
			if p.idOf(a) == id {
				return p, a
			}
		}
	}
	return nil, nil
}

// measure gives an agent's preview without what the unsaved changes do, which
// may take another pass.
func (p *project) measure(a *assemble.Agent) *preview.Preview {
	if p.previews[a.Name] == nil {
		model, _ := p.result.Models.Lookup(a.Model)
		p.previews[a.Name] = preview.New(a, model, p.file)
	}
	return p.previews[a.Name]
}

func (p *project) preview(a *assemble.Agent) *preview.Preview {
	v := p.measure(a)
	if v.Edit != nil || !slices.ContainsFunc(p.documents, (*document).dirty) {
		return v
	}
	saved := p.savedAgents()[a.Name]
	unsaved := false
	for _, d := range p.documents {
		if d.dirty() && a.Uses(d.name) {
			unsaved = true
			if d.held {
				v.Paused = d.name
			}
		}
	}
	// A file can change a prefix without giving it text, as the settings do.
	if unsaved || saved == nil || saved.Hash() != v.Hash {
		v.CompareWith(saved)
	}
	return v
}

// agentsIn lists the agents that a file is part of, best first for an offset:
// those that it defines, from the nearest definition above, and then the rest.
func (p *project) agentsIn(name string, offset int) []*assemble.Agent {
	var above, below, others []*assemble.Agent
	for _, a := range p.result.Agents {
		switch {
		case a.Span.Path == name && a.Span.Start <= offset:
			above = append(above, a)
		case a.Span.Path == name:
			below = append(below, a)
		case a.Uses(name):
			others = append(others, a)
		}
	}
	slices.SortStableFunc(above, func(a, b *assemble.Agent) int { return b.Span.Start - a.Span.Start })
	agents := slices.Concat(above, below, others)
	if i := slices.IndexFunc(agents, func(a *assemble.Agent) bool { return hasTextAt(a, name, offset) }); i > 0 {
		agents = slices.Concat(agents[i:i+1], agents[:i], agents[i+1:])
	}
	return agents
}

// onePerHarness leaves out the same harness started in further folders, of which
// a large project has dozens.
func onePerHarness(agents []*assemble.Agent) []*assemble.Agent {
	seen := map[string]bool{}
	return slices.DeleteFunc(agents, func(a *assemble.Agent) bool {
		harness, _, _ := strings.Cut(a.Name, "@")
		again := harness == a.Framework && seen[harness]
		seen[harness] = true
		return again
	})
}

func hasTextAt(a *assemble.Agent, name string, offset int) bool {
	return slices.ContainsFunc(a.Segments, func(s assemble.Segment) bool {
		return slices.ContainsFunc(s.Parts, func(part assemble.Part) bool { return part.Origin.Contains(name, offset) })
	})
}

type agentsParams struct {
	TextDocument *protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     protocol.Position                `json:"position"`
}

func (s *server) listAgents(params *agentsParams) []agentInfo {
	infos := []agentInfo{}
	for _, p := range s.sortedProjects() {
		for _, a := range s.agentsFor(p, params) {
			infos = append(infos, p.agentInfo(p.preview(a)))
		}
	}
	return infos
}

func (s *server) agentsFor(p *project, params *agentsParams) []*assemble.Agent {
	if params.TextDocument == nil {
		return p.agents()
	}
	u := params.TextDocument.URI
	if d := s.documents[u]; d != nil {
		if d.project != p {
			return nil
		}
		return p.agentsIn(d.name, p.offsetOf(d, params.Position))
	}
	if view := s.views.resolve(u); view != "" {
		if owner, a := s.agent(view.Authority()); owner == p {
			return []*assemble.Agent{a}
		}
	}
	if name := p.nameOf(u); name != "" {
		return p.agentsIn(name, 0)
	}
	return nil
}

// nameOf is a file's path in the project, after any symbolic links, or "".
func (p *project) nameOf(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	name, _ := p.View().Resolve(p.Rel(u.FsPath()))
	return name
}

type modelList struct {
	Models  []string `json:"models"`
	Current string   `json:"current"`
}

func (s *server) listModels(*struct{}) modelList {
	ids := (*models.Catalog)(nil).IDs()
	for _, p := range s.projects {
		ids = append(ids, p.result.Models.IDs()...)
	}
	slices.Sort(ids)
	return modelList{slices.Compact(ids), s.query.Model}
}
