package logs

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ctxls/ctxls/internal/models"
)

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// describeTurn shows what a turn has, and leaves out what it lacks.
func describeTurn(turn *Turn) string {
	u := turn.Usage
	s := fmt.Sprintf("%s %s %d/%d/%d/%d/%d", turn.Time.UTC().Format("04:05"), turn.Model, u.Input, u.CacheRead, u.CacheWrite, u.LongCacheWrite, u.Output)
	var tools []string
	for _, b := range turn.Tools {
		tools = append(tools, b.Name)
	}
	for _, field := range []struct {
		name  string
		value any
	}{
		{"kind", turn.Kind}, {"thread", turn.Thread}, {"opens", turn.Opens}, {"history", turn.History},
		{"tools", tools}, {"results", turn.Results}, {"calls", turn.Calls}, {"diagnosis", turn.Diagnosis},
	} {
		if !reflect.ValueOf(field.value).IsZero() {
			s += fmt.Sprintf(" %s=%v", field.name, field.value)
		}
	}
	return s
}

func read(t *testing.T, content string) (Format, []string, Skipped) {
	t.Helper()
	log, err := open(write(t, filepath.Join(t.TempDir(), "a b é.jsonl"), content))
	if err != nil {
		t.Fatal(err)
	}
	var turns []string
	var skipped Skipped
	if err := log.Read(strings.NewReader(content), nil, &skipped, func(turn *Turn) { turns = append(turns, describeTurn(turn)) }); err != nil {
		t.Fatal(err)
	}
	return log.Format, turns, skipped
}

