package workspace

import (
	"math/bits"
	"path"
	"slices"
	"strings"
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

// A wordIndex finds the source files that hold an identifier. An answer depends
// on no one file, so it outlives every edit that does not change it.
type wordIndex struct {
	files []indexedFile // sorted by name

	mu      sync.Mutex
	answers map[string]*entry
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
func (v *View) Mentions(word string) []string {
	index := Memo(v, indexKey{}, buildIndex)
	index.mu.Lock()
	defer index.mu.Unlock()
	answer := index.answers[word]
	if answer == nil {
		var names []string
		hash := hashWord(word)
		for i := range index.files {
			if index.files[i].holds(word, hash) {
				names = append(names, index.files[i].name)
			}
		}
		answer = &entry{&cell{}, names}
		index.answers[word] = answer
	}
	v.depend(answer.cell)
	return answer.value.([]string)
}

func buildIndex(v *View) *wordIndex {
	names := slices.DeleteFunc(slices.Clone(v.Files()), func(name string) bool { return !IsSource(name) })
	untracked := &View{w: v.w} // updateIndex follows the changes to these files
	return &wordIndex{files: Map(untracked, names, indexFile), answers: map[string]*entry{}}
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
		i, found := slices.BinarySearchFunc(index.files, name, func(f indexedFile, name string) int { return strings.Compare(f.name, name) })
		if !found {
			continue
		}
		index.files[i] = indexFile(&View{w: w}, name)
		for word, answer := range index.answers {
			_, held := slices.BinarySearch(answer.value.([]string), name)
			if held != index.files[i].holds(word, hashWord(word)) {
				delete(index.answers, word)
				w.expire(answer.cell)
			}
		}
	}
}

func (f *indexedFile) holds(word string, hash uint64) bool {
	if word == "" || !f.filter.mayHold(hash) {
		return false
	}
	for from := 0; ; {
		i := strings.Index(f.text[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !IsWordByte(f.text[start-1])) && (end == len(f.text) || !IsWordByte(f.text[end])) {
			return true
		}
		from = end
	}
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
