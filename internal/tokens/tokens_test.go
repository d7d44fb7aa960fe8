package tokens

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ctxls/ctxls/internal/models"
)

var oracleFile = flag.String("oracle", "testdata/counts.jsonl", "texts with reference counts, from conformance/tokens/oracle.py")

type sample struct {
	Group, Name, Text string
	Counts            map[string]int
}

func samples(t testing.TB) []sample {
	t.Helper()
	data, err := os.ReadFile(*oracleFile)
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for line := range strings.Lines(string(data)) {
		var s sample
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	if len(all) == 0 {
		t.Fatal("no samples")
	}
	return all
}

func byGroup(all []sample) map[string][]sample {
	groups := map[string][]sample{}
	for _, s := range all {
		groups[s.Group] = append(groups[s.Group], s)
	}
	return groups
}

func TestOracle(t *testing.T) {
	groups := byGroup(samples(t))
	for _, name := range slices.Sorted(maps.Keys(tokenizers)) {
		counter := For(models.Model{Tokenizer: name})
		for group, all := range groups {
			same, size := 0, 0
			for _, s := range all {
				size += len(s.Text)
				if got := counter.Count(s.Text); got == s.Counts[name] {
					same++
				} else {
					t.Errorf("%s: %s %+.80q: got %d, want %d", name, s.Name, s.Text, got, s.Counts[name])
				}
			}
			t.Logf("%-10s %-8s %d of %d agree (%d KB)", name, group, same, len(all), size/1000)
		}
	}
}

// document joins the recorded samples into lines of a long text.
func document(t testing.TB, rng *rand.Rand, size int) string {
	all := samples(t)
	var b strings.Builder
	for b.Len() < size {
		b.WriteString(all[rng.IntN(len(all))].Text)
		b.WriteString([]string{"\n", "\r\n", "\n\n", "a b", " "}[rng.IntN(5)])
	}
	return b.String()
}

func TestChunksAddUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := document(t, rng, 300_000)
	if chunkEnd(text) == len(text) {
		t.Fatal("the text was not cut")
	}
	var wg sync.WaitGroup
	for name, tok := range tokenizers {
		for _, part := range []string{text, text, text[rng.IntN(1000):]} {
			wg.Go(func() {
				if got, want := tok.count(part), tok.countAll(part); got != want {
					t.Errorf("%s: %d in chunks, %d whole", name, got, want)
				}
			})
		}
	}
	wg.Wait()
}

func TestAnEditRecountsLittle(t *testing.T) {
	counted := 0
	tok := tokenizer{countAll: func(s string) int { counted += len(s); return 0 }}
	text := document(t, rand.New(rand.NewPCG(3, 4)), 300_000)
	tok.count(text)
	counted = 0
	tok.count(text[:1000] + "new\nwords" + text[1000:])
	if counted == 0 || counted > len(text)/20 {
		t.Errorf("recounted %d of %d bytes", counted, len(text))
	}
}

func TestMemoIsBounded(t *testing.T) {
	var m memo
	for i := range 3 * generationSize {
		if got := m.get(strconv.Itoa(i), func(string) int { return i }); got != i {
			t.Fatalf("got %d, want %d", got, i)
		}
	}
	if n := len(m.recent) + len(m.older); n > 2*generationSize {
		t.Errorf("holds %d counts", n)
	}
}

func TestFor(t *testing.T) {
	for id, want := range map[string]struct {
		name  string
		exact bool
	}{
		"gpt-5":             {models.O200k, true},
		"gpt-6-sol":         {models.O200k, false},
		"gemini-2.5-pro":    {models.O200k, false},
		"":                  {models.O200k, false},
		"claude-sonnet-4-6": {models.Claude3, true},
		"claude-opus-4-7":   {models.Claude47, true},
		"claude-sonnet-5":   {models.Claude48, true},
		"claude-opus-5-5":   {models.Claude48, false},
	} {
		m, _ := models.New(nil).Lookup(id)
		if c := For(m); c.Name() != want.name || c.Exact() != want.exact || c.Count("") != 0 {
			t.Errorf("%q: got %+v, want %+v", id, c, want)
		}
	}
	if For(models.Model{Tokenizer: "other", ExactTokens: true}).Exact() {
		t.Error("a stand-in tokenizer is exact")
	}
	if got := For(models.Model{Tokenizer: models.Claude48}).Estimate(3050); got != 1000 {
		t.Errorf("Estimate = %d", got)
	}
}

func TestFormat(t *testing.T) {
	for n, want := range map[int]string{0: "0", 999: "999", 3140: "3,140", 1234567: "1,234,567", -123: "-123", -123456: "-123,456"} {
		if got := Format(n, true); got != want || Format(n, false) != "~"+want {
			t.Errorf("Format(%d) = %s, want %s", n, got, want)
		}
	}
}

// FuzzGap checks what chunking relies on, and that no bytes upset a counter.
func FuzzGap(f *testing.F) {
	f.Add(" It's 'x", "\u0301 ⚖️ 1٣\n\n")
	f.Add("\xff\x01", "\x00\xe4\xb8")
	f.Fuzz(func(t *testing.T, left, right string) {
		for name, tok := range tokenizers {
			tok.countAll(left)
			second := " b" + right
			whole := tok.countAll(left + "a" + second)
			if tok.freeGap {
				second = second[1:]
			}
			if sum := tok.countAll(left+"a") + tok.countAll(second); sum != whole {
				t.Errorf("%s: %d in halves, %d whole", name, sum, whole)
			}
		}
	})
}

// BenchmarkCount counts the samples afresh, with no memo.
func BenchmarkCount(b *testing.B) {
	groups := byGroup(samples(b))
	for _, name := range slices.Sorted(maps.Keys(tokenizers)) {
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			b.Run(name+"/"+group, func(b *testing.B) {
				for b.Loop() {
					size := 0
					for _, s := range groups[group] {
						size += len(s.Text)
						tokenizers[name].countAll(s.Text)
					}
					b.SetBytes(int64(size))
				}
			})
		}
	}
}

func BenchmarkRecountAfterEdit(b *testing.B) {
	text := document(b, rand.New(rand.NewPCG(5, 6)), 1<<20)
	counter := For(models.Model{Tokenizer: models.Claude48})
	counter.Count(text)
	b.SetBytes(int64(len(text)))
	for i := 0; b.Loop(); i++ {
		counter.Count(text[:5000] + strconv.Itoa(i) + text[5000:])
	}
}