// Each turn below is "mm:ss model input/read/write/long write/output".
var samples = map[Format]struct {
	log   string
	turns []string
}{
	Pi: {`{"type":"session","cwd":"/p","timestamp":"2027-01-01T00:00:00Z"}
{"type":"message","id":"1","message":{"role":"system","content":"","sections":{"a":"Be brief."},"toolsAdded":[{"name":"read"},{"name":"edit"}]}}
{"type":"message","id":"2","parentId":"1","message":{"role":"assistant","timestamp":1798761601000,"model":"m","content":[{"type":"toolCall","id":"c","name":"read"}],"usage":{"input":1,"output":2,"cacheRead":3,"cacheWrite":9,"cacheWrite1h":5}}}
{"type":"message","id":"3","parentId":"2","message":{"role":"toolResult","toolName":"read","content":[{"type":"text","text":"12345678"},{"type":"image","data":"AAAA"}]}}
{"type":"compaction","id":"4","parentId":"3","timestamp":"2027-01-01T00:00:02Z","usage":{"input":7,"output":1}}
{"type":"message","id":"5","parentId":"4","message":{"role":"assistant","timestamp":1798761603000,"model":"m","content":[],"usage":{}}}
{"type":"message","id":"6","parentId":"5","message":{"role":"system","toolsRemoved":[{"name":"edit"}],"sections":{"a":null}}}
{"type":"message","id":"7","parentId":"6","message":{"role":"assistant","timestamp":1798761604000,"model":"m","usage":{"input":5}}}
{"type":"usage","id":"8","parentId":"7","kind":"cache_warm","timestamp":"2027-01-01T00:00:05Z","model":"m","usage":{"cacheRead":5}}
{"type":"message","id":"9","parentId":"6","message":{"role":"assistant","timestamp":1798761606000,"model":"m","usage":{"input":6}}}
`, []string{
		"00:01 m 1/3/4/5/2 tools=[read edit] calls=[read]",
		"00:02 m 7/0/0/0/1 kind=1",
		"00:03 m 0/0/0/0/0 history=2 tools=[read edit]",
		"00:04 m 5/0/0/0/0 history=2 tools=[read] results=[{read 10}]",
		"00:05 m 0/5/0/0/0 kind=2",
		"00:06 m 6/0/0/0/0 history=1 tools=[read]",
	}},
	ClaudeCode: {`{"type":"summary","message":"another shape"}
{"type":"user","timestamp":"2027-01-01T00:00:01Z","message":{"content":"Hi"}}
{"type":"api-request-shape","shapeHash":"s","shape":{"system":[{"text":"Be brief."}],"tools":[{"name":"Read"},{"name":"Late","defer_loading":true}]}}
{"type":"api-request","id":"r","shapeHash":"s"}
{"type":"assistant","requestRef":"r","message":{"id":"a","model":"m","content":[{"type":"tool_use","id":"c","name":"Read"}],"usage":{"input_tokens":1,"output_tokens":1,"cache_read_input_tokens":3}}}
{"type":"user","timestamp":"2027-01-01T00:00:02Z","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"123"}]}}
{"type":"assistant","message":{"id":"a","model":"m","content":[{"type":"tool_use","id":"d","name":"Read"}],"usage":{"input_tokens":1,"output_tokens":8,"cache_read_input_tokens":3}}}
{"type":"assistant","isSidechain":true,"timestamp":"2027-01-01T00:00:03Z","message":{"id":"s","model":"small","usage":{"input_tokens":2}}}
{"type":"system","subtype":"compact_boundary"}
{"type":"assistant","message":{"id":"x","model":"<synthetic>","usage":{"input_tokens":0}}}
{"type":"assistant","message":{"id":"b","model":"m","diagnostics":{"cache_miss_reason":{"type":"tools_changed"}},"usage":{"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_1h_input_tokens":5}}}}
{"type":"assistant","message":{"id":"a","model":"m","usage":{"input_tokens":1,"output_tokens":8,"cache_read_input_tokens":3}}}
`, []string{
		"00:01 m 1/3/0/0/8 tools=[Read] calls=[Read Read]",
		"00:02 m 0/0/4/5/0 history=2 results=[{Read 5}] diagnosis=tools_changed",
		"00:03 small 2/0/0/0/0 thread=1",
	}},
	Codex: {`{"type":"session_meta","payload":{"cwd":"/p"}}
{"type":"response_item","payload":{"type":"additional_tools","tools":[{"type":"namespace","name":"functions","tools":[{"name":"run"}]},{"type":"namespace","name":"clock","tools":[{"name":"nap"}]}]}}
{"type":"turn_context","payload":{"model":"m"}}
{"type":"response_item","timestamp":"2027-01-01T00:00:01Z","payload":{"type":"message","role":"user"}}
{"type":"event_msg","payload":{"type":"token_count","info":null}}
{"type":"response_item","timestamp":"2027-01-01T00:00:02Z","payload":{"type":"function_call","name":"nap","namespace":"clock","call_id":"c"}}
{"type":"token_usage_record","payload":{"response_id":"r","usage":{"input_tokens":10}}}
{"type":"response_item","timestamp":"2027-01-01T00:00:03Z","payload":{"type":"function_call_output","call_id":"c","output":"123"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":10},"last_token_usage":{"input_tokens":10,"cached_input_tokens":6,"cache_write_input_tokens":3,"output_tokens":2}}}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":10},"last_token_usage":{"input_tokens":10}}}}
{"type":"compacted","payload":{"message":"So far"}}
{"type":"world_state","payload":{"full":false,"state":{"top_level_tools":{"clock.nap":null}}}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":14},"last_token_usage":{"input_tokens":4}}}}
`, []string{
		"00:01 m 1/6/3/0/2 tools=[run clock.nap] calls=[clock.nap]",
		"00:03 m 4/0/0/0/0 history=2 tools=[run] results=[{clock.nap 5}]",
	}},
	GeminiCLI: {`{"sessionId":"s","projectHash":"h"}
{"id":"u","type":"user","timestamp":"2027-01-01T00:00:01Z","content":[{"text":"Hi"}]}
{"id":"a","type":"gemini","model":"m","tokens":{"input":10,"cached":6,"output":2,"thoughts":3}}
{"$set":{"lastUpdated":"x"}}
{"id":"a","type":"gemini","model":"m","tokens":{"input":10,"cached":6,"output":2,"thoughts":3},"toolCalls":[{"name":"read","result":[{"functionResponse":{"response":{"o":1}}}]}]}
{"id":"k","type":"gemini","content":[{"text":"Kept"}]}
{"$patch":{"removeIds":["u","a"]}}
{"id":"b","type":"gemini","timestamp":"2027-01-01T00:00:02Z","model":"m","tokens":{"input":4}}
{"id":"a","type":"gemini","model":"m","tokens":{"input":10}}
`, []string{
		"00:01 m 4/6/0/0/5 calls=[read]",
		"00:02 m 4/0/0/0/0 history=2 results=[{read 7}]",
	}},
	Pairs: {`{"timestamp":1798761601.5,"request":{"model":"m","messages":[{"role":"user","content":"A"}],"tools":[{"function":{"name":"f"}}]},"response":{"choices":[{"message":{"content":null,"tool_calls":[{"type":"function","function":{"name":"f"}}]}}],"usage":{"prompt_tokens":10,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":6}}}}
{"timestamp":"2027-01-01 00:00:02.25","request":{"contents":[{"parts":[{"text":"B"}]}]},"response":{"model_version":"g","candidates":[{"content":{"parts":[{"function_call":{"name":"f"}}]}}],"usage_metadata":{"prompt_token_count":10,"cached_content_token_count":6,"candidates_token_count":1,"thoughts_token_count":1,"tool_use_prompt_token_count":5}}}
{"timestamp":"2027-01-01T00:00:03Z","request":{"model":"m","messages":[{"role":"user","content":"A"},{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"f"}}]},{"role":"tool","tool_call_id":"c","content":"123"}]},"response":{"usage":{"prompt_tokens":10,"prompt_cache_hit_tokens":6}}}
{"request":{"model":"m","input":"C"},"response":{"created_at":1798761604,"output":[{"type":"function_call","name":"f"}],"usage":{"input_tokens":10,"input_tokens_details":{"cached_tokens":6,"cache_write_tokens":3}}}}
{"request":{"modelId":"b","messages":[{"role":"user","content":[{"text":"D"}]}]},"response":{"output":{"message":{"content":[{"toolUse":{"name":"f"}}]}},"usage":{"inputTokens":1,"cacheReadInputTokens":6,"cacheWriteInputTokens":3,"cacheDetails":[{"ttl":"1h","inputTokens":2}]}}}
{"request":{"body":{"model":"claude","messages":[{"role":"user","content":"E"}]}},"response":{"body":{"content":[{"type":"tool_use","name":"f"}],"usage":{"input_tokens":1,"cache_read_input_tokens":6}}}}
`, []string{
		"00:01 m 4/6/0/0/2 tools=[f] calls=[f]",
		"00:02 g 9/6/0/0/2 thread=1 opens=true calls=[f]",
		"00:03 m 4/6/0/0/0 results=[{f 3}]",
		"00:04 m 1/6/3/0/0 thread=2 opens=true calls=[f]",
		"00:00 b 1/6/1/2/0 thread=3 opens=true calls=[f]",
		"00:00 claude 1/6/0/0/0 thread=4 opens=true calls=[f]",
	}},
}

