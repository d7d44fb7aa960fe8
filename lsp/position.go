package lsp

import (
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/internal/text"
)

// An encoding is the unit in which the editor counts columns.
type encoding string

const (
	utf8Bytes  encoding = "utf-8"
	utf16Units encoding = "utf-16"
	utf32Runes encoding = "utf-32"
)

func (e encoding) units(r rune, size int) int {
	switch e {
	case utf8Bytes:
		return size
	case utf16Units:
		return utf16.RuneLen(r)
	default:
		return 1
	}
}

// position converts an offset. One inside a line end counts as the end of the line.
func (e encoding) position(lines *text.Lines, offset int) protocol.Position {
	line := lines.At(offset)
	start := lines.Start(line)
	width := lines.Width(start, min(max(offset, start), start+len(lines.Text(line))))
	column := width.Runes
	switch e {
	case utf8Bytes:
		column = width.Bytes
	case utf16Units:
		column = width.UTF16
	}
	return protocol.Position{Line: uint32(line), Character: uint32(column)}
}

// offset converts a position. One past the end of its line or of the text counts
// as that end, and one inside a character as the character's start.
func (e encoding) offset(lines *text.Lines, p protocol.Position) int {
	offset := lines.Start(int(p.Line))
	if int(p.Line) >= lines.Len() {
		return offset
	}
	rest := lines.Text(int(p.Line))
	for left := int(p.Character); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if left -= e.units(r, size); left < 0 {
			break
		}
		offset, rest = offset+size, rest[size:]
	}
	return offset
}

func (e encoding) span(lines *text.Lines, start, end int) protocol.Range {
	return protocol.Range{Start: e.position(lines, start), End: e.position(lines, end)}
}
