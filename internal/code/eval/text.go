package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

func addTextFunctions(add func(string, model)) {
	add("str String repr fmt.Sprint strconv.Itoa strconv.Quote strconv.FormatInt html.escape saxutils.escape anthropic.String openai.String",
		func(c *Call) *Value { return c.argumentAsText(0) })
	add("dedent cleandoc stripIndent stripIndents outdent heredoc.Doc", func(c *Call) *Value { return c.argumentAsText(0).dedent() })
	add("strings.TrimSpace", func(c *Call) *Value { return c.Arg(0).trim() })
	add("strings.Trim strings.TrimRight strings.TrimLeft strings.TrimSuffix strings.TrimPrefix strings.ToValidUTF8 textwrap.indent String.raw "+
		"textwrap.fill strings.ToUpper strings.ToLower os.ExpandEnv bytes.TrimSpace bytes.TrimPrefix Buffer.from", argumentAt(0))
	add("strings.Join", func(c *Call) *Value { return c.joinArgument(0, c.Arg(1)) })
	add("strings.Split strings.Lines strings.SplitSeq strings.SplitAfter bytes.Split", func(c *Call) *Value { return c.split(c.Arg(0)) })
	add("strings.Replace strings.ReplaceAll", func(c *Call) *Value { return c.replace(c.Arg(0), c.Arg(1), c.Arg(2)) })
	add("re.sub", func(c *Call) *Value { return c.replace(c.Arg(2), c.unknown(), c.Arg(1)) })
	add("fmt.Sprintf", func(c *Call) *Value { return c.printfArguments(0) })
}

func (c *Call) argumentAsText(position int) *Value {
	arg := c.find(position)
	if arg == nil {
		return nil
	}
	if v := arg.Value(); v.Kind == Unknown && !v.hashed {
		return v
	}
	return c.joinText(arg.Value().AsText(arg.Site))
}

func (c *Call) textMethod(v *Value, at Site) *Value {
	if c.Name == "join" && c.frame.language() == ir.JavaScript {
		return c.join(v, at, c.Arg(0))
	}
	if c.Name == "Replace" && v.MadeBy() == "NewReplacer" {
		text, pairs := c.Arg(0), v.Made.positional()
		for i := 0; i+1 < len(pairs); i += 2 {
			text = c.replace(text, pairs[i].Value(), pairs[i+1].Value())
		}
		return text
	}
	if c.Name == "decode" && v.MadeBy() == "TextDecoder" {
		return c.Arg(0)
	}
	if v.Kind != Text && v.Kind != Unknown {
		return nil
	}
	switch c.Name {
	case "strip", "trim", "lstrip", "rstrip", "trimStart", "trimEnd":
		if c.Name == "strip" && len(c.args) == 0 || c.Name == "trim" {
			return v.trim()
		}
		return v
	case "String", "Bytes", "getvalue", "decode", "encode", "removeprefix", "removesuffix", "lower", "upper", "padStart", "padEnd",
		"toLowerCase", "toUpperCase", "expandtabs":
		return v
	case "toString":
		if c.Arg(0).String() == "base64" {
			return v.without(WholeFile)
		}
		return v
	case "concat":
		if v.Kind == Text {
			return c.joinText(v.Pieces, c.Arg(0).AsText(c.Site))
		}
	case "join":
		return c.joinArgument(0, v)
	case "split", "splitlines":
		return c.split(v)
	case "replace", "replaceAll":
		return c.replace(v, c.Arg(0), c.Arg(1))
	case "sub":
		return c.replace(c.Arg(1), c.unknown(), c.Arg(0))
	case "ReplaceAllStringFunc", "ReplaceAllString":
		return c.replace(c.Arg(0), c.unknown(), c.Arg(1))
	case "substring", "substr":
		return c.slice(v, c.Arg(0), c.Arg(1))
	}
	return nil
}

