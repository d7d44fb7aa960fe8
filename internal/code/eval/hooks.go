package eval

import (
	"slices"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// A LangChain hook gets a request and a handler, and calls the handler with a
// changed request. To follow one, it is run on a stand-in request with a handler
// that returns its argument.

const handlerName = "langchain.handler"

func addHookFunctions(add func(string, model)) {
	add(handlerName, argumentAt(0))
	add("SystemMessage", func(c *Call) *Value {
		if !c.frame.e.inHook {
			return nil
		}
		content := c.Options().Member("content", "content_blocks")
		return c.systemMessage(content.or(c.Arg(0)))
	})
	add("append_to_system_message", func(c *Call) *Value { return c.appended(c.Arg(0, "system_message"), c.Arg(1, "text")) })
}

func (v *Value) or(other *Value) *Value {
	if v == nil {
		return other
	}
	return v
}

func (s Site) namedItem(name string, value lazy) *Item {
	item := s.item(value)
	item.Name = name
	return item
}

// systemMessage is a message whose content is a text or a list of blocks.
func (s Site) systemMessage(content *Value) *Value {
	if content == nil {
		return s.unknown()
	}
	blocks := content
	if content.Kind != List {
		blocks = s.tuple(eager(content))
	}
	text := once(func() *Value {
		var pieces []*Piece
		for _, block := range blocks.items {
			pieces = append(pieces, block.Value().member("text").or(block.Value()).AsText(block.Site)...)
		}
		return s.joinText(pieces)
	})
	return s.record([]*Item{
		s.namedItem("content", eager(content)), s.namedItem("content_blocks", eager(blocks)), s.namedItem("contentBlocks", eager(blocks)), s.namedItem("text", text),
	})
}

// appended is a message with one more block, or with the blocks of another.
func (s Site) appended(message, more *Value) *Value {
	blocks := message.member("content_blocks")
	if !blocks.Is(List) || more == nil {
		return nil
	}
	return s.systemMessage(s.list(append(slices.Clip(blocks.items), more.item(eager(more))), nil))
}

func (c *Call) hookMethod(v *Value, _ Site) *Value {
	switch {
	case !c.frame.e.inHook || v.Kind != Record:
	case c.Name == "override":
		return v.with(c.named()...)
	case c.Name == "concat":
		return c.appended(v, c.Arg(0))
	}
	return nil
}

// A Rewrite is what a hook changes in a request. What it leaves alone is nil.
type Rewrite struct {
	System, Tools *Value
}

// RunAsHook follows a function of (request, handler). In the new system prompt, a
// hole with the text inherited stands for the old one. It reports false if what
// the handler is given cannot be told.
func (v *Value) RunAsHook(inherited string) (Rewrite, bool) {
	e, at := v.frame.e, v.Site
	e.inHook = true
	defer func() { e.inHook = false }()

	old := at.Hole(nil)
	old.Text, old.inherited = inherited, true
	text := at.joinText([]*Piece{old})
	message := at.systemMessage(at.tuple(eager(at.record([]*Item{at.namedItem("text", eager(text))}))))
	prompt, system, tools := "system_prompt", "system_message", at.unknown()
	if v.frame.language() == ir.JavaScript {
		prompt, system = "systemPrompt", "systemMessage"
	}
	request := at.record([]*Item{at.namedItem(prompt, eager(text)), at.namedItem(system, eager(message)), at.namedItem("tools", eager(tools))})
	passed := at.callWith(eager(request), eager(at.symbol(handlerName))).invoke(v)

	changed := func(name string, was *Value) *Value {
		if now := passed.member(name); now != was {
			return now
		}
		return nil
	}
	r := Rewrite{System: changed(prompt, text).or(changed(system, message)), Tools: changed("tools", tools)}
	if r.System != nil {
		r.System.AllTaints(at) // values are lazy, and must be worked out while the models apply
	}
	return r, passed.member(system) != nil
}

// Lineage is the names of an instance's class and of all that it derives from,
// the library's classes included.
func (v *Value) Lineage() []string {
	if v == nil || v.Kind != Record || v.owner == nil {
		return nil
	}
	names := []string{v.owner.node.Name}
	for _, class := range v.owner.ancestors() {
		for _, base := range class.node.Bases {
			names = append(names, ir.LastName(base))
		}
	}
	return names
}

// Declaration is where an instance's class is written. Its node is nil for any other value.
func (v *Value) Declaration() Site {
	if v == nil || v.Kind != Record || v.owner == nil {
		return Site{}
	}
	return v.owner.frame.at(v.owner.node)
}
