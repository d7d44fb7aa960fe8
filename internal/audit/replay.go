package audit

import "slices"

// A Replay compares the logged runs with the same runs under a standby policy:
// core tools are always loaded, and any other is loaded for the turn that calls
// it and dropped after IdleTurns turns without a call.
type Replay struct {
	IdleTurns int      `json:"idle_turns"`
	Core      []string `json:"core"`
	Standby   []string `json:"standby"`
	Turns     int      `json:"turns"`
	// Switches counts the turns on which the loaded tools change.
	Switches int `json:"switches"`
	// SavedTokens are schema tokens that are no longer sent.
	SavedTokens int  `json:"saved_tokens"`
	Saved       Cost `json:"saved"`
	// RewrittenTokens were read from the cache, and a switch has them written.
	RewrittenTokens int  `json:"rewritten_tokens"`
	Rewritten       Cost `json:"rewritten"`
	// Saving is Saved less Rewritten. It may be negative.
	Saving Cost `json:"saving"`
	// Share is Saving as a part of what the turns' input cost, and nil if a
	// model has no price.
	Share *float64 `json:"share"`
}

// bestReplay replays the given core set or, without one, searches for the best.
// The tools are most called first.
func bestReplay(traces []*trace, tools []*Tool, idleTurns int, core []string) *Replay {
	standby := make([]bool, len(tools))
	var candidates []*Tool
	for _, tool := range slices.Backward(tools) {
		switch {
		case tool.TurnsLoaded == 0:
		case len(core) > 0:
			standby[tool.id] = !slices.Contains(core, tool.Name)
		case tool.turnsCalled == 0:
			standby[tool.id] = true // it can only save
		default:
			candidates = append(candidates, tool)
		}
	}
	// The most called tool stays, since an agent needs one to start with.
	candidates = candidates[:max(0, len(candidates)-1)]
	best := replay(traces, standby, idleTurns)
	// Move each tool to standby, least called first, if that saves more.
	var leastBad *Tool
	var leastLoss *Replay
	for _, tool := range candidates {
		standby[tool.id] = true
		trial := replay(traces, standby, idleTurns)
		if trial.Saving.weight() > best.Saving.weight() {
			best = trial
			continue
		}
		standby[tool.id] = false
		if leastLoss == nil || trial.Saving.weight() > leastLoss.Saving.weight() {
			leastBad, leastLoss = tool, trial
		}
	}
	// If nothing pays, show what the least costly choice would lose.
	if leastLoss != nil && !slices.Contains(standby, true) {
		standby[leastBad.id], best = true, leastLoss
	}
	for _, tool := range tools {
		if standby[tool.id] {
			best.Standby = append(best.Standby, tool.Name)
		} else if tool.TurnsLoaded > 0 {
			best.Core = append(best.Core, tool.Name)
		}
	}
	return best
}

// A loadedTool is a standby tool with the turn of its latest call.
type loadedTool struct {
	id     int32
	called int
}

func replay(traces []*trace, standby []bool, idleTurns int) *Replay {
	r := &Replay{IdleTurns: idleTurns, Core: []string{}, Standby: []string{}}
	var baseline Cost
	var current *loadout
	var standbyTokens int
	var loaded []loadedTool
	for _, t := range traces {
		loaded = loaded[:0]
		for turn := range t.steps {
			s := &t.steps[turn]
			if s.loadout != current {
				current, standbyTokens = s.loadout, s.loadout.sum(standby)
			}
			var switched bool
			loaded, switched = advance(loaded, s, standby, turn, idleTurns)
			absent := standbyTokens
			for _, tool := range loaded {
				absent -= s.loadout.of(tool.id)
			}
			r.add(s, absent, switched && turn > 0)
			baseline = baseline.plus(s.cost)
		}
	}
	r.Saving = r.Saved.minus(r.Rewritten)
	if baseline.nominal == 0 && baseline.dollars > 0 {
		r.Share = new(r.Saving.dollars / baseline.dollars)
	}
	return r
}

func (l *loadout) sum(chosen []bool) int {
	total := 0
	for id, size := range l.tokens {
		if chosen[id] {
			total += int(size)
		}
	}
	return total
}

// advance loads the standby tools that the turn calls, and drops the idle ones.
func advance(loaded []loadedTool, s *step, standby []bool, turn, idleTurns int) (_ []loadedTool, switched bool) {
	for _, id := range s.called {
		if i := slices.IndexFunc(loaded, func(t loadedTool) bool { return t.id == id }); i >= 0 {
			loaded[i].called = turn
		} else if standby[id] && s.loadout.of(id) > 0 {
			loaded, switched = append(loaded, loadedTool{id, turn}), true
		}
	}
	kept := slices.DeleteFunc(loaded, func(t loadedTool) bool { return turn-t.called > idleTurns })
	return kept, switched || len(kept) < len(loaded)
}

// add counts a turn that goes without so many tokens of schemas.
func (r *Replay) add(s *step, absent int, switched bool) {
	paid, write := s.rates()
	r.Turns++
	r.SavedTokens += absent
	r.Saved = r.Saved.plus(paid.times(absent))
	if switched {
		// Tools lead the prefix, so all that the turn read has to be written.
		rewritten := max(0, s.read-absent)
		r.Switches++
		r.RewrittenTokens += rewritten
		r.Rewritten = r.Rewritten.plus(write.minus(s.model.read).times(rewritten))
	}
}
