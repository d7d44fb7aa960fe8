package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// Most calls that cannot be followed give an unknown value. Those here are sure
// to hand on what they are given.

const (
	// A call with one of these words writes all of a value out as text.
	serializeWords = "stringify dump dumps marshal pformat"
	// A call that starts with one of these words gives its text back, a little changed.
	tidyWords = "sanitize escape unescape normalize strip indent dedent decode redact"
)

// conveyed is what a library's call makes of its argument or its receiver, or nil.
func (c *Call) conveyed(words []string, receiver *Value) *Value {
	switch {
	case len(words) == 0:
	case template.AnyAmong(words, serializeWords) && len(c.args) > 0:
		return c.serialized(c.Arg(0))
	case template.AnyAmong(words, serializeWords) && receiver.Is(Record):
		return c.serialized(receiver)
	case words[0] == "localize" && c.Arg(0).has(assemble.Clock):
		return c.Arg(0)
	case words[0] == "format" && c.Arg(0).Is(Unknown) && c.Arg(0).has(assemble.Clock):
		return c.formattedClock(words)
	case c.frame.e.inTool && !c.Arg(0).has(WholeFile): // a path has words of its own
	case template.AnyAmong(words[:1], tidyWords) && receiver.Is(Text):
		return receiver
	case template.AnyAmong(words[:1], tidyWords) && (c.Arg(0).Is(Text) || c.Arg(0).has(WholeFile)):
		return c.Arg(0)
	}
	return c.revised()
}

func (c *Call) serialized(v *Value) *Value {
	if v.Is(Record) && (c.Arg(-1, "sort_keys").IsTrue() || c.Arg(1).Member("sortKeys").IsTrue()) {
		v = c.sort(v)
	}
	return c.unknown(v.AllTaints(c.Site)...)
}

// formattedClock goes by a layout among the arguments, or else by the function's name.
func (c *Call) formattedClock(words []string) *Value {
	clock := c.Arg(0)
	for _, arg := range c.args[1:] {
		if layout := arg.Value().String(); strings.Contains(layout, "%") || strings.Contains(strings.ToLower(layout), "yy") {
			return c.showClock(clock, layoutPrecision(layout))
		}
	}
	switch {
	case len(c.args) > 1:
		return nil
	case template.AnyAmong(words, "time datetime iso"):
		return c.showClock(clock, assemble.Request)
	case slices.Contains(words, "date"):
		return c.showClock(clock, assemble.Day)
	}
	return nil
}

// revised is the text in prompt = hooks.run(prompt), where the call cannot be
// followed. A hook may change a prompt, but it seldom drops what is in it.
func (c *Call) revised() *Value {
	i := slices.IndexFunc(c.args, func(a *argument) bool {
		name, ok := a.Node.(*ir.Name)
		return ok && !a.synthetic && template.HasWord(name.ID, "system", "prompt", "instructions")
	})
	if i < 0 || template.HasWord(c.Method(), "remove", "strip", "without", "extract", "split", "summarize", "generate", "invoke") {
		return nil
	}
	path := c.Unit().Path(c.Node)
	for _, outer := range path[max(len(path)-3, 0):] { // it may be awaited
		if assign, ok := outer.(*ir.Assign); ok && assign.Op == "" && ir.LastName(assign.Target) == ir.LastName(c.args[i].Node) && c.args[i].Value().Is(Text) {
			return c.args[i].Value()
		}
	}
	return nil
}
