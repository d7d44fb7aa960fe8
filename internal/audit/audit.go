package audit

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/models"
)

// Options adjust an audit.
type Options struct {
	Catalog *models.Catalog
	// Root is the project. Logs inside it are named relative to it.
	Root string
	// IdleTurns is how many turns without a call a standby tool stays loaded.
	IdleTurns int
	// Core is the core set to replay. If empty, the best one is searched for.
	Core []string
	// Progress, if set, is given every byte that is read.
	Progress io.Writer
}

// An auditor adds logs to a report.
type auditor struct {
	Options
	report  *Report
	seen    logs.IDSet
	tariffs map[string]*tariff
	models  map[string]*ModelTotals
	tools   map[logs.Format]*toolLedger
	// longTTLGain is what the long cache lifetime would have saved.
	longTTLGain Cost
}

// Run audits the logs. It holds no more of one in memory than a few lines.
func Run(set *logs.Set, options Options) (*Report, error) {
	a := auditor{
		Options: options,
		report:  &Report{Misses: []Miss{}, LargeReads: []*LargeRead{}, Passed: append([]string{}, set.Passed...)},
		tariffs: map[string]*tariff{}, models: map[string]*ModelTotals{}, tools: map[logs.Format]*toolLedger{},
	}
	a.report.Skipped.Unknown = map[string]int{}
	for _, log := range set.Logs {
		if err := a.read(log); err != nil {
			return nil, err
		}
	}
	return a.report, a.finish()
}

func (a *auditor) read(log *logs.Log) error {
	file, err := log.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if a.tools[log.Format] == nil {
		a.tools[log.Format] = newToolLedger(log.Format)
	}
	pass := logPass{
		auditor: a, tools: a.tools[log.Format], threads: map[int]*conversation{},
		totals: &LogTotals{Log: a.name(log.Path), Format: log.Format, Start: log.Start},
	}
	err = log.Read(io.TeeReader(file, cmp.Or(a.Progress, io.Discard)), a.Catalog, &a.report.Skipped, pass.turn)
	for _, id := range slices.Sorted(maps.Keys(pass.threads)) {
		pass.threads[id].settleReads(0)
	}
	a.report.Logs = append(a.report.Logs, pass.totals)
	a.report.add(pass.totals.Totals)
	return err
}

func (a *auditor) name(path string) string {
	abs, _ := filepath.Abs(path)
	if rel, err := filepath.Rel(a.Root, abs); err == nil && path != logs.Stdin && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

func (a *auditor) tariff(id string) *tariff {
	if a.tariffs[id] == nil {
		model, _ := a.Catalog.Lookup(cmp.Or(id, "(unknown)"))
		a.tariffs[id] = newTariff(model)
		if a.models[model.ID] == nil {
			a.models[model.ID] = &ModelTotals{Model: model.ID}
		}
	}
	return a.tariffs[id]
}

func (a *auditor) finish() error {
	r := a.report
	rest := r.Misses
	for _, log := range r.Logs {
		log.misses, rest = rest[:log.Missed], rest[log.Missed:]
	}
	r.Causes = causeTotals(r.Misses)
	r.Models = []*ModelTotals{}
	for _, m := range a.models {
		if m.Usage != (Usage{}) {
			r.Models = append(r.Models, m)
		}
	}
	slices.SortFunc(r.Models, func(a, b *ModelTotals) int { return cmp.Or(costliest(a.Cost, b.Cost), cmp.Compare(a.Model, b.Model)) })
	slices.SortStableFunc(r.LargeReads, func(a, b *LargeRead) int { return costliest(a.Cost(), b.Cost()) })
	r.Tools = []*ToolUse{}
	for _, format := range slices.Sorted(maps.Keys(a.tools)) {
		if use := a.tools[format].summarise(a.IdleTurns, a.Core); len(use.Tools) > 0 {
			r.Tools = append(r.Tools, use)
		}
	}
	r.Advice = advise(r, a.longTTLGain)
	for _, name := range a.Core {
		if !slices.ContainsFunc(r.Tools, func(use *ToolUse) bool { return use.has(name) }) {
			return fmt.Errorf("the logs have no tool named %q for the core set", name)
		}
	}
	return nil
}

func causeTotals(misses []Miss) []*CauseTotal {
	totals := []*CauseTotal{}
	for _, m := range misses {
		i := slices.IndexFunc(totals, func(t *CauseTotal) bool { return t.Cause == m.Cause })
		if i < 0 {
			i, totals = len(totals), append(totals, &CauseTotal{Cause: m.Cause})
		}
		totals[i].add(m)
	}
	slices.SortStableFunc(totals, func(a, b *CauseTotal) int { return costliest(a.Cost, b.Cost) })
	return totals
}

func (t *CauseTotal) add(m Miss) {
	t.Misses++
	t.Tokens += m.Tokens
	t.Cost = t.Cost.plus(m.Cost)
}
