package eval

import (
	"slices"
	"strconv"
	"strings"
)

func percentArguments(v *Value) []*Item {
	if v.Kind == List && v.isTuple() {
		return v.items
	}
	if v.Kind == Record {
		return v.Fields()
	}
	return []*Item{v.item(eager(v))}
}

func (c *Call) printfArguments(format int) *Value {
	args := c.positional()
	if format >= len(args) {
		return nil
	}
	return c.printf(c.argumentAsText(format), args[format+1:])
}

// printf fills the verbs of Go's Sprintf and of Python's % operator.
func (s Site) printf(format *Value, args []*Item) *Value {
	next := 0
	fill := func(p *Piece) []*Piece {
		cut := newCutter(p)
		for from := 0; ; {
			start, end, name := nextVerb(p.Text, from)
			if start < 0 {
				return cut.rest()
			}
			from = end
			i := next
			if n, err := strconv.Atoi(name); err == nil {
				i = n - 1
			} else if name != "" {
				i = slices.IndexFunc(args, func(a *Item) bool { return a.Name == name })
			}
			switch {
			case p.Text[end-1] == '%':
				cut.put(start, end, s.text("%").Pieces)
			case 0 <= i && i < len(args):
				cut.put(start, end, args[i].Value().AsText(args[i].Site))
				next = i + 1
			}
		}
	}
	return s.fillPieces(format, fill, func() []*Taint {
		var taints []*Taint
		for _, arg := range args[min(next, len(args)):] {
			taints = union(taints, arg.Value().AllTaints(arg.Site))
		}
		return taints
	})
}

// nextVerb finds a verb such as %-5s, %[2]d or %(name)s, with its position or name.
func nextVerb(format string, from int) (start, end int, name string) {
	i := strings.IndexByte(format[from:], '%')
	if i < 0 {
		return -1, 0, ""
	}
	start = from + i
	rest := format[start+1:]
	if n := strings.IndexAny(rest, ")]"); n > 0 && (rest[0] == '(' || rest[0] == '[') {
		name, rest = rest[1:n], rest[n+1:]
	}
	if rest = strings.TrimLeft(rest, "+-#0123456789."); rest == "" {
		return -1, 0, ""
	}
	return start, len(format) - len(rest) + 1, name
}
