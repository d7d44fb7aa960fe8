package audit

import (
	"fmt"
	"testing"

	"github.com/ctxls/ctxls/internal/models"
)

// worked is the case in docs/audit.md. Writing costs $1.25 a million tokens and
// reading $0.10. The first request has 10,000 tokens and each adds 1,000. The
// tool "read" is called on every turn, and "deploy" on the third.
func worked(turns, idleTurns int, core ...string) *Replay {
	model := newTariff(models.Model{InputPrice: 1, CacheWritePrice: 1.25, CacheReadPrice: 0.1})
	ledger := newToolLedger("pairs")
	read, deploy := ledger.tool("read"), ledger.tool("deploy")
	read.Calls, deploy.Calls = turns, 1
	sizes, t := &loadout{[]int32{500, 4_000}}, &trace{}
	for i := range turns {
		usage := models.Usage{CacheRead: 9_000 + 1_000*i, CacheWrite: 1_000}
		if i == 0 {
			usage = models.Usage{CacheWrite: 10_000}
		}
		s := step{loadout: sizes, model: model, called: []int32{read.id}, read: usage.CacheRead, cost: model.inputCost(usage)}
		if i == 2 {
			s.called = append(s.called, deploy.id)
		}
		t.steps = append(t.steps, s)
	}
	ledger.traces = []*trace{t}
	return ledger.summarise(idleTurns, core).Replay
}

func TestReplay(t *testing.T) {
	for _, c := range []struct {
		replay *Replay
		want   string
	}{
		// deploy is loaded on turns 3 to 5, and absent on 1 (a write), 2, 6, 7 and 8.
		// Saved: 4,000 × 1.25 + 16,000 × 0.10. Turn 3 rewrites the 11,000 that it
		// read, and turn 6 its 14,000 less the schema: 21,000 × 1.15.
		{worked(8, 2), "[read] [deploy] 2 20000 0.00660 21000 0.02415 -0.01755"},
		// 92 more turns save 4,000 × 0.10 each.
		{worked(100, 2), "[read] [deploy] 2 388000 0.04340 21000 0.02415 0.01925"},
		// With no idle turns it goes on turn 4, which rewrites 12,000 − 4,000.
		{worked(8, 0), "[read] [deploy] 2 28000 0.00740 19000 0.02185 -0.01445"},
		// A tool that is called on every turn is never dropped.
		{worked(8, 2, "deploy"), "[deploy] [read] 0 0 0.00000 0 0.00000 0.00000"},
	} {
		r := c.replay
		got := fmt.Sprintln(r.Core, r.Standby, r.Switches, r.SavedTokens, dollars(r.Saved), r.RewrittenTokens, dollars(r.Rewritten), dollars(r.Saving))
		if got != c.want+"\n" {
			t.Errorf("got  %swant %s", got, c.want)
		}
	}
	// The eight turns wrote 17,000 tokens and read 91,000, for $0.03035.
	if got := fmt.Sprintf("%.3f", *worked(8, 2).Share); got != "-0.578" {
		t.Errorf("share is %s", got)
	}
}

func TestUncalledToolsGoOnStandby(t *testing.T) {
	e := exchange{tools: []string{"unused"}, calls: []string{"search"}, read: 5_000}
	use := auditLogs(t, lines(e, e, e)).Tools[0]
	size := use.Tools[1].SchemaTokens
	got := fmt.Sprint(use.Replay.Core, use.Replay.Standby, use.Replay.Switches, use.Rare.Tools, use.Tools[0].Calls)
	if got != "[search] [unused] 0 1 3" || size == 0 || use.Replay.SavedTokens != 3*size || use.Rare.TokensPerTurn != size {
		t.Errorf("got %s, %+v", got, use.Replay)
	}
}
