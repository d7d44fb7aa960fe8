package fix

import (
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// A pick names one fix of one finding.
type pick struct {
	at          assemble.Span
	rule, title string
}

// A round is fixes that can be applied together.
type round struct {
	picks []pick
	// edits are in order of place, and none overlap.
	edits map[string][]text.Edit
	// editors are the picks that edit each file.
	editors map[string][]pick
}

// A chooser makes rounds, and learns from those that go wrong.
type chooser struct {
	Options
	rejected map[pick]bool
	// singly holds the files that take one fix a round, to find which breaks them.
	singly map[string]bool
}

func newChooser(options Options) *chooser {
	return &chooser{options, map[pick]bool{}, map[string]bool{}}
}

// choose takes the best allowed fix of each finding. One that conflicts with an
// earlier fix waits for the next round, when it is worked out afresh.
func (c *chooser) choose(r *engine.Result, read func(string) (string, bool)) *round {
	next := &round{edits: map[string][]text.Edit{}, editors: map[string][]pick{}}
	for i := range r.Findings {
		f := &r.Findings[i]
		if c.Keep != nil && !c.Keep(f) {
			continue
		}
		for _, fix := range f.Fixes {
			p := pick{f.Span, f.Rule, fix.Title}
			if !fix.Safe && !c.Unsafe || c.rejected[p] || !fits(fix, r, read) {
				continue
			}
			if !slices.ContainsFunc(fix.Edits, func(e text.Edit) bool { return c.conflicts(e, next.edits[e.Path]) }) {
				next.add(p, fix)
			}
			break
		}
	}
	return next
}

// fits reports whether the fix stays within the project's own files and their text.
func fits(fix facts.Fix, r *engine.Result, read func(string) (string, bool)) bool {
	byFile := map[string][]text.Edit{}
	for _, e := range fix.Edits {
		byFile[e.Path] = append(byFile[e.Path], e)
	}
	for name, edits := range byFile {
		if !fs.ValidPath(name) || r.Config.Excludes(name) {
			return false
		}
		content, ok := read(name)
		if _, err := text.Order(content, edits); !ok || err != nil {
			return false
		}
	}
	return len(byFile) > 0
}

// touching is those of the edits, which are in order, that overlap or touch a span.
func touching(edits []text.Edit, at assemble.Span) (from, to int) {
	from = sort.Search(len(edits), func(i int) bool { return edits[i].End >= at.Start })
	return from, from + sort.Search(len(edits)-from, func(i int) bool { return edits[from+i].Start > at.End })
}

// conflicts counts edits that only touch, since their order would be a guess.
func (c *chooser) conflicts(e text.Edit, taken []text.Edit) bool {
	from, to := touching(taken, e.Span)
	return c.singly[e.Path] && len(taken) > 0 ||
		slices.ContainsFunc(taken[from:to], func(other text.Edit) bool { return e != other || !sharable(e) })
}

// sharable reports whether one copy of the edit serves every fix that has it, as
// with a new import line.
func sharable(e text.Edit) bool { return e.Start == e.End && strings.HasSuffix(e.New, "\n") }

func (r *round) add(p pick, fix facts.Fix) {
	r.picks = append(r.picks, p)
	fresh := slices.DeleteFunc(slices.Clone(fix.Edits), func(e text.Edit) bool {
		from, to := touching(r.edits[e.Path], e.Span)
		return from < to // the same edit, or it would have been a conflict
	})
	for _, e := range fresh {
		edits, editors := r.edits[e.Path], r.editors[e.Path]
		at := sort.Search(len(edits), func(i int) bool { return text.CompareEdits(edits[i], e) > 0 })
		r.edits[e.Path] = slices.Insert(edits, at, e)
		if len(editors) == 0 || editors[len(editors)-1] != p {
			r.editors[e.Path] = append(editors, p)
		}
	}
}

// review reports whether a round did no harm. If not, the next choice differs.
func (c *chooser) review(r *round, before, after *engine.Result) bool {
	good := true
	had, has := countProblems(before), countProblems(after)
	for name, editors := range r.editors {
		if has[name] <= had[name] {
			continue
		}
		if good = false; len(editors) > 1 {
			c.singly[name] = true
		} else {
			c.rejected[editors[0]] = true
		}
	}
	offered := map[pick][]assemble.Span{} // by a pick with no offsets
	for _, f := range after.Findings {
		for _, fix := range f.Fixes {
			kind := pick{assemble.Span{Path: f.Path}, f.Rule, fix.Title}
			offered[kind] = append(offered[kind], f.Span)
		}
	}
	for _, p := range r.picks {
		if still := offered[pick{assemble.Span{Path: p.at.Path}, p.rule, p.title}]; still != nil && r.survives(p, still) {
			good, c.rejected[p] = false, true
		}
	}
	if good {
		clear(c.rejected) // their spans have moved
	}
	return good
}

func countProblems(r *engine.Result) map[string]int {
	counts := map[string]int{}
	for _, p := range r.Problems {
		counts[p.Path]++
	}
	return counts
}

// survives reports whether one of the findings that still offer a fix is at its place.
func (r *round) survives(p pick, still []assemble.Span) bool {
	start, end := p.at.Start, p.at.End
	for _, e := range r.edits[p.at.Path] {
		growth := len(e.New) - (e.End - e.Start)
		if e.End <= p.at.Start {
			start, end = start+growth, end+growth
		} else if e.Start < p.at.End {
			start = min(start, start+e.Start-p.at.Start)
			end += growth + max(e.End-p.at.End, 0)
		}
	}
	return slices.ContainsFunc(still, func(at assemble.Span) bool { return start <= at.Start && at.End <= end })
}
