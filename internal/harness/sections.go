package harness

import (
	"iter"
	"strings"
)

// sections yields ranges that parse as Markdown on their own just as they do in
// the whole, so that a keystroke in a large file need not parse all of it. A
// range starts at a word or heading that follows an empty line, outside fences
// and comments. Where that is in doubt, the rest of the text is one range.
func sections(source string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var state blockState
		start, at, afterBlank := 0, 0, false
		for line := range strings.Lines(source) {
			if afterBlank && state.closer == "" && (line[0] == '#' || isLetter(rune(line[0]))) {
				if !yield(start, at) {
					return
				}
				start = at
			}
			if afterBlank = strings.Trim(line, " \t\r\n") == ""; afterBlank {
				state.inHTML = false
			} else if !state.advance(line) {
				break
			}
			at += len(line)
		}
		yield(start, len(source))
	}
}

// A blockState follows the blocks that go on past an empty line.
type blockState struct {
	// closer ends the open fence or comment, which began at indent.
	closer string
	indent int
	// inHTML means that a tag opened a line since the last empty one.
	inHTML bool
}

// advance takes a line that is not empty, and reports false if it loses track.
func (b *blockState) advance(line string) bool {
	bare := strings.TrimLeft(line, " ")
	indent := len(line) - len(bare)
	switch {
	case b.closer != "" && indent < b.indent:
		return false // the list item that holds the block may have ended
	case b.closer == "-->":
		if strings.Contains(line, b.closer) {
			b.closer = ""
		}
	case b.closer != "":
		if strings.HasPrefix(bare, b.closer) && strings.Trim(strings.TrimLeft(bare, b.closer[:1]), " \t\r\n") == "" {
			b.closer = ""
			return indent == b.indent
		}
	case strings.HasPrefix(bare, "```"), strings.HasPrefix(bare, "~~~"):
		rest := strings.TrimLeft(bare, bare[:1])
		b.closer, b.indent = bare[:len(bare)-len(rest)], indent
		return !b.inHTML && (bare[0] == '~' || !strings.Contains(rest, "`"))
	case strings.HasPrefix(bare, "<!--"):
		if !strings.Contains(bare, "-->") {
			b.closer, b.indent = "-->", indent
			return !b.inHTML
		}
	case bare[0] == '<':
		b.inHTML = true
		tag := strings.ToLower(bare[1:min(len(bare), 4)])
		return tag != "pre" && tag != "scr" && tag != "sty" && tag != "tex" && strings.IndexAny(tag, "?!") != 0
	}
	return true
}
