//go:build conformance

package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ctxls/ctxls/conformance/rig"
)

var (
	seeds  = flag.Int("seeds", 12, "random projects for each harness")
	update = flag.Bool("update", false, "record the requests in testdata")
)

// subagentTask marks the request of a subagent.
const subagentTask = "a task for the subagent"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "mcp" {
		serveMCP(os.Args[2])
		return
	}
	if err := rig.Install(rig.All...); err != nil {
		log.Fatal(err)
	}
	if err := rig.Isolate(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestLive(t *testing.T) {
	recorded := recordedProjects()
	for _, p := range slices.Concat(writtenProjects(), randomProjects(*seeds)) {
		t.Run(p.id(), func(t *testing.T) {
			dir := p.write(t)
			gitInit(t, dir)
			agent := p.predict(t, dir)
			request, markers := p.capture(t, dir)
			kept, err := match(agent, request)
			must(t, err)
			if got := markersOf(agent); got != markers {
				t.Errorf("%d cache markers, want %d", got, markers)
			}
			result := record{Request: strings.Split(portable(kept, dir), "\n"), Markers: markers}
			for _, edit := range p.edits {
				agent = p.checkEdit(t, dir, agent, edit, func() bool {
					before := request
					request, _ = p.capture(t, dir)
					changed := p.differ(before, request)
					result.Changed = append(result.Changed, changed)
					return changed
				})
				_, err := match(agent, request)
				must(t, err)
			}
			if *update && !t.Failed() && slices.ContainsFunc(recorded, func(r project) bool { return r.id() == p.id() }) {
				var out bytes.Buffer
				encoder := json.NewEncoder(&out)
				encoder.SetEscapeHTML(false)
				encoder.SetIndent("", " ")
				must(t, encoder.Encode(result))
				must(t, rig.WriteFiles(".", files{p.recordPath(): out.String()}))
			}
		})
	}
}

// differ compares two requests. Gemini CLI now and then lists the same skills in
// another order, so its requests are compared without regard to order.
func (p project) differ(a, b string) bool {
	if p.harness != rig.GeminiCLI {
		return a != b
	}
	sorted := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return !bytes.Equal(sorted(a), sorted(b))
}

func gitInit(t *testing.T, dir string) {
	t.Helper()
	must(t, exec.Command("git", "init", "-q", filepath.Join(dir, "repo")).Run())
}

// capture runs the harness, and returns its request as text and how many cache
// markers it has.
func (p project) capture(t *testing.T, dir string) (request string, markers int) {
	t.Helper()
	mock := rig.NewMock(func(r rig.Request) rig.Reply {
		if p.subagent == "" || !r.Main || r.Turn > 0 {
			return rig.Reply{Text: "ok"}
		}
		tool := map[*rig.Harness]string{rig.ClaudeCode: "Agent", rig.OpenCode: "task"}[p.harness]
		return rig.Reply{Call: &rig.Call{Name: tool, Arguments: map[string]any{"subagent_type": p.subagent, "description": "task", "prompt": subagentTask}}}
	})
	defer mock.Close()
	self, err := os.Executable()
	must(t, err)
	must(t, os.RemoveAll(filepath.Join(dir, "server")))
	must(t, os.Symlink(self, filepath.Join(dir, "server"))) // see mcpCommand

	session := rig.Session{Home: filepath.Join(dir, "home"), Root: filepath.Join(dir, "repo"), Start: p.start, Model: p.model}
	if p.harness == rig.Codex {
		session.Args = []string{"--dangerously-bypass-hook-trust"} // the hooks are the case's own
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	_, err = p.harness.Run(ctx, mock, session)
	must(t, err)
	for _, r := range mock.Requests() {
		isSubagent := bytes.Contains(r.Body, []byte(subagentTask)) && !bytes.Contains(r.Body, []byte(`"tool_result"`))
		if r.Main && isSubagent == (p.subagent != "") {
			return flatten(t, r.Body, p.harness == rig.ClaudeCode), bytes.Count(r.Body, []byte(`"cache_control"`))
		}
	}
	t.Fatal("no request was sent")
	return "", 0
}

// flatten gives the tools and the text blocks of a request in any of the three APIs.
func flatten(t *testing.T, body []byte, rawTools bool) string {
	t.Helper()
	type blocks []struct{ Text string }
	type message struct {
		Role           string
		Tools, Content json.RawMessage
		Parts          blocks
	}
	var request struct {
		Tools                     json.RawMessage
		System                    blocks
		SystemInstruction         message
		Messages, Input, Contents []message
	}
	must(t, json.Unmarshal(body, &request))
	var out strings.Builder
	addTools := func(tools json.RawMessage) {
		if rawTools {
			out.Write(tools)
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(tools))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			fmt.Fprintln(&out, token)
		}
	}
	addBlocks := func(role string, list blocks) {
		for _, block := range list {
			out.WriteString(blockMark + role + roleEnd + block.Text + "\n")
		}
	}
	addTools(request.Tools)
	addBlocks("system", slices.Concat(request.System, request.SystemInstruction.Parts))
	for _, m := range slices.Concat(request.Messages, request.Input, request.Contents) {
		addTools(m.Tools)
		var text string
		if json.Unmarshal(m.Content, &text) == nil {
			m.Parts = blocks{{text}}
		} else if m.Content != nil {
			must(t, json.Unmarshal(m.Content, &m.Parts))
		}
		addBlocks(cmp.Or(m.Role, "user"), m.Parts)
	}
	return out.String() + blockMark
}

// serveMCP is the server that mcpSnapshot describes, on standard input and output.
func serveMCP(name string) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var call struct {
			ID     json.RawMessage
			Method string
			Params struct{ ProtocolVersion string }
		}
		if in.Decode(&call) != nil {
			return
		}
		server := mcpServer(name)
		reply := map[string]any{"jsonrpc": "2.0", "id": call.ID}
		switch {
		case call.ID == nil:
			continue
		case call.Method == "initialize":
			reply["result"] = map[string]any{
				"protocolVersion": call.Params.ProtocolVersion, "capabilities": map[string]any{"tools": struct{}{}},
				"serverInfo": map[string]string{"name": name, "version": "1"}, "instructions": server.Instructions,
			}
		case call.Method == "tools/list":
			var tools []map[string]any
			for _, tool := range server.Tools {
				tools = append(tools, map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema})
			}
			reply["result"] = map[string]any{"tools": tools}
		default:
			reply["error"] = map[string]any{"code": -32601, "message": "no such method"}
		}
		if out.Encode(reply) != nil {
			return
		}
	}
}