func TestFormats(t *testing.T) {
	for want, sample := range samples {
		for saved, content := range map[string]string{
			"clean":            sample.log,
			"BOM and CRLF":     bom + strings.ReplaceAll(sample.log, "\n", "\r\n"),
			"no final newline": strings.TrimSpace(sample.log),
			// Blank lines push the records over several batches.
			"spread out": strings.ReplaceAll(sample.log, "\n", "\n"+strings.Repeat(" ", batchSize/3)+"\n"),
		} {
			format, turns, skipped := read(t, content)
			if format != want || !slices.Equal(turns, sample.turns) || !reflect.DeepEqual(skipped, Skipped{}) {
				t.Errorf("%s, %s: got %s, skipped %+v, turns\n%s", want, saved, format, skipped, strings.Join(turns, "\n"))
			}
		}
	}
}

func TestDamageIsCountedAndSkipped(t *testing.T) {
	_, turns, skipped := read(t, samples[Pi].log+`{"type":"novel","message":7}
not JSON
{"type":"message","message":{"role":"assistant","usage":{"input":-1}}}
{"type":"label","x":"`+strings.Repeat("x", MaxLine)+`"}
{"type":"novel"}
{"type":"message","message":{"role":"assi`)
	want := Skipped{CutOff: 1, Malformed: 2, Oversized: 1, Unknown: map[string]int{"novel": 2}}
	if !slices.Equal(turns, samples[Pi].turns) || !reflect.DeepEqual(skipped, want) {
		t.Errorf("got %d turns, skipped %+v", len(turns), skipped)
	}
}

func TestReadErrorIsReturned(t *testing.T) {
	log := Log{Format: Pi}
	if err := log.Read(iotest.ErrReader(os.ErrPermission), nil, &Skipped{}, nil); err == nil {
		t.Error("no error")
	}
}

