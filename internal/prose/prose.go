// Package prose reads text that is written for a model: orders to read whole
// files, clock placeholders that nothing fills, and generated timestamps.
//
// Each search starts with a byte scan, and looks at a sentence only where the
// scan hits, since nearly all text has nothing to find.
package prose

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/internal/text"
)

// reach bounds every look around a hit, so that no input takes quadratic time.
const reach = 400

// A Range is a byte range of the text that was searched.
type Range struct{ Start, End int }

// pattern compiles a case-blind expression on first use.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expr) })
}

// eachByte calls f with every offset of a byte.
func eachByte(s string, b byte, f func(int)) {
	for at := 0; ; at++ {
		i := strings.IndexByte(s[at:], b)
		if i < 0 {
			return
		}
		at += i
		f(at)
	}
}

// lineAround is the line that holds an offset, as far as it is within reach.
func lineAround(s string, at int) Range {
	from, to := max(at-reach, 0), min(at+reach, len(s))
	start, end := from+text.LineStart(s[from:], at-from), text.NextLine(s[:to], at)
	return Range{start, at + len(strings.TrimRight(s[at:end], "\r\n"))}
}

// An outline follows the Markdown around a series of rising offsets.
type outline struct {
	text  string
	next  int    // the start of the first line not yet seen
	fence string // the open code fence
	// heading is the current section's, and lead is the last line that is no list item.
	heading, lead string
}

// advance takes in the lines that end before an offset.
func (o *outline) advance(to int) {
	for o.next < to {
		end := text.NextLine(o.text[:to], o.next)
		if o.text[end-1] != '\n' {
			return
		}
		line := strings.TrimSpace(o.text[o.next:end])
		o.next = end
		switch {
		case o.fence != "":
			if strings.HasPrefix(line, o.fence) && strings.Trim(line, o.fence[:1]) == "" {
				o.fence = ""
			}
		case strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") || strings.HasPrefix(line, "~~~"):
			o.fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		case strings.HasPrefix(line, "#"):
			o.heading, o.lead = line, ""
		case line != "" && (!isListItem(line) || strings.HasSuffix(strings.TrimRight(line, "*"), ":")):
			o.lead = line
		}
	}
}

func isListItem(line string) bool {
	line = strings.TrimLeft(line, " \t")
	rest := strings.TrimLeft(line, "0123456789")
	if rest != line {
		return strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ")") || strings.HasPrefix(rest, "、")
	}
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "+ ")
}

// insideQuotes reports whether the start of a line leaves a quotation open.
func insideQuotes(before string) bool {
	count := func(mark string) int { return strings.Count(before, mark) }
	return count(`"`)%2 == 1 || count("`")%2 == 1 || count("~~")%2 == 1 || count("“") > count("”") || count("「") > count("」") ||
		strings.HasSuffix(before, "'") || strings.HasSuffix(before, "‘")
}
