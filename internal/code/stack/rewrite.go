package stack

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
)

// IsInherited reports whether the part is the hole [Inherited].
func IsInherited(p assemble.Part) bool { return p.Form == assemble.Hole && p.Text == Inherited }

// rewrite replaces the system prompt with what the author's middleware makes of it.
// Where branches have merged, the inherited prompt goes in its first place only.
func (r *request) rewrite(e Entry) {
	if e.Rewrite == nil {
		return
	}
	inherited, used := r.system, false
	r.system = nil
	for _, s := range present(e.Rewrite, e.Presence) {
		at := slices.IndexFunc(s.Parts, IsInherited)
		if at < 0 {
			r.system = append(r.system, s)
			continue
		}
		first, before, after := len(r.system), s, s
		before.Parts, after.Parts = s.Parts[:at], slices.DeleteFunc(slices.Clone(s.Parts[at:]), IsInherited)
		before.Breakpoint, after.Breakpoint = nil, nil
		if len(before.Parts) > 0 {
			r.system = append(r.system, before)
		}
		if !used {
			r.system = append(r.system, inherited...)
		}
		if len(after.Parts) > 0 {
			r.system = append(r.system, after)
		}
		// As one string with the new text, the old blocks lose their markers.
		if len(s.Parts) > 1 && !used {
			for i := first; i < len(r.system); i++ {
				r.system[i].Joined, r.system[i].Breakpoint = i > first, nil
			}
		}
		r.mark(r.system, s.Breakpoint)
		used = true
	}
	switch {
	case used:
	case e.Presence != assemble.Always:
		r.system = append(inherited, r.system...)
	default:
		r.forgetPrompt()
	}
}

// forgetPrompt notes that what the earlier layers added never reaches the model.
func (r *request) forgetPrompt() {
	for i, layer := range r.layers {
		if layer.Job == assemble.AddsMemory || layer.Job == assemble.AddsSkills {
			r.layers[i].Job = assemble.OtherJob
		}
	}
}

// asMemory makes memory of the unknown text that the author's middleware adds.
func asMemory(segments []assemble.Segment, cause *assemble.Cause) []assemble.Segment {
	segments = slices.Clone(segments)
	for i := range segments {
		s := &segments[i]
		s.Parts = slices.Clone(s.Parts)
		for j, part := range s.Parts {
			if part.Form == assemble.Hole && !IsInherited(part) {
				others := slices.DeleteFunc(slices.Clone(part.Causes), func(c *assemble.Cause) bool { return c.Source == assemble.Memory })
				s.Kind, s.Parts[j].Causes = assemble.KindMemory, append(others, cause)
			}
		}
	}
	return segments
}
