package workspace

import (
	"path"
	"slices"
	"sync"
)

// IsSource reports whether the file is code in a language that ctxls reads.
func IsSource(name string) bool {
	switch path.Ext(name) {
	case ".py", ".go", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

// A Search picks among the source files that hold an identifier. It must be comparable.
type Search interface {
	Word() string
	// Matches must be false for a text without the word.
	Matches(name, text string) bool
}

// A mention is a search for an identifier, however it is used.
type mention string

func (m mention) Word() string { return string(m) }

func (m mention) Matches(_, source string) bool {
	return HasWord(source, string(m), func(int) bool { return true })
}

// Mentions lists, sorted, the source files among [View.Files] that hold the identifier.
func (v *View) Mentions(word string) []string { return v.Find(mention(word)) }

// Find lists, sorted, the source files among [View.Files] that a search picks. The
// answer depends on no one file, so it outlives every change that leaves it true.
func (v *View) Find(s Search) []string {
	index := CostlyMemo(v, indexKey{}, buildIndex)
	index.mu.Lock()
	found := index.answers[s]
	index.mu.Unlock()
	if found == nil {
		found = index.add(s)
	}
	v.depend(found.cell)
	return found.names
}

// maxChanged is how many files may change before the index is built anew.
const maxChanged = 256

type indexKey struct{}

type wordIndex struct {
	tables []*wordTable
	// changed has a table for each file that the others have out of date.
	changed map[string]*wordTable

	mu      sync.Mutex
	answers map[Search]*answer
}

type answer struct {
	cell  *cell
	hash  uint64 // of the word
	names []string
}

func buildIndex(v *View) *wordIndex {
	v = v.untracked() // updateIndex follows the changes
	names := slices.DeleteFunc(slices.Clone(v.Files()), func(name string) bool { return !IsSource(name) })
	tables := Map(v, slices.Collect(slices.Chunk(names, filesPerTable)), (*View).wordTable)
	return &wordIndex{tables: tables, changed: map[string]*wordTable{}, answers: map[Search]*answer{}}
}

func (v *View) wordTable(names []string) *wordTable {
	var files []*File
	for _, name := range names {
		if file, err := v.Read(name); err == nil {
			files = append(files, file)
		}
	}
	return newWordTable(files)
}

// add keeps the first of two racing answers, since only that one will be expired.
func (index *wordIndex) add(s Search) *answer {
	found := &answer{cell: &cell{}, hash: hashWord(s.Word())}
	for _, table := range index.tables {
		for f := range table.holders(found.hash) {
			if index.changed[f.Path] == nil && s.Matches(f.Path, f.Text) {
				found.names = append(found.names, f.Path)
			}
		}
	}
	for name, table := range index.changed {
		if table.matches(s, found.hash) {
			found.names = append(found.names, name)
		}
	}
	slices.Sort(found.names)
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.answers[s] == nil {
		index.answers[s] = found
	}
	return index.answers[s]
}

func (t *wordTable) matches(s Search, hash uint64) bool {
	for f := range t.holders(hash) {
		if s.Matches(f.Path, f.Text) {
			return true
		}
	}
	return false
}

// updateIndex expires just the answers that the changed files alter.
func (w *Workspace) updateIndex() {
	defer clear(w.changed)
	e := w.entries[indexKey{}]
	if e == nil {
		return
	}
	index := e.value.(*wordIndex)
	if max(len(index.changed), len(w.changed)) > maxChanged {
		w.invalidate(indexKey{})
		return
	}
	for name := range w.changed {
		table := newWordTable(nil)
		if _, listed := slices.BinarySearch(w.listed, name); listed {
			table = (&View{w: w}).wordTable([]string{name})
		}
		index.changed[name] = table
		for s, found := range index.answers {
			if _, held := slices.BinarySearch(found.names, name); held != table.matches(s, found.hash) {
				delete(index.answers, s)
				w.expire(found.cell)
			}
		}
	}
}
