package mcptools

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/harness"
	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
)

const (
	hidden = "s3cr3t/+value"
	schema = `{"type":"object","properties":{"z":{"description":"a < b"},"a":{"maximum":10}}}`
)

// TestMain lets the test binary stand in for a server.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	key := os.Getenv("API_KEY")
	fmt.Fprintln(os.Stderr, "starting with", key)
	switch os.Args[2] {
	case "sdk":
		fmt.Println("a banner\n{\"level\":\"info\"}")
		_ = sdkServer(key).Run(context.Background(), &mcp.StdioTransport{})
	case "newest":
		_ = sdkServer(key, "2026-07-28").Run(context.Background(), &mcp.StdioTransport{})
	case "crash":
		os.Exit(3)
	case "hang":
		_ = exec.CommandContext(context.Background(), os.Args[0], "serve", "child").Run()
	case "child":
		for i := range 1000 {
			_ = os.WriteFile("beat", fmt.Append(nil, i), 0o600)
			time.Sleep(10 * time.Millisecond)
		}
	default:
		serveByHand(os.Args[2], key)
	}
}

func sdkServer(echo string, versions ...string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 2, SupportedProtocolVersions: versions, Instructions: "Signed in as " + echo})
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		s.AddTool(&mcp.Tool{Name: name, Description: "Uses " + echo, InputSchema: json.RawMessage(schema)}, nil)
	}
	return s
}

// serveByHand does what the SDK's server will not.
func serveByHand(mode, key string) {
	_, err := os.Stat("started")
	again := err == nil
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var req struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(lines.Bytes(), &req) != nil || req.ID == nil {
			continue
		}
		clock := fmt.Sprintf(`{"name":"clock","description":"It is %d"}`, time.Now().Unix())
		reply := `"result":{"tools":[{"name":"z"},` + clock + `]}`
		switch {
		case req.Method == "initialize":
			reply = `"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"old"}}`
		case mode == "refuse":
			reply = fmt.Sprintf(`"error":{"code":-32042,"message":"bad key %s"}`, key)
		case mode == "endless":
			reply = `"result":{"tools":[],"nextCursor":"more"}`
		case again:
			reply = `"result":{"tools":[` + clock + `,{"name":"new"},{"name":"z"}]}`
		default:
			_ = os.WriteFile("started", nil, 0o600)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", req.ID, reply)
	}
}

func newClient(t *testing.T) Client {
	return Client{Root: t.TempDir(), Environ: []string{"MINE=" + hidden}, Timeout: 30 * time.Second}
}

func stdio(t *testing.T, mode string) Server {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Server{Name: mode, Command: self, Args: []string{"serve", mode}, Env: map[string]string{"API_KEY": "${MINE}"}}
}

func serveHTTP(t *testing.T, h http.Handler) Server {
	web := httptest.NewServer(h)
	t.Cleanup(web.Close)
	return Server{Name: "web", URL: web.URL, Headers: map[string]string{"Authorization": "Bearer {env:MINE}"}}
}

func TestTransports(t *testing.T) {
	t.Parallel()
	echo := func(r *http.Request) *mcp.Server {
		return sdkServer(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}
	declaredSSE := serveHTTP(t, mcp.NewSSEHandler(echo, nil))
	declaredSSE.SSE = true
	servers := []Server{
		stdio(t, "sdk"), stdio(t, "newest"), serveHTTP(t, mcp.NewStreamableHTTPHandler(echo, nil)),
		declaredSSE, serveHTTP(t, mcp.NewSSEHandler(echo, nil)),
	}
	want := snapshot.Server{Instructions: "Signed in as ${MINE}"}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		want.Tools = append(want.Tools, snapshot.Tool{Name: name, Description: "Uses ${MINE}", InputSchema: []byte(schema)})
	}
	for i, r := range newClient(t).Probe(t.Context(), servers) {
		if want.Name = servers[i].Name; r.Err != nil || !reflect.DeepEqual(r.Entry, want) {
			t.Errorf("server %d: %v, %+v", i, r.Err, r.Entry)
		}
	}
}

