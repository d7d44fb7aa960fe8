package request

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A node is a JSON value with its keys in their order. The zero node stands
// for a value that is absent or null, and every method accepts it.
type node struct {
	key      []byte // as written, without the quotes
	raw      jsontext.Value
	children []node
}

func parseJSON(data []byte) (node, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := parser{dec: dec, data: data}
	root, err := p.value()
	if err == nil && len(bytes.TrimSpace(data[dec.InputOffset():])) > 0 {
		err = errors.New("more follows the first value")
	}
	return root, err
}

type parser struct {
	dec  *jsontext.Decoder
	data []byte
	// open holds the children of every unfinished value, so that each finished
	// one takes a single allocation.
	open []node
}

func (p *parser) value() (node, error) {
	kind := p.dec.PeekKind()
	if kind != '{' && kind != '[' {
		raw, err := p.scalar()
		if kind == 'n' {
			raw = nil
		}
		return node{raw: raw}, err
	}
	if _, err := p.dec.ReadToken(); err != nil {
		return node{}, err
	}
	start, base := p.dec.InputOffset()-1, len(p.open)
	for next := p.dec.PeekKind(); next != '}' && next != ']'; next = p.dec.PeekKind() {
		var key []byte
		if kind == '{' {
			quoted, err := p.scalar()
			if err != nil {
				return node{}, err
			}
			key = quoted[1 : len(quoted)-1]
		}
		child, err := p.value()
		if err != nil {
			return node{}, err
		}
		child.key = key
		p.open = append(p.open, child)
	}
	_, err := p.dec.ReadToken()
	n := node{raw: p.data[start:p.dec.InputOffset()], children: slices.Clone(p.open[base:])}
	p.open = p.open[:base]
	return n, err
}

func (p *parser) scalar() ([]byte, error) {
	raw, err := p.dec.ReadValue()
	end := int(p.dec.InputOffset())
	return p.data[end-len(raw) : end], err
}

func (n node) exists() bool { return n.raw != nil }

// get returns the first of the named members that n has.
func (n node) get(names ...string) node {
	for _, name := range names {
		for _, c := range n.children {
			if string(c.key) == name && c.exists() {
				return c
			}
		}
	}
	return node{}
}

// at follows a dotted path.
func (n node) at(path string) node {
	for name := range strings.SplitSeq(path, ".") {
		n = n.get(name)
	}
	return n
}

func (n node) isString() bool { return n.raw.Kind() == '"' }

func (n node) text() string {
	if !n.isString() {
		return ""
	}
	// The only possible error is invalid UTF-8, which is replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(n.raw)), n.raw)
	return string(text)
}

// items returns the elements of an array. Anything else is a list of itself,
// as the APIs take a string or an object in place of a list of one.
func (n node) items() []node {
	switch {
	case n.raw.Kind() == '[':
		return n.children
	case n.exists():
		return []node{n}
	}
	return nil
}

func (n node) without(names ...string) node {
	n.children = slices.DeleteFunc(slices.Clone(n.children), func(c node) bool {
		return slices.Contains(names, string(c.key))
	})
	return n
}

// A keyOrder says how to write the keys of an object.
type keyOrder uint8

const (
	// asRendered sorts the API's own fields, which the provider parses, and
	// keeps the order in schemas and arguments, which it shows to the model.
	asRendered keyOrder = iota
	asWritten
	allSorted
)

var (
	freeFormKeys = []string{
		"input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema", "schema", "json", "input", "args", "response",
	}
	binaryKeys = []string{"data", "bytes", "url", "image_url", "file_data", "signature", "thoughtSignature", "encrypted_content"}
)

// format gives compact JSON that is equal for values which differ only in how
// they were serialised.
func (n node) format(order keyOrder) string {
	if !n.exists() {
		return ""
	}
	return string(n.appendTo(nil, order))
}

func (n node) appendTo(out []byte, order keyOrder) []byte {
	switch n.raw.Kind() {
	case '{':
		return n.appendObject(out, order)
	case '[':
		out = append(out, '[')
		for i, c := range n.children {
			if i > 0 {
				out = append(out, ',')
			}
			out = c.appendTo(out, order)
		}
		return append(out, ']')
	case '"':
		// Base64 would swamp the token count, so a checksum stands in for it.
		if len(n.raw) > 256 && slices.Contains(binaryKeys, string(n.key)) && bytes.IndexByte(n.raw, ' ') < 0 {
			return fmt.Appendf(out, `"binary %08x"`, crc32.ChecksumIEEE(n.raw))
		}
		return appendString(out, n.raw[1:len(n.raw)-1])
	case jsontext.KindInvalid:
		return append(out, "null"...)
	}
	return append(out, n.raw...)
}

func (n node) appendObject(out []byte, order keyOrder) []byte {
	members := n.children
	if order != asWritten {
		members = slices.Clone(members)
		slices.SortStableFunc(members, func(a, b node) int { return cmp.Compare(string(a.key), string(b.key)) })
	}
	out = append(out, '{')
	start := len(out)
	for _, m := range members {
		inner := order
		if order == asRendered {
			if !m.exists() || slices.Contains(markerKeys, string(m.key)) {
				continue
			}
			if slices.Contains(freeFormKeys, string(m.key)) {
				inner = asWritten
			}
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = m.appendTo(append(appendString(out, m.key), ':'), inner)
	}
	return append(out, '}')
}

// appendString writes the inside of a JSON string with quotes and with only
// the escapes that it needs.
func appendString(out, inside []byte) []byte {
	start := len(out)
	out = append(append(append(out, '"'), inside...), '"')
	if bytes.Contains(inside, []byte(`\u`)) || bytes.Contains(inside, []byte(`\/`)) {
		out, _ = jsontext.AppendQuote(out[:start], node{raw: out[start:]}.text())
	}
	return out
}
