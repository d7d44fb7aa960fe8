// Package claude counts tokens as Anthropic's API does.
//
// Claude's tokenizers are unpublished. The method and the vocabularies are the
// findings of Sander Land's ctok project (see NOTICE): normalise the text, mark
// its word edges and capitals, and cover the result with the fewest vocabulary
// pieces. That reproduces counts, not token boundaries.
package claude

import (
	"bytes"
	_ "embed"
	"strings"

	"github.com/ctxls/ctxls/internal/tokens/claude/trie"
)

var (
	//go:embed v3.bin
	packedV3 string
	//go:embed v4_7.bin
	packedV47 string
)

// A Family is a generation of models that count alike.
type Family struct {
	vocabulary *string
	foldQuotes bool // curly quotes count as straight ones
	marksCaps  bool // a word in capitals is a marker and the word in lower case
	afterSpace bool // the message frame puts a word gap ahead of the text
}

// The families.
var (
	V3  = Family{vocabulary: &packedV3, afterSpace: true, foldQuotes: true, marksCaps: true} // Claude 3 to 4.6
	V47 = Family{vocabulary: &packedV47, afterSpace: true}                                   // Opus 4.7
	V48 = Family{vocabulary: &packedV47}                                                     // Opus 4.8 and later
)

// Count returns the tokens of a message that holds text, less the fixed cost of
// the message's frame.
func (f Family) Count(text string) int {
	if text == "" {
		return 0
	}
	vocabulary := trie.Trie(*f.vocabulary)
	normal := f.normalize(text)
	body := strings.TrimRight(normal, "\n")

	n := 0
	if breaks := len(normal) - len(body); breaks > 0 {
		// Final line breaks join the two that close the frame, which pays for one token.
		n = fewestPieces(vocabulary, bytes.Repeat([]byte{'\n'}, breaks+2)) - 1
	}
	if f.afterSpace && text[0] == ' ' && !strings.HasPrefix(body, "  ") {
		body = body[1:] // the frame's gap stands for it
	}
	return n + fewestPieces(vocabulary, f.mark(body))
}

// fewestPieces returns the size of the smallest cover of marked by vocabulary
// pieces and single bytes.
func fewestPieces(vocabulary trie.Trie, marked []byte) int {
	total := 0
	buffer := make([]int32, 128)
	for len(marked) > 0 {
		// No piece goes on past a word end, so each stretch is covered alone.
		n := bytes.IndexByte(marked, trie.WordEnd) + 1
		if n == 0 {
			n = len(marked)
		}
		if n >= len(buffer) {
			buffer = make([]int32, 2*n)
		}
		total += cover(vocabulary, marked[:n], buffer[:n+1])
		marked = marked[n:]
	}
	return total
}

// cover finds a shortest path: cost[i] becomes the fewest pieces for s[:i].
func cover(vocabulary trie.Trie, s []byte, cost []int32) int {
	for i := range cost {
		cost[i] = int32(i)
	}
	end := len(s)
	for i := range s {
		next := cost[i] + 1
		if next >= cost[end] {
			continue // most words are one piece, found from their first byte
		}
		cost[i+1] = min(cost[i+1], next)
		node := trie.Root
		for j := i; j < end; j++ {
			var ok bool
			if node, ok = vocabulary.Next(node, s[j]); !ok {
				break
			}
			if node.IsPiece() {
				cost[j+1] = min(cost[j+1], next)
			}
		}
	}
	return int(cost[end])
}
