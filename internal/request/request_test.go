package request

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var long = strings.Repeat("Answer from the handbook and name the page. ", 200)

// bodies holds one agent in every format.
var bodies = map[API]string{
	Anthropic: `{"model":"claude-sonnet-4-6","max_tokens":9,
		"messages":[{"role":"user","content":[{"type":"text","text":"Hi there","cache_control":{"type":"ephemeral"}}]}],
		"system":[{"type":"text","text":"LONG","cache_control":{"type":"ephemeral","ttl":"1h"}},{"type":"text","text":"TAIL"}],
		"tools":[{"name":"FIRST","input_schema":SCHEMA},{"name":"SECOND","input_schema":{}}]}`,
	Chat: `{"model":"gpt-5.5","messages":[{"role":"system","content":"LONG TAIL"},{"role":"user","content":"Hi there"}],
		"tools":[{"type":"function","function":{"name":"FIRST","parameters":SCHEMA}},{"type":"function","function":{"name":"SECOND"}}]}`,
	Responses: `{"model":"gpt-5.5","instructions":"LONG TAIL","input":"Hi there",
		"tools":[{"type":"function","name":"FIRST","parameters":SCHEMA},{"type":"function","name":"SECOND"}]}`,
	Gemini: `{"contents":[{"role":"user","parts":[{"text":"Hi there"}]}],"systemInstruction":{"parts":[{"text":"LONG TAIL"}]},
		"tools":[{"functionDeclarations":[{"name":"FIRST","parameters":SCHEMA},{"name":"SECOND"}]}]}`,
	Converse: `{"modelId":"us.anthropic.claude-sonnet-4-6","messages":[{"role":"user","content":[{"text":"Hi there"},{"cachePoint":{"type":"default"}}]}],
		"system":[{"text":"LONG"},{"cachePoint":{"type":"default"}},{"text":"TAIL"}],
		"toolConfig":{"tools":[{"toolSpec":{"name":"FIRST","inputSchema":{"json":SCHEMA}}},{"toolSpec":{"name":"SECOND"}}]}}`,
}

func fill(api API, changes ...string) string {
	defaults := []string{"LONG", long, "TAIL", "Be brief.", "FIRST", "find", "SECOND", "send", "SCHEMA", `{"a":1,"b":2}`}
	return strings.NewReplacer(slices.Concat(changes, defaults)...).Replace(bodies[api])
}

