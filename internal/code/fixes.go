package code

import (
	"go/version"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/rewrite"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// offerFixes offers the edits for all the uses of one cause.
func (b *builder) offerFixes(uses []use) {
	first := uses[0]
	switch {
	case first.IsOrder():
		b.offer(facts.Sort, first.cause.Span, b.sortFixes(first))
	case len(uses) == 1:
		b.offer(facts.Steady, first.cause.Span, slices.Concat(b.moveFixes(first), roundFixes(uses)))
	default:
		b.offer(facts.Steady, first.cause.Span, roundFixes(uses))
	}
}

func (b *builder) sortFixes(u use) []facts.Fix {
	source := rewrite.In(u.Unit())
	switch {
	case u.Of == nil:
		return nil
	case u.Source == assemble.ServerOrder:
		return source.SortListing(u.Node)
	case u.Source == assemble.DirectoryOrder:
		switch name := ir.LastName(u.Node); {
		case name == "walk" || name == "opendirSync" || name == "readDir": // not a list
			return nil
		case name == "scandir" || strings.Contains(u.Unit().Text(u.Node), "withFileTypes"):
			return source.Sort(u.Node, rewrite.Name, true)
		}
		return source.Sort(u.Node, rewrite.Itself, true)
	case u.Unit().Language != ir.Go:
		return source.Sort(u.Node, sortKey(u.Of), true)
	case strings.Contains(u.Of.Text(), "map[string]") && b.hasGoIterators(u.Span.Path):
		return source.SortMap(u.Node)
	}
	return nil
}

// sortKey is the simplest key that works for all of a Python set.
func sortKey(set *eval.Value) rewrite.Key {
	items, _ := set.Items(set.Site)
	all := func(test func(*eval.Value) bool) bool {
		return !slices.ContainsFunc(items, func(item *eval.Item) bool { return !test(item.Value()) })
	}
	function := func(v *eval.Value, decorators int) bool {
		fn, ok := v.Node.(*ir.Func)
		return ok && len(fn.Decorators) == decorators && (decorators == 0 || fn.DecoratedWith("tool", "function_tool"))
	}
	switch {
	case all(func(v *eval.Value) bool { return v.Is(eval.Text) }), set.HoldsStrings():
		return rewrite.Itself
	case all(func(v *eval.Value) bool { return function(v, 0) }):
		return rewrite.FunctionName
	case strings.Contains(set.Unit().Source.Text, "langchain") && all(func(v *eval.Value) bool { return function(v, 1) }):
		return rewrite.Name
	}
	return rewrite.AnyName
}

// hasGoIterators reports whether the file's module is for Go 1.23 or later.
func (b *builder) hasGoIterators(file string) bool {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if mod, err := b.e.View().Read(path.Join(dir, "go.mod")); err == nil {
			_, after, _ := strings.Cut(mod.Text, "\ngo ")
			fields := strings.Fields(after)
			return len(fields) > 0 && version.Compare("go"+fields[0], "go1.23") >= 0
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}

func roundFixes(uses []use) []facts.Fix {
	var edits []text.Edit
	for _, u := range uses {
		clock, ok := u.Node.(*ir.Call)
		if u.Volatility <= assemble.Day {
			continue
		}
		shown, formatted := u.Shown, u.Shown.Node != nil
		if !formatted && u.piece != nil && u.piece.Value().Node == u.Node {
			shown = u.piece.Site
		}
		if !ok || u.Source != assemble.Clock || shown.Node == nil {
			return nil
		}
		more := rewrite.In(shown.Unit()).RoundClock(clock, shown.Node, formatted)
		if more == nil {
			return nil
		}
		if !slices.Contains(edits, more[0]) {
			edits = append(edits, more...)
		}
	}
	if edits == nil {
		return nil
	}
	return []facts.Fix{{Title: "Round the clock to the day", Edits: edits}}
}

func (b *builder) moveFixes(u use) []facts.Fix {
	if u.piece == nil || u.piece.Unit() != b.unit || u.piece.Span != u.piece.Site.Span() || u.piece.Presence != assemble.Always || b.unit.Language == ir.Go {
		return nil
	}
	i := slices.IndexFunc(b.agent.Segments, func(s assemble.Segment) bool { return s.Origin.Span == u.block.Span() })
	sentence := rewrite.In(b.unit).SentenceAround(u.piece.Node)
	if sentence == nil || i < 0 || b.agent.Segments[i].Kind != assemble.KindSystem {
		return nil
	}
	var fixes []facts.Fix
	marked := b.agent.Segments[i].Breakpoint != nil
	if b.api.direct && i == len(b.agent.Segments)-1 && b.at.Node.Pos().Holds(u.block.Node.Pos()) && (marked || b.isWholePrompt(u.block)) {
		fixes = sentence.BehindMarker(u.block.Node, marked)
	}
	switch conversation := b.conversationOfAgent(); {
	case conversation != nil:
		fixes = append(fixes, sentence.ToConversation(conversation)...)
	case b.conversation.Node != nil && b.conversation.Unit() == b.unit && b.takesRoleRecords():
		fixes = append(fixes, sentence.ToConversation(b.conversation.Node)...)
	case b.conversation.Node == nil && b.userTurn.Node != nil && b.userTurn.Unit() == b.unit:
		fixes = append(fixes, sentence.ToPrompt(b.userTurn.Node)...)
	}
	return fixes
}

func (b *builder) isWholePrompt(block eval.Site) bool {
	field := b.options().Field("system")
	return field != nil && field.Node == block.Node
}

// takesRoleRecords reports whether the conversation is a list that can take a
// record with a role and a content.
func (b *builder) takesRoleRecords() bool {
	if strings.Contains(b.unit.Text(b.conversation.Node), "content") && strings.Contains(b.unit.Text(b.conversation.Node), "role") {
		return !strings.Contains(b.unit.Text(b.conversation.Node), "role=") && b.api.name != "bedrock"
	}
	return slices.Contains([]string{"anthropic", "openai", "litellm", "ai-sdk"}, b.api.name)
}

// conversationOfAgent is the messages that the file passes to a LangChain agent,
// if it runs the agent in just one place.
func (b *builder) conversationOfAgent() ir.Node {
	if !b.api.agent || !strings.Contains(b.unit.Source.Text, "messages") {
		return nil
	}
	path := b.unit.Path(b.at.Node)
	i := slices.IndexFunc(path, func(n ir.Node) bool { assign, ok := n.(*ir.Assign); return ok && assign.Value == b.at.Node })
	if i < 0 {
		return nil
	}
	var found []ir.Node
	for _, stmt := range b.unit.Body {
		ir.Walk(stmt, func(n ir.Node) bool {
			call, ok := n.(*ir.Call)
			if !ok {
				return true
			}
			method, isMethod := call.Fn.(*ir.Attr)
			input, isRecord := firstArgument(call).(*ir.Record)
			if isMethod && isRecord && b.unit.Text(method.X) == b.unit.Text(path[i].(*ir.Assign).Target) && len(input.Fields) > 0 && input.Fields[0].KeyName() == "messages" {
				found = append(found, input.Fields[0].Value)
			}
			return true
		})
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
