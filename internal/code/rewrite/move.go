package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// isVisibleAt reports whether the sentence's names mean the same at another place.
func (m *Sentence) isVisibleAt(target ir.Node) bool {
	visible := true
	scopes := func(n ir.Node) []ir.Node {
		return slices.DeleteFunc(m.Path(n), func(n ir.Node) bool {
			switch n.(type) {
			case *ir.Func, *ir.Loop, *ir.If, *ir.Comprehension:
				return false
			}
			return true
		})
	}
	there := scopes(target)
	for _, slot := range m.slots {
		here := scopes(slot)
		encloses := len(here) <= len(there) && slices.Equal(here, there[:len(here)])
		ir.Walk(slot, func(n ir.Node) bool {
			switch n := n.(type) {
			case *ir.Name:
				_, free := n.Def.(*flow.Free)
				visible = visible && (encloses || n.Def == nil || free && n.Def.(*flow.Free).Local() == nil) && !m.isRebound(n, target)
			case *ir.Unary:
				visible = visible && (n.Op != "await" || encloses && len(here) == len(there))
			}
			return visible
		})
	}
	return visible
}

// isRebound reports whether a name gets another value on the way to the target.
func (m *Sentence) isRebound(name *ir.Name, target ir.Node) (rebound bool) {
	fn, scope := m.function(target), m.Body
	if fn != nil {
		scope = fn.Body
		if !fn.Holds(name.Range) && slices.ContainsFunc(fn.Params, func(p *ir.Param) bool { return len(readsOf(name.ID, p.Target)) > 0 }) {
			return true
		}
	}
	for _, stmt := range scope {
		ir.Walk(stmt, func(n ir.Node) bool {
			if assign, ok := n.(*ir.Assign); ok && assign.End <= target.Pos().Start && (assign.End > name.End || fn != nil && !fn.Holds(name.Range)) {
				rebound = rebound || len(readsOf(name.ID, assign.Target)) > 0
			}
			return !rebound
		})
	}
	return rebound
}

// servesOthers reports whether the sentence is in a variable or function that
// more than the target's request uses. The others would lose it.
func (m *Sentence) servesOthers(target ir.Node) bool {
	return slices.ContainsFunc(m.Path(m.slots[0]), func(n ir.Node) bool {
		assign, ok := n.(*ir.Assign)
		return ok && !assign.Holds(target.Pos()) && !m.definesAgent(assign) && m.isShared(assign)
	})
}

func (m *Sentence) definesAgent(assign *ir.Assign) bool {
	_, isCall := assign.Value.(*ir.Call)
	return isCall && strings.HasSuffix(strings.ToLower(ir.LastName(assign.Value)), "agent")
}

func (m *Sentence) fix(title string, target ir.Node, edits ...text.Edit) []facts.Fix {
	if !m.isVisibleAt(target) || m.servesOthers(target) {
		return nil
	}
	return []facts.Fix{{Title: title, Edits: append(slices.Clone(m.cut), edits...), Moves: true}}
}

// record writes a flat record from keys and values that are already code.
func (s Source) record(pairs ...string) string {
	var fields []string
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i]
		if s.Language == ir.Python {
			key = s.quote(key)
		}
		fields = append(fields, key+": "+pairs[i+1])
	}
	if s.Language == ir.Python {
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

func (s Source) appendTo(list *ir.List, item string) text.Edit {
	last := list.Items[len(list.Items)-1]
	end := last.Pos().End
	if _, isPair := last.(*ir.List); !isPair { // take in a closing parenthesis or a cast that the node leaves out
		end = list.Start + len(strings.TrimRight(s.content()[list.Start:list.End-1], " \t\r\n,"))
		if strings.ContainsAny(s.content()[last.Pos().End:max(end, last.Pos().End)], "#/") {
			end = last.Pos().End
		}
	}
	return s.insert(end, s.separator(last)+item)
}

const toUserTurn = "Move it to the user turn"

// ToConversation sends the sentence as a last user message.
func (m *Sentence) ToConversation(messages ir.Node) []facts.Fix {
	message := m.record("role", m.quote("user"), "content", m.literal)
	if list, ok := messages.(*ir.List); ok && len(list.Items) > 0 {
		if _, goesOn := m.parent(list).(*ir.Binary); goesOn || isPrefill(list.Items[len(list.Items)-1]) {
			return nil
		}
		return m.fix(toUserTurn, messages, m.appendTo(list, message))
	}
	if !isOperand(messages) {
		return nil
	}
	spread := "[..."
	if m.Language == ir.Python {
		spread = "[*"
	}
	return m.fix(toUserTurn, messages, m.rewrap(messages, spread, ", "+message+"]")...)
}

// isPrefill reports whether a last message starts the model's answer, so that
// nothing may follow it.
func isPrefill(message ir.Node) bool {
	record, ok := message.(*ir.Record)
	return ok && slices.ContainsFunc(record.Fields, func(f ir.Field) bool {
		role, ok := f.Value.(*ir.Str)
		return ok && f.KeyName() == "role" && role.Value == "assistant"
	})
}

// ToPrompt adds the sentence to a user turn that is one string.
func (m *Sentence) ToPrompt(prompt ir.Node) []facts.Fix {
	if _, isText := prompt.(*ir.Concat); !isText && !isOperand(prompt) {
		return nil
	}
	return m.fix(toUserTurn, prompt, m.rewrap(prompt, "", " + "+m.quote(`\n\n`)+" + "+m.literal)...)
}

// rewrap is wrap for the value of a field, which in JavaScript may be its key too.
func (s Source) rewrap(value ir.Node, before, after string) []text.Edit {
	if record, ok := s.parent(value).(*ir.Record); ok {
		for _, field := range record.Fields {
			if field.Value == value && field.Range == value.Pos() {
				before = s.Text(value) + ": " + before
			}
		}
	}
	return s.wrap(value, before, after)
}

const behindMarker = "Move it behind the cache marker"

// BehindMarker gives the sentence a system block of its own, after the others.
// block is the text that it is in: that of a marked block, or the whole prompt.
func (m *Sentence) BehindMarker(block ir.Node, marked bool) []facts.Fix {
	own := m.record("type", m.quote("text"), "text", m.literal)
	if marked {
		if list, ok := m.parent(m.parent(block)).(*ir.List); ok {
			return m.fix(behindMarker, block, m.appendTo(list, own))
		}
		return nil
	}
	before, after, _ := strings.Cut(m.record("type", m.quote("text"), "text", "\x00", "cache_control", m.record("type", m.quote("ephemeral"))), "\x00")
	return m.fix("Move it behind a cache marker", block, m.rewrap(block, "["+before, after+", "+own+"]")...)
}
