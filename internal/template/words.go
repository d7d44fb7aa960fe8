package template

import (
	"slices"
	"strings"
)

// Words splits a name in any case convention into lower-case words.
func Words(name string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		ended := i == len(name) || name[i]|0x20-'a' >= 26 && name[i]-'0' >= 10
		if !ended && (i == 0 || name[i]-'A' >= 26 || name[i-1]-'a' >= 26) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; ended {
			start++
		}
	}
	return words
}

// HasWord reports whether one of a name's words is among the given lower-case ones.
func HasWord(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(w string) bool { return slices.Contains(words, w) })
}

// among reports whether the word is in a list that is separated by spaces.
func among(word, list string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

// AnyAmong reports whether one of the words is in a list that is separated by spaces.
func AnyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return among(w, list) })
}

// madeOf reports whether a name has one of the core words, and otherwise only fillers.
func madeOf(words []string, core, fillers string) bool {
	return AnyAmong(words, core) && !slices.ContainsFunc(words, func(w string) bool { return !among(w, core) && !among(w, fillers) })
}
