// Package tokens counts text as a model's tokenizer does, and says whether the
// count is exact.
package tokens

import (
	"math"
	"strconv"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tokens/claude"
	"github.com/ctxls/ctxls/internal/tokens/o200k"
)

// A Counter counts for one model. It is cheap to make and safe for concurrent
// use. The zero Counter gives estimates, as for an unknown model.
type Counter struct {
	name  string
	exact bool
}

type tokenizer struct {
	countAll func(string) int
	// freeGap means that a single space between two words costs nothing.
	// Otherwise it belongs to the second word.
	freeGap bool
	// bytesPerToken was measured on an agent's system prompt in Markdown.
	bytesPerToken float64
	memo          memo
}

var tokenizers = map[string]*tokenizer{
	models.O200k:    {countAll: o200k.Count, bytesPerToken: 4.54},
	models.Claude3:  {countAll: claude.V3.Count, freeGap: true, bytesPerToken: 4.18},
	models.Claude47: {countAll: claude.V47.Count, freeGap: true, bytesPerToken: 3.05},
	models.Claude48: {countAll: claude.V48.Count, freeGap: true, bytesPerToken: 3.05},
}

// For returns m's counter. Where ctxls lacks m's tokenizer, o200k_base stands
// in as an estimate.
func For(m models.Model) Counter {
	if tokenizers[m.Tokenizer] == nil {
		return Counter{}
	}
	return Counter{m.Tokenizer, m.ExactTokens}
}

// Name returns the name of the tokenizer that does the counting.
func (c Counter) Name() string {
	if c.name == "" {
		return models.O200k
	}
	return c.name
}

// Exact reports whether Count gives the model's own counts. A whole request is
// an estimate even so, since providers add framing of their own.
func (c Counter) Exact() bool { return c.exact }

// Count returns the number of tokens in text. Counting a long text again, or
// after an edit, costs little more than reading it.
func (c Counter) Count(text string) int { return tokenizers[c.Name()].count(text) }

// Estimate guesses the tokens in English prose of which only the size is known.
func (c Counter) Estimate(bytes int) int {
	return int(math.Round(float64(bytes) / tokenizers[c.Name()].bytesPerToken))
}

// Format writes a count for people: "3,140", or "~3,140" for an estimate.
func Format(n int, exact bool) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if !exact {
		return "~" + s
	}
	return s
}
