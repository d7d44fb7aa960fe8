package text

import "strings"

// commonBytes are the bytes that code and English use most, the most used first.
const commonBytes = " et\trnsaoi\nlcdup.m_,f()g\"h:=y/b"

// Index is [strings.Index] for scanning whole files. That one stops at every copy
// of the word's first byte; this one stops only at its rarest.
func Index(s, word string) int {
	if len(s) < 256 || len(word) < 2 {
		return strings.Index(s, word)
	}
	rare := rarestByte(word)
	for from := rare; from < len(s); {
		i := strings.IndexByte(s[from:], word[rare])
		if i < 0 {
			break
		}
		if start := from + i - rare; strings.HasPrefix(s[start:], word) {
			return start
		}
		from += i + 1
	}
	return -1
}

// Contains is [strings.Contains] by way of [Index].
func Contains(s, word string) bool { return Index(s, word) >= 0 }

func rarestByte(word string) (at int) {
	best := -1
	for i := range len(word) {
		rank := strings.IndexByte(commonBytes, word[i])
		if rank < 0 {
			return i
		}
		if rank > best {
			at, best = i, rank
		}
	}
	return at
}
