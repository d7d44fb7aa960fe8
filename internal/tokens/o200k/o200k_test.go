package o200k

import (
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"github.com/ctxls/ctxls/internal/tokens/o200k/ranks"
)

var reference = sync.OnceValues(func() (*tiktoken.Tiktoken, error) {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	return tiktoken.GetEncoding("o200k_base")
})

func compare(t *testing.T, text string) {
	t.Helper()
	ref, err := reference()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := Count(text), len(ref.EncodeOrdinary(text)); got != want {
		t.Fatalf("Count(%q) = %d, want %d", text, got, want)
	}
}

var fragments = []string{
	"a", "the", "The", "HTTP", "Server", "é", "É", "ǅ", "ʰ", "\u0301", "中文", "の", "한", "Привет", "नमस्ते",
	"'", "'s", "'LL", "'Re", "’", "1", "2024", "٣", "½", " ", "  ", "\t", "\n", "\r\n", "\r", "\u00a0", "\u0085", "\u3000",
	"/", "//", ".", "{\"", "```", "---", "#", "😀", "\u200d", "\x00", "\x7f", "\ufeff", "<|endoftext|>",
}

func TestRandomTextMatchesReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		var text strings.Builder
		for range rng.IntN(12) {
			text.WriteString(fragments[rng.IntN(len(fragments))])
		}
		compare(t, text.String())
	}
}

func TestLongRunsMatchReference(t *testing.T) {
	for _, f := range fragments {
		for _, n := range []int{shortPiece - 1, shortPiece, shortPiece + 1, 300} {
			compare(t, strings.Repeat(f, n))
		}
	}
}

func TestMergesAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		piece := make([]byte, 2+rng.IntN(shortPiece-1))
		for i := range piece {
			piece[i] = "aaeinst"[rng.IntN(7)]
		}
		table := ranks.Table(packed)
		if short, long := mergeShort(table, string(piece)), mergeLong(table, string(piece)); short != long {
			t.Fatalf("%s: %d by scan, %d by heap", piece, short, long)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("Don't  panic,\n    \nHTTPServer 12345 中文")
	f.Add("\xff\xc3 a\x80")
	f.Fuzz(func(t *testing.T, text string) {
		if n := Count(text); n > len(text) {
			t.Fatalf("%d tokens in %d bytes", n, len(text))
		}
		// The reference's regular expressions do not fold the long s as tiktoken's do.
		if utf8.ValidString(text) && !strings.Contains(text, "ſ") {
			compare(t, text)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	source, err := os.ReadFile("split.go")
	if err != nil {
		b.Fatal(err)
	}
	for name, text := range map[string]string{"code": string(source), "one word": strings.Repeat("abc", 1<<18)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Count(text)
			}
		})
	}
}
