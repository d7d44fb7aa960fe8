package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/request"
	"github.com/ctxls/ctxls/internal/tokens"
)

const (
	// Providers cache in blocks and leave a request's tail out, so a shortfall of
	// up to slackTokens, or one part in slackParts, is still a hit.
	slackTokens = 1024
	slackParts  = 10
	// longestTTL stands in where a provider publishes no cache lifetime.
	longestTTL = 24 * time.Hour

	unmarkedEvidence = "no cache marker follows the messages"
)

// A sent is a turn as the next one is compared with it.
type sent struct {
	*logs.Turn
	model *tariff
	// ttl is how long the turn's cache entry lived, and zero if unknown.
	ttl time.Duration
}

// lifetime finds the TTL of the entry that turn left, given that of the entry it read.
func lifetime(turn *logs.Turn, model *tariff, before *sent) time.Duration {
	short, _ := time.ParseDuration(model.TTL)
	long, _ := time.ParseDuration(model.LongTTL)
	switch {
	case turn.Usage.LongCacheWrite > 0:
		return long
	case turn.TTL > 0:
		return turn.TTL
	case turn.Usage.CacheWrite == 0 && before != nil && before.model == model:
		return before.ttl
	}
	return short
}

// reusable is how many of the turn's tokens a perfect cache would have had.
func reusable(now, before *sent) int {
	if before == nil {
		return now.Prompt()
	}
	return min(before.Prompt(), int(float64(now.Prompt())*(1-now.Fresh)))
}

// shortfall returns the tokens that the turn should have read and did not, and
// whether that makes it a miss.
func shortfall(now, before *sent) (int, bool) {
	want := reusable(now, before)
	slack := max(slackTokens, want/slackParts)
	if now.Fresh > 0 {
		slack = max(slack, want/2) // want is then an estimate from sizes
	}
	lost := max(0, want-now.Usage.CacheRead)
	return lost, now.Usage.CacheRead == 0 || lost > slack
}

// idleFor is the time between two requests, and zero if unknown.
func idleFor(now, before *sent) time.Duration {
	if now.Time.IsZero() || before.Time.IsZero() {
		return 0
	}
	return now.Time.Sub(before.Time)
}

// diagnoses maps a provider's own reasons to causes.
var diagnoses = map[string]Cause{"model_changed": Settings, "tools_changed": ToolsChanged, "system_changed": System}

// explain gives the cause of a miss and all the evidence. Of several causes the
// first one counts: mending a later one alone would have saved nothing.
func explain(now, before *sent) (Cause, []string) {
	if before == nil {
		return FirstTurn, []string{"the conversation starts here"}
	}
	var cause Cause
	var evidence []string
	found := func(c Cause, format string, args ...any) {
		cause = cmp.Or(cause, c)
		evidence = append(evidence, fmt.Sprintf(format, args...))
	}
	if now.History == logs.Compacted {
		found(Compaction, "the history was compacted")
	}
	if least := now.model.MinCacheTokens; reusable(now, before) < least {
		found(BelowMinimum, "the repeated part was under the minimum of %s tokens", tokens.Format(least, true))
	}
	if now.model.ID != before.model.ID && now.Model != "" && before.Model != "" {
		found(Settings, "the model changed from %s to %s", before.model.ID, now.model.ID)
	}
	idle, ttl := idleFor(now, before), cmp.Or(before.ttl, longestTTL)
	if idle > ttl {
		found(Idle, "%s since the last turn, past the %s lifetime", display.Duration(idle.Round(time.Second)), display.Duration(ttl))
	}
	if change := changeIn(request.Tools, before.Tools, now.Tools); change != "" {
		found(ToolsChanged, "%s", change)
	}
	if change := changeIn(request.System, before.System, now.System); change != "" {
		found(System, "%s", change)
	}
	for _, s := range now.Settings {
		if slices.ContainsFunc(before.Settings, func(old request.Setting) bool { return old.Name == s.Name && old.Value != s.Value }) {
			found(Settings, "%s changed", s.Name)
		}
	}
	if c, ok := diagnoses[now.Diagnosis]; ok {
		found(c, "the provider reports %s", now.Diagnosis)
	}
	if cause == "" {
		return Unknown, []string{clue(now, before)}
	}
	return cause, evidence
}

func changeIn(s request.Section, before, now []request.Block) string {
	if before == nil || now == nil {
		return ""
	}
	if d := request.Diverge(s, before, now); d != nil {
		return d.Summary
	}
	return ""
}

// clue says what the log does show about a miss that has none of the causes.
func clue(now, before *sent) string {
	switch idle := idleFor(now, before); {
	case now.Unmarked && (!now.Opens || now.Usage.Input == now.Prompt()):
		return unmarkedEvidence
	case now.History == logs.Edited, now.Diagnosis == "messages_changed":
		return "earlier messages were edited or rewound"
	case now.model.MinCacheTokens == 0 && reusable(now, before) < slackTokens:
		return "the repeated part was short; this model's cache minimum is not known"
	case before.ttl == 0 && idle > 5*time.Minute:
		return "idle for " + display.Duration(idle.Round(time.Second)) + "; this model's cache lifetime is not known"
	case now.Tools == nil || now.System == nil:
		return "the log does not hold the whole prefix"
	}
	return "the log shows no change"
}
