package audit

import (
	"fmt"
	"slices"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/request"
	"github.com/ctxls/ctxls/internal/tokens"
)

// Advice is one thing to change.
type Advice struct {
	Title string `json:"title"`
	// Why gives the figures and, where there is one, the way to do it.
	Why string `json:"why"`
	// Stake is the most that the change would have saved in these logs.
	Stake Cost `json:"stake"`
}

// mostAdvice is how many changes a report names.
const mostAdvice = 3

// remedies has the title and the closing words of the advice for each cause.
// A first turn and the turn after a compaction have to miss, so they have none.
var remedies = map[Cause][2]string{
	BelowMinimum: {"Pick a model with a lower cache minimum", "A prefix under the minimum is never cached."},
	Idle:         {"Compact before a break, or start afresh after it", "The cache had expired."},
	ToolsChanged: {"Keep the tool list fixed during a conversation", "`ctxls check` finds unstable orders."},
	System:       {"Keep the system prompt fixed during a conversation", "Put what varies in the newest message; `ctxls check` finds it."},
	Settings:     {"Choose the model and thinking level before you start", "A change in mid-conversation forfeits the cache."},
	Unknown:      {"Find what else breaks the prefix", "Capture two requests in a row and run `ctxls diff A.json B.json`."},
}

func advise(r *Report, longTTLGain Cost) []Advice {
	list := []Advice{}
	var unmarked CauseTotal
	for _, m := range r.Misses {
		if m.Evidence == unmarkedEvidence {
			unmarked.add(m)
		}
	}
	list = append(list, unmarked.advice("Put a cache marker on the newest message", "without one", "This provider caches only up to a marker."))
	for _, c := range r.Causes {
		total := *c
		if c.Cause == Unknown {
			total = CauseTotal{Misses: c.Misses - unmarked.Misses, Tokens: c.Tokens - unmarked.Tokens, Cost: c.Cost.minus(unmarked.Cost)}
		}
		remedy, ok := remedies[c.Cause]
		if !ok || total.Misses == 0 {
			continue
		}
		a := total.advice(remedy[0], c.Cause.words().phrase, remedy[1])
		// The long lifetime takes no change of habit, so it leads if it gains much.
		if c.Cause == Idle && longTTLGain.nominal == 0 && longTTLGain.dollars > total.Cost.weight()/3 {
			a = total.advice("Use the long cache lifetime", c.Cause.words().phrase, "The saving is net of its dearer writes.")
			a.Stake = longTTLGain
		}
		list = append(list, a)
	}
	list = append(list, largeReadAdvice(r.LargeReads))
	for _, use := range r.Tools {
		if use.Replay != nil && len(use.Replay.Core) > 0 {
			list = append(list, standbyAdvice(use))
		}
	}
	// What is under half a percent of the bill is not worth a change.
	list = slices.DeleteFunc(list, func(a Advice) bool { return a.Stake.weight() <= r.Cost.weight()/200 })
	slices.SortStableFunc(list, func(a, b Advice) int { return costliest(a.Stake, b.Stake) })
	return list[:min(len(list), mostAdvice)]
}

func (t *CauseTotal) advice(title, phrase, closing string) Advice {
	return Advice{title, fmt.Sprintf("%s %s sent %s again. %s", display.Count(t.Misses, "miss"), phrase, display.Count(t.Tokens, "token"), closing), t.Cost}
}

func largeReadAdvice(reads []*LargeRead) Advice {
	a := Advice{Title: "Cap large tool results, or read files in ranges"}
	size, rereads, compacted := 0, 0, 0
	var tools []string
	for _, r := range reads {
		a.Stake = a.Stake.plus(r.Cost())
		size += r.Tokens
		rereads += r.Rereads
		if r.CompactedAt > 0 {
			compacted++
		}
		if !slices.Contains(tools, r.Tool) {
			tools = append(tools, r.Tool)
		}
	}
	a.Why = fmt.Sprintf("%s from %s added %s tokens, with %s on later turns.",
		display.Count(len(reads), "large result"), request.ListNames(tools), tokens.Format(size, false), display.Count(rereads, "re-read"))
	if compacted > 0 {
		a.Why += fmt.Sprintf(" %s came before a compaction.", tokens.Format(compacted, true))
	}
	return a
}

func standbyAdvice(use *ToolUse) Advice {
	r := use.Replay
	return Advice{
		Title: fmt.Sprintf("Put %s on standby (%s)", display.Count(len(r.Standby), "tool"), use.Format),
		Why:   fmt.Sprintf("Keep %s loaded. %s", request.ListNames(r.Core), r.Outcome()),
		Stake: r.Saving,
	}
}

// Outcome says in a sentence what the replay found.
func (r *Replay) Outcome() string {
	s := fmt.Sprintf("Replayed over %s, standby sends %s fewer schema tokens and rewrites %s",
		display.Count(r.Turns, "turn"), tokens.Format(r.SavedTokens, false), tokens.Format(r.RewrittenTokens, r.RewrittenTokens == 0))
	if r.RewrittenTokens > 0 {
		s += " in " + display.Count(r.Switches, "tool change")
	}
	switch {
	case r.Share == nil:
		return s + "."
	case *r.Share < 0:
		return s + fmt.Sprintf(": a loss of %s, %.1f%% of the input cost.", r.Saving.times(-1), -100**r.Share)
	}
	return s + fmt.Sprintf(": a saving of %s, %.1f%% of the input cost.", r.Saving, 100**r.Share)
}

// causeWords are the ways that a report names a cause.
type causeWords struct{ letter, label, phrase string }

func (c Cause) words() causeWords {
	return map[Cause]causeWords{
		FirstTurn:    {"F", "First turn", ""},
		BelowMinimum: {"B", "Below the minimum", "below the minimum"},
		Idle:         {"I", "Idle past the lifetime", "after a pause"},
		ToolsChanged: {"T", "Tools changed", "after a change of tools"},
		System:       {"S", "System prompt changed", "after a change of the system prompt"},
		Settings:     {"M", "Model or setting changed", "after a change of settings"},
		Compaction:   {"C", "Compaction", ""},
		Unknown:      {"?", "Unknown", "with no cause in the log"},
	}[c]
}

// Label names the cause for people.
func (c Cause) Label() string { return c.words().label }

// Letter stands for the cause in a chart.
func (c Cause) Letter() string { return c.words().letter }
