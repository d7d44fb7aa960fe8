package tokens

import (
	"hash/maphash"
	"strings"
	"sync"
)

const (
	// shortText is the size below which counting is about as quick as a look-up.
	shortText = 64
	// minChunk and anchorOdds make a chunk some 1 to 2 KB of Markdown.
	minChunk   = 512
	anchorOdds = 16
	// generationSize bounds a memo to about 2 MB, enough for 40 MB of text.
	generationSize = 1 << 15
)

// count cuts text into chunks and remembers the count of each. The cuts depend
// only on the text near them, so an edit leaves most chunks as they were.
func (t *tokenizer) count(text string) int {
	if len(text) < shortText {
		return t.countAll(text)
	}
	n := 0
	for text != "" {
		end := chunkEnd(text)
		n += t.memo.get(text[:end], t.countAll)
		if text = text[end:]; t.freeGap && text != "" {
			text = text[1:]
		}
	}
	return n
}

// chunkEnd returns the offset of a space between two ASCII letters, or len(s).
// Every tokenizer here counts the two sides of such a gap independently.
func chunkEnd(s string) int {
	i := minChunk
	for anchored := false; !anchored; {
		if i >= len(s) {
			return len(s)
		}
		n := strings.IndexByte(s[i:], '\n')
		if n < 0 {
			return len(s)
		}
		i += n + 1
		var h uint32
		for _, c := range []byte(s[i-8 : i]) {
			h = (h + uint32(c)) * 0x9e3779b1
		}
		anchored = (h>>16)%anchorOdds == 0
	}
	for ; i+1 < len(s); i++ {
		if s[i] == ' ' && isLetter(s[i-1]) && isLetter(s[i+1]) {
			return i
		}
	}
	return len(s)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// A memo maps the 64-bit hashes of texts to their counts, and keeps no text.
// When the recent generation is full, it replaces the older one.
type memo struct {
	mu            sync.Mutex
	recent, older map[uint64]int
}

var seed = maphash.MakeSeed()

func (m *memo) get(text string, count func(string) int) int {
	key := maphash.String(seed, text)
	m.mu.Lock()
	n, isRecent := m.recent[key]
	old, isOlder := m.older[key]
	m.mu.Unlock()
	switch {
	case isRecent:
		return n
	case isOlder:
		n = old
	default:
		n = count(text)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.recent == nil || len(m.recent) >= generationSize {
		m.recent, m.older = map[uint64]int{}, m.recent
	}
	m.recent[key] = n
	return n
}
