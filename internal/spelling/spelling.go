// Package spelling explains a mistyped name.
package spelling

import (
	"fmt"
	"slices"
	"strings"
)

// maxListed is how many names a message may list.
const maxListed = 20

// Check returns nil if word is known. Otherwise the error suggests the nearest
// known word, or lists them. kind says what the word is, such as "rule".
func Check(kind, word string, known []string) error {
	if slices.Contains(known, word) {
		return nil
	}
	if nearest := nearest(strings.ToLower(word), known); nearest != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, word, nearest)
	}
	if len(known) == 0 || len(known) > maxListed {
		return fmt.Errorf("unknown %s %q", kind, word)
	}
	return fmt.Errorf("unknown %s %q; expected one of %s", kind, word, strings.Join(known, ", "))
}

func nearest(word string, known []string) string {
	best, least := "", min(len(word)/2, 3)+1
	for _, candidate := range known {
		d := distance(word, candidate)
		if len(word) >= 4 && strings.HasPrefix(candidate, word) {
			d = 1
		}
		if d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance is the Levenshtein distance in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
