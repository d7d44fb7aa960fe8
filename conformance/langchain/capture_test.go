//go:build conformance

package langchain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/conformance/rig"
)

var update = flag.Bool("update", false, "rewrite the recordings")

// The current packages. A recording's package line overrides one of them.
var (
	pythonPackages = []string{"deepagents==0.7.32", "langchain==1.7.1", "langchain-anthropic==1.9.3", "langchain-core==1.9.8"}
	scriptPackages = []string{"langchain@1.6.7", "@langchain/anthropic@1.6.6", "@langchain/core@1.5.1", "@langchain/langgraph@1.7.5", "zod@4.6.7"}
)

const scriptDeepAgents = "1.16.2"

// Three messages, because JavaScript's caching middleware ignores shorter conversations.
const input = `{"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]}`

func TestMain(m *testing.M) {
	all, err := loadRecordings()
	if err = cmp.Or(err, rig.Install()); err != nil {
		log.Fatal(err)
	}
	for _, r := range all {
		if _, err := r.install(); err != nil {
			log.Fatal(err)
		}
	}
	if err := rig.Isolate(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// install returns the folder with node_modules, or the PYTHONPATH, that the program needs.
func (r recording) install() (string, error) {
	name, version := r.pin()
	if !r.isPython() {
		pin := "deepagents@" + cmp.Or(version, scriptDeepAgents)
		return rig.Provide("js-"+pin, func(dir string) []string {
			return slices.Concat(rig.NPMInstall(dir, pin), scriptPackages)
		})
	}
	pip := func(args ...string) func(string) []string {
		return func(dir string) []string {
			return append([]string{"python3", "-m", "pip", "install", "--target", dir}, args...)
		}
	}
	current, err := rig.Provide("python-"+pythonPackages[0], pip(pythonPackages...))
	if name == "" || err != nil {
		return current, err
	}
	older, err := rig.Provide("python-"+name+"=="+version, pip("--no-deps", name+"=="+version))
	return older + string(os.PathListSeparator) + current, err
}

// run runs a version of the program and returns the body of its request.
func (r recording) run(t *testing.T, source string) []byte {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, mock := t.TempDir(), rig.NewMock(nil)
	defer mock.Close()
	must(rig.WriteFiles(dir, r.project(source)))
	packages, err := r.install()
	must(err)
	env := []string{"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + mock.URL}
	if r.isPython() {
		python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
		must(err)
		must(rig.RunProgram(t.Context(), dir, append(env, "PYTHONPATH="+packages), string(python), "-c", "from agent import agent; agent.invoke("+input+")"))
	} else {
		must(os.Symlink(filepath.Join(packages, "node_modules"), filepath.Join(dir, "node_modules")))
		must(rig.RunProgram(t.Context(), dir, env, "node", "--input-type=module", "-e", `import { agent } from "./agent.mjs"; await agent.invoke(`+input+")"))
	}
	requests := mock.Requests()
	if len(requests) != 1 {
		t.Fatalf("%d requests", len(requests))
	}
	return requests[0].Body
}

type marked struct {
	Name, Text string
	Marker     *struct{ TTL string } `json:"cache_control"`
}

func (m marked) ttl() time.Duration {
	if m.Marker == nil {
		return 0
	}
	ttl, _ := time.ParseDuration(m.Marker.TTL)
	return lifetime(&assemble.Breakpoint{TTL: ttl})
}

// captured is a request's shape and the text of its system prompt.
func captured(t *testing.T, body []byte) (s shape, system string) {
	t.Helper()
	var request struct {
		marked
		Tools    []json.RawMessage
		System   json.RawMessage
		Messages []struct{ Content json.RawMessage }
	}
	if err := json.Unmarshal(body, &request); err != nil {
		t.Fatal(err)
	}
	// Older packages mark the last message in place of the request.
	var last []marked
	if json.Unmarshal(request.Messages[len(request.Messages)-1].Content, &last) == nil {
		request.Marker = cmp.Or(request.Marker, last[len(last)-1].Marker)
	}
	for _, raw := range request.Tools {
		var tool marked
		if err := json.Unmarshal(raw, &tool); err != nil {
			t.Fatal(err)
		}
		b := newBlock("tool", tool.Name, string(raw), len(raw))
		b.ttl = tool.ttl()
		s = append(s, b)
	}
	var blocks []marked
	if json.Unmarshal(request.System, &system) == nil {
		blocks, system = []marked{{Text: system}}, ""
	} else if err := json.Unmarshal(request.System, &blocks); err != nil {
		t.Fatal(err)
	}
	for _, text := range blocks {
		b := newBlock("system", "", text.Text, len(text.Text))
		b.ttl = text.ttl()
		s, system = append(s, b), system+text.Text
	}
	return append(s, block{kind: "conversation", ttl: request.ttl()}), system
}

// checkText checks that all the system text that ctxls calls known was sent, in order.
func checkText(t *testing.T, agent *assemble.Agent, system string) {
	t.Helper()
	for _, segment := range agent.Segments {
		for _, part := range segment.Parts {
			if segment.Kind == assemble.KindTools || part.Form != assemble.Text {
				continue
			}
			var found bool
			if _, system, found = strings.Cut(system, part.Text); !found {
				t.Fatalf("%q was not sent where predicted", part.Text)
			}
		}
	}
}

func TestCapture(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.name(), func(t *testing.T) {
			variants, fresh := r.variants(t), &txtar.Archive{Comment: r.Comment}
			for _, prefix := range slices.Sorted(maps.Keys(variants)) {
				sent, system := captured(t, r.run(t, variants[prefix]))
				checkText(t, r.check(t, variants[prefix]).Agents[0], system)
				fresh.Files = append(fresh.Files,
					txtar.File{Name: prefix + r.program(), Data: []byte(variants[prefix])},
					txtar.File{Name: prefix + "sent", Data: []byte(sent.String())})
			}
			got := txtar.Format(fresh)
			if *update {
				if err := os.WriteFile(r.path, got, 0o600); err != nil {
					t.Fatal(err)
				}
			} else if !bytes.Equal(got, txtar.Format(r.Archive)) {
				t.Errorf("the packages now send\n%s", got)
			}
		})
	}
}
