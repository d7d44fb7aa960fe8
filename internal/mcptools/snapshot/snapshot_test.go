package snapshot

import (
	"bytes"
	"strings"
	"testing"
)

func TestRoundTripKeepsSchemaBytes(t *testing.T) {
	const schema = `{"type":"object","properties":{"z":{"description":"a < b"},"a":{"maximum":1e400}}}`
	data, err := Encode([]Server{
		{Name: "git", Sources: []string{"opencode.json"}},
		{Name: "git", Sources: []string{".mcp.json"}, Tools: []Tool{{Name: "log", InputSchema: []byte(schema), Varies: true}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	f, err := Parse(append([]byte("\ufeff"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...))
	if err != nil {
		t.Fatal(err)
	}
	got := f.Server("git", ".mcp.json").Tools[0].Definition("git_log")
	if want := `{"name":"git_log","input_schema":` + schema + `}`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if f.Server("git", ".pi/mcp.json") != nil || len(f.Server("git", "opencode.json").Tools) != 0 {
		t.Error("one config file got another's entry")
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for data, want := range map[string]string{
		`{"version": 2, "servers": {}}`: "upgrade ctxls",
		`{"servers": []}`:               `"version" must be 1`,
		`<<<<<<< HEAD`:                  "not a tool snapshot",
	} {
		if _, err := Parse([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}
