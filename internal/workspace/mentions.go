package workspace

import (
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/internal/text"
)

// IsSource reports whether the file is code in a language that ctxls reads.
func IsSource(name string) bool {
	switch path.Ext(name) {
	case ".py", ".go", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

// A wordIndex finds the source files that hold an identifier. An answer depends
// on no one file, so it outlives every edit that does not change it.
type wordIndex struct {
	files []indexedFile // sorted by name

	mu      sync.Mutex
	answers map[Search]*answer
}

// A Search picks among the source files that hold an identifier. It must be comparable.
type Search interface {
	Word() string
	// Under is how the path of every match starts.
	Under() string
	// Matches must be false for a text without the word.
	Matches(name, text string) bool
}

type answer struct {
	cell  *cell
	hash  uint64 // of the word
	names []string
}

// A mention is a search for an identifier, however it is used.
type mention string

func (m mention) Word() string { return string(m) }

func (mention) Under() string { return "" }

func (m mention) Matches(_, source string) bool {
	return HasWord(source, string(m), func(int) bool { return true })
}

type indexedFile struct {
	name, text string
	filter     wordFilter
}

type (
	indexKey  struct{}
	filterKey string
)

// Mentions lists, sorted, the source files among [View.Files] that hold the identifier.
func (v *View) Mentions(word string) []string { return v.Find(mention(word)) }

// Find lists, sorted, the source files among [View.Files] that a search picks.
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

// add keeps the first of two racing answers, since only that one will be expired.
func (index *wordIndex) add(s Search) *answer {
	found := &answer{cell: &cell{}, hash: hashWord(s.Word())}
	under := s.Under()
	for i, _ := index.locate(under); i < len(index.files) && strings.HasPrefix(index.files[i].name, under); i++ {
		if index.files[i].matches(s, found.hash) {
			found.names = append(found.names, index.files[i].name)
		}
	}
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.answers[s] == nil {
		index.answers[s] = found
	}
	return index.answers[s]
}

func (index *wordIndex) locate(name string) (int, bool) {
	return slices.BinarySearchFunc(index.files, name, func(f indexedFile, name string) int { return strings.Compare(f.name, name) })
}

func buildIndex(v *View) *wordIndex {
	names := slices.DeleteFunc(slices.Clone(v.Files()), func(name string) bool { return !IsSource(name) })
	untracked := &View{w: v.w} // updateIndex follows the changes to these files
	return &wordIndex{files: Map(untracked, names, indexFile), answers: map[Search]*answer{}}
}

func indexFile(v *View, name string) indexedFile {
	return Memo(v, filterKey(name), func(v *View) indexedFile {
		text := ""
		if file, err := v.Read(name); err == nil {
			text = file.Text
		}
		return indexedFile{name, text, newWordFilter(text)}
	})
}

// updateIndex expires just the answers that the changed files alter.
func (w *Workspace) updateIndex() {
	defer clear(w.changed)
	e := w.entries[indexKey{}]
	if e == nil || !e.fresh(w.revision) {
		return
	}
	index := e.value.(*wordIndex)
	for name := range w.changed {
		i, found := index.locate(name)
		if !found {
			continue
		}
		index.files[i] = indexFile(&View{w: w}, name)
		for s, found := range index.answers {
			_, held := slices.BinarySearch(found.names, name)
			if held != index.files[i].matches(s, found.hash) {
				delete(index.answers, s)
				w.expire(found.cell)
			}
		}
	}
}

func (f *indexedFile) matches(s Search, hash uint64) bool {
	return f.filter.mayHold(hash) && s.Matches(f.name, f.text)
}

// HasWord reports whether an identifier stands in a text at an offset that passes the test.
func HasWord(source, word string, test func(start int) bool) bool {
	for from := 0; word != ""; {
		i := text.Index(source[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !IsWordByte(source[start-1])) && (end == len(source) || !IsWordByte(source[end])) && test(start) {
			return true
		}
		from = end
	}
	return false
}

// A wordFilter is a Bloom filter of the identifiers in a text.
type wordFilter []uint64

const wordPrime = 0x9E3779B97F4A7C15

func newWordFilter(text string) wordFilter {
	filter := make(wordFilter, 1<<bits.Len(uint(len(text)/128)))
	var hash uint64
	for i := range len(text) + 1 {
		if i < len(text) && IsWordByte(text[i]) {
			hash = (hash + uint64(text[i])) * wordPrime
		} else if hash != 0 {
			slot, mask := filter.place(hash)
			filter[slot] |= mask
			hash = 0
		}
	}
	return filter
}

func hashWord(word string) (hash uint64) {
	for i := range len(word) {
		hash = (hash + uint64(word[i])) * wordPrime
	}
	return hash
}

func (f wordFilter) place(hash uint64) (slot int, mask uint64) {
	return int(hash>>24) & (len(f) - 1), 1<<(hash>>58) | 1<<(hash>>52&63)
}

func (f wordFilter) mayHold(hash uint64) bool {
	slot, mask := f.place(hash)
	return f[slot]&mask == mask
}

// IsWordByte reports whether a byte can be part of an identifier.
func IsWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}
