package preview

import "strings"

// A section runs from a heading to the next of the same or a higher level.
type section struct {
	title      string
	level      int
	start, end int
}

// outline finds the sections of a Markdown text from an offset on. It reads only
// top-level headings, fences and comments, which spares every keystroke a tree.
func outline(text string, offset int) []section {
	var (
		sections  []section
		open      []int  // sections that have not ended, outermost first
		closer    string // what ends the fence or comment that the line is in
		paragraph = -1   // where the paragraph above starts
		nested    bool   // the lines above are in a list, quote or table
	)
	begin := func(s section) {
		for len(open) > 0 && sections[open[len(open)-1]].level >= s.level {
			sections[open[len(open)-1]].end, open = s.start, open[:len(open)-1]
		}
		s.end = len(text)
		open, sections = append(open, len(sections)), append(sections, s)
	}
	for raw := range strings.Lines(text[offset:]) {
		start, above := offset, paragraph
		offset, paragraph = offset+len(raw), -1
		line := strings.TrimSpace(raw)
		indented := strings.HasPrefix(raw, "    ") || raw[0] == '\t'
		hashes := len(line) - len(strings.TrimLeft(line, "#"))
		switch {
		case closer != "":
			if closer == "-->" && strings.Contains(line, closer) || strings.HasPrefix(line, closer) && strings.Trim(line, closer[:1]) == "" {
				closer = ""
			}
		case line == "":
			nested = false
		case indented:
			paragraph = above
		case fence(line) != "":
			closer = fence(line)
		case strings.HasPrefix(line, "<!--"):
			if !strings.Contains(line, "-->") {
				closer = "-->"
			}
		case hashes >= 1 && hashes <= 6 && (hashes == len(line) || line[hashes] == ' ' || line[hashes] == '\t'):
			begin(section{title: strings.TrimSpace(strings.TrimSuffix(line[hashes:], " "+line[:hashes])), level: hashes, start: start})
			nested = false
		case strings.Trim(line, "=") == "" && above >= 0:
			begin(section{title: strings.TrimSpace(text[above:start]), level: 1, start: above})
		case strings.Trim(line, "-") == "":
			if above >= 0 {
				begin(section{title: strings.TrimSpace(text[above:start]), level: 2, start: above})
			}
		case nested || startsContainer(line):
			nested = true
		case above >= 0:
			paragraph = above
		default:
			paragraph = start
		}
	}
	return sections
}

// fence is the run of backticks or tildes with which the line opens a code block.
func fence(line string) string {
	info := strings.TrimLeft(line, line[:1])
	if n := len(line) - len(info); n >= 3 && (line[0] == '~' || line[0] == '`' && !strings.Contains(info, "`")) {
		return line[:n]
	}
	return ""
}

func startsContainer(line string) bool {
	marker, _, _ := strings.Cut(strings.TrimLeft(line, "0123456789"), " ")
	return line[0] == '>' || line[0] == '|' || len(marker) == 1 && strings.Contains("-*+.)", marker)
}
