//go:build conformance

// Package audit_test has real harnesses write logs against a mock provider
// whose usage is scripted, and checks that an audit tells the same story.
//
//	go test -tags conformance ./conformance/audit
package audit_test

import (
	"context"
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
	"github.com/ctxls/ctxls/internal/audit"
	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/request"
)

func TestMain(m *testing.M) {
	if err := rig.Install(rig.Pi, rig.ClaudeCode, rig.Codex, rig.GeminiCLI); err != nil {
		log.Fatal(err)
	}
	if err := rig.Isolate(); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

// A turn is the scripted answer to one request of the agent loop.
type turn struct {
	// prompt is the input in tokens. On a miss none of it is read from the cache;
	// on a hit, all that the turn before sent.
	prompt int
	miss   audit.Cause
	call   *rig.Call
}

// A story runs a harness several times over one conversation.
type story struct {
	*testing.T
	harness    *rig.Harness
	mock       *rig.Mock
	home, root string
	// logsSide means that the harness logs the usage of requests without tools.
	logsSide bool

	script     []turn
	lastPrompt int
	lastBody   []byte

	turns  int
	usage  audit.Usage
	misses []string
}

func newStory(t *testing.T, h *rig.Harness) *story {
	t.Parallel()
	s := &story{T: t, harness: h, home: t.TempDir(), root: filepath.Join(t.TempDir(), "my prôject.v2")}
	s.write(s.root, "big.txt", strings.Repeat("alpha beta gamma delta epsilon zeta eta theta iota kappa\n", 650))
	if out, err := exec.Command("git", "init", "-q", s.root).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s.mock = rig.NewMock(s.answer)
	t.Cleanup(s.mock.Close)
	return s
}

func (s *story) write(dir, name, content string) {
	if err := rig.WriteFiles(dir, map[string]string{name: content}); err != nil {
		s.Fatal(err)
	}
}

func (s *story) answer(r rig.Request) rig.Reply {
	reply := rig.Reply{Text: "ok", Usage: rig.Usage{Input: 300, Output: 7}}
	if !r.Main || len(s.script) == 0 {
		if s.logsSide {
			s.count(reply.Usage)
		}
		return reply
	}
	next := s.script[0]
	s.script = s.script[1:]
	s.turns++
	reply.Call, reply.Usage.Input = next.call, 3
	if next.miss == "" {
		reply.Usage.CacheRead = s.lastPrompt
	} else {
		s.misses = append(s.misses, fmt.Sprint(s.turns, " ", next.miss))
		s.checkWire(next.miss, r.Body)
	}
	reply.Usage.CacheWrite = next.prompt - reply.Usage.CacheRead - reply.Usage.Input
	if s.harness == rig.GeminiCLI { // which has no cache writes
		reply.Usage.Input, reply.Usage.CacheWrite = next.prompt-reply.Usage.CacheRead, 0
	}
	s.lastPrompt, s.lastBody = next.prompt, r.Body
	s.count(reply.Usage)
	return reply
}

func (s *story) count(u rig.Usage) {
	s.usage.Input += u.Input
	s.usage.Output += u.Output
	s.usage.CacheRead += u.CacheRead
	s.usage.CacheWrite += u.CacheWrite
}

// checkWire makes sure that the harness really sent the change that the script
// blames, which also tries the request reader on real bodies.
func (s *story) checkWire(cause audit.Cause, body []byte) {
	if s.lastBody == nil {
		return
	}
	before, err1 := request.Parse(s.lastBody)
	now, err2 := request.Parse(body)
	if err1 != nil || err2 != nil {
		s.Error(err1, err2)
		return
	}
	c, err := request.Compare(before, now, nil)
	if err != nil {
		s.Error(err)
		return
	}
	changed := func(match func(request.Difference) bool) bool {
		return c.First != nil && (match(*c.First) || slices.ContainsFunc(c.Later, match))
	}
	sent := map[audit.Cause]bool{
		audit.ToolsChanged: changed(func(d request.Difference) bool { return d.Kind == request.ToolsChanged }),
		audit.System:       changed(func(d request.Difference) bool { return d.Section == request.System }),
		audit.Compaction:   changed(func(d request.Difference) bool { return d.Section == request.Messages }),
		// Gemini has the model in the URL.
		audit.Settings: changed(func(d request.Difference) bool { return d.Kind == request.SettingChanged }) || now.API == request.Gemini,
		// Gemini CLI lists its built-in skills in another order on some starts.
		audit.Unknown: !c.Breaks() || s.harness == rig.GeminiCLI,
	}
	if s.harness == rig.Codex { // which announces a change of tools in a new message
		sent[audit.ToolsChanged] = strings.Count(string(body), "clock") > strings.Count(string(s.lastBody), "clock")
	}
	if !sent[cause] {
		s.Errorf("turn %d is scripted as %s, but the requests show:\n%s", s.turns, cause, c.Text())
	}
}

func (s *story) run(session rig.Session, script ...turn) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	s.script, session.Home, session.Root = script, s.home, s.root
	if out, err := s.harness.Run(ctx, s.mock, session); err != nil || len(s.script) > 0 {
		s.Fatalf("%q left %d turns of the script: %v\n%s", session.Args, len(s.script), err, out)
	}
}

// check finds the logs as `ctxls audit` does, and compares the audit with the script.
func (s *story) check(reader string, replays bool) {
	s.Helper()
	homes := logs.Homes{
		Pi: filepath.Join(s.home, ".pi/agent/sessions"), ClaudeCode: filepath.Join(s.home, ".claude/projects"),
		Codex: filepath.Join(s.home, ".codex/sessions"), GeminiCLI: filepath.Join(s.home, ".gemini/tmp"),
	}
	if others := homes.Find(s.root + "-other").Logs; len(others) > 0 {
		s.Errorf("another project is given %s", others[0].Path)
	}
	r, err := audit.Run(homes.Find(s.root), audit.Options{IdleTurns: 2})
	if err != nil {
		s.Fatal(err)
	}
	var misses []string
	for _, m := range r.Misses {
		misses = append(misses, fmt.Sprint(m.Turn, " ", m.Cause))
	}
	if r.Turns != s.turns || r.Usage != s.usage || !slices.Equal(misses, s.misses) {
		s.Errorf("audited  %d turns, %+v, %q\nscripted %d turns, %+v, %q", r.Turns, r.Usage, misses, s.turns, s.usage, s.misses)
	}
	if len(r.LargeReads) != 1 || r.LargeReads[0].Tool != reader || r.LargeReads[0].Turn != 2 || r.LargeReads[0].CompactedAt == 0 {
		s.Errorf("want one large read by %s at turn 2, later compacted; got %d", reader, len(r.LargeReads))
	}
	if len(r.Tools) != 1 || r.Tools[0].Tools[0].Name != reader || (r.Tools[0].Replay != nil) != replays {
		s.Errorf("want calls of %s, and a replay: %v", reader, replays)
	}
	if r.Skipped.Malformed+r.Skipped.CutOff+len(r.Skipped.Unknown) > 0 {
		s.Errorf("skipped %+v", r.Skipped)
	}
	var text strings.Builder
	_ = r.WriteText(&text, false) // a Builder does not fail
	s.Log("\n" + text.String())
}

func args(list ...string) rig.Session { return rig.Session{Args: list} }

func call(tool, key, value string) *rig.Call {
	return &rig.Call{Name: tool, Arguments: map[string]any{key: value}}
}
