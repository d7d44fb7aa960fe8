package code

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

func (b *builder) system(at eval.Site, role string) { b.prompt(at.Value(), at, role) }

// addition reads text that is added to a system prompt which is built elsewhere.
func (b *builder) addition(text ir.Node) {
	if _, isBlock := text.(*ir.Record); !isBlock { // a block of its own may be behind a marker
		b.system(b.at.Beside(text), "system")
	}
}

// prompt adds a system prompt, which may be a function that the framework calls
// for each request.
func (b *builder) prompt(v *eval.Value, at eval.Site, role string) {
	if v.Is(eval.Func) {
		defer func(slowest assemble.Volatility) { b.slowest = slowest }(b.slowest)
		b.slowest = assemble.Request
	}
	b.blocks(v.Invoke(), at, role)
}

// blocks adds a text, a content block, a message, or a list of them.
func (b *builder) blocks(v *eval.Value, at eval.Site, role string) {
	b.addBlocks(v, at, role, assemble.Always, 0)
}

func (b *builder) addBlocks(v *eval.Value, at eval.Site, role string, presence assemble.Presence, depth int) {
	const deepest = 4
	if v.IsNil() || depth > deepest {
		return
	}
	first := len(b.agent.Segments)
	content := contentOf(v)
	switch {
	case v.Is(eval.List):
		items, order := v.Items(at)
		for _, item := range items {
			if isMessage(item.Value()) && !isSystemMessage(item.Value()) {
				break
			}
			b.addBlocks(item.Value(), item.Site, role, max(presence, item.Presence), depth+1)
		}
		if len(order) > 0 && len(b.agent.Segments) > first && b.rank < built {
			b.last().Order = b.cause(use{Taint: order[0]}, at.Span(), at)
		}
	case content != nil:
		b.addBlocks(content.Value(), content.Site, role, presence, depth+1)
	case v.Is(eval.Record) && v.Field("append") != nil: // a preset of the Claude Agent SDK
		b.addBlocks(v.Member("append"), at, role, presence, depth+1)
	case v.Is(eval.Record) && b.rank == built && v.Field("prompt", "system_prompt") != nil: // returned with facts about it
		prompt := v.Field("prompt", "system_prompt")
		b.addBlocks(prompt.Value(), prompt.Site, role, presence, depth+1)
	case v.Is(eval.Record):
	case v.Is(eval.Symbol) && isBoundary(v.Name):
		if first > 0 {
			b.last().Breakpoint = &assemble.Breakpoint{Span: at.Span()}
		}
	default:
		if b.api.dialect != template.Plain {
			v = v.FillByName(b.api.dialect, b.fills)
		}
		b.addText(v.AsText(at), at, role, presence)
	}
	if mark := marker(v); mark != nil && len(b.agent.Segments) > 0 {
		b.last().Breakpoint = mark
	}
}

// addText adds one block, or two where a line of the text marks where the
// project's own transport ends the cached part.
func (b *builder) addText(pieces []*eval.Piece, at eval.Site, role string, presence assemble.Presence) {
	add := func(pieces []*eval.Piece) {
		if parts := b.parts(pieces, at); len(parts) > 0 {
			b.addSegment(assemble.Segment{
				Kind: assemble.KindSystem, Name: blockName(at), Role: role, Parts: parts, Presence: presence,
				Origin: assemble.Origin{Span: at.Span()},
			})
		}
	}
	i := slices.IndexFunc(pieces, func(p *eval.Piece) bool { return len(p.Text) < 100 && isBoundary(p.Text) })
	if i < 0 {
		add(pieces)
		return
	}
	add(pieces[:i+1])
	if len(b.agent.Segments) > 0 {
		b.last().Breakpoint = &assemble.Breakpoint{Span: pieces[i].Span}
	}
	add(pieces[i+1:])
}

func isBoundary(text string) bool {
	return template.HasWord(text, "boundary", "breakpoint", "break") && template.HasWord(text, "cache", "dynamic")
}

func blockName(at eval.Site) string { return cmp.Or(ir.LastName(at.Node), "system") }

// contentOf is the content of a message or the text of a block, if v is one.
func contentOf(v *eval.Value) *eval.Item {
	if v.Is(eval.List) {
		if items, _ := v.Items(v.Site); len(items) == 2 && isLiteral(items[0].Node) && isSystemRole(items[0].Node) {
			return items[1]
		}
		return nil
	}
	if field := v.Field("system_parts", "system_blocks"); field != nil { // the content is then a flat copy
		return field
	}
	if field := v.Field(contentKeys...); field != nil {
		return field
	}
	if v.Made == nil || !makesSystemMessage(v.MadeBy()) && !template.HasWord(v.MadeBy(), "text", "message") {
		return nil
	}
	if first := v.Made.Positional(0); first != nil && isSystemRole(first.Node) {
		return v.Made.Positional(1)
	}
	if field := v.Made.Options().Field(contentKeys...); field != nil {
		return field
	}
	return v.Made.Positional(0)
}

