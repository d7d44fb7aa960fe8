package preview

import (
	"fmt"
	"strings"
	"testing"
)

func TestOutline(t *testing.T) {
	for text, want := range map[string]string{
		"# A\n## B ##\nb\n# C#\n":            "1 A 0-14, 2 B 4-14, 1 C# 14-19",
		"A\r\n===\r\ntext\r\n\r\nB\r\n-\r\n": "1 A 0-22, 2 B 16-22",
		"````\n```\n# no\n````\n# A":         "1 A 19-22",
		"<!--\n# no\n-->\n#no\n    # no\n":   "",
		"- item\nmore\n---\n\ntext\n\n---\n": "",
		"```code``` inline\n# A\n####### no": "1 A 18-32",
	} {
		var got []string
		for _, s := range outline(text, 0) {
			got = append(got, fmt.Sprintf("%d %s %d-%d", s.level, s.title, s.start, s.end))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzOutline(f *testing.F) {
	f.Add("# A\n```\n# B\n```\nC\n---\n<!--\n-->\n## ##")
	f.Fuzz(func(t *testing.T, text string) {
		previous := -1
		for _, s := range outline(text, 0) {
			if s.start <= previous || s.end <= s.start || s.end > len(text) {
				t.Fatalf("section %+v after %d in %d bytes", s, previous, len(text))
			}
			previous = s.start
		}
	})
}
