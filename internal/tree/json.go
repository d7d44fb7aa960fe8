package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

func (d *Document) parseJSON() *Error {
	src := d.File.Text
	if d.skipTrivia(0, "") == len(src) {
		return nil
	}
	if err := d.checkJSONDepth(); err != nil {
		return err
	}
	value, err := hujson.Parse([]byte(src))
	if err != nil {
		var line, column int // the library gives the position only in words
		if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column); scanErr != nil {
			return d.errorAt(0, err.Error())
		}
		// What follows the colon is the offending text, which may be a secret.
		cause, _, _ := strings.Cut(firstLine(errors.Unwrap(err).Error()), ": ")
		return d.errorAt(d.File.Lines().Start(line-1)+column-1, cause)
	}
	d.Roots = []*Node{d.fromJSON(&value)}
	return nil
}

// firstLine shortens a message that quotes the rest of a file.
func firstLine(message string) string {
	message, _, _ = strings.Cut(message, "\n")
	return fmt.Sprintf("%.100s", message)
}

// checkJSONDepth runs first, since the parser's stack overflow cannot be recovered.
func (d *Document) checkJSONDepth() *Error {
	src, depth := d.File.Text, 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = quotedEnd(src, i) - 1
		case '/':
			i = max(i, d.skipTrivia(i, "")-1)
		case '[', '{':
			if depth++; depth > MaxDepth {
				return d.tooDeep(i)
			}
		case ']', '}':
			depth--
		}
	}
	return nil
}

func (d *Document) fromJSON(v *hujson.Value) *Node {
	n := d.node(Null, flow, "", v.StartOffset, v.EndOffset)
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind = Map
		for i := range value.Members {
			n.adopt(d.fromJSON(&value.Members[i].Value).keyed(d.fromJSON(&value.Members[i].Name)))
		}
	case *hujson.Array:
		n.kind = List
		for i := range value.Elements {
			n.adopt(d.fromJSON(&value.Elements[i]))
		}
	case hujson.Literal:
		n.style, n.value = plain, d.File.Text[n.start:n.end]
		switch value.Kind() {
		case '"':
			n.kind, n.style, n.value = String, escaped, n.value[1:len(n.value)-1]
			if strings.Contains(n.value, `\`) {
				n.value = value.String()
			}
		case '0':
			n.kind = Number
		case 't', 'f':
			n.kind = Bool
		}
	}
	return n
}

// JSON is the value as compact JSON, with keys in the order written.
func (n *Node) JSON() string {
	var out strings.Builder
	n.writeJSON(&out)
	return out.String()
}

func (n *Node) writeJSON(out *strings.Builder) {
	switch n.Kind() {
	case Null:
		out.WriteString("null")
	case String:
		out.WriteString(Quote(n.value))
	case Bool:
		out.WriteString(strconv.FormatBool(n.IsTrue()))
	case Number:
		digits := n.value
		if f, _ := n.Float(); !json.Valid([]byte(digits)) { // such as 0x10 or 1_000
			digits = strconv.FormatFloat(f, 'f', -1, 64)
		}
		if !json.Valid([]byte(digits)) {
			digits = Quote(n.value)
		}
		out.WriteString(digits)
	case Map, List:
		brackets := n.brackets()
		out.WriteByte(brackets[0])
		for i, c := range n.children {
			if i > 0 {
				out.WriteByte(',')
			}
			if n.kind == Map {
				out.WriteString(Quote(c.key.value) + ":")
			}
			c.writeJSON(out)
		}
		out.WriteByte(brackets[1])
	}
}

func (n *Node) brackets() string {
	if n.kind == Map {
		return "{}"
	}
	return "[]"
}

// Quote writes a string in the double-quoted form that JSON, YAML and TOML share.
func Quote(s string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
