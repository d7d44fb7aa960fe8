package rules

import (
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

// sizeableBytes is the shortest repeat worth removing, about 150 tokens. Authors
// repeat a short rule on purpose.
const sizeableBytes = 600

// A repeat is a run of lines that an earlier part holds too.
type repeat struct {
	lines    []string
	bytes    int
	original *assemble.Part
}

// A passage is a part that is large enough to hold a repeat.
type passage struct {
	assemble.Part
	segment *assemble.Segment
}

func duplicateContext(p *pass) {
	lists := make([][]*passage, len(p.prefixes))
	for i, x := range p.prefixes {
		for s, part := range x.static(assemble.Position{}, x.end()) {
			always := s.Presence == assemble.Always && part.Presence == assemble.Always
			// Tools and catalogue entries share boilerplate that each of them needs.
			if always && s.Kind != assemble.KindTools && part.Item == "" && part.Origin.Path != "" && len(part.Text) >= sizeableBytes {
				lists[i] = append(lists[i], &passage{*part, s})
			}
		}
	}
	shared := sharedBytes(lists)
	for i, x := range p.prefixes {
		seen := map[string]*assemble.Part{}
		for _, next := range lists[i] {
			if shared[next.Text] < sizeableBytes {
				continue
			}
			if r, whole := longestRepeat(&next.Part, seen); r.bytes >= sizeableBytes {
				p.report(duplicateFinding(p, x, next.segment, &next.Part, r, whole))
			}
		}
	}
}

// sharedBytes bounds how much of each text is also in another. Subagents load the
// same files, so this looks at each text once and spares most of the work.
func sharedBytes(lists [][]*passage) map[string]int {
	type tally struct{ shared, lastList int }
	texts, holders := map[string]*tally{}, map[uint64]*tally{} // by hash, since a collision only loosens the bound
	seed := maphash.MakeSeed()
	for i, list := range lists {
		if len(list) < 2 {
			continue
		}
		for _, next := range list {
			if known := texts[next.Text]; known != nil {
				if known.lastList == i {
					known.shared += len(next.Text)
				}
				known.lastList = i
				continue
			}
			own := &tally{lastList: i}
			texts[next.Text] = own
			for line := range strings.Lines(next.Text) {
				line = strings.TrimSpace(line)
				hash := maphash.String(seed, line)
				if holder := holders[hash]; holder == nil {
					holders[hash] = own
				} else if holder != own {
					holder.shared, own.shared = holder.shared+len(line), own.shared+len(line)
				}
			}
		}
	}
	shared := make(map[string]int, len(texts))
	for text, t := range texts {
		shared[text] = t.shared
	}
	return shared
}

// longestRepeat also says whether the repeat is all of the part, and adds the
// part's lines to seen.
func longestRepeat(part *assemble.Part, seen map[string]*assemble.Part) (longest repeat, whole bool) {
	var run repeat
	whole = true
	for line := range strings.Lines(part.Text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		holder := seen[line]
		if holder == nil || holder == part {
			seen[line], run, whole = part, repeat{}, false
			continue
		}
		if run.original == nil {
			run.original = holder
		}
		run.lines, run.bytes = append(run.lines, line), run.bytes+len(line)
		if run.bytes > longest.bytes {
			longest = run
		}
	}
	return longest, whole
}

func duplicateFinding(p *pass, x *prefix, s *assemble.Segment, part *assemble.Part, r repeat, whole bool) Finding {
	size := about(x.counter.Count(strings.Join(r.lines, "\n")))
	f := Finding{
		Span:     p.lineIn(part.Origin.Span, r.lines[0]),
		Severity: Info,
		Message:  fmt.Sprintf("From here, %s repeat what %s already puts in the same prefix. Keep one copy.", size, code(r.original.Origin.Path)),
		Related:  stepAt(p.lineIn(r.original.Origin.Span, r.lines[0]), "the first copy"),
	}
	if part.Origin.Span == r.original.Origin.Span {
		f.Message = fmt.Sprintf("%s is loaded twice into the same prefix, which adds %s. Load it once.", code(part.Origin.Path), size)
		if s.Origin.Path != "" && s.Origin.Path != part.Origin.Path {
			f.Span = p.firstLine(s.Origin.Span)
		} else if steps := part.Origin.Steps; len(steps) > 0 {
			f.Span = p.firstLine(steps[0].Span)
		}
	}
	if whole {
		f.Fixes = p.fixes(facts.Remove, s.Origin.Span, part.Origin.Span, f.Span)
	}
	return f
}

// lineIn finds a line of sent text in its source, where no escape hides it.
func (p *pass) lineIn(span assemble.Span, line string) assemble.Span {
	if i := strings.Index(textAt(p.view, span), line); i >= 0 {
		return assemble.Span{Path: span.Path, Start: span.Start + i, End: span.Start + i + len(line)}
	}
	return p.firstLine(span)
}
