package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
)

func TestToolsCommand(t *testing.T) {
	const key = "key-from-the-config"
	var requests atomic.Int32
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		requests.Add(1)
		s := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
		s.AddTool(&mcp.Tool{
			Name: "search", Description: "Searches as " + r.Header.Get("X-Key"), InputSchema: json.RawMessage(`{"type":"object"}`),
		}, nil)
		return s
	}, nil))
	defer web.Close()

	root := t.TempDir()
	put := func(name, text string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	recorded := func() string {
		data, _ := os.ReadFile(filepath.Join(root, snapshot.FileName))
		return string(data)
	}
	expect := func(stdin string, code int, want string, args ...string) {
		t.Helper()
		var out strings.Builder
		got := run(append(args, root), strings.NewReader(stdin), &out, &out)
		if got != code || !strings.Contains(out.String(), want) || strings.Contains(out.String()+recorded(), key) {
			t.Fatalf("%v: exit %d, want %d and %q and no key:\n%s\n%s", args, got, code, want, &out, recorded())
		}
	}

	expect("", exitClean, "Found no enabled MCP server", "tools")
	notes := fmt.Sprintf(`"notes": {"type": "remote", "url": %q, "headers": {"X-Key": %q}}`, web.URL, key)
	put("opencode.json", `{"mcp": {`+notes+`, "gone": {"type": "local", "command": ["./gone"]}}}`)
	expect("", exitClean, "run `ctxls tools`", "prefix")
	expect("", exitFailure, "use --yes", "tools")
	expect("n\n", exitFailure, "connects to "+web.URL, "tools")
	expect("", exitFailure, `"notes"`, "tools", "--yes", "--server", "note")
	if requests.Load() != 0 || recorded() != "" {
		t.Fatal("acted without consent")
	}

	expect("y\n", exitFailure, "gone (opencode.json) could not start", "tools")
	expect("", exitClean, `{"name":"notes_search","description":"Searches as ${X-Key}"`, "prefix", "--format", "raw")
	put(snapshot.FileName, strings.ReplaceAll(recorded(), "\n", "\r\n"))
	expect("", exitClean, "is unchanged", "tools", "--yes", "--server", "notes")

	put("opencode.json", `{"mcp": {`+notes)
	expect("", exitFailure, "is unchanged", "tools", "--yes")
	put("opencode.json", `{}`)
	expect("", exitClean, "Wrote", "tools", "--yes")
	if strings.Contains(recorded(), "notes") {
		t.Error("kept a server that is no longer declared")
	}
	put(snapshot.FileName, `{"version": 2}`)
	expect("", exitFailure, "upgrade ctxls", "tools", "--yes")
}