func TestManyConversationsShareFewThreads(t *testing.T) {
	var content strings.Builder
	for i := range 2 * maxConversations {
		fmt.Fprintf(&content, `{"request":{"input":"%d"},"response":{"usage":{"input_tokens":1}}}`+"\n", i)
	}
	log, threads := Log{Format: Pairs}, map[int]int{}
	err := log.Read(strings.NewReader(content.String()), nil, &Skipped{}, func(turn *Turn) { threads[turn.Thread]++ })
	if err != nil || len(threads) != maxConversations || threads[0] != 2 {
		t.Errorf("got %d threads, %v", len(threads), err)
	}
}

func TestCollect(t *testing.T) {
	dir := t.TempDir()
	log := write(t, filepath.Join(dir, "deep", "A.JSONL"), samples[Codex].log)
	other := write(t, filepath.Join(dir, "data.jsonl"), `{"x":1}`)
	write(t, filepath.Join(dir, "notes.txt"), "x")
	set, err := Collect([]string{dir, log}, nil)
	if err != nil || len(set.Logs) != 1 || len(set.Passed) != 1 {
		t.Errorf("got %+v, %v", set, err)
	}
	set, err = Collect([]string{write(t, filepath.Join(dir, "empty"), ""), log}, nil)
	if err != nil || len(set.Logs) != 1 || len(set.Passed) != 1 {
		t.Errorf("with an empty file, got %+v, %v", set, err)
	}
	for path, want := range map[string]string{
		other: "not a log", filepath.Join(dir, "absent"): "absent: ", write(t, filepath.Join(dir, "wide"), "\xff\xfe{\x00"): "UTF-16",
	} {
		if _, err := Collect([]string{path}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestFindTakesOnlyTheProjectsLogs(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	root := filepath.Join(t.TempDir(), "app")
	for name, dir := range map[string]string{"in": filepath.Join(root, "web"), "out": root + "-web"} {
		slug := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(dir)
		for path, content := range map[string]string{
			".pi/agent/sessions/-" + slug + "--": fmt.Sprintf(`{"type":"session","cwd":%q}`, dir),
			".claude/projects/" + slug:           fmt.Sprintf(`{"type":"user","message":{},"cwd":%q}`, dir),
			".codex/sessions/2027/01/01":         fmt.Sprintf(`{"type":"session_meta","payload":{"cwd":%q}}`, dir),
			".gemini/tmp/" + name + "/chats":     samples[GeminiCLI].log,
		} {
			write(t, filepath.Join(home, path, name+".jsonl"), content)
		}
		write(t, filepath.Join(home, ".gemini/tmp", name, ".project_root"), dir)
	}
	homes, err := UserHomes()
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, log := range homes.Find(root).Logs {
		found = append(found, string(log.Format)+" "+filepath.Base(log.Path))
	}
	if want := []string{"claude-code in.jsonl", "codex in.jsonl", "gemini-cli in.jsonl", "pi in.jsonl"}; !slices.Equal(found, want) {
		t.Errorf("found %q", found)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.log)
	}
	catalog := models.New(nil)
	f.Fuzz(func(t *testing.T, content string) {
		for format := range samples {
			log := Log{Format: format}
			err := log.Read(strings.NewReader(content), catalog, &Skipped{}, func(turn *Turn) {
				if u := turn.Usage; min(u.Input, u.Output, u.CacheRead, u.CacheWrite, u.LongCacheWrite) < 0 {
					t.Errorf("%s: negative usage %+v", format, u)
				}
			})
			if err != nil {
				t.Error(err)
			}
		}
	})
}

func TestPairsAsAProxyLogsThem(t *testing.T) {
	const line = `{"timestamp":"2027-01-02T10:00:00+0100","request":{"body":"{\"messages\":[]}"},"response":{"body":"{\"usage\":{\"input_tokens\":7}}"}}`
	var got Turn
	err := (&Log{Format: Pairs}).Read(strings.NewReader(line), nil, &Skipped{}, func(turn *Turn) { got = *turn })
	if err != nil || got.Usage.Input != 7 || got.Time.UTC().Hour() != 9 {
		t.Errorf("got %+v, %v", got, err)
	}
}