func TestChangesBetweenStarts(t *testing.T) {
	t.Parallel()
	r := newClient(t).Probe(t.Context(), []Server{stdio(t, "varying")})[0]
	var got []string
	for _, tool := range r.Entry.Tools {
		got = append(got, fmt.Sprint(tool.Name, " ", tool.Varies))
	}
	if want := []string{"clock true", "new true", "z false"}; r.Err != nil || !r.Entry.OrderVaries || !slices.Equal(got, want) {
		t.Errorf("%v, %+v", r.Err, r.Entry)
	}
}

func TestAnAddedToolIsNoChangeOfOrder(t *testing.T) {
	got := compare(
		snapshot.Server{Tools: []snapshot.Tool{{Name: "b"}, {Name: "a"}, {Name: "b"}}},
		snapshot.Server{Tools: []snapshot.Tool{{Name: "c"}, {Name: "b"}, {Name: "a"}}, Instructions: "new"},
	)
	want := snapshot.Server{Tools: []snapshot.Tool{{Name: "b"}, {Name: "a"}, {Name: "c", Varies: true}}, InstructionsVary: true}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFailuresNameTheCauseAndNoValue(t *testing.T) {
	t.Parallel()
	var redirected atomic.Bool
	other := serveHTTP(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { redirected.Store(true) }))
	for want, s := range map[string]Server{
		"exited with status 3": stdio(t, "crash"),
		"error -32042":         stdio(t, "refuse"),
		"1000 pages":           stdio(t, "endless"),
		"was not found":        {Command: "./${MINE}"},
		"no value for ${NONE}": {URL: "${NONE}/${MINE}"},
		"HTTP 307":             serveHTTP(t, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect)),
		"HTTP 401": serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		})),
		"did not answer in MCP": serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, "<html>", hidden)
		})),
	} {
		err := newClient(t).Probe(t.Context(), []Server{s})[0].Err
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), hidden) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if redirected.Load() {
		t.Error("followed a redirect to another origin")
	}
}

func TestTimeoutEndsChildren(t *testing.T) {
	t.Parallel()
	if filepath.Separator != '/' {
		t.Skip("needs process groups")
	}
	c := newClient(t)
	c.Timeout = time.Second
	if err := c.Probe(t.Context(), []Server{stdio(t, "hang")})[0].Err; err == nil || !strings.Contains(err.Error(), "within 1s") {
		t.Fatalf("got %v", err)
	}
	time.Sleep(50 * time.Millisecond)
	beat := filepath.Join(c.Root, "beat")
	if os.Remove(beat) != nil {
		t.Skip("the child had not started")
	}
	time.Sleep(200 * time.Millisecond)
	if _, err := os.Stat(beat); err == nil {
		t.Error("the server's child still runs")
	}
}

