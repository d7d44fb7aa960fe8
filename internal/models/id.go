package models

import (
	"slices"
	"strings"
)

// A reference is a model id reduced to the catalogue's spelling.
type reference struct {
	name    string
	bedrock bool
}

var claudeTiers = []string{"haiku", "sonnet", "opus", "opusplan", "fable", "mythos"}

// parseID picks the model's name out of what routers and clouds put around it,
// as in "bedrock:us.anthropic.claude-opus-4-6-v1:0". An id of no known family
// is kept whole.
func parseID(id string) reference {
	id = strings.ToLower(strings.TrimSpace(id))
	bedrock := strings.Contains(id, "bedrock") || strings.Contains(id, "anthropic.claude")
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return strings.ContainsRune("/:@[(", r) }) {
		ref := reference{canonicalName(part), bedrock}
		if slices.ContainsFunc(table(), func(r row) bool { return r.matches(ref) }) {
			return ref
		}
	}
	return reference{name: id}
}

func canonicalName(s string) string {
	s = strings.ReplaceAll(strings.TrimSpace(s), " ", "-")
	if _, name, ok := strings.Cut(s, "anthropic."); ok {
		s = name
	}
	words := trimRelease(strings.Split(s, "-"))
	if words[0] == "claude" || slices.Contains(claudeTiers, words[0]) {
		return claudeName(words)
	}
	return strings.Join(words, "-")
}

// trimRelease drops the words that pin a release: "latest", "v1" and dates.
func trimRelease(words []string) []string {
	for n := len(words); n > 1; n = len(words) {
		switch last := words[n-1]; {
		case last == "latest", last == "v1", last == "v2", isDigits(last, 8):
			words = words[:n-1]
		case n > 3 && isDigits(words[n-3], 4) && isDigits(words[n-2], 2) && isDigits(last, 2):
			words = words[:n-3]
		default:
			return words
		}
	}
	return words
}

func isDigits(s string, n int) bool {
	return len(s) == n && strings.Trim(s, "0123456789") == ""
}

// claudeName writes the tier before the version, and the version with dashes:
// "claude-3.5-haiku" becomes "claude-haiku-3-5", and "sonnet" "claude-sonnet".
func claudeName(words []string) string {
	name := []string{"claude"}
	for _, w := range words {
		if slices.Contains(claudeTiers, w) {
			name = slices.Insert(name, 1, w)
		} else if w != "claude" {
			name = append(name, strings.ReplaceAll(w, ".", "-"))
		}
	}
	return strings.TrimSuffix(strings.Join(name, "-"), "-0")
}