func compare(t *testing.T, a, b string) *Comparison {
	t.Helper()
	var parsed [2]*Request
	for i, body := range []string{a, b} {
		var err error
		if parsed[i], err = Parse([]byte(body)); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Compare(parsed[0], parsed[1], nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func fates(c *Comparison) string {
	var list []string
	for _, p := range c.Breakpoints {
		list = append(list, string(p.Fate))
	}
	return strings.Join(list, " ")
}

func TestNamesTheDivergenceInEveryFormat(t *testing.T) {
	for api := range bodies {
		for _, c := range []struct {
			a, b    []string
			kind    Kind
			section Section
		}{
			{nil, []string{"FIRST", "send", "SECOND", "find"}, ToolsReordered, Tools},
			{nil, []string{"SECOND", "post"}, ToolsChanged, Tools},
			{nil, []string{"SCHEMA", `{"b":2,"a":1}`}, KeysReordered, Tools},
			{[]string{"TAIL", "Now: 2027-01-02T10:00:01Z"}, []string{"TAIL", "Now: 2027-01-02T10:00:59Z"}, Timestamp, System},
			{[]string{"TAIL", "It is Friday, January 1, 2027"}, []string{"TAIL", "It is Saturday, January 2, 2027"}, Timestamp, System},
			{[]string{"TAIL", "Run 9b2f6c1e-1111-4222-8333-444455556666"}, []string{"TAIL", "Run 0c2f6c1e-1111-4222-8333-444455556667"}, Identifier, System},
			{[]string{"TAIL", "Step 9 of 20"}, []string{"TAIL", "Step 10 of 20"}, Number, System},
			{[]string{"TAIL", `\nb\na`}, []string{"TAIL", `\na\nb`}, LinesReordered, System},
			{nil, []string{"TAIL", `Be brief.\n`}, Whitespace, System},
			{[]string{"TAIL", "At 10:00 be é"}, []string{"TAIL", "At 10:00 be è"}, TextChanged, System},
			{nil, []string{"Hi there", "Hello"}, TextChanged, Messages},
		} {
			got := compare(t, fill(api, c.a...), fill(api, c.b...))
			if got.API != api || got.First == nil || got.First.Kind != c.kind || got.First.Section != c.section {
				t.Errorf("%s, %q: got %s %+v, want %s in %s", api, c.b, got.API, got.First, c.kind, c.section)
			}
		}
	}
}

func TestSerialisationIsNoDifference(t *testing.T) {
	a := `{"model":"claude-sonnet-4-6","system":"café/x","tools":[{"name":"a","description":"é","input_schema":{"x":1},"cache_control":{}}],
		"messages":[{"role":"user","content":[{"type":"text","text":"Hi","cache_control":{"type":"ephemeral"}}]}]}`
	b := "\ufeff" + `{"request": {"body": {"max_tokens": 5, "model": "claude-sonnet-4-6",` + "\r\n" + `
		"tools": [{"input_schema": { "x": 1 }, "description": "\u00e9", "strict": null, "name": "a"}, {"name": "late", "defer_loading": true}],
		"system": [{"type": "text", "text": "x-anthropic-billing-header: 1"}, {"text": "caf\u00e9\/x", "type": "text"}],
		"messages": [{"content": "Hi", "role": "user"}, {"role": "assistant", "content": "Yes?"}]}}}`
	if c := compare(t, a, b); c.Breaks() || c.Shared != c.Tokens {
		t.Errorf("got %+v, %d of %d shared", c.First, c.Shared, c.Tokens)
	}
}

func TestBreakpoints(t *testing.T) {
	turns := func(block string, n int) []string {
		return []string{
			`"Hi there","cache_control":{"type":"ephemeral"}}`,
			`"Hi there"}` + strings.Repeat(","+block, n) + `,{"type":"text","text":"Go on","cache_control":{}}`,
		}
	}
	for _, c := range []struct {
		api  API
		a, b []string
		want string
	}{
		{Anthropic, nil, nil, "survives survives"},
		{Anthropic, nil, []string{"TAIL", "Other"}, "survives lost"},
		{Converse, nil, []string{"TAIL", "Other"}, "survives lost"},
		{Anthropic, nil, []string{"SECOND", "post"}, "lost lost"},
		{Anthropic, nil, []string{`"max_tokens":9`, `"tool_choice":{"type":"any"}`}, "survives lost"},
		{Anthropic, nil, []string{`"max_tokens":9`, `"speed":"fast"`}, "lost lost"},
		{Anthropic, nil, []string{"sonnet-4-6", "sonnet-5"}, "lost lost"},
		{Anthropic, []string{"LONG", "Short"}, []string{"LONG", "Short"}, "below-minimum below-minimum"},
		{Anthropic, nil, turns(`{"type":"text","text":"x"}`, 18), "survives survives"},
		{Anthropic, nil, turns(`{"type":"text","text":"x"}`, 19), "survives out-of-reach"},
		{Anthropic, nil, turns(`{"type":"tool_result","content":"x"}`, 40), "survives survives"},
	} {
		if got := fates(compare(t, fill(c.api, c.a...), fill(c.api, c.b...))); got != c.want {
			t.Errorf("%s, %.80q: got %s, want %s", c.api, c.b, got, c.want)
		}
	}
}

func TestReuse(t *testing.T) {
	marked := compare(t, fill(Anthropic), fill(Anthropic, "TAIL", "Be kind."))
	if marked.Reusable != marked.Breakpoints[0].Tokens || marked.Shared <= marked.Reusable {
		t.Errorf("reuse should end at the marker: %+v", marked)
	}
	automatic := compare(t, fill(Chat), fill(Chat, "TAIL", "Be kind."))
	if automatic.Reusable != automatic.Shared || automatic.Reusable < 1500 {
		t.Errorf("reuse should end inside the text: %+v", automatic)
	}
	// Sonnet 4.6 writes at $3.75 a million and reads at $0.30.
	lost := compare(t, fill(Anthropic), fill(Anthropic, "SECOND", "post"))
	if got, want := fmt.Sprintf("%.6f", float64(*lost.Cost)), fmt.Sprintf("%.6f", float64(lost.Tokens)*3.45/1e6); got != want {
		t.Errorf("cost %s, want %s", got, want)
	}
	bare := fill(Anthropic, "cache_control", "other")
	if c := compare(t, bare, bare); c.Reusable != 0 || c.Cost != nil || !strings.Contains(c.Text(), "no cache marker") {
		t.Errorf("nothing is cached without a marker: %s", c.Text())
	}
}

func TestResponses(t *testing.T) {
	if c := compare(t, fill(Responses, "gpt-5.5", "gpt-6.2-sol"), fill(Responses, "gpt-5.5", "gpt-6.2-sol", "TAIL", "x")); c.Breaks() {
		t.Errorf("instructions are outside this model's prefix: %+v", c.First)
	}
	if c := compare(t, fill(Responses), fill(Responses, `"Hi there"`, `"More","previous_response_id":"r"`)); c.Breaks() {
		t.Errorf("a continued conversation repeats no message: %+v", c.First)
	}
	c := compare(t, fill(Responses), fill(Responses, `"Hi there"`, `"Hi there","reasoning":{"effort":"high"}`, "TAIL", "x"))
	if c.First.Path != "reasoning.effort" || c.Shared != 0 || len(c.Later) != 1 || c.Later[0].Section != System {
		t.Errorf("got %+v", c)
	}
}

func TestOutputKeepsTextInertAndMessagesPrivate(t *testing.T) {
	c := compare(t, fill(Anthropic), fill(Anthropic, "SECOND", "`<img>\\u001b[2J", "TAIL", "Be\\n```\\n# x", "Hi there", "my secret"))
	for _, out := range []string{c.Text(), c.Markdown()} {
		if strings.Contains(out, "\x1b") || strings.Contains(out, "secret") || strings.Contains(out, "\n# x") {
			t.Errorf("unsafe output:\n%s", out)
		}
	}
	if want := "`` the tools changed: added `<img>␛[2J; removed send ``"; !strings.Contains(c.Markdown(), want) {
		t.Errorf("want %s in\n%s", want, c.Markdown())
	}
}

func TestCredentialsAreNeverCompared(t *testing.T) {
	body := `{"input":"Hi","tools":[{"type":"mcp","authorization":"%s","headers":{"X-Key":"%[1]s"}}]}`
	if c := compare(t, fmt.Sprintf(body, "one"), fmt.Sprintf(body, "two")); c.Breaks() {
		t.Errorf("got %+v", c.First)
	}
}

func TestBadInput(t *testing.T) {
	for body, want := range map[string]string{
		"":                       "not one JSON value",
		`{"messages":[`:          "not one JSON value",
		"{}\n{}":                 "more follows",
		`{"name":"x"}`:           "not a request body",
		"\xff\xfe{\x00":          "UTF-16",
		strings.Repeat("[", 1e6): "not one JSON value",
	} {
		if _, err := Parse([]byte(body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %.200v, want %q", body, err, want)
		}
	}
	if _, err := Compare(&Request{API: Chat}, &Request{API: Gemini}, nil); err == nil {
		t.Error("two formats were compared")
	}
}

func FuzzCompare(f *testing.F) {
	for api := range bodies {
		f.Add(fill(api, "LONG", "é 10:00"), fill(api, "LONG", "è 10:01"))
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		a, errA := Parse([]byte(first))
		b, errB := Parse([]byte(second))
		if errA != nil || errB != nil {
			return
		}
		if same, _ := Compare(a, a, nil); same.Breaks() {
			t.Errorf("differs from itself: %+v", same.First)
		}
		if c, err := Compare(a, b, nil); err == nil && (c.Text() == "" || c.Markdown() == "") {
			t.Error("no output")
		}
	})
}

func TestReadsBodiesAsPeopleCaptureThem(t *testing.T) {
	for name, body := range map[string]string{
		"Gemini's Python SDK":     `{"contents":"Hi","config":{"system_instruction":"VALUE"}}`,
		"Gemini's TypeScript SDK": `{"contents":"Hi","config":{"tools":[{"functionDeclarations":[{"name":"VALUE"}]}]}}`,
		"Gemini's explicit cache": `{"contents":"Hi","config":{"cached_content":"VALUE"}}`,
		"extra_body":              `{"messages":[],"extra_body":{"prompt_cache_key":"VALUE"}}`,
		"a stored prompt":         `{"input":"Hi","prompt":{"id":"p","version":"VALUE"}}`,
		"a body kept as a string": `{"url":"/v1/messages","body":"{\"system\":\"VALUE\",\"messages\":[]}"}`,
	} {
		if compare(t, body, body).Breaks() || !compare(t, body, strings.Replace(body, "VALUE", "other", 1)).Breaks() {
			t.Errorf("%s: the change is not told from no change", name)
		}
	}
}

func TestDroppingTheMarkersBreaksTheCache(t *testing.T) {
	if c := compare(t, fill(Anthropic), strings.ReplaceAll(fill(Anthropic), "cache_control", "unused")); c.First != nil || !c.Breaks() {
		t.Errorf("got %+v", c)
	}
}

func TestAServersAddressIsNotShown(t *testing.T) {
	const body = `{"input":"Hi","tools":[{"type":"mcp","server_label":%q,"server_url":"http://localhost/?key=hunter2"}]}`
	if got := compare(t, fmt.Sprintf(body, "a"), fmt.Sprintf(body, "b")).Text(); strings.Contains(got, "localhost") || !strings.Contains(got, "server_label") {
		t.Error(got)
	}
}
