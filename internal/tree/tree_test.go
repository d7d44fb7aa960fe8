package tree

import (
	"errors"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/workspace"
)

func parse(t testing.TB, syntax Syntax, src string) *Document {
	t.Helper()
	d, err := Parse(file(src), syntax)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	return d
}

func file(src string) *workspace.File { return &workspace.File{Path: "f", Text: src} }

func written(n *Node) string { return n.doc.File.Text[n.start:n.end] }

func TestSyntaxesGiveOneTree(t *testing.T) {
	const want = `{"é":"a\nb","n":16,"on":true,"list":[1,[],{"k":"v"}],"t":{"u":{"v":"x"}},"rows":[{"a":1},{"a":2}]}`
	for syntax, src := range map[Syntax]string{
		JSON: "// c\n" + strings.TrimSuffix(want, "}") + ",}",
		YAML: "é: |-\n  a\n  b\nn: 0x10\n\"on\": true\nlist: [1, [], {k: v}] # c\nt:\n  u: {v: x}\nrows:\n- a: 1\n- a: 2\n",
		TOML: "\"é\" = \"a\\nb\"\nn = 1_6\non = true\nlist = [1, [ ], {k = 'v'}, # c\n]\n[t]\nu.v = 'x'\n[[rows]]\na = 1\n[[rows]]\na = 2",
	} {
		for _, src := range []string{src, strings.ReplaceAll(src, "\n", "\r\n")} {
			root := parse(t, syntax, src).Root()
			if got := root.JSON(); got != want {
				t.Errorf("%s: got %s", syntax, got)
			}
			list := root.Get("list")
			if got := written(list); got[0] != '[' || got[len(got)-1] != ']' || written(list.Key()) == "" || written(list.Items()[0]) != "1" {
				t.Errorf("%s: list is written %q", syntax, got)
			}
			if got := written(root.Get("on")); got != "true" {
				t.Errorf("%s: true is written %q", syntax, got)
			}
		}
	}
}

func TestMissingNodesAreEmpty(t *testing.T) {
	n := parse(t, YAML, "a: 1").Root().Get("b", "c")
	if _, ok := n.Int(); ok || n.Text() != "" || n.Items() != nil || n.IsTrue() || n.IsFalse() || n.Span().Path != "" ||
		n.Set("k", 1) != nil || n.Remove() != nil || n.ReplaceText(0, 0, "x") != nil || n.Locate().Span(0, 1).Path != "" {
		t.Error("a missing node has a value")
	}
}

func TestAnchorsAndDocuments(t *testing.T) {
	d := parse(t, YAML, "base: &b\n  model: m\n  p: &p !!str text\nx:\n  <<: *b\n  model: own\n  q: *p\n---\nsecond: 1\n")
	if got := d.Root().Get("x").JSON(); got != `{"model":"own","q":"text","p":"text"}` || len(d.Roots) != 2 {
		t.Errorf("got %s in %d documents", got, len(d.Roots))
	}
	if q := d.Root().Get("x", "q"); written(q) != "text" || q.Parent().Name() != "x" {
		t.Errorf("an alias is written %q under %q", written(q), q.Parent().Name())
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	bomb := "a: &a [x,x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c < 'k'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 10) + "]\n"
	}
	deep := strings.Repeat("[", 1<<20)
	for _, c := range []struct {
		syntax Syntax
		src    string
		line   int
		cause  string
	}{
		{YAML, "a: 1\r\nb: x: y\r\n", 2, "mapping values"},
		{YAML, "a: &a\n  b: *a\n", 2, "own anchor"},
		{YAML, "a: 1\nb: \"open\nc: 2\nd: 3\n", 2, "quoted"},
		{YAML, "a:\u00a01\nb: 2\n", 2, "no-break space"},
		{TOML, "a =\u00a01\n", 1, "no-break space"},
		{YAML, bomb, 6, "limit of 200000"},
		{YAML, deep[:300] + strings.Repeat("]", 300), 1, "limit of 200"},
		{YAML, deep, 1, "limit of 200"},
		{YAML, "a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 300) + "]", 2, "limit of 16 MiB"},
		{JSON, "{\n\"a\": 1\n\"b\": 2}", 3, "invalid character"},
		{JSON, deep, 1, "limit of 200"},
		{TOML, "a = 1\nb = \n", 2, "invalid TOML"},
		{TOML, "a = 1\n\na = 2\n", 3, "defined twice"},
		{TOML, "a = " + deep, 1, "limit of 200"},
		{TOML, strings.Repeat("a.", 500) + "a = 1", 1, "limit of 200"},
	} {
		file := &workspace.File{Text: c.src}
		_, err := Parse(file, c.syntax)
		var located *Error
		if !errors.As(err, &located) || !strings.Contains(located.Message, c.cause) || file.Lines().At(located.Start)+1 != c.line {
			t.Errorf("%.30q: got %#v", c.src, err)
		}
	}
}

func TestLocateFindsAWordInEveryStyle(t *testing.T) {
	for syntax, sources := range map[Syntax][]string{
		YAML: {
			"k: é one\n  two WORD end", `k: "a\n\"\u00e9\x41 WORD"`, "k: 'it''s\n\n  WORD'", "k: \"a \\\n   b WORD\"",
			"k: | # c\n\n    a\n      b\n\n    WORD\nz: 1", "k: >-\n  a\n  b\n\n  c WORD\n", "é: {k: 1}\nk: &x WORD",
		},
		JSON: {`{"k": "\ud83d\ude00\t\u00e9 WORD\n"}`},
		TOML: {"k = \"\"\"\na \\\n   b\\tWORD\"\"\"", "k = '''\n''a\\n\nWORD'''", `k = 'WORD'`},
	} {
		for _, src := range sources {
			for _, src := range []string{src, strings.ReplaceAll(src, "\n", "\r\n")} {
				n := parse(t, syntax, src).Root().Get("k")
				i := strings.Index(n.Text(), "WORD")
				if span := n.Locate().Span(i, i+4); src[span.Start:span.End] != "WORD" {
					t.Errorf("%q: got %q", src, src[span.Start:span.End])
				}
			}
		}
	}
}

func TestFrontMatter(t *testing.T) {
	for _, c := range []struct {
		src, want string
		invalid   bool
	}{
		{"---\nname: a b\nx: \"q: r\"\ny: true\n---\nBody", `{"name":"a b","x":"q: r","y":true}`, false},
		{"---\nname: a # c\nd: >\n  one\n  two\nt: [a, b]\n---\nBody", `{"name":"a","d":"one two\n","t":["a","b"]}`, false},
		{"---\nd: Use when: x\n  and y\nglobs: **/*.ts\nt: [a]\n---\nBody", `{"d":"Use when: x and y","globs":"**/*.ts","t":["a"]}`, true},
		{"---\npaths:\n  - *.go\n  - \"b\"\n---\nBody", `{"paths":["*.go","b"]}`, true},
		{"---\n---\nBody", `{}`, false},
		{"Body", `null`, false},
	} {
		for _, src := range []string{c.src, strings.ReplaceAll(c.src, "\n", "\r\n")} {
			d := parse(t, FrontMatter, src)
			if got := d.Root().JSON(); got != c.want || src[d.Body:] != "Body" || (d.Invalid != nil) != c.invalid {
				t.Errorf("%q: got %s, body %q, invalid %v", src, got, src[d.Body:], d.Invalid)
			}
		}
	}
}
