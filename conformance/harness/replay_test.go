package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/conformance/rig"
)

// recordedSeeds is how many random projects are recorded for each harness.
const recordedSeeds = 4

// A record is what a harness sent for a project, without its own words.
type record struct {
	Request []string `json:"request"` // by line
	Markers int      `json:"markers"`
	// Changed says of each edit whether it changed the request.
	Changed []bool `json:"changed,omitempty"`
}

func recordedProjects() []project {
	return slices.Concat(writtenProjects(), randomProjects(recordedSeeds))
}

func (p project) recordPath() string { return filepath.Join("testdata", p.id()+".json") }

// portable makes a text the same in every run, and short.
func portable(text, dir string) string {
	return strings.NewReplacer(dir, "⟪dir⟫", fillerLine, "⟪filler⟫").Replace(text)
}

func TestReplay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the recordings hold paths as the harnesses write them on Unix")
	}
	for _, p := range recordedProjects() {
		t.Run(p.id(), func(t *testing.T) {
			data, err := os.ReadFile(p.recordPath())
			must(t, err)
			var want record
			must(t, json.Unmarshal(data, &want))
			dir := p.write(t)
			agent := p.predict(t, dir)

			request := strings.NewReplacer("⟪dir⟫", dir, "⟪filler⟫", fillerLine).Replace(strings.Join(want.Request, "\n"))
			kept, err := match(agent, request)
			must(t, err)
			if n := sharedLength(kept, request); kept != request {
				t.Errorf("no longer predicted: %.200q", request[n:])
			}
			if got := markersOf(agent); got != want.Markers {
				t.Errorf("%d cache markers, want %d", got, want.Markers)
			}
			if other := p.predict(t, p.write(t)); other.Hash() != agent.Hash() {
				t.Error("a second checkout has another hash")
			}
			for i, edit := range p.edits {
				agent = p.checkEdit(t, dir, agent, edit, func() bool { return want.Changed[i] })
			}
		})
	}
}

// checkEdit makes an edit, and compares what it does to the hash and to the request.
func (p project) checkEdit(t *testing.T, dir string, before *assemble.Agent, edit files, requestChanged func() bool) *assemble.Agent {
	t.Helper()
	must(t, rig.WriteFiles(filepath.Join(dir, "repo"), edit))
	p.resetHome(t, dir)
	after := p.predict(t, dir)
	if hash, request := after.Hash() != before.Hash(), requestChanged(); hash != request {
		t.Errorf("after the edit %.300q, the hash changed: %t; the request changed: %t", edit, hash, request)
	}
	return after
}
