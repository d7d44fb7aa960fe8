package tree

import (
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/text"
)

func TestEditsKeepTheFormat(t *testing.T) {
	type change func(k *Node) []text.Edit
	set := func(k *Node) []text.Edit { return k.Set("sort", "name") }
	push := func(k *Node) []text.Edit { return k.Append("z") }
	remove := func(i int) change { return func(k *Node) []text.Edit { return k.Children()[i].Remove() } }
	move := func(k *Node) []text.Edit { return k.Items()[0].MoveTo(1) }
	replace := func(old, with string) change {
		return func(k *Node) []text.Edit {
			i := strings.Index(k.Text(), old)
			return k.ReplaceText(i, i+len(old), with)
		}
	}
	for _, c := range []struct {
		syntax Syntax
		src    string
		change change
		want   string
	}{
		{YAML, "k:\n  a: 1 # c\nz: 2", set, "k:\n  a: 1 # c\n  sort: name\nz: 2"},
		{YAML, "k: { a: 1 }", set, "k: { a: 1, sort: name }"},
		{YAML, "k:\n  sort:\n  a: 1", set, "k:\n  sort: name\n  a: 1"},
		{YAML, "k:\n  a: |\n    x\n", set, "k:\n  a: |\n    x\n  sort: name\n"},
		{YAML, "b: &b {sort: no}\nk:\n  <<: *b\n", set, "b: &b {sort: no}\nk:\n  <<: *b\n  sort: name\n"},
		{JSON, "{\"k\": {\n  \"a\": 1 // c\n}}", set, "{\"k\": {\n  \"a\": 1, // c\n  \"sort\": \"name\"\n}}"},
		{JSON, `{"k": {}}`, set, `{"k": {"sort": "name"}}`},
		{TOML, "[k]\na = 1 # c\n\n[k.sub]\nb = 2", set, "[k]\na = 1 # c\nsort = \"name\"\n\n[k.sub]\nb = 2"},
		{TOML, "k.a = 1\n", set, "k.a = 1\nk.sort = \"name\"\n"},
		{TOML, "k = { sort = false }", set, "k = { sort = \"name\" }"},
		{FrontMatter, "---\nk:\n  a: 1\n---\nx", set, "---\nk:\n  a: 1\n  sort: name\n---\nx"},
		{YAML, "k:\n- a\n", push, "k:\n- a\n- z\n"},
		{TOML, "k = [\n  'a',\n]", push, "k = [\n  'a',\n  \"z\",\n]"},
		{YAML, "k: [a, b]", remove(0), "k: [b]"},
		{YAML, "k: [a, b]", remove(1), "k: [a]"},
		{YAML, "k:\n  - a\n  - b # c\n", remove(1), "k:\n  - a\n  # c\n"},
		{YAML, "k:\n  - a\nz: 1", remove(0), "k: []\nz: 1"},
		{JSON, "{\"k\": [\n  1,\n  2\n]}", remove(1), "{\"k\": [\n  1\n]}"},
		{TOML, "[k]\na = 1\nb = 2\n", remove(0), "[k]\nb = 2\n"},
		{YAML, "k: [a, b, c] # c", move, "k: [b, a, c] # c"},
		{YAML, "k:\n  # one\n  - a # 1\n  - n: b\n    m: c\n", move, "k:\n  - n: b\n    m: c\n  # one\n  - a # 1\n"},
		{JSON, "{\"k\": [\n 1, // one\n 2\n]}", move, "{\"k\": [\n 2,\n 1 // one\n]}"},
		{TOML, "[[k]]\na = 1\n\n[[k]]\na = 2\n", move, "[[k]]\na = 2\n\n[[k]]\na = 1\n"},
		{YAML, "k: |\n  a\n  b\n  c\n", replace("b\n", ""), "k: |\n  a\n  c\n"},
		{YAML, "k: |\n  a\n  b\nz: 1", replace("b", "x\n\ny"), "k: |\n  a\n  x\n\n  y\nz: 1"},
		{YAML, "k: 'a b'", replace("b", "it's"), "k: 'a it''s'"},
		{YAML, "k: a b # c", replace("b", "x: y"), "k: \"a x: y\" # c"},
		{JSON, `{"k": "a\nb"}`, replace("b", `"q"`), `{"k": "a\n\"q\""}`},
		{TOML, "k = '''\na b\n'''", replace("b", `"\`), "k = '''\na \"\\\n'''"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			src, want := strings.ReplaceAll(c.src, "\n", newline), strings.ReplaceAll(c.want, "\n", newline)
			got, err := text.Apply(src, c.change(parse(t, c.syntax, src).Root().Get("k")))
			if got != want || err != nil {
				t.Errorf("%q:\n got %q, %v\nwant %q", src, got, err, want)
			}
		}
	}
}

func FuzzParseAndEdit(f *testing.F) {
	for _, seed := range []string{
		"a: &x [b, {c: 'd'}]\ne: |\n  f\ng: *x\n", `{"a": ["b\n", {}]}`, "a.b = [1, {c = 'd'}]\n[[e]]\nf = \"\"\"\ng\"\"\"",
		"---\na: b c\nd: \"e\"\n---\n", "---\na: b: c\nd:\n - *e\n---\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for syntax := range TOML + 1 {
			if d, err := Parse(file(src), syntax); err == nil && len(src) < 200 {
				exercise(t, d.Root())
			}
		}
		d := &Document{File: file(src)}
		if start, end, ok := d.findFences(); ok && end > start {
			if quick := d.readLines(start, end, false); quick != nil {
				if roots, err := d.parseYAML(start, end); err != nil || roots[0].JSON() != quick.JSON() {
					t.Errorf("read %s without YAML, which disagrees: %v", quick.JSON(), err)
				}
			}
		}
	})
}

func exercise(t *testing.T, n *Node) {
	if n == nil {
		return
	}
	span := n.Locate().Span(0, len(n.Text()))
	if size := len(n.doc.File.Text); n.start > n.end || n.end > size || n.from > n.to || n.to > size || span.End > size {
		t.Fatalf("%s has the ranges %d-%d and %d-%d", n.JSON(), n.start, n.end, n.from, n.to)
	}
	n.Set("k", "v")
	n.Append(1)
	n.Remove()
	n.MoveTo(0)
	n.ReplaceText(len(n.Text())/2, len(n.Text()), "x\ny")
	for _, c := range n.children {
		exercise(t, c)
	}
}
