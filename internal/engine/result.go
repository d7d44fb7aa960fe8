package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/suppress"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Result is what one pass found. It stays valid after any change to the
// workspace, and nobody may change it.
type Result struct {
	Config *config.Config
	Models *models.Catalog
	// Agents have unique names.
	Agents []*assemble.Agent
	// Findings and Problems are sorted by place. A problem with no path is a
	// failure of ctxls itself.
	Findings []rules.Finding
	Problems []facts.Problem

	digests []*digest
	files   *fileIndex
}

// File returns the text that the result's spans in that path refer to, or nil.
// It also has the config file, if there is one.
func (r *Result) File(name string) *workspace.File { return r.files.find(name) }

// Examined lists, sorted, the files that front ends looked into.
func (r *Result) Examined() []string {
	var names []string
	for _, d := range r.digests {
		names = append(names, d.key.set.Files...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), r.Config.Excludes)
}

// Skipped lists the files that may hold an agent and were not read.
func (r *Result) Skipped() []facts.Problem {
	var skipped []facts.Problem
	for _, d := range r.digests {
		skipped = append(skipped, d.key.set.Skipped...)
	}
	return slices.DeleteFunc(skipped, func(p facts.Problem) bool { return r.Config.Excludes(p.Path) })
}

// Links lists, in order, a file's references to other files.
func (r *Result) Links(name string) []facts.Link {
	var links []facts.Link
	for _, d := range r.digests {
		for _, link := range d.key.set.Links {
			if link.Path == name {
				links = append(links, link)
			}
		}
	}
	slices.SortStableFunc(links, func(a, b facts.Link) int { return compareSpans(a.Span, b.Span) })
	return slices.Compact(links)
}

// Filter returns the result with only the findings and problems that have a
// span to keep; any step of a finding's path counts. Problems that spoil the
// whole pass always stay.
func (r *Result) Filter(keep func(assemble.Span) bool) *Result {
	kept := *r
	kept.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f rules.Finding) bool {
		return !slices.ContainsFunc(f.Spans(), keep)
	})
	kept.Problems = slices.DeleteFunc(slices.Clone(r.Problems), func(p facts.Problem) bool {
		return !SpoilsPass(p) && !keep(p.Span)
	})
	return &kept
}

// SpoilsPass reports whether the problem puts the whole result in doubt, as a
// broken config file or a failure of ctxls does.
func SpoilsPass(p facts.Problem) bool { return p.Path == "" || p.Path == config.FileName }

func merge(s *settings, digests []*digest, failures []facts.Problem) *Result {
	r := &Result{Config: s.config, Models: s.models, Problems: append(failures, s.problems...), digests: digests}
	agents, findings := 0, 0
	for _, d := range digests {
		agents, findings = agents+len(d.agents), findings+len(d.findings)
	}
	r.Agents, r.Findings = make([]*assemble.Agent, 0, agents), make([]rules.Finding, 0, findings)
	marks := map[string]*suppress.Marks{}
	for _, d := range digests {
		r.Agents = append(r.Agents, d.agents...)
		r.Problems = append(r.Problems, d.problems...)
		if len(d.findings) > 0 {
			r.Findings = append(r.Findings, d.findings...)
			maps.Copy(marks, d.marks)
		}
	}
	nameUniquely(r.Agents)
	// A mark at any step counts, so one comment at a sink covers all that flows into it.
	r.Findings = slices.DeleteFunc(rules.Merge(r.Findings), func(f rules.Finding) bool {
		return len(marks) > 0 && slices.ContainsFunc(f.Spans(), func(at assemble.Span) bool {
			return marks[at.Path].Silence(f.Rule, at.Start)
		})
	})
	dropSharedMoves(r.Findings, digests)
	slices.SortStableFunc(r.Problems, func(a, b facts.Problem) int { return compareSpans(a.Span, b.Span) })
	r.Problems = slices.Compact(r.Problems)
	r.files = &fileIndex{found: fileTable{config.FileName: s.file}, digests: digests}
	return r
}

func compareSpans(a, b assemble.Span) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Start-b.Start, a.End-b.End)
}
