package audit

import (
	"cmp"
	"slices"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/request"
	"github.com/ctxls/ctxls/internal/tokens"
)

// rareParts makes a tool rare if it is called on fewer than one in so many of
// the turns that carry it.
const rareParts = 50

// ToolUse is how the tools of one kind of log were used. Schema tokens are
// estimates, and zero where the logs do not hold the schemas.
type ToolUse struct {
	Format logs.Format `json:"format"`
	// Tools are most called first.
	Tools []*Tool `json:"tools"`
	Calls int     `json:"calls"`
	// Rare sums up the rarely called tools.
	Rare struct {
		Tools         int  `json:"tools"`
		TokensPerTurn int  `json:"tokens_per_turn"`
		Cost          Cost `json:"cost"`
	} `json:"rare"`
	// Replay is nil without schemas.
	Replay *Replay `json:"replay"`
}

// A Tool is one tool's calls, and the price of carrying its schema.
type Tool struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// SchemaTokens is the mean size over the TurnsLoaded turns that carried it.
	SchemaTokens int  `json:"schema_tokens"`
	TurnsLoaded  int  `json:"turns_loaded"`
	Cost         Cost `json:"cost"`
	Rare         bool `json:"rare"`

	id            int32
	turnsCalled   int
	carriedTokens int
}

func (u *ToolUse) has(name string) bool {
	return slices.ContainsFunc(u.Tools, func(t *Tool) bool { return t.Name == name })
}

// A toolLedger records tool use for a replay once all the logs are read.
type toolLedger struct {
	format logs.Format
	tools  []*Tool // by id
	byName map[string]*Tool
	traces []*trace

	// The last list that was measured, since most turns repeat it.
	listed  []request.Block
	counter tokens.Counter
	loadout *loadout
}

// A loadout is the schema tokens of each tool of a request, by id.
type loadout struct{ tokens []int32 }

func (l *loadout) of(id int32) int {
	if int(id) >= len(l.tokens) {
		return 0
	}
	return int(l.tokens[id])
}

// A trace is the turns of one conversation.
type trace struct{ steps []step }

type step struct {
	loadout *loadout
	model   *tariff
	called  []int32
	read    int
	// longTTL means that the conversation writes at the higher price.
	longTTL bool
	cost    Cost // of all the input
}

// rates returns the cost of a token of the tools on this turn, and of writing one.
func (s *step) rates() (paid, write Cost) {
	if write = s.model.write; s.longTTL {
		write = s.model.longWrite
	}
	if s.read > 0 {
		return s.model.read, write
	}
	return write, write
}

func newToolLedger(format logs.Format) *toolLedger {
	return &toolLedger{format: format, byName: map[string]*Tool{}}
}

func (l *toolLedger) tool(name string) *Tool {
	if l.byName[name] == nil {
		l.byName[name] = &Tool{Name: name, id: int32(len(l.tools))}
		l.tools = append(l.tools, l.byName[name])
	}
	return l.byName[name]
}

// record adds a turn to a conversation's trace, and returns the trace.
func (l *toolLedger) record(t *trace, now *sent) *trace {
	var called []int32
	for _, name := range now.Calls {
		tool := l.tool(name)
		tool.Calls++
		if !slices.Contains(called, tool.id) {
			called = append(called, tool.id)
		}
	}
	if len(now.Tools) == 0 {
		return t
	}
	if t == nil {
		t = &trace{}
		l.traces = append(l.traces, t)
	}
	t.steps = append(t.steps, step{
		loadout: l.measure(now), model: now.model, called: called, read: now.Usage.CacheRead,
		longTTL: now.Usage.LongCacheWrite > now.Usage.CacheWrite, cost: now.model.inputCost(now.Usage),
	})
	return t
}

func (l *toolLedger) measure(now *sent) *loadout {
	counter := tokens.For(now.model.Model)
	if counter == l.counter && slices.EqualFunc(now.Tools, l.listed, request.Block.Same) {
		return l.loadout
	}
	var sizes []int32
	for _, b := range now.Tools {
		tool := l.tool(b.Name)
		sizes = append(sizes, make([]int32, len(l.tools)-len(sizes))...)
		sizes[tool.id] = int32(counter.Count(b.Content))
	}
	if l.listed, l.counter = now.Tools, counter; l.loadout == nil || !slices.Equal(sizes, l.loadout.tokens) {
		l.loadout = &loadout{sizes}
	}
	return l.loadout
}

func (l *toolLedger) summarise(idleTurns int, core []string) *ToolUse {
	turns := 0
	for _, t := range l.traces {
		turns += len(t.steps)
		for i := range t.steps {
			l.charge(&t.steps[i])
		}
	}
	for _, tool := range l.tools {
		tool.SchemaTokens = tool.carriedTokens / max(tool.TurnsLoaded, 1)
	}
	use := &ToolUse{Format: l.format, Tools: slices.Clone(l.tools)}
	slices.SortFunc(use.Tools, func(a, b *Tool) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(b.SchemaTokens, a.SchemaTokens), cmp.Compare(a.Name, b.Name))
	})
	rareTokens := 0
	for _, tool := range use.Tools {
		use.Calls += tool.Calls
		if tool.Rare = tool.turnsCalled*rareParts < tool.TurnsLoaded; tool.Rare {
			use.Rare.Tools++
			use.Rare.Cost = use.Rare.Cost.plus(tool.Cost)
			rareTokens += tool.carriedTokens
		}
	}
	if turns > 0 {
		use.Rare.TokensPerTurn = rareTokens / turns
		use.Replay = bestReplay(l.traces, use.Tools, idleTurns, core)
	}
	return use
}

func (l *toolLedger) charge(s *step) {
	paid, _ := s.rates()
	for id, size := range s.loadout.tokens {
		if tool := l.tools[id]; size > 0 {
			tool.TurnsLoaded++
			tool.carriedTokens += int(size)
			tool.Cost = tool.Cost.plus(paid.times(int(size)))
		}
	}
	for _, id := range s.called {
		if s.loadout.of(id) > 0 {
			l.tools[id].turnsCalled++
		}
	}
}
