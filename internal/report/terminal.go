package report

import (
	"bufio"
	"io"
	"strings"

	"github.com/ctxls/ctxls/internal/display"
)

// A style is the parameters of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
	cyan   style = "36"
)

// A Terminal is where text for people goes. All that is written to it is
// neutralised, so a project cannot send it control sequences.
type Terminal struct {
	out   *bufio.Writer
	color bool
}

// NewTerminal returns a terminal that writes to w.
func NewTerminal(w io.Writer, color bool) *Terminal { return &Terminal{bufio.NewWriter(w), color} }

// put writes part of a line. Errors wait in the buffer for flush.
func (t *Terminal) put(s style, text string) {
	text = display.Line(text)
	if t.color && s != plain && text != "" {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	_, _ = t.out.WriteString(text)
}

func (t *Terminal) line(s style, text string) {
	t.put(s, text)
	_ = t.out.WriteByte('\n')
}

// lines writes text of several lines, each in the style that it asks for.
func (t *Terminal) lines(text string, styleOf func(line string) style) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		t.line(styleOf(line), line)
	}
}

func (t *Terminal) flush() error { return t.out.Flush() }

func diffStyle(line string) style {
	switch {
	case strings.HasPrefix(line, "diff --git "), strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"):
		return bold
	case strings.HasPrefix(line, "@@"):
		return cyan
	case strings.HasPrefix(line, "-"):
		return red
	case strings.HasPrefix(line, "+"):
		return green
	}
	return plain
}
