package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/audit/logs"
)

// An exchange is a line of a home-made agent's log. Its zero fields take the
// usual values of the test agent.
type exchange struct {
	minute                  int
	model, system, effort   string
	tools, says, calls      []string
	input, read, write, out int
	longTTL, unmarked       bool
	session                 string
}

// private is in every text of a conversation, and must be in no report.
const private = "PRIVATE"

func (e exchange) line(turn int) string {
	type object = map[string]any
	var tools, content, reply []object
	for _, name := range append(e.tools, "search") {
		tools = append(tools, object{"name": name, "description": private, "input_schema": object{}})
	}
	if e.says == nil {
		for i := range turn + 2 {
			e.says = append(e.says, fmt.Sprint(i))
		}
	}
	for _, text := range e.says {
		block := object{"type": "text", "text": private + text}
		switch text {
		case "call":
			block = object{"type": "tool_use", "id": "c", "name": "search", "input": object{"path": private}}
		case "result":
			block = object{"type": "tool_result", "tool_use_id": "c", "content": strings.Repeat(private+" ", 20_000)}
		}
		content = append(content, block)
	}
	for _, name := range e.calls {
		reply = append(reply, object{"type": "tool_use", "name": name})
	}
	body := object{
		"model": cmp.Or(e.model, "claude-sonnet-4-6"), "tools": tools, "system": strings.Repeat(private+" ", 500) + e.system,
		"output_config": object{"effort": e.effort}, "messages": []object{{"role": "user", "content": content}},
	}
	usage := object{"input_tokens": e.input, "cache_read_input_tokens": e.read, "cache_creation_input_tokens": e.write, "output_tokens": e.out}
	if !e.unmarked {
		body["cache_control"] = object{"type": "ephemeral"}
	}
	if e.longTTL {
		body["cache_control"], usage["cache_creation"] = object{"ttl": "1h"}, object{"ephemeral_1h_input_tokens": e.write}
	}
	pair := object{"timestamp": 1798761600 + 60*e.minute, "request": body, "response": object{"content": reply, "usage": usage}}
	if e.session != "" {
		pair["session"] = e.session
	}
	line, _ := json.Marshal(pair)
	return string(line) + "\n"
}

func lines(exchanges ...exchange) string {
	var log strings.Builder
	for i, e := range exchanges {
		log.WriteString(e.line(i))
	}
	return log.String()
}