func isMessage(v *eval.Value) bool {
	return v.Field("role") != nil || strings.HasSuffix(v.MadeBy(), "Message")
}

func isSystemMessage(v *eval.Value) bool {
	if role := v.Field("role"); role != nil {
		return isSystemRole(role.Node) || role.Value().String() == "system"
	}
	if v.Made != nil && v.Made.Positional(0) != nil && isSystemRole(v.Made.Positional(0).Node) {
		return true
	}
	return makesSystemMessage(v.MadeBy()) || v.Is(eval.List) && contentOf(v) != nil
}

// marker is the cache marker on a block, a message, a tool or a request.
func marker(v *eval.Value) *assemble.Breakpoint { return markerWithin(v, 2) }

func markerWithin(v *eval.Value, depth int) *assemble.Breakpoint {
	for _, field := range v.Fields() {
		if markerKeys.has(field.Name) {
			if mark := field.Value(); !mark.IsNil() && mark.Name != "false" {
				ttl, _ := time.ParseDuration(mark.Member("ttl").String()) // zero stands for the default
				return &assemble.Breakpoint{TTL: ttl, Span: field.Span()}
			}
		} else if depth > 0 && optionKeys.has(field.Name) {
			if mark := markerWithin(field.Value(), depth-1); mark != nil {
				return mark
			}
		}
	}
	return nil
}

// messages adds the system messages that open a conversation. It reports whether
// the rest is one fixed turn, so that there is no history to reuse.
func (b *builder) messages(field *eval.Item, hasSystem bool) (closed bool) {
	b.conversation = field.Site
	if _, written := field.Node.(*ir.List); hasSystem && !written && !ir.SameName(field.Name, "prompt") && b.rank != sent {
		return false
	}
	v := field.Value()
	if v.Is(eval.Text) || ir.SameName(field.Name, "prompt") && !v.Is(eval.List) {
		b.userTurn, b.conversation = field.Site, eval.Site{}
		return true
	}
	items, _ := v.Items(field.Site)
	return b.turns(items)
}

func (b *builder) turns(items []*eval.Item) (closed bool) {
	opening := 0
	for ; opening < len(items) && isSystemMessage(items[opening].Value()); opening++ {
		item := items[opening]
		b.addBlocks(contentOrNil(item.Value()), contentSite(item), "system", item.Presence, 1)
		if mark := marker(item.Value()); mark != nil && len(b.agent.Segments) > 0 {
			b.last().Breakpoint = mark
		}
	}
	rest := items[opening:]
	if len(rest) == 0 {
		return false
	}
	last := rest[len(rest)-1]
	if content := contentOf(last.Value()); content != nil && last.Presence == assemble.Always {
		b.userTurn = content.Site
		blocks, _ := content.Value().Items(content.Site)
		for _, block := range blocks {
			b.agent.Tail = cmp.Or(marker(block.Value()), b.agent.Tail)
		}
	}
	return len(rest) == 1 && last.Presence == assemble.Always && isMessage(last.Value())
}

func contentOrNil(message *eval.Value) *eval.Value {
	if content := contentOf(message); content != nil {
		return content.Value()
	}
	return nil
}

func contentSite(message *eval.Item) eval.Site {
	if content := contentOf(message.Value()); content != nil {
		return content.Site
	}
	return message.Site
}

// openingMessage reads a system message that starts a list, or is added to one
// that holds nothing but system messages.
func (b *builder) openingMessage(list *ir.List, addedTo ir.Node, oneShot bool) {
	if addedTo != nil {
		earlier := b.at.Beside(addedTo)
		items, _ := earlier.Value().Items(earlier)
		if !earlier.Value().Is(eval.List) || slices.ContainsFunc(items, func(i *eval.Item) bool { return !isSystemMessage(i.Value()) }) {
			return
		}
		b.turns(items)
	}
	if _, isPair := b.at.Node.(*ir.List); isPair {
		b.api, b.fills = &api{dialect: template.Braces}, b.templateFills()
	}
	message := b.at.Value()
	if _, isCall := b.at.Node.(*ir.Call); isCall && !isSystemMessage(message) { // the project's own constructor
		if text := b.at.Call().Positional(0); text != nil {
			b.blocks(text.Value(), text.Site, "system")
		}
		return
	}
	items := []*eval.Item{b.at.Item()}
	if list != nil {
		b.conversation = b.at.Beside(list)
		items, _ = b.conversation.Value().Items(b.conversation)
	}
	b.turns(items)
	b.agent.OneShot = oneShot
}
