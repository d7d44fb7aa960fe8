// Command gen packs one of ctok's vocabulary files.
//
//	gen pieces_v3.json v3.bin
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/ctxls/ctxls/internal/tokens/claude/trie"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gen PIECES.json OUT.bin")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var file struct {
		Tokens map[string]map[string]json.RawMessage `json:"tokens"` // group, piece, evidence
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	wordEnd := string(rune(trie.WordEnd))
	notation := notation()
	var pieces []string
	for group, entries := range file.Tokens {
		for written := range entries {
			piece := notation.Replace(written)
			switch group {
			case "bytes_fallback": // the first bytes of a character, in hex
				raw, err := hex.DecodeString(written)
				if err != nil {
					return err
				}
				piece = string(raw)
			case "contractions": // listed without the word end that they include
				pieces = append(pieces, piece+wordEnd)
			}
			if strings.Contains(strings.TrimSuffix(piece, wordEnd), wordEnd) {
				return fmt.Errorf("%q goes on past a word end, which the counter rules out", written)
			}
			pieces = append(pieces, piece)
		}
	}
	return os.WriteFile(to, []byte(trie.Pack(pieces)), 0o644)
}

// notation turns the file's names for markers and bytes into bytes.
func notation() *strings.Replacer {
	var pairs []string
	for name, marker := range map[string]byte{"bow": trie.WordStart, "eow": trie.WordEnd, "shift": trie.Capital, "caps": trie.AllCaps} {
		pairs = append(pairs, "⟨"+name+"⟩", string([]byte{marker}))
	}
	for b := range 256 {
		pairs = append(pairs, fmt.Sprintf("⟨0x%02X⟩", b), string([]byte{byte(b)}))
	}
	return strings.NewReplacer(pairs...)
}
