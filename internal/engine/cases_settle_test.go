package engine_test

import (
	"maps"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/fix"
)

func forEachCase(t *testing.T, test func(*testing.T, project)) {
	names, _ := filepath.Glob("testdata/cases/*/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, _ := loadCase(t, archive)
			test(t, files)
		})
	}
}

func hashes(r *engine.Result) map[string]assemble.Hash {
	byName := map[string]assemble.Hash{}
	for _, a := range r.Agents {
		byName[a.Name] = a.Hash()
	}
	return byName
}

func TestIgnoringChangesNoHash(t *testing.T) {
	forEachCase(t, func(t *testing.T, files project) {
		before := files.check()
		for _, f := range before.Findings {
			ignored, faults := applyFix(files, before.IgnoreFix(f))
			after := ignored.check()
			if faults != nil || len(after.Findings) >= len(before.Findings) || len(after.Problems) != len(before.Problems) {
				t.Errorf("ignoring %s at %s: %v\n%s", f.Rule, place(before, f.Path, f.Start), faults, outline(after))
			}
			if !maps.Equal(hashes(before), hashes(after)) {
				t.Errorf("ignoring %s at %s changed a hash", f.Rule, place(before, f.Path, f.Start))
			}
		}
	})
}

func TestSettlingLeavesNoFixAndRestoresBuffers(t *testing.T) {
	forEachCase(t, func(t *testing.T, files project) {
		e := files.open()
		before := e.Check(engine.Query{})
		if len(before.Findings) > 0 { // as if it were open in an editor
			e.SetBuffer(before.Findings[0].Path, files[before.Findings[0].Path])
		}
		outcome := fix.Settle(e, engine.Query{}, fix.Options{Unsafe: true})
		if got := outline(e.Check(engine.Query{})); got != outline(before) {
			t.Errorf("the workspace is left with\n%s", got)
		}
		fixed := maps.Clone(files)
		for _, c := range outcome.Changes {
			fixed[c.File.Path] = c.After()
		}
		after := fixed.check()
		if outline(after) != outline(outcome.Result) || len(after.Problems) > len(before.Problems) {
			t.Errorf("a fresh check gives\n%s%v", outline(after), after.Problems)
		}
		for _, f := range after.Findings {
			if len(f.Fixes) > 0 {
				t.Errorf("%s at %s still offers %q", f.Rule, place(after, f.Path, f.Start), f.Fixes[0].Title)
			}
		}
	})
}
