package harness

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/workspace"
)

// generated is Markdown made of the pieces that decide where a block ends.
func generated(seed uint64) string {
	pieces := []string{
		"\n", "\n", "\n\n", "\n\n", "\r\n", " ", "  ", "    ", "```", "```\n", "\n```\n", "````", "~~~\n", "`", "- ", "1. ", "> ", "# ",
		"<!--", "-->", "\n<!-- c -->\n", "<div>", "<pre>", "</pre>", "word", "word ", " @a.md ", "@b.md", "*",
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range 40 {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func checkSections(t *testing.T, source string) {
	t.Helper()
	file := &workspace.File{Text: source}
	whole := markupScanner{file: file}
	whole.scan(source, 0)
	if got := scanMarkup(file, 0); !reflect.DeepEqual(got, whole.markup) {
		t.Fatalf("%q\nby sections: %v\nas a whole:  %v", source, got, whole.markup)
	}
}

// checkMentions compares the scanner with a plain statement of Gemini CLI's rule.
func checkMentions(t *testing.T, source string) {
	t.Helper()
	inCode := make([]bool, len(source))
	for at := 0; at < len(source); at++ {
		for n := len(source[at:]) - len(strings.TrimLeft(source[at:], "`")); n > 0; n-- {
			if i := strings.Index(source[at+n:], source[at:at+n]); i >= 0 {
				for end := at + 2*n + i; at < end; at++ {
					inCode[at] = true
				}
				at--
				break
			}
		}
	}
	var want, got []string
	for _, word := range words.FindAllStringIndex(source, -1) {
		if text := source[word[0]:word[1]]; mentionStart.MatchString(text) && !inCode[word[0]] {
			want = append(want, text[1:])
		}
	}
	for _, m := range geminiMentions(&workspace.File{Text: source}) {
		got = append(got, m.target)
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%q: got %q, want %q", source, got, want)
	}
}

var (
	words        = regexp.MustCompile(`[^ \t\r\n]+`)
	mentionStart = regexp.MustCompile(`^@[A-Za-z./]`)
)

func TestScannersOnGeneratedMarkdown(t *testing.T) {
	for seed := range uint64(5000) {
		checkSections(t, generated(seed))
		checkMentions(t, generated(seed))
	}
}

func FuzzScanners(f *testing.F) {
	f.Add("See @a.md\n\n<!-- b -->\n\n```\n@c.md\n\nd\n```\n\n- `e @f.md`\n")
	f.Fuzz(func(t *testing.T, source string) {
		checkMentions(t, source)
		if !strings.Contains(source, "]:") { // a link definition is the one thing that spans sections
			checkSections(t, source)
		}
	})
}

func TestSectionsSplitOrdinaryProse(t *testing.T) {
	source := "# A\n\ntext\n\n```\n\nnot here\n```\n\n1. item\n   ```\n   x\n   ```\n\n<!--\n\nnor here\n-->\n\nend\n"
	var got []string
	for start := range sections(source) {
		got = append(got, source[start:start+3])
	}
	if want := []string{"# A", "tex", "end"}; !reflect.DeepEqual(got, want) {
		t.Errorf("sections start with %q, want %q", got, want)
	}
}
