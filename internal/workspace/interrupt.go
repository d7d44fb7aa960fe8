package workspace

// An Interruption is the panic by which [View.Checkpoint] ends a pass. Code that
// recovers from panics between the two must raise it again.
type Interruption struct{}

// Unless runs a pass, and reports whether it finished. It gives up at the first
// checkpoint at which stop, called from any goroutine, is true. What the pass has
// cached by then stays, so the next one goes on from there.
func (w *Workspace) Unless(stop func() bool, pass func()) (finished bool) {
	w.stop = stop
	defer func() {
		w.stop = nil
		if r := recover(); r != nil && r != (Interruption{}) {
			panic(r)
		}
	}()
	pass()
	return true
}

// Checkpoint comes before a costly piece of work, and lets [Workspace.Unless] give up.
func (v *View) Checkpoint() {
	if v.w.stop != nil && v.w.stop() {
		panic(Interruption{})
	}
}