func (c *Call) split(v *Value) *Value { return c.unknown(keep(v.ownTaints(), isContent)...) }

func (c *Call) joinArgument(position int, separator *Value) *Value {
	arg := c.find(position)
	if arg == nil {
		return nil
	}
	return c.join(arg.Value(), arg.Site, separator)
}

func (c *Call) join(list *Value, at Site, separator *Value) *Value {
	items, order := list.iterate(at)
	between := separator.AsText(c.Site)
	var pieces []*Piece
	for _, item := range items {
		run := item.Value().AsText(item.Site)
		if len(run) > 0 && len(pieces) > 0 {
			run = slices.Concat(between, run)
		}
		for _, p := range run {
			pieces = append(pieces, p.withPresence(item.Presence))
		}
	}
	return withOrder(c.text(""), c.joinText(pieces), order)
}

func (s Site) repeatText(text, times *Value) *Value {
	const longest = 200
	n, err := strconv.Atoi(times.Name)
	if unit, ok := text.Known(); ok && err == nil && 0 <= n && n <= longest && len(unit) <= longest {
		return s.text(strings.Repeat(unit, n))
	}
	return s.unknown()
}

func (p *Piece) withText(text string) *Piece {
	if text == p.Text {
		return p
	}
	c := *p
	c.Text = text
	return &c
}

func (v *Value) trim() *Value {
	if !v.Is(Text) || len(v.Pieces) == 0 {
		return v
	}
	const space = " \t\r\n"
	c := v.clone()
	c.Pieces = slices.Clone(v.Pieces)
	if first := c.Pieces[0]; !first.Hole {
		c.Pieces[0] = first.withText(strings.TrimLeft(first.Text, space))
	}
	if n := len(c.Pieces) - 1; !c.Pieces[n].Hole {
		c.Pieces[n] = c.Pieces[n].withText(strings.TrimRight(c.Pieces[n].Text, space))
	}
	return c
}

func (v *Value) dedent() *Value {
	if !v.Is(Text) {
		return v
	}
	var whole strings.Builder
	for _, p := range v.Pieces {
		whole.WriteString(p.Text)
	}
	margin, found := "", false
	for line := range strings.Lines(whole.String()) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if strings.TrimSpace(line) != "" && (!found || len(indent) < len(margin)) {
			margin, found = indent, true
		}
	}
	c := v.clone()
	c.Pieces = slices.Clone(v.Pieces)
	for i, p := range c.Pieces {
		if text := strings.ReplaceAll(p.Text, "\n"+margin, "\n"); i == 0 && !p.Hole {
			c.Pieces[i] = p.withText(strings.TrimPrefix(text, margin))
		} else if !p.Hole {
			c.Pieces[i] = p.withText(text)
		}
	}
	return c
}

// slice is v[low:high]. Either bound may be nil.
func (s Site) slice(v, low, high *Value) *Value {
	fromEnd := func(bound *Value) bool { return bound.Is(Scalar) && strings.HasPrefix(bound.Name, "-") }
	bounded := !high.IsNil() && !high.has(fileLength) && !fromEnd(high) || fromEnd(low)
	switch {
	case v.Kind == Unknown && v.has(assemble.Clock) && high.Is(Scalar):
		const dateLength = len("2006-01-02")
		if n, _ := strconv.Atoi(high.Name); n < dateLength && (low.IsNil() || low.Name == "0") {
			return s.showClock(v, assemble.Static)
		} else if n <= dateLength {
			return s.showClock(v, assemble.Day)
		}
	case v.Kind == List:
		list := v.clone()
		list.items = make([]*Item, len(v.items))
		for i, item := range v.items {
			list.items[i] = item.withPresence(assemble.Conditional)
		}
		v = list
	case v.Kind == Text && (low != nil || high != nil):
		v = s.unknown(v.ownTaints()...)
	}
	if bounded {
		return v.without(WholeFile)
	}
	return v
}
