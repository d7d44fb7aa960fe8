package preview

import (
	"cmp"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// A body breaks the parts of a segment into lines.
type body struct {
	d        *Document
	gutter   string
	fallback assemble.Span

	pending []string
	source  assemble.Span
	quoted  string
}

func (b *body) write(part *assemble.Part) {
	if part.Form != assemble.Text {
		b.pending = append(b.pending, "⟨"+oneLine(part.Text, 2*maxQuote)+"⟩")
		// What varies is what the reader of this line came to find.
		if c := worstCause(nil, []assemble.Part{*part}); c != nil && c.Path != "" {
			b.source, b.quoted = c.Span, ""
		} else if b.source.Path == "" {
			b.source = part.Origin.Span
		}
		return
	}
	end := 0
	for line := range strings.Lines(part.Text) {
		end += len(line)
		text, ended := strings.CutSuffix(line, "\n")
		b.pending = append(b.pending, strings.TrimSuffix(text, "\r"))
		if b.source.Path == "" {
			b.source, b.quoted = part.Origin.Span, part.Text[:end]
		}
		if ended {
			b.endLine()
		}
	}
}

func (b *body) endPartialLine() {
	if len(b.pending) > 0 {
		b.endLine()
	}
}

func (b *body) endLine() {
	b.d.add(Plain, cmp.Or(b.source, b.fallback), b.gutter+strings.Join(b.pending, ""))
	if b.source.Path != "" {
		b.d.Lines[len(b.d.Lines)-1].quoted = b.quoted
	}
	b.pending, b.source, b.quoted = b.pending[:0], assemble.Span{}, ""
}
