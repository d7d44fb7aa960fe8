package engine

import (
	"cmp"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/suppress"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A digest is one set's share of a result, with the settings applied.
type digest struct {
	key      digestKey
	agents   []*assemble.Agent
	findings []rules.Finding
	problems []facts.Problem
	files    fileTable
	marks    map[string]*suppress.Marks // of the files that findings pass through
	// lastPass is the engine's own note, and no part of a result.
	lastPass int
}

type digestKey struct {
	set      *facts.Set
	settings *settings
	model    string
	judge    bool
}

func digestOf(v *workspace.View, key digestKey) *digest {
	return workspace.Memo(v, key, func(v *workspace.View) *digest {
		cfg := key.settings.config
		set := *key.set
		set.Agents = withModel(set.Agents, key.model, cfg.Model)
		d := &digest{key: key, files: fileTable{}, marks: map[string]*suppress.Marks{}}
		for _, a := range set.Agents {
			if !cfg.Excludes(a.Span.Path) {
				d.agents = append(d.agents, a)
			}
		}
		for _, p := range set.Problems {
			if !cfg.Excludes(p.Path) {
				d.problems = append(d.problems, p)
			}
		}
		if key.judge {
			d.judge(v, &set)
		}
		d.files.addAll(v, d)
		return d
	})
}

// withModel copies the agents whose model changes, since a set is shared.
func withModel(agents []*assemble.Agent, override, fallback string) []*assemble.Agent {
	agents = slices.Clone(agents)
	for i, a := range agents {
		if model := cmp.Or(override, a.Model, fallback); model != a.Model {
			changed := *a
			changed.Model = model
			agents[i] = &changed
		}
	}
	return agents
}

func (d *digest) judge(v *workspace.View, set *facts.Set) {
	defer contain(&d.problems, "running the rules")
	cfg := d.key.settings.config
	for _, f := range rules.Check(v, set, rules.Env{Config: cfg, Models: d.key.settings.models}) {
		if level := cfg.Level(f.Rule, f.Path); level != "" {
			f.Severity = rules.ParseSeverity(string(level))
		}
		if f.Severity == 0 || cfg.Excludes(f.Path) {
			continue
		}
		d.findings = append(d.findings, f)
		for _, span := range f.Spans() {
			if marks := marksOf(v, span.Path, cfg); marks != nil {
				d.marks[span.Path] = marks
			}
		}
	}
}

type marksKey struct {
	name   string
	config *config.Config
}

func marksOf(v *workspace.View, name string, cfg *config.Config) *suppress.Marks {
	return workspace.Memo(v, marksKey{name, cfg}, func(v *workspace.View) *suppress.Marks {
		file, err := v.Read(name)
		if err != nil {
			file = &workspace.File{Path: name}
		}
		return suppress.Scan(file, cfg)
	})
}
