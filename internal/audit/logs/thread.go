package logs

import (
	"cmp"
	"hash/maphash"
	"time"
)

// A thread gathers the turns of one conversation from records that each tell
// a part of one.
type thread struct {
	// next collects what is known of the coming turn.
	next Turn
	// open is the turn whose reply is still being logged.
	open *Turn
	// called maps the id of each unanswered call to its tool.
	called map[string]string
	emit   func(*Turn)
}

func newThread(id int, emit func(*Turn)) *thread {
	return &thread{next: Turn{Thread: id, After: id}, called: map[string]string{}, emit: emit}
}

// begin ends the open turn and starts the next, which was sent no later than at.
func (th *thread) begin(at time.Time) *Turn {
	th.end()
	turn := th.next
	if turn.Time.IsZero() {
		turn.Time = at
	}
	th.open = &turn
	th.next.Time, th.next.History, th.next.Results = time.Time{}, Kept, nil
	return th.open
}

// end emits the open turn.
func (th *thread) end() {
	turn := th.open
	if turn == nil {
		return
	}
	if turn.Prompt() == 0 {
		th.abandon()
		turn.Results = nil
	}
	th.open = nil
	th.emit(turn)
}

// abandon drops the open turn, which never reached the cache. What was new in
// it is still new in the next.
func (th *thread) abandon() {
	if th.open != nil {
		th.mark(th.open.History)
		th.next.Results = append(th.open.Results, th.next.Results...)
		th.open = nil
	}
}

func (th *thread) mark(h History) { th.next.History = max(th.next.History, h) }

func (th *thread) call(id, tool string) {
	th.open.Calls = append(th.open.Calls, tool)
	th.called[id] = tool
}

func (th *thread) answer(callID string, bytes int) {
	th.result(cmp.Or(th.called[callID], "(unknown)"), bytes)
	delete(th.called, callID)
}

func (th *thread) result(tool string, bytes int) {
	th.next.Results = append(th.next.Results, Result{tool, bytes})
}

// An IDSet remembers ids in eight bytes each. The zero IDSet is empty.
type IDSet struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// Add reports whether id is new.
func (s *IDSet) Add(id string) bool {
	if s.hashes == nil {
		s.seed, s.hashes = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	before := len(s.hashes)
	s.hashes[maphash.String(s.seed, id)] = struct{}{}
	return len(s.hashes) > before
}
