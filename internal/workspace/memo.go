package workspace

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A View reads a workspace and records what it read. It belongs to one
// goroutine; [Map] gives each worker its own.
type View struct {
	w    *Workspace
	deps []*cell
}

// A cell tracks whether one cached value is still true.
type cell struct {
	deps    []*cell
	stale   atomic.Bool
	checked atomic.Uint64 // the last revision at which it was found fresh
}

type entry struct {
	*cell
	value any
}

// View starts a pass over the workspace as it now stands.
func (w *Workspace) View() *View {
	w.updateListing()
	w.updateIndex()
	w.sweep()
	return &View{w: w}
}

// untracked is a view whose reads nothing depends on.
func (v *View) untracked() *View { return &View{w: v.w} }

// Root is the absolute path of the project.
func (v *View) Root() string { return v.w.root }

// Abs turns a workspace path into the operating system's absolute path.
func (v *View) Abs(name string) string { return v.w.Abs(name) }

// Memo returns the value cached under key, and computes it if anything that it
// read or looked for has changed. The key must be comparable, of a type private
// to the caller, and hold every input that is not read through the view. compute
// must read only through the view that it is given. The value is shared, so
// nobody may change it.
func Memo[T any](v *View, key any, compute func(*View) T) T {
	w := v.w
	w.mu.Lock()
	e := w.entries[key]
	w.mu.Unlock()
	if e == nil || !e.fresh(w.revision) {
		inner := &View{w: w}
		value := compute(inner)
		e = w.store(key, e, &entry{&cell{deps: inner.deps}, value})
	}
	v.depend(e.cell)
	value, _ := e.value.(T)
	return value
}

// CostlyMemo is [Memo] for a value that goroutines often want at the same moment.
// One computes it while the others wait, so compute must not ask for its own key.
func CostlyMemo[T any](v *View, key any, compute func(*View) T) T {
	turn, ok := v.w.turns.Load(key)
	if !ok {
		turn, _ = v.w.turns.LoadOrStore(key, new(sync.Mutex))
	}
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	return Memo(v, key, compute)
}

// store keeps the first of two racing results, so that all callers share one.
func (w *Workspace) store(key any, old, computed *entry) *entry {
	w.mu.Lock()
	defer w.mu.Unlock()
	if current := w.entries[key]; current != old {
		return current
	}
	computed.checked.Store(w.revision)
	w.entries[key] = computed
	return computed
}

func (v *View) depend(c *cell) {
	if n := len(v.deps); n == 0 || v.deps[n-1] != c {
		v.deps = append(v.deps, c)
	}
}

func (c *cell) fresh(revision uint64) bool {
	if c.stale.Load() {
		return false
	}
	if c.checked.Load() == revision {
		return true
	}
	for _, dep := range c.deps {
		if !dep.fresh(revision) {
			c.stale.Store(true)
			return false
		}
	}
	c.checked.Store(revision)
	return true
}

// Forget drops the value cached under a key that will not be asked for again. No
// other cached value may depend on it.
func (w *Workspace) Forget(key any) { delete(w.entries, key) }

// Prune drops the cached values that nothing has used since the last change. It
// keeps what was read from disk, which is how changes are noticed.
func (w *Workspace) Prune() {
	for key, e := range w.entries {
		switch key.(type) {
		case fileKey, dirKey, linkKey:
		default:
			if e.checked.Load() != w.revision {
				delete(w.entries, key)
			}
		}
	}
}

func (w *Workspace) invalidate(key any) {
	if e := w.entries[key]; e != nil {
		delete(w.entries, key)
		w.expire(e.cell)
	}
}

func (w *Workspace) expire(c *cell) {
	c.stale.Store(true)
	w.revision++
}

// sweep drops the stale entries, seldom enough to cost each change a few looks.
func (w *Workspace) sweep() {
	const looksPerChange = 64
	if (w.revision-w.swept)*looksPerChange < uint64(max(len(w.entries), 4096)) {
		return
	}
	w.swept = w.revision
	for key, e := range w.entries {
		if !e.fresh(w.revision) {
			delete(w.entries, key)
		}
	}
}

// Map calls f on every item, on all cores, and returns the results in order. A
// panic in f is raised again in the caller.
func Map[In, Out any](v *View, items []In, f func(*View, In) Out) []Out {
	results := make([]Out, len(items))
	views := make([]View, min(runtime.GOMAXPROCS(0), len(items)))
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		workers sync.WaitGroup
	)
	work := func(view *View) {
		defer func() {
			if r := recover(); r != nil {
				failure.Store(&r)
			}
		}()
		view.w = v.w
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = f(view, items[i])
		}
	}
	for i := len(views) - 1; i > 0; i-- {
		workers.Go(func() { work(&views[i]) })
	}
	if len(views) > 0 {
		work(&views[0])
	}
	workers.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
	for i := range views {
		v.deps = append(v.deps, views[i].deps...)
	}
	return results
}
