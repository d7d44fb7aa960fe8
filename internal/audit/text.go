package audit

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/request"
	"github.com/ctxls/ctxls/internal/tokens"
)

const (
	// textRows is the most rows in a list. JSON has them all.
	textRows  = 5
	textWidth = 100
)

// WriteText writes the short summary for a terminal.
func (r *Report) WriteText(w io.Writer, color bool) error {
	p := printer{color: color}
	if len(r.Advice) == 0 {
		p.wrap("", "Nothing in these logs is worth changing.")
	} else {
		p.heading("Most worth changing")
	}
	for i, a := range r.Advice {
		if a.Stake.Known() {
			a.Title += ": up to " + a.Stake.String()
		}
		p.heading(fmt.Sprintf("  %d. %s", i+1, a.Title))
		p.wrap("     ", a.Why)
	}
	p.WriteString("\n")
	headline := fmt.Sprintf("%s in %s. The cache served %s of turns and %s of input tokens.",
		display.Count(r.Turns, "turn"), display.Count(len(r.Logs), "log"), r.TurnRate(), r.TokenRate())
	if r.Cost.Known() {
		headline += fmt.Sprintf(" Misses were %s of %s.", r.MissCost(), r.Cost)
	}
	p.wrap("", headline)
	r.writeTotals(&p)
	r.writeMisses(&p)
	r.writeTools(&p)
	if notes := r.Notes(); len(notes) > 0 {
		p.WriteString("\n")
		for _, note := range notes {
			p.wrap("", note)
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func number(n int) string { return tokens.Format(n, true) }

func (r *Report) writeTotals(p *printer) {
	row := func(name string, t *Totals) []string {
		return []string{
			name, number(t.Turns), t.TurnRate(), t.TokenRate(),
			number(t.Usage.Input), number(t.Usage.CacheWrite), number(t.Usage.CacheRead), number(t.Usage.Output), t.Cost.String(),
		}
	}
	rows := [][]string{{"Model or log", "Turns", "Hit", "Cached", "Uncached", "Written", "Read", "Output", "Cost"}}
	for _, m := range r.Models {
		rows = append(rows, row(m.Model, &m.Totals))
	}
	if len(r.Logs) > 1 {
		for _, l := range r.costliestLogs(textRows) {
			rows = append(rows, row(shortName(l.Log), &l.Totals))
		}
	} else {
		rows[0][0] = "Model"
	}
	p.table("lrrrrrrrr", rows)
}

func (r *Report) writeMisses(p *printer) {
	rows := [][]string{{"Cause", "Misses", "Tokens", "Extra cost"}}
	for _, c := range r.Causes {
		rows = append(rows, []string{c.Cause.Label(), number(c.Misses), number(c.Tokens), c.Cost.String()})
	}
	p.table("lrrr", rows)
	rows = [][]string{{"Costliest misses", "Tokens", "Extra cost", "Evidence"}}
	for _, m := range costliestMisses(r.Misses, textRows) {
		rows = append(rows, []string{r.place(m.Log, m.Turn), number(m.Tokens), m.Cost.String(), string(m.Cause) + ": " + m.Evidence})
	}
	p.table("lrrl", rows)
}

func (r *Report) place(log string, turn int) string {
	if len(r.Logs) == 1 {
		return fmt.Sprintf("turn %d", turn)
	}
	return fmt.Sprintf("%s turn %d", shortName(log), turn)
}

func (r *Report) writeTools(p *printer) {
	rows := [][]string{{"Costliest large reads", "Tool", "Tokens", "Write cost", "Re-reads", "Re-read cost", ""}}
	for _, read := range r.LargeReads[:min(len(r.LargeReads), mostAdvice)] {
		row := []string{
			r.place(read.Log, read.Turn), read.Tool, tokens.Format(read.Tokens, false),
			read.WriteCost.String(), number(read.Rereads), read.RereadCost.String(), "",
		}
		if read.CompactedAt > 0 {
			row[len(row)-1] = fmt.Sprintf("compacted at %d", read.CompactedAt)
		}
		rows = append(rows, row)
	}
	p.table("llrrrrl", rows)
	for _, use := range r.Tools {
		var calls []string
		for _, tool := range use.Tools {
			if tool.Calls > 0 {
				calls = append(calls, tool.Name+" "+number(tool.Calls))
			}
		}
		p.WriteString("\n")
		p.wrap("", fmt.Sprintf("Tool calls (%s): %s", use.Format, cmp.Or(request.ListNames(calls), "none")))
		p.wrap("  ", use.RareSummary())
		if use.Replay != nil {
			p.wrap("  ", use.Replay.Verdict())
		}
	}
}

// A printer lays out text from logs without letting it control the terminal.
type printer struct {
	strings.Builder
	color bool
}

func (p *printer) heading(text string) {
	if text = display.Line(text); p.color {
		text = "\x1b[1m" + text + "\x1b[0m"
	}
	p.WriteString(text + "\n")
}

// wrap writes a paragraph that starts with lead and is indented as far.
func (p *printer) wrap(lead, text string) {
	line := lead
	for word := range strings.FieldsSeq(display.Line(text)) {
		if len(line) > len(lead) && utf8.RuneCountInString(line+word) > textWidth {
			p.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", len(lead))
		}
		line += word + " "
	}
	p.WriteString(strings.TrimRight(line, " ") + "\n")
}

// table writes rows under a heading, or nothing if there is only the heading.
// align has an l or an r for each column.
func (p *printer) table(align string, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	p.WriteString("\n")
	for n, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			width := widths[i]
			if align[i] == 'l' {
				width = -width
			}
			cells[i] = fmt.Sprintf("%*s", width, display.Line(cell))
		}
		if line := strings.TrimRight(strings.Join(cells, "  "), " "); n == 0 {
			p.heading(line)
		} else {
			p.WriteString(line + "\n")
		}
	}
}
