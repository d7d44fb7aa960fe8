package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
)

// delimiterBytes is how far two front ends may disagree on the edges of one
// thing, as with `{{ now }}` and `now`.
const delimiterBytes = 4

// Merge gives one finding for each cause, however many agents and front ends
// reach it, sorted by place. It leaves its argument alone.
func Merge(findings []Finding) []Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, comparePlace)
	var merged []Finding
	for len(sorted) > 0 {
		f, same := sorted[0], 1
		for ; same < len(sorted) && comparePlace(f, sorted[same]) == 0; same++ {
			f.absorb(sorted[same])
		}
		for _, other := range sorted[:same] {
			f.Fixes = facts.SoundFor(f.Fixes, other.Fixes)
		}
		merged, sorted = append(merged, f), sorted[same:]
	}
	return mergePaths(merged)
}

func comparePlace(a, b Finding) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Start-b.Start, a.End-b.End, strings.Compare(a.Rule, b.Rule))
}

// absorb keeps the more severe verdict, and the richer path and fixes.
func (f *Finding) absorb(other Finding) {
	if other.Span == f.Span && len(other.Related) > len(f.Related) {
		f.Related = other.Related
	}
	if other.Severity > f.Severity {
		f.Severity, f.Message = other.Severity, other.Message
	}
	if len(other.Fixes) > len(f.Fixes) {
		f.Fixes = other.Fixes
	}
}

// mergePaths folds a finding into another whose path passes through it: one
// front end saw a template's slot, and another the value that fills it.
func mergePaths(sorted []Finding) []Finding {
	absorbed := make([]bool, len(sorted))
	for i := range sorted {
		host := &sorted[i]
		if absorbed[i] || host.source == 0 {
			continue
		}
		for _, step := range host.Related {
			first, _ := slices.BinarySearchFunc(sorted, step, func(f Finding, s assemble.Step) int {
				return cmp.Or(strings.Compare(f.Path, s.Path), f.Start-(s.Start-delimiterBytes))
			})
			for j := first; j < len(sorted) && sorted[j].Path == step.Path && sorted[j].Start <= step.Start+delimiterBytes; j++ {
				f := sorted[j]
				sameEnd := max(f.End-step.End, step.End-f.End) <= delimiterBytes && f.Start < step.End && step.Start < f.End
				if j != i && !absorbed[j] && sameEnd && f.Rule == host.Rule && f.source == host.source {
					if step.Note == template.MayFill { // an edit of this template leaves the others
						f.Fixes = nil
					}
					host.absorb(f)
					absorbed[j] = true
				}
			}
		}
	}
	kept := sorted[:0]
	for i, f := range sorted {
		if !absorbed[i] {
			kept = append(kept, f)
		}
	}
	return kept
}
