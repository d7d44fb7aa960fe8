package workspace

import (
	"iter"
	"math/bits"

	"github.com/ctxls/ctxls/internal/text"
)

// IsWordByte reports whether a byte can be part of an identifier.
func IsWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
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

// filesPerTable keeps a table within the processor's cache while it is built.
const filesPerTable = 256

// A wordTable is a hash table from each identifier to the files that hold it.
type wordTable struct {
	files []*File
	// heads has the latest posting of each bucket. Index 0 ends a chain.
	heads    []uint32
	postings []posting
}

type posting struct {
	previous  uint32
	file, tag uint16
}

func newWordTable(files []*File) *wordTable {
	size := 0
	for _, f := range files {
		size += len(f.Text)
	}
	t := &wordTable{files, make([]uint32, 1<<bits.Len(uint(size/128))), make([]posting, 1, 1+size/32)}
	for i, f := range files {
		var hash uint64
		for at := range len(f.Text) + 1 {
			if at < len(f.Text) && IsWordByte(f.Text[at]) {
				hash = extendHash(hash, f.Text[at])
			} else if hash != 0 {
				t.add(uint16(i), hash)
				hash = 0
			}
		}
	}
	return t
}

func extendHash(hash uint64, c byte) uint64 { return (hash + uint64(c)) * 0x9E3779B97F4A7C15 }

// hashWord takes the first run of word bytes, as a table has "$ask" under "ask".
func hashWord(word string) (hash uint64) {
	for i := range len(word) {
		if IsWordByte(word[i]) {
			hash = extendHash(hash, word[i])
		} else if hash != 0 {
			break
		}
	}
	return hash
}

func (t *wordTable) place(hash uint64) (head *uint32, tag uint16) {
	return &t.heads[int(hash>>24)&(len(t.heads)-1)], uint16(hash >> 48)
}

func (t *wordTable) add(file uint16, hash uint64) {
	head, tag := t.place(hash)
	for i := *head; i != 0 && t.postings[i].file == file; i = t.postings[i].previous {
		if t.postings[i].tag == tag {
			return
		}
	}
	t.postings = append(t.postings, posting{*head, file, tag})
	*head = uint32(len(t.postings) - 1)
}

// holders yields each file that holds the word with this hash, and rarely another.
func (t *wordTable) holders(hash uint64) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		head, tag := t.place(hash)
		for i := *head; i != 0; i = t.postings[i].previous {
			if p := t.postings[i]; p.tag == tag && !yield(t.files[p.file]) {
				return
			}
		}
	}
}