func TestRedaction(t *testing.T) {
	c := Client{Root: "/home/me/app", Environ: []string{"HOME=/home/me", "PWD=/home/me/app/src", "SHELL=/bin/sh", "GH_TOKEN=abcd", "MAX_TOKENS=100000", "TOKEN_LIMIT=4096", "DSN=an-inherited-value"}}
	r := c.redactor(c.fill(Server{
		Args: []string{"--api-key", "k-123", "postgres://me:hunter2@db/x"},
		Env: map[string]string{
			"PASSWORD": "swordfish", "TOOLSETS": "issues", "TENANT": "Acme Inc", "PIN": "12345678",
			"DB_USER": "admin", "DB_PASS": "x9z", "CODE": "4711", "LOG_LEVEL": "info", "VERBOSE": "1", "KIND": "string",
		},
		Headers: map[string]string{"Authorization": "Bearer tok-9"},
	}))
	for text, want := range map[string]string{
		"list_issues with /bin/sh":                             "list_issues with /bin/sh",
		"as admin:x9z, code 4711":                              "as ${DB_USER}:${DB_PASS}, code ${CODE}",
		"info on 1 of the administrator's 47110 issues":        "info on 1 of the administrator's 47110 issues",
		"up to 100000 or 4096":                                 "up to 100000 or 4096",
		"/home/me/app/src /home/me/x":                          "${workspaceFolder}/src ${HOME}/x",
		"abcd an-inherited-value k-123 hunter2":                "${GH_TOKEN} ${DSN} ${secret} ${secret}",
		"swordfish Acme Inc Acme+Inc tok-9":                    "${PASSWORD} ${TENANT} ${TENANT} ${Authorization}",
		base64.StdEncoding.EncodeToString([]byte("swordfish")): "${PASSWORD}",
	} {
		if got := r.text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got, err := r.json([]byte(`{"swordfish": ["sw\u006frdfish", 12345678, 1.50, "\u00e9"]}`))
	if want := `{"${PASSWORD}":["${PASSWORD}","${PIN}",1.50,"é"]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	got, err = r.json([]byte(`{"admin":{"type":"string","default":"admin"},"required":["admin"]}`))
	if want := `{"admin":{"type":"string","default":"${DB_USER}"},"required":["admin"]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFill(t *testing.T) {
	c := Client{Root: "/app", Environ: []string{"A=x"}}
	l := c.fill(Server{
		Args: []string{"${A} ${env:A} {env:A} $A ${B:-y} ${B:-} ${workspaceFolder} ${input:key}"},
		Env:  map[string]string{"V": "$A pa$sword", "B": "${B}"},
	})
	if l.Args[0] != "x x x $A y  /app ${input:key}" || !maps.Equal(l.Env, map[string]string{"V": "x pa$sword"}) ||
		!slices.Equal(l.unfilled, []string{"${input:key}", "${B}"}) {
		t.Errorf("got %+v", l)
	}
}

func TestDescribe(t *testing.T) {
	c := newClient(t)
	for want, s := range map[string]Server{
		`runs npx proxy --header "Authorization: Bearer ${secret}" ${MINE}|sets K|uses your MINE`: {
			Command: "npx", Args: []string{"proxy", "--header", "Authorization: Bearer tok-9", "${MINE}"}, Env: map[string]string{"K": "literal-1"},
		},
		"connects to https://example.com|sends headers X-Key|uses your MINE": {
			URL: "https://me:pw@example.com/s/key?q=${MINE}", Headers: map[string]string{"X-Key": "literal-2"},
		},
	} {
		if got := strings.Join(c.Describe(s), "|"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDistinct(t *testing.T) {
	in := func(path string) assemble.Span { return assemble.Span{Path: path} }
	got := Distinct([]harness.Server{
		{Name: "s", Span: in("b"), Dir: ".", Command: "x"},
		{Name: "s", Span: in("a"), Dir: ".", Command: "x"},
		{Name: "s", Span: in("c"), Dir: "app", Cwd: "sub", PluginRoot: "plugin", Command: "${CLAUDE_PLUGIN_ROOT}/x"},
	})
	want := []Server{
		{Name: "s", Sources: []string{"a", "b"}, Dir: ".", Command: "x", Env: map[string]string{}},
		{Name: "s", Sources: []string{"c"}, Dir: "app/sub", Command: "${workspaceFolder}/plugin/x", Env: map[string]string{}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestUpdate(t *testing.T) {
	old := &snapshot.File{}
	var declared []Server
	for _, name := range []string{"fresh", "failed", "skipped", "removed"} {
		declared = append(declared, Server{Name: name, Sources: []string{"a"}})
		old.Servers = append(old.Servers, snapshot.Server{Name: name, Sources: []string{"a"}, Instructions: "old"})
	}
	old.Servers = append(old.Servers, snapshot.Server{Name: "unread", Sources: []string{"broken"}})
	fresh := snapshot.Server{Name: "fresh", Sources: []string{"a"}}
	results := []Result{{Server: declared[0], Entry: fresh}, {Server: declared[1], Err: errNotMCP}}
	got := Update(old, declared[:3], results, func(source string) bool { return source == "broken" })
	if want := []snapshot.Server{fresh, old.Servers[1], old.Servers[2], old.Servers[4]}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add("${A:-${B}} {env:C}", `{"properties": {"a": {"default": "${A}"}}, "required": ["a"]}`)
	f.Fuzz(func(t *testing.T, value, schema string) {
		c := Client{Root: "/app", Environ: []string{"A=" + value}}
		r := c.redactor(c.fill(Server{Args: []string{value}, Env: map[string]string{"KEY": value}}))
		entry, err := r.entry(snapshot.Server{Name: "s", Tools: []snapshot.Tool{{Name: "t", InputSchema: []byte(schema)}}})
		if err != nil {
			return
		}
		if data, err := snapshot.Encode([]snapshot.Server{entry}); err == nil {
			if _, err := snapshot.Parse(data); err != nil {
				t.Errorf("%v in %s", err, data)
			}
		}
	})
}
