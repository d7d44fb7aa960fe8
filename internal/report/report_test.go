package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ctxls/ctxls/internal/workspace"
)

func TestAnExcerptOfALongLineIsShortAndAligned(t *testing.T) {
	filler := strings.Repeat("é", 500)
	file := &workspace.File{Path: "a.md", Text: filler + "x{{ now }}" + filler}
	var out strings.Builder
	terminal := NewTerminal(&out, false)
	writeExcerpt(terminal, file, file.Span(len(filler)+1, len(filler)+10), plain)
	if err := terminal.flush(); err != nil {
		t.Fatal(err)
	}
	line, carets, _ := strings.Cut(out.String(), "\n")
	column := func(s, mark string) int { return utf8.RuneCountInString(s[:strings.Index(s, mark)]) }
	if len(line) > 3*excerptBytes || !utf8.ValidString(line) || column(line, "{{") != column(carets, "^^^^^^^^^\n") {
		t.Errorf("got:\n%s", &out)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	d := Diff{From: "HEAD"}
	for i := range 20 {
		d.Agents = append(d.Agents, AgentDiff{Name: fmt.Sprint(i), Status: changed, Unified: strings.Repeat(fmt.Sprintf("+line %d\n", i), 10_000)})
	}
	out := d.Markdown()
	shown := strings.Count(out, "</details>")
	if len(out) > 65_536 || shown == 0 || !strings.Contains(out, fmt.Sprintf("no room here for %d more", 20-shown)) {
		t.Errorf("%d bytes show %d agents, and end: %s", len(out), shown, out[len(out)-100:])
	}
}
