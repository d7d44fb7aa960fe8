package manifest

import (
	"strings"

	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
)

// guess picks the dialect for a loader that ctxls cannot see.
func (p *prose) guess() *prose {
	name := ""
	if p.file != nil {
		name = p.file.Path
	}
	p.dialect, p.guessed = template.Guess(name, p.text), true
	if p.dialect == template.Braces && hasBlanks(p.text) {
		p.dialect = template.Plain
	}
	return p
}

// hasBlanks reports whether braces hold words for the model to fill in, as in
// "{one line on what changed}". Then a "{date}" beside them is one too.
func hasBlanks(s string) bool {
	for _, opened := range strings.Split(s, "{")[1:] {
		inside, _, closed := strings.Cut(opened, "}")
		if closed && strings.Contains(strings.TrimSpace(inside), " ") && !strings.ContainsAny(inside, "\"':,\n") {
			return true
		}
	}
	return false
}

// isUnannounced is true of a bare "{date}" on a line that does not speak of the
// present. Prompts use those to show the form of an answer.
func isUnannounced(piece template.Piece, before string) bool {
	lead := before[max(len(before)-100, 0):]
	return isOneOf(piece.Text, "date", "time", "datetime", "timestamp", "now") &&
		!template.HasWord(lead[text.LineStart(lead, len(lead)):], "today", "current", "currently", "now", "is") && !strings.Contains(lead, "当前")
}

// isSample reports whether a guessed slot is more likely shown to the model than
// filled in: part of a file name or of quoted code, or another tool's syntax.
func (p *prose) isSample(piece template.Piece, quotes *quoteTracker) bool {
	if p.dialect == template.Jinja {
		return strings.Contains(piece.Text, "$") || strings.HasSuffix(p.text[:piece.Start], "$")
	}
	if p.dialect != template.Braces && p.dialect != template.Dollar {
		return false
	}
	before, after := p.text[:piece.Start], p.text[piece.End:]
	return quotes.inCode(p.text, piece.Start) || p.dialect == template.Braces && isUnannounced(piece, before) ||
		p.dialect == template.Dollar && p.text[piece.Start+1] != '{' ||
		before != "" && strings.IndexByte("_-/", before[len(before)-1]) >= 0 ||
		len(after) > 1 && strings.IndexByte("_-/.", after[0]) >= 0 && (after[1]|0x20-'a' < 26 || after[1] == '{')
}

// A quoteTracker follows Markdown's backticks through a text, front to back.
type quoteTracker struct{ offset, backticks int }

func (q *quoteTracker) inCode(s string, offset int) bool {
	q.backticks += strings.Count(s[q.offset:offset], "`")
	q.offset = offset
	return q.backticks%2 == 1
}
