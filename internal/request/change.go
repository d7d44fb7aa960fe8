package request

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ctxls/ctxls/internal/text"
)

// A Kind is the nature of a difference.
type Kind string

// The kinds of difference.
const (
	SettingChanged Kind = "setting"
	ToolsReordered Kind = "tools-reordered"
	ToolsChanged   Kind = "tools-added-or-removed"
	KeysReordered  Kind = "keys-reordered"
	LinesReordered Kind = "lines-reordered"
	Timestamp      Kind = "timestamp"
	Identifier     Kind = "identifier"
	Number         Kind = "number"
	Whitespace     Kind = "whitespace"
	TextChanged    Kind = "text"
	BlockAdded     Kind = "block-added"
	BlockRemoved   Kind = "block-removed"
)

var changeWords = map[Kind]string{
	KeysReordered:  "JSON keys were reordered",
	LinesReordered: "lines were reordered",
	Timestamp:      "a timestamp changed",
	Identifier:     "an id changed",
	Number:         "a number changed",
	Whitespace:     "only white space changed",
	TextChanged:    "the wording changed",
}

// A Difference is one place where two requests part.
type Difference struct {
	Kind Kind `json:"kind"`
	// Section is the first section that the difference invalidates.
	Section Section `json:"section"`
	Path    string  `json:"path"`
	Summary string  `json:"summary"`
	// Old and New are short excerpts. Of a message they show only a timestamp.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`

	// block and offset are how many blocks of the section, and how many bytes
	// of the next, come before the difference.
	block, offset int
}

// Diverge returns the first difference between two versions of a section, or
// nil. Messages added at the end are not a difference.
func Diverge(s Section, a, b []Block) *Difference {
	i := 0
	for i < len(a) && i < len(b) && a[i].Same(b[i]) {
		i++
	}
	if i == len(a) && (i == len(b) || s == Messages) {
		return nil
	}
	d := &Difference{Section: s, block: i}
	if i < len(b) {
		d.Path = b[i].Path
	} else {
		d.Path = a[i].Path
	}
	a, b = a[i:], b[i:]
	switch {
	case s == Tools && (len(a) == 0 || len(b) == 0 || a[0].Name != b[0].Name):
		d.describeToolList(a, b)
	case len(a) == 0, len(b) > len(a) && s == System && slices.ContainsFunc(b, a[0].Same):
		d.Kind, d.Summary = BlockAdded, "a block was added to "+place(s, b[0])
	case len(b) == 0, len(a) > len(b) && slices.ContainsFunc(a, b[0].Same):
		d.Kind, d.Summary, d.Path = BlockRemoved, "a block was removed from "+place(s, a[0]), a[0].Path
	case a[0].Name != b[0].Name:
		d.Kind, d.Summary = TextChanged, fmt.Sprintf("the role changed from %s to %s", a[0].Name, b[0].Name)
	default:
		d.describeBlock(a[0], b[0])
	}
	return d
}

func place(s Section, b Block) string {
	switch s {
	case Tools:
		return "the definition of " + b.Name
	case System:
		return "the system text"
	}
	return "the conversation (" + b.Name + ")"
}

func (d *Difference) describeToolList(a, b []Block) {
	var changes []string
	if added := namesMissing(b, a); added != "" {
		changes = append(changes, "added "+added)
	}
	if removed := namesMissing(a, b); removed != "" {
		changes = append(changes, "removed "+removed)
	}
	d.Kind, d.Summary = ToolsChanged, "the tools changed: "+cmp.Or(strings.Join(changes, "; "), "one is listed twice")
	if len(changes) == 0 && len(a) == len(b) {
		d.Kind, d.Summary = ToolsReordered, "the tools were reordered"
		d.Old, d.New = ListNames(names(a)), ListNames(names(b))
	}
}

func names(blocks []Block) []string {
	list := make([]string, len(blocks))
	for i, b := range blocks {
		list[i] = b.Name
	}
	return list
}

func namesMissing(blocks, from []Block) string {
	has := make(map[string]bool, len(from))
	for _, b := range from {
		has[b.Name] = true
	}
	return ListNames(slices.DeleteFunc(names(blocks), func(name string) bool { return has[name] }))
}

// ListNames joins the first few names and counts the rest.
func ListNames(names []string) string {
	const most = 6
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func (d *Difference) describeBlock(a, b Block) {
	d.offset = commonPrefix(a.Content, b.Content)
	var old, now string
	d.Kind, old, now = classify(a, b, d.offset)
	d.Summary = changeWords[d.Kind] + " in " + place(d.Section, b)
	switch {
	case d.Section != Messages:
		d.Old, d.New = excerpt(a.Content, d.offset), excerpt(b.Content, d.offset)
	case d.Kind == Timestamp:
		d.Old, d.New = old, now
	}
}

// commonPrefix returns the length in bytes of the characters that a and b start with.
func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

type volatileValue struct {
	kind    Kind
	pattern *regexp.Regexp
}

var volatileValues = sync.OnceValue(func() []volatileValue {
	const (
		clock   = `\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?`
		month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
		weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`
		date    = weekday + `(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4}|` +
			month + ` +\d\d?(?:st|nd|rd|th)?\b(?:,? \d{4})?|\d\d? ` + month + ` \d{4})`
		epoch = `\b1[6-9]\d{8}(?:\d{3}|\.\d+)?\b`
	)
	return []volatileValue{
		{Timestamp, regexp.MustCompile(date + `(?:[T ]` + clock + `)?|` + clock + `|` + epoch)},
		{Number, regexp.MustCompile(`\b\d+(?:[.,]\d+)*(?:[^\w-]|$)`)},
		{Identifier, regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{7,}\b|\b[a-z]+_[0-9a-z]{16,}`)},
	}
})

// classify names the change that starts at offset, and returns the two values
// if it lies within one.
func classify(a, b Block, offset int) (kind Kind, old, now string) {
	switch {
	case a.source.exists() && a.source.without(markerKeys...).format(allSorted) == b.source.without(markerKeys...).format(allSorted):
		return KeysReordered, "", ""
	case slices.Equal(strings.Fields(a.Content), strings.Fields(b.Content)):
		return Whitespace, "", ""
	case slices.Equal(sortedLines(a.Content), sortedLines(b.Content)):
		return LinesReordered, "", ""
	}
	for _, v := range volatileValues() {
		if old, now = matchAt(v.pattern, a.Content, offset), matchAt(v.pattern, b.Content, offset); old != "" && now != "" && old != now {
			return v.kind, old, now
		}
	}
	return TextChanged, "", ""
}

func sortedLines(s string) []string { return slices.Sorted(strings.SplitSeq(s, "\n")) }

// matchAt returns the match that touches offset.
func matchAt(pattern *regexp.Regexp, s string, offset int) string {
	const reach = 64
	start := max(0, offset-reach)
	for _, m := range pattern.FindAllStringIndex(s[start:min(len(s), offset+reach)], -1) {
		if start+m[0] <= offset && offset <= start+m[1] {
			return s[start+m[0] : start+m[1]]
		}
	}
	return ""
}

// excerpt returns the text around offset, within its line.
func excerpt(s string, offset int) string {
	const reach = 40
	start, end := text.LineStart(s, offset), text.NextLine(s, offset)
	if end > offset+1 && s[end-1] == '\n' {
		end-- // the line end is shown only where it is the difference
	}
	var before, after string
	if offset-start > reach {
		start, before = offset-reach, "…"
	}
	if end-offset > reach {
		end, after = offset+reach, "…"
	}
	return before + strings.ToValidUTF8(s[start:end], "") + after
}
