package rules

import (
	"fmt"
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

func duplicateContext(p *pass) {
	for _, x := range p.prefixes {
		var segments []*assemble.Segment
		var parts []*assemble.Part
		for s, part := range x.static(assemble.Position{}, x.end()) {
			always := s.Presence == assemble.Always && part.Presence == assemble.Always
			// Tools and catalogue entries share boilerplate that each of them needs.
			if always && s.Kind != assemble.KindTools && part.Item == "" && part.Origin.Path != "" && len(part.Text) >= sizeableBytes {
				own := *part // two segments may share their parts
				segments, parts = append(segments, s), append(parts, &own)
			}
		}
		if len(parts) < 2 {
			continue
		}
		seen := map[string]*assemble.Part{}
		for i, part := range parts {
			if r, whole := longestRepeat(part, seen); r.bytes >= sizeableBytes {
				p.report(duplicateFinding(p, x, segments[i], part, r, whole))
			}
		}
	}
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
