package suppress

import (
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

const rule = "tool-order"

// The finding in each source is at HERE.
func silenced(name, source string, cfg *config.Config) bool {
	return Scan(&workspace.File{Path: name, Text: source}, cfg).Silence(rule, strings.Index(source, "HERE"))
}

func TestComments(t *testing.T) {
	for source, want := range map[string]bool{
		"HERE # ctxls: ignore tool-order":                              true,
		"  // ctxls: ignore tool-bloat, tool-order\r\nHERE":            true,
		"<!--ctxls:ignore tool-order-->\nHERE":                         true,
		"/* ctxls: ignore tool-order */\nHERE":                         true,
		"{# ctxls: ignore tool-order #}\nHERE":                         true,
		"# ctxls: ignore tool-order\n# ctxls: ignore tool-bloat\nHERE": true,
		"HERE # noqa # ctxls: ignore tool-order: sorted by the server": true,
		"HERE\n\n# ctxls: ignore-file tool-order":                      true,
		"HERE # ctxls: ignore tool-bloat because of tool-order":        false,
		"HERE # ctxls: ignore tool-orders":                             false,
		"HERE # ctxls: ignore":                                         false,
		"other() # ctxls: ignore tool-order\nHERE":                     false,
		"# ctxls: ignore tool-order\nother()\nHERE":                    false,
		"HERE\n# ctxls: ignore tool-order":                             false,
	} {
		if got := silenced("f", source, config.Default()); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

func TestCommentGoesOnlyWhereItMeansNothing(t *testing.T) {
	for _, c := range []struct {
		name, source string
		want         bool
	}{
		{"a.py", "def f():\r\n    \"\"\"It's \"quoted\".\"\"\"\r\n    x = HERE\r\n", true},
		{"a.py", "# don't\nx = f(\n  HERE)", true},
		{"a.py", "x = f'''\n{HERE}'''", false},
		{"a.py", "x = 1 + \\\n  HERE", false},
		{"a.ts", "const a = `${f({b: `}`})}`, r = /[/`]/g, q = a / 2\nf(HERE)", true},
		{"a.ts", "const a = `${b} \\` \n${HERE}`", false},
		{"a.ts", "const r = /`/\nconst a = `\n${HERE}`", false},
		{"a.js", "const a = `${f(\n HERE)}`", false},
		{"a.tsx", "<p>\n{HERE}</p>", false},
		{"a.go", "var a = `\\`\nvar b = HERE", true},
		{"a.go", "var a = `\nHERE`", false},
		{"a.yaml", "a: |\n  text\nb:\n  - HERE\n", true},
		{"a.yaml", "a: |\n  text\n  HERE\n", false},
		{"a.yaml", "a: \"text\n  HERE\"\n", false},
		{"a.yaml", "a: text\n  HERE\n", false},
		{"a.toml", "a = 1\nb = 'HERE'", true},
		{"a.toml", "a = '''\nHERE'''", false},
		{"a.sh", "#!/bin/sh\nif true; then\n  echo HERE\nfi\n", true},
		{"a.sh", "cat <<EOF\n$(HERE)\nEOF\n", false},
		{"a.jsonc", "{\"u\": \"http://x\",\n\"a\": \"HERE\"}", true},
		{"a.json", "{\n\"a\": \"HERE\"}", false},
		{"a.md", "# Title\nHERE", false},
	} {
		fix, ok := Comment(rule, &workspace.File{Path: c.name, Text: c.source}, strings.Index(c.source, "HERE"), nil)
		if ok != c.want {
			t.Errorf("%s %q: got %v", c.name, c.source, ok)
		}
		after, _ := text.Apply(c.source, fix.Edits)
		if ok && (!silenced(c.name, after, config.Default()) || text.Newline(after) != text.Newline(c.source)) {
			t.Errorf("%s: the result is %q", c.name, after)
		}
	}
}

func TestNoCommentInWhatIsHashed(t *testing.T) {
	file := &workspace.File{Path: "a.py", Text: "x = f(\n  HERE)\n"}
	for _, part := range []assemble.Part{
		{Text: file.Text, Origin: assemble.Origin{Span: file.Whole()}},
		{Form: assemble.Hole, Text: "f( HERE)", Origin: assemble.Origin{Span: file.Span(4, 14)}},
	} {
		agents := []*assemble.Agent{{Segments: []assemble.Segment{{Parts: []assemble.Part{part}}}}}
		if _, ok := Comment(rule, file, 9, agents); ok {
			t.Errorf("a comment went into %+v", part)
		}
	}
}

func TestEntry(t *testing.T) {
	for _, settings := range []string{
		"", "model = 'm'", "[budgets]\r\ntools = 5\r\n", "ignore = []\n",
		"ignore = [{ rule = 'tool-order', path = 'x' }]\n", "[[ignore]]\nrule = 'tool-order'\npath = 'x'\n",
	} {
		for _, line := range []string{`say "HERE" \ it's`, strings.Repeat("é", 200) + "HERE", `{"env": {"K": "hunter2"}, "a": "HERE"}`} {
			file := &workspace.File{Path: "my dir/a.json", Text: "first\n" + line + "\n"}
			at := strings.Index(file.Text, "HERE")
			after, _ := text.Apply(settings, Entry(rule, file.Span(at, at+4), file, settings).Edits)
			cfg, faults := config.Parse(after, []string{rule})
			if faults != nil || !silenced(file.Path, file.Text, cfg) || Scan(file, cfg).Silence(rule, 0) || strings.Contains(after, "hunter2") {
				t.Errorf("%q became %q: %v", settings, after, faults)
			}
		}
	}
}

func FuzzComment(f *testing.F) {
	f.Add("a = `${/`/}`\n# ctxls: ignore a-b\n'''", 14)
	f.Fuzz(func(t *testing.T, source string, offset int) {
		if offset < 0 || offset > len(source) {
			return
		}
		for _, name := range []string{"a.py", "a.ts", "a.go"} {
			if fix, ok := Comment(rule, &workspace.File{Path: name, Text: source}, offset, nil); ok {
				after, _ := text.Apply(source, fix.Edits)
				if !Scan(&workspace.File{Path: name, Text: after}, config.Default()).Silence(rule, offset+len(fix.Edits[0].New)) {
					t.Errorf("%q does not silence the finding", after)
				}
			}
		}
	})
}
