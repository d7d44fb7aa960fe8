// Package o200k counts tokens in OpenAI's o200k_base encoding.
//
// Special tokens such as <|endoftext|> count as ordinary text, as they do in a
// request.
package o200k

import (
	_ "embed"

	"github.com/ctxls/ctxls/internal/tokens/o200k/ranks"
)

//go:generate go run ./gen

//go:embed ranks.bin
var packed string

// Count returns the number of tokens in text.
func Count(text string) int {
	table := ranks.Table(packed)
	n := 0
	for text != "" {
		end := pieceEnd(text)
		switch piece := text[:end]; {
		case end == 1 || table.Rank(piece) != ranks.None:
			n++
		case end <= shortPiece:
			n += mergeRemembered(table, piece)
		default:
			n += mergeLong(table, piece)
		}
		text = text[end:]
	}
	return n
}
