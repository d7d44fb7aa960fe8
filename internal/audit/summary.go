package audit

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/request"
)

// This file has what the text and the page both say.

// TurnRate is the hit rate by turns, for people.
func (t *Totals) TurnRate() string { return display.Percent(t.Hits, t.Hits+t.Missed) }

// TokenRate is the hit rate by tokens, for people.
func (t *Totals) TokenRate() string { return display.Percent(t.Usage.CacheRead, t.Usage.Prompt()) }

// MissCost is what all the misses added to the bill.
func (r *Report) MissCost() Cost {
	var sum Cost
	for _, c := range r.Causes {
		sum = sum.plus(c.Cost)
	}
	return sum
}

// costliestLogs returns up to n logs that have turns.
func (r *Report) costliestLogs(n int) []*LogTotals {
	list := slices.DeleteFunc(slices.Clone(r.Logs), func(l *LogTotals) bool { return l.Turns == 0 })
	slices.SortStableFunc(list, func(a, b *LogTotals) int { return costliest(a.Cost, b.Cost) })
	return list[:min(n, len(list))]
}

// costliestMisses returns up to n of the misses.
func costliestMisses(misses []Miss, n int) []Miss {
	var top []Miss
	for _, m := range misses {
		at, _ := slices.BinarySearchFunc(top, m, func(kept, m Miss) int { return cmp.Or(costliest(kept.Cost, m.Cost), -1) })
		if at < n {
			top = slices.Insert(top[:min(len(top), n-1)], at, m)
		}
	}
	return top
}

// shortName is the end of a log's file name, where the harnesses put its id.
func shortName(log string) string {
	const most = 32
	name := []rune(path.Base(log))
	if len(name) > most {
		return "…" + string(name[len(name)-most+1:])
	}
	return string(name)
}

// RareSummary says what the rarely called tools cost, or why that is not known.
func (u *ToolUse) RareSummary() string {
	switch {
	case u.Replay == nil:
		return "These logs hold no tool schemas, so there is no replay."
	case u.Rare.Tools == 0:
		return "Every loaded tool is called often."
	}
	s := fmt.Sprintf("Rarely called: %s, ~%s on every turn", display.Count(u.Rare.Tools, "tool"), display.Count(u.Rare.TokensPerTurn, "token"))
	if u.Rare.Cost.Known() {
		s += fmt.Sprintf(", %s in all", u.Rare.Cost)
	}
	return s + "."
}

// Verdict says which tools to keep loaded, and why.
func (r *Replay) Verdict() string {
	switch {
	case len(r.Standby) == 0:
		return "Keep every tool loaded."
	case len(r.Core) == 0:
		return "None of the loaded tools was called. " + r.Outcome()
	case r.Saving.weight() <= 0:
		return fmt.Sprintf("Putting %s on standby does not pay. %s", request.ListNames(r.Standby), r.Outcome())
	}
	return fmt.Sprintf("Keep %s loaded, and drop the rest after %s. %s",
		request.ListNames(r.Core), display.Count(r.IdleTurns, "idle turn"), r.Outcome())
}

// Notes say what the figures leave out.
func (r *Report) Notes() []string {
	var notes, unpriced, unknown []string
	note := func(n int, noun, format string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, display.Count(n, noun)))
		}
	}
	for _, m := range r.Models {
		if m.Cost.nominal != 0 {
			unpriced = append(unpriced, m.Model)
		}
	}
	if len(unpriced) > 0 {
		notes = append(notes, "No price is known for "+request.ListNames(unpriced)+"; .ctxls.toml can set one.")
	}
	note(r.Turns-r.Hits-r.Missed, "turn", "%s reported no input, and count as neither hit nor miss.")
	note(r.Repeats, "turn", "Counted once: %s that more than one log holds.")
	note(r.Skipped.CutOff, "cut-off last line", "Skipped %s.")
	note(r.Skipped.Malformed, "malformed line", "Skipped %s.")
	note(r.Skipped.Oversized, "line", fmt.Sprintf("Skipped %%s over %d MB.", logs.MaxLine>>20))
	records := 0
	for _, kind := range slices.Sorted(maps.Keys(r.Skipped.Unknown)) {
		records += r.Skipped.Unknown[kind]
		unknown = append(unknown, kind)
	}
	note(records, "record", "Skipped %s of unknown type: "+strings.ReplaceAll(request.ListNames(unknown), "%", "%%")+".")
	if len(r.Passed) > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s, such as %s.", display.Count(len(r.Passed), "file"), r.Passed[0]))
	}
	return notes
}
