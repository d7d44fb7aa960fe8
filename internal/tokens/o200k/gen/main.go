// Command gen writes ranks.bin from OpenAI's published o200k_base vocabulary.
package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"github.com/ctxls/ctxls/internal/tokens/o200k/ranks"
)

// published is the checksum that tiktoken itself expects of the file.
const published = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	data, err := assets.Assets.ReadFile("o200k_base.tiktoken")
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != published {
		return fmt.Errorf("the vocabulary has checksum %s, not %s", sum, published)
	}
	var tokens []string
	for line := range strings.Lines(string(data)) { // in rank order
		encoded, _, _ := strings.Cut(line, " ")
		token, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return err
		}
		tokens = append(tokens, string(token))
	}
	table, err := ranks.Pack(tokens)
	if err != nil {
		return err
	}
	return os.WriteFile("ranks.bin", []byte(table), 0o644)
}
