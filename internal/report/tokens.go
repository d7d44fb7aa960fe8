package report

import (
	"fmt"

	"github.com/ctxls/ctxls/internal/tokens"
)

// Tokens is the report of some files' token counts. It is its own JSON form.
type Tokens struct {
	Model     string       `json:"model"`
	Tokenizer string       `json:"tokenizer"`
	Exact     bool         `json:"exact"`
	Files     []FileTokens `json:"files"`
}

// FileTokens is the count of one file.
type FileTokens struct {
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
	// Given is the path as the user wrote it.
	Given string `json:"-"`
}

// Text writes a line for each file, as wc does.
func (r *Tokens) Text(t *Terminal) error {
	total := 0
	for _, f := range r.Files {
		total += f.Tokens
	}
	width := len(tokens.Format(total, r.Exact))
	for _, f := range r.Files {
		t.line(plain, fmt.Sprintf("%*s  %s", width, tokens.Format(f.Tokens, r.Exact), f.Given))
	}
	if len(r.Files) > 1 {
		t.line(bold, tokens.Format(total, r.Exact)+"  total")
	}
	switch {
	case r.Model == r.Tokenizer:
		t.line(faint, fmt.Sprintf("Counted with %s. For another tokenizer, use --model.", r.Tokenizer))
	case r.Exact:
		t.line(faint, fmt.Sprintf("Exact for %s (%s).", r.Model, r.Tokenizer))
	default:
		t.line(faint, fmt.Sprintf("An estimate for %s, made with %s.", r.Model, r.Tokenizer))
	}
	return t.flush()
}
