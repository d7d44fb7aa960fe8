package text_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/text"
)

func TestIndexAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(n int) string {
		s := make([]byte, n)
		for i := range s {
			s[i] = " eyT"[random.IntN(4)]
		}
		return string(s)
	}
	for range 2000 {
		s := letters(200 + random.IntN(200))
		n := random.IntN(8)
		for _, word := range []string{letters(n), s[:n], s[len(s)-n:], s[len(s)-n:] + "e"} {
			if got, want := text.Index(s, word), strings.Index(s, word); got != want {
				t.Fatalf("Index(%q, %q) = %d, want %d", s, word, got, want)
			}
		}
	}
}