// auditLogs audits files named 0.jsonl, 1.jsonl and so on.
func auditLogs(t testing.TB, contents ...string) *Report {
	t.Helper()
	dir := t.TempDir()
	for i, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	set, err := logs.Collect([]string{dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(set, Options{Root: dir, IdleTurns: 2})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCauses(t *testing.T) {
	first := exchange{write: 10_000}
	for name, c := range map[string]struct {
		before, now exchange
		cause       Cause
		tokens      int
		evidence    string
	}{
		"hit":               {first, exchange{read: 10_000, write: 90_000}, "", 0, ""},
		"hit, bar the tail": {first, exchange{read: 9_100, input: 1_000}, "", 0, ""},
		"hit after a pause": {first, exchange{minute: 9, read: 10_000}, "", 0, ""},
		"new conversation":  {exchange{write: 90_000}, exchange{says: []string{"result"}, read: 2_500, write: 87_000}, "", 0, ""},
		"no evidence":       {first, exchange{minute: 5, write: 11_000}, Unknown, 10_000, "no change"},
		"partial":           {first, exchange{read: 4_000, write: 7_000}, Unknown, 6_000, "no change"},
		"short":             {exchange{input: 900}, exchange{write: 11_000}, BelowMinimum, 900, "1,024"},
		"idle":              {first, exchange{minute: 6, write: 11_000}, Idle, 10_000, "6m since"},
		"long lifetime":     {exchange{write: 10_000, longTTL: true}, exchange{minute: 50, write: 11_000}, Unknown, 10_000, "no change"},
		"idle outranks":     {first, exchange{minute: 6, system: "x", write: 11_000}, Idle, 10_000, "system text"},
		"no known lifetime": {exchange{model: "x", input: 9_000}, exchange{model: "x", minute: 90, input: 9_000}, Unknown, 9_000, "not known"},
		"no known minimum":  {exchange{model: "x", input: 90}, exchange{model: "x", input: 99}, Unknown, 90, "minimum is not known"},
		"tools":             {first, exchange{tools: []string{"send"}, write: 11_000}, ToolsChanged, 10_000, "added send"},
		"system":            {exchange{system: "10:00", write: 10_000}, exchange{system: "10:01", write: 11_000}, System, 10_000, "timestamp"},
		"effort":            {first, exchange{effort: "low", write: 11_000}, Settings, 10_000, "effort"},
		"model":             {first, exchange{model: "claude-sonnet-5", write: 11_000}, Settings, 10_000, "to claude-sonnet-5"},
		"same model, dated": {first, exchange{model: "claude-sonnet-4-6-20260101", write: 11_000}, Unknown, 10_000, "no change"},
		"window slid":       {first, exchange{says: []string{"summary", "1", "2"}, write: 5_000}, Compaction, 5_000, "compacted"},
		"summarised":        {exchange{session: "s", write: 10_000}, exchange{session: "s", says: []string{"summary"}, write: 5_000}, Compaction, 5_000, ""},
		"edited":            {first, exchange{says: []string{"other", "1", "2"}, write: 11_000}, Unknown, 10_000, "edited"},
		"no marker":         {exchange{unmarked: true, input: 9_000}, exchange{unmarked: true, input: 9_500}, Unknown, 9_000, "no cache marker"},
	} {
		r := auditLogs(t, lines(c.before, c.now))
		got := append(r.Misses, Miss{})[1]
		if r.Misses[0].Cause != FirstTurn || got.Cause != c.cause || got.Tokens != c.tokens || !strings.Contains(got.Evidence, c.evidence) {
			t.Errorf("%s: got %+v", name, r.Misses)
		}
	}
}

func dollars(c Cost) string { return fmt.Sprintf("%.5f", c.dollars) }

// Sonnet 4.6 costs $3 a million for input, $3.75 written, $6 written for an
// hour, $0.30 read and $15 for output.
func TestPrices(t *testing.T) {
	r := auditLogs(t, lines(
		exchange{input: 10, write: 100_000, out: 1_000},
		exchange{}, // an error
		exchange{minute: 10, write: 110_000},
		exchange{minute: 11, read: 110_000},
	))
	if r.Turns != 4 || r.Hits != 1 || r.Missed != 2 || r.Misses[1].Turn != 3 || r.Usage != (Usage{10, 1_000, 110_000, 210_000}) {
		t.Errorf("got %+v", r.Totals)
	}
	for _, c := range [][2]string{
		{dollars(r.Cost), "0.83553"},            // 10×3 + 210,000×3.75 + 110,000×0.30 + 1,000×15
		{dollars(r.Misses[1].Cost), "0.34503"},  // 100,010 × (3.75 − 0.30)
		{dollars(r.Advice[0].Stake), "0.34503"}, // the hour would save only 0.34503 − 109,990 × 2.25
		{r.TurnRate() + " " + r.TokenRate(), "33% 34%"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestLongLifetimeIsAdvisedWhenItPays(t *testing.T) {
	r := auditLogs(t, lines(exchange{write: 100_000}, exchange{minute: 10, write: 100_000}, exchange{minute: 20, write: 100_000}))
	// 200,000 × (3.75 − 0.30) − 100,000 × (6 − 3.75)
	if a := r.Advice[0]; a.Title != "Use the long cache lifetime" || dollars(a.Stake) != "0.46500" {
		t.Errorf("got %+v", a)
	}
}

func TestLargeRead(t *testing.T) {
	history := []string{"0", "call", "result", "1", "2"}
	r := auditLogs(t, lines(
		exchange{says: history[:1], write: 5_000, calls: []string{"search"}},
		exchange{says: history[:3], read: 5_000, write: 20_000},
		exchange{says: history[:4], read: 25_000},
		exchange{says: history, read: 25_000},
		exchange{says: []string{"summary", "2"}, write: 6_000},
	))
	if len(r.LargeReads) != 1 || r.Missed != 2 {
		t.Fatalf("got %d reads, and misses %+v", len(r.LargeReads), r.Misses)
	}
	read := r.LargeReads[0]
	got := fmt.Sprint(read.Turn, " ", read.Tool, " ", read.Tokens, read.Rereads, read.CompactedAt, " ", dollars(read.WriteCost), " ", dollars(read.RereadCost))
	if want := "2 search 20000 2 5 0.07500 0.01200"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func piTurn(second, read, write int) string {
	return fmt.Sprintf(`{"type":"message","timestamp":"2027-01-01T00:%02d:%02dZ","message":{"role":"assistant","model":"claude-sonnet-4-6",`+
		`"usage":{"cacheRead":%d,"cacheWrite":%d}}}`+"\n", second/60, second%60, read, write)
}

func TestForkCountsInheritedTurnsOnce(t *testing.T) {
	parent := `{"type":"session","cwd":"/p","timestamp":"2027-01-01T00:00:00Z"}` + "\n" + piTurn(1, 0, 5_000)
	fork := `{"type":"session","cwd":"/p","timestamp":"2027-01-01T00:00:02Z","branchedFrom":"C:\\logs\\1.jsonl"}` + "\n" +
		piTurn(1, 0, 5_000) + piTurn(3, 5_000, 10)
	if r := auditLogs(t, fork, parent); r.Turns != 2 || r.Repeats != 1 || r.Usage.CacheWrite != 5_010 || r.Missed != 1 || r.Misses[0].Log != "1.jsonl" {
		t.Errorf("with the parent: %+v", r.Totals)
	}
	if r := auditLogs(t, fork); r.Turns != 2 || r.Repeats != 0 {
		t.Errorf("alone: %+v", r.Totals)
	}
}

func TestKeepWarmRenewsTheCache(t *testing.T) {
	warm := `{"type":"usage","kind":"cache_warm","timestamp":"2027-01-01T00:04:00Z","usage":{"cacheRead":5000}}` + "\n"
	r := auditLogs(t, piTurn(0, 0, 5_000)+warm+piTurn(8*60, 0, 5_000))
	if r.Turns != 2 || r.Usage.CacheRead != 5_000 || r.Misses[1].Cause != Unknown {
		t.Errorf("got %+v, %+v", r.Totals, r.Misses)
	}
}

// outputs returns the report as JSON, text and HTML.
func outputs(t *testing.T, r *Report) []string {
	t.Helper()
	var text, page strings.Builder
	data, err := json.Marshal(r)
	if err := cmp.Or(err, r.WriteText(&text, false), r.WriteHTML(&page)); err != nil {
		t.Fatal(err)
	}
	return []string{string(data), text.String(), page.String()}
}

func TestUnpricedModelHasNoDollars(t *testing.T) {
	e := exchange{model: "home-made", tools: []string{"unused"}, calls: []string{"search"}, input: 9_000}
	r := auditLogs(t, lines(e, e, e))
	out := outputs(t, r)
	if len(r.Advice) == 0 || strings.Contains(out[1]+out[2], "$") || !strings.Contains(out[0], `"cost":null`) || strings.Contains(out[0], `"cost":0.`) {
		t.Errorf("got\n%s\n%s", out[0], out[1])
	}
	if mixed := auditLogs(t, lines(e), lines(exchange{input: 1e6})); mixed.Cost.String() != "$3.00+" {
		t.Errorf("mixed cost is %s", mixed.Cost)
	}
}

func TestReportsHoldNoConversationAndKeepNamesInert(t *testing.T) {
	const hostile = "<script>\x1b[2J"
	r := auditLogs(t, lines(
		exchange{says: []string{"0"}, write: 5_000, calls: []string{hostile}},
		exchange{says: []string{"0", "call", "result"}, tools: []string{hostile}, system: private, model: hostile, write: 30_000},
	), "{}")
	for i, out := range outputs(t, r) {
		if strings.Contains(out, private) || i < 2 && strings.Contains(out, "\x1b") || i == 2 && strings.Contains(out, "<script") || !strings.Contains(out, "script") {
			t.Errorf("got\n%s", out)
		}
	}
}

func TestLogWithoutTurns(t *testing.T) {
	out := outputs(t, auditLogs(t, `{"type":"session","cwd":"/p"}`))
	if !strings.Contains(out[0], `"turns":0`) || !strings.Contains(out[0], `"misses":[]`) {
		t.Error(out[0])
	}
}

func TestChartOfALongLog(t *testing.T) {
	var log strings.Builder
	for i := range 3_000 {
		if i%10 == 0 {
			log.WriteString(piTurn(i, 0, 5_000+i))
		} else {
			log.WriteString(piTurn(i, 5_000+i, 0))
		}
	}
	c := newChart(auditLogs(t, log.String()).Logs[0])
	costliest := slices.ContainsFunc(c.Markers, func(m marker) bool { return m.Turn == 2991 })
	if c.TurnsPerColumn != 5 || strings.Count(c.Written, "M") != 300 || len(c.Markers)+c.Crowded != 300 || !costliest {
		t.Errorf("got %d turns a column, %d markers, %d left out", c.TurnsPerColumn, len(c.Markers), c.Crowded)
	}
}

func BenchmarkRun(b *testing.B) {
	result := `{"type":"message","message":{"role":"toolResult","toolName":"read","content":[{"text":"` + strings.Repeat(`a \"line\" of code\n`, 200) + `"}]}}` + "\n"
	log := strings.Repeat(piTurn(1, 5_000, 10)+result, 5_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		auditLogs(b, log)
	}
}
