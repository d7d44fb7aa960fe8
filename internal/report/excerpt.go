package report

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/secret"
	"github.com/ctxls/ctxls/internal/workspace"
)

// An excerpt shows at most this many bytes before, in and after its span.
const excerptBytes = 80

// writeExcerpt shows the first line of a span, with the span underlined.
func writeExcerpt(t *Terminal, file *workspace.File, span assemble.Span, color style) {
	lines := file.Lines()
	n := lines.At(span.Start)
	line := lines.Text(n)
	if strings.TrimSpace(line) == "" || secret.MayBeOn(file.Path, line) {
		return
	}
	start := min(span.Start-lines.Start(n), len(line))
	end := min(max(span.End-lines.Start(n), start), len(line))
	before, marked, after := line[:start], line[start:end], line[end:]
	if len(before) > excerptBytes {
		before = "…" + strings.ToValidUTF8(before[len(before)-excerptBytes:], "")
	}
	if len(marked) > excerptBytes {
		marked, after = clip(marked), ""
	}
	after = clip(after)

	untab := func(s string) string { return display.Line(strings.ReplaceAll(s, "\t", "    ")) }
	before, marked, after = untab(before), untab(marked), untab(after)
	number := fmt.Sprintf("%4d", n+1)
	t.put(faint, number+" │ ")
	t.line(plain, strings.TrimRight(before+marked+after, " "))
	t.put(faint, strings.Repeat(" ", len(number))+" │ ")
	t.put(plain, strings.Repeat(" ", cells(before)))
	t.line(color, strings.Repeat("^", max(cells(marked), 1)))
}

func clip(s string) string {
	if len(s) <= excerptBytes {
		return s
	}
	return strings.ToValidUTF8(s[:excerptBytes], "") + "…"
}

// cells is how wide the text is on a terminal.
func cells(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
