package workspace

import "slices"

// A Bulky value, such as a parsed file, is only a step towards results that are
// far smaller. Nothing may count on getting the same one from pass to pass.
type Bulky interface {
	// Bulk is about how many bytes it holds.
	Bulk() int
}

// Shed drops the bulky values that no edit of an open file would need, if they
// hold more than limit bytes, and reports whether it did. The results that were
// made from them stay cached.
func (w *Workspace) Shed(limit int) bool {
	needed := w.neededByEdits()
	var spare []any
	size := 0
	for key, e := range w.entries {
		if value, ok := e.value.(Bulky); ok && !needed[e.cell] {
			spare, size = append(spare, key), size+value.Bulk()
		}
	}
	if size <= limit {
		return false
	}
	for _, key := range spare {
		delete(w.entries, key)
	}
	return true
}

// neededByEdits is what was read by the values that an edit would expire.
func (w *Workspace) neededByEdits() map[*cell]bool {
	expires := map[*cell]bool{}
	for name := range w.buffers {
		if e := w.entries[fileKey(name)]; e != nil {
			expires[e.cell] = true
		}
	}
	var visit func(*cell) bool
	visit = func(c *cell) bool {
		if _, known := expires[c]; !known && len(c.deps) > 0 {
			expires[c] = slices.ContainsFunc(c.deps, visit)
		}
		return expires[c]
	}
	needed := map[*cell]bool{}
	for _, e := range w.entries {
		if visit(e.cell) {
			for _, dep := range e.deps {
				needed[dep] = true
			}
		}
	}
	return needed
}
