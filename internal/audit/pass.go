package audit

import (
	"strings"
	"time"
	"unique"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/tokens"
)

// largeReadTokens is the size from which a tool result is reported.
const largeReadTokens = 5000

// A logPass follows the conversations of one log.
type logPass struct {
	*auditor
	totals  *LogTotals
	tools   *toolLedger
	threads map[int]*conversation
}

// A conversation is what one turn leaves to the next.
type conversation struct {
	last *sent
	// carried are the large reads in the history. turns and readCost run on, so
	// that a read's share is a difference of two and no turn has to visit them.
	carried  []carriedRead
	turns    int
	readCost Cost
	// trace is nil until a turn with known tools comes.
	trace *trace
}

type carriedRead struct {
	*LargeRead
	turns    int
	readCost Cost
}

func (p *logPass) turn(turn *logs.Turn) {
	now := &sent{Turn: turn, model: p.tariff(turn.Model)}
	repeat := turn.Copied || turn.ID != "" && turn.Prompt() > 0 && !p.seen.Add(turn.ID)
	one := Totals{Usage: usageOf(turn.Usage), Cost: now.model.inputCost(turn.Usage).plus(now.model.output.times(turn.Usage.Output))}
	switch c := p.threads[turn.Thread]; {
	case turn.Kind == logs.KeepWarm && c != nil:
		c.last.Time = turn.Time
	case turn.Kind == logs.Conversation:
		one.Turns = 1
		p.totals.bars = append(p.totals.bars, bar{uint32(one.Usage.CacheRead), uint32(one.Usage.CacheWrite), uint32(one.Usage.Input)})
		if turn.Prompt() > 0 {
			p.follow(now, &one, repeat)
		}
	}
	if repeat {
		p.report.Repeats += one.Turns
		return
	}
	p.totals.add(one)
	p.models[now.model.ID].add(one)
}

// follow compares a turn with the one before, and counts it as a hit or a miss.
func (p *logPass) follow(now *sent, one *Totals, repeat bool) {
	var before *sent
	if c := p.threads[now.After]; c != nil {
		before = c.last
	}
	c := p.threads[now.Thread]
	if c == nil || now.Opens {
		if c != nil {
			c.settleReads(0)
		}
		c = &conversation{}
		p.threads[now.Thread] = c
	}
	now.ttl, c.last = lifetime(now.Turn, now.model, before), now
	if repeat {
		return
	}
	rescued := 0
	if lost, missed := shortfall(now, before); missed {
		one.Missed = 1
		rescued = p.miss(now, before, lost)
	} else {
		one.Hits = 1
	}
	if m := now.model; m.LongTTL != "" {
		// With the long lifetime, rescued tokens are read and other writes cost more.
		gain := m.write.minus(m.read).times(rescued)
		p.longTTLGain = p.longTTLGain.plus(gain).minus(m.longWrite.minus(m.write).times(now.Usage.CacheWrite - rescued))
	}
	p.carry(c, now)
	c.trace = p.tools.record(c.trace, now)
}

// miss reports a miss, and returns the tokens that the long lifetime would have kept.
func (p *logPass) miss(now, before *sent, lost int) (rescued int) {
	cause, evidence := explain(now, before)
	p.report.Misses = append(p.report.Misses, Miss{
		Log: p.totals.Log, Turn: len(p.totals.bars), Cause: cause, Tokens: lost,
		Cost:     now.model.unread(now.Usage, lost).minus(now.model.read.times(lost)),
		Evidence: unique.Make(strings.Join(evidence, "; ")).Value(),
	})
	// Evidence of a second cause means that the turn would have missed anyway.
	if long, _ := time.ParseDuration(now.model.LongTTL); cause == Idle && idleFor(now, before) <= long && len(evidence) == 1 {
		return min(lost, now.Usage.CacheWrite)
	}
	return 0
}

// carry charges the turn to the large reads in its history, and adds the new ones.
func (p *logPass) carry(c *conversation, now *sent) {
	number := len(p.totals.bars)
	if now.History == logs.Compacted {
		c.settleReads(number)
	}
	c.turns++
	c.readCost = c.readCost.plus(now.model.read)
	unread := now.Prompt() - now.Usage.CacheRead
	for _, result := range now.Results {
		// A harness may have cut the result, so it is no larger than what was new.
		size := min(tokens.For(now.model.Model).Estimate(result.Bytes), unread)
		if size >= largeReadTokens {
			unread -= size
			read := &LargeRead{Log: p.totals.Log, Turn: number, Tool: result.Tool, Tokens: size, WriteCost: now.model.unread(now.Usage, size)}
			p.report.LargeReads = append(p.report.LargeReads, read)
			c.carried = append(c.carried, carriedRead{read, c.turns, c.readCost})
		}
	}
}

// settleReads ends the account of the carried reads, at a compaction before the
// given turn or, with 0, at the end of the conversation.
func (c *conversation) settleReads(compactedAt int) {
	for _, r := range c.carried {
		r.Rereads, r.CompactedAt = c.turns-r.turns, compactedAt
		r.RereadCost = c.readCost.minus(r.readCost).times(r.Tokens)
	}
	c.carried = nil
}
