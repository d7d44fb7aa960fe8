package tree

import (
	"strings"
	"unicode/utf8"

	"github.com/ctxls/ctxls/internal/text"
)

// parseFrontMatter reads the YAML between two "---" lines at the top of a file.
// Most of it is one-line strings, which need no YAML parser.
func (d *Document) parseFrontMatter() {
	start, end, ok := d.findFences()
	if !ok {
		return
	}
	d.Body = text.NextLine(d.File.Text, end)
	root := d.readLines(start, end, false)
	if root == nil {
		var roots []*Node
		if roots, d.Invalid = d.parseYAML(start, end); len(roots) > 0 {
			root = roots[0]
		} else {
			root = d.readLines(start, end, true)
		}
	}
	d.Roots = []*Node{root}
}

func (d *Document) findFences() (start, end int, ok bool) {
	src := d.File.Text
	isFence := func(at int) bool {
		return strings.HasPrefix(src[at:], "---") && strings.TrimSpace(src[at+3:text.NextLine(src, at)]) == ""
	}
	if strings.HasSuffix(d.File.Path, ".prompt") { // Dotprompt allows a licence header
		for start < len(src) && (src[start] == '#' || isSpace(src[start])) {
			start = text.NextLine(src, start)
		}
	}
	if !isFence(start) {
		return 0, 0, false
	}
	start = text.NextLine(src, start)
	for end = start; end < len(src); end = text.NextLine(src, end) {
		if isFence(end) {
			return start, end, true
		}
	}
	return 0, 0, false
}

// readLines reads each top-level key on its own. Unless lenient, it returns nil
// as soon as one needs a YAML parser. If lenient, a value that is not YAML, such
// as "Use when: x" or "**/*.ts", is the text as written, as harnesses take it.
func (d *Document) readLines(start, end int, lenient bool) *Node {
	src := d.File.Text[:end]
	root := d.node(Map, plain, "", start, start)
	for at := start; at < end; {
		next := text.NextLine(src, at)
		for next < end && (isSpace(src[next]) || src[next] == '-') {
			next = text.NextLine(src, next)
		}
		field := d.rawField(at, next)
		switch {
		case field != nil && field.readSimple():
		case !lenient:
			return nil
		case field != nil:
			field = d.lenientField(field, next)
		}
		if field != nil {
			root.adopt(field)
			root.end, root.to = field.to, field.to
		}
		at = next
	}
	return root
}

// rawField takes "key: value" as written, and returns nil for any other text.
func (d *Document) rawField(start, end int) *Node {
	src := d.File.Text[:end]
	colon := start
	for colon < end && isKeyByte(src[colon]) {
		colon++
	}
	if colon == start || !strings.HasPrefix(src[colon:], ":") {
		return nil
	}
	value := strings.TrimRight(src[colon+1:], " \t\r\n")
	valueEnd := colon + 1 + len(value)
	value = strings.TrimLeft(value, " \t\r\n")
	key := d.node(String, plain, src[start:colon], start, colon)
	return d.node(String, plain, value, valueEnd-len(value), valueEnd).keyed(key)
}

func isKeyByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' }

// readSimple decodes a raw field if its meaning in YAML is beyond doubt.
func (n *Node) readSimple() bool {
	v := n.value
	if v == "" || n.doc.File.Text[n.key.end:n.start] != ": " || !isPrintable(v) {
		return false
	}
	switch last := len(v) - 1; {
	case v == "true" || v == "false":
		n.kind = Bool
	case last > 0 && v[0] == '"' && v[last] == '"' && !strings.ContainsAny(v[1:last], `"\`):
		n.style, n.value = escaped, v[1:last]
	case last > 0 && v[0] == '\'' && v[last] == '\'' && !strings.Contains(v[1:last], "'"):
		n.style, n.value = single, v[1:last]
	default:
		return isBareString(v)
	}
	return true
}

func isPrintable(s string) bool {
	for _, r := range s {
		if r < ' ' || r >= 0x7F && r < 0xA0 || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r >= utf8.RuneError && r <= 0xFFFF {
			return false
		}
	}
	return true
}

// isBareString reports whether YAML reads one line, unquoted, as that string.
func isBareString(s string) bool {
	if s == "" || s[0]|0x20-'a' >= 26 && s[0] < utf8.RuneSelf || strings.HasSuffix(s, ":") || strings.HasSuffix(s, " ") {
		return false
	}
	if len(s) <= len("false") {
		switch strings.ToLower(s) {
		case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
			return false
		}
	}
	return !strings.Contains(s, ": ") && !strings.Contains(s, " #")
}

func (d *Document) lenientField(raw *Node, end int) *Node {
	if roots, _ := d.parseYAML(raw.from, end); len(roots) > 0 && roots[0].Get(raw.Name()) != nil {
		return roots[0].Get(raw.Name())
	}
	if strings.HasPrefix(raw.value, "- ") {
		return d.lenientList(raw)
	}
	raw.value = strings.Join(strings.Fields(raw.value), " ")
	return raw.unquoted()
}

func (d *Document) lenientList(raw *Node) *Node {
	list := d.node(List, plain, "", raw.start, raw.end).keyed(raw.key)
	at := raw.start
	for line := range strings.Lines(raw.value) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			value = strings.TrimSpace(value)
			start := at + strings.LastIndex(line, value)
			item := d.node(String, plain, value, start, start+len(value)).unquoted()
			item.from = at + strings.IndexByte(line, '-')
			list.adopt(item)
		}
		at += len(line)
	}
	return list
}

func (n *Node) unquoted() *Node {
	if v := n.value; len(v) > 1 && (v[0] == '"' || v[0] == '\'') && v[len(v)-1] == v[0] {
		n.style, n.value = single, v[1:len(v)-1]
	}
	return n
}
