package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// ReplaceText gives a string literal another value.
func (s Source) ReplaceText(title string, n ir.Node, value string) []facts.Fix {
	if _, ok := n.(*ir.Str); !ok {
		return nil
	}
	return s.Replace(title, n, s.quote(value))
}

// MoveToOption takes an item out of a list that is an option of a call, and gives
// the call another option in its place.
func (s Source) MoveToOption(title string, item ir.Node, key, value string) []facts.Fix {
	list, ok := s.parent(item).(*ir.List)
	if !ok {
		return nil
	}
	fields := fieldsOf(s.parent(list))
	i := slices.IndexFunc(fields, func(f ir.Field) bool { return f.Value == list && f.Key != nil })
	around := s.content()[list.Start:item.Pos().Start] + s.content()[item.Pos().End:list.End]
	if i < 0 {
		return nil
	}
	if strings.Trim(around, "[](), \t\r\n") == "" { // the list has nothing else, not even a comment
		return fix(title, s.replace(fields[i].Key, key), s.replace(list, value))
	}
	if lines, ok := s.lines(item); ok && strings.Trim(s.Text(lines), ", \t\r\n") != s.Text(item) { // its comments would be lost
		return nil
	}
	added := s.AddOption(title, list, key, value)
	if added == nil {
		return nil
	}
	return fixIf(title, removeEntry(s, list.Items, slices.Index(list.Items, item)), added[0].Edits)
}

// MarkPrompt turns a prompt that is a string into a SystemMessage with a cache marker.
func (s Source) MarkPrompt(prompt ir.Node, forAnHour bool) []facts.Fix {
	pair := func(key, value string) string {
		if s.Language == ir.Python {
			key = s.quote(key)
		}
		return key + ": " + value
	}
	marker := pair("type", s.quote("ephemeral"))
	if forAnHour {
		marker += ", " + pair("ttl", s.quote("1h"))
	}
	opening := pair("type", s.quote("text")) + ", " + pair("text", "")
	before, after := "SystemMessage(content=[{"+opening, ", "+pair("cache_control", "{"+marker+"}")+"}])"
	module := "langchain_core.messages"
	if s.Language != ir.Python {
		before, after = "new SystemMessage({ content: [{ "+opening, ", "+pair("cache_control", "{ "+marker+" }")+" }] })"
		module = "langchain"
	}
	fields := fieldsOf(s.parent(prompt))
	i := slices.IndexFunc(fields, func(f ir.Field) bool { return f.Value == prompt && f.Key != nil })
	if i < 0 {
		return nil
	}
	// The field, unlike its value, includes any parentheses.
	value := ir.Range{Start: fields[i].Key.Pos().End, End: fields[i].End}
	if value.Start == value.End { // shorthand
		value, before = fields[i].Range, s.Text(prompt)+": "+before
	}
	value.Start = value.End - len(strings.TrimLeft(s.Text(value), "=: \t\r\n"))
	return fixIf("Put a cache marker on the system prompt", s.importName(module, "SystemMessage"), s.wrap(value, before, after))
}

// AddCaching puts Anthropic's caching middleware last in a call's middleware.
func (s Source) AddCaching(call *ir.Call) []facts.Fix {
	const title = "Add the prompt caching middleware"
	module, name, fields := "langchain_anthropic.middleware", "AnthropicPromptCachingMiddleware", call.Args
	if s.Language != ir.Python {
		module, name, fields = "langchain", "anthropicPromptCachingMiddleware", fieldsOf(call.Args[0].Value)
	}
	var added []text.Edit
	i := slices.IndexFunc(fields, func(f ir.Field) bool { return f.KeyName() == "middleware" })
	if i < 0 && len(fields) > 0 {
		for _, f := range s.AddOption(title, fields[len(fields)-1].Value, "middleware", "["+name+"()]") {
			added = f.Edits
		}
	} else if i >= 0 {
		list, ok := fields[i].Value.(*ir.List)
		switch {
		case !ok || s.content()[list.Start] != '[':
		case len(list.Items) == 0:
			added = append(added, s.insert(list.Start+1, name+"()"))
		default:
			last := list.Items[len(list.Items)-1]
			if !strings.HasPrefix(strings.TrimSpace(s.content()[last.Pos().End:]), ")") {
				added = append(added, s.insert(last.Pos().End, s.separator(last)+name+"()"))
			}
		}
	}
	return fixIf(title, s.importName(module, name), added)
}

// importName imports a name unless the file already does. It gives nil if the name
// is taken, or if the file has no import to follow.
func (s Source) importName(module, name string) []text.Edit {
	var last *ir.Import
	for _, stmt := range s.Body {
		imported, ok := stmt.(*ir.Import)
		switch {
		case ok && imported.As == name && imported.Name == name:
			return []text.Edit{}
		case ok && text.Indent(s.content(), imported.Start) == "" && (last == nil || strings.Contains(imported.Module, "langchain") || imported.Module == "deepagents"):
			last = imported
		}
	}
	if last == nil || strings.Contains(s.content(), name) {
		return nil
	}
	statement := s.Text(last)
	line := "from " + module + " import " + name
	switch {
	case s.Language == ir.Python:
	case !strings.HasPrefix(statement, "import") || strings.Contains(statement, "require("):
		line = "const { " + name + " } = require(" + s.quote(module) + ");"
	case last.Module == module && strings.HasPrefix(statement, "import { "):
		return []text.Edit{s.insert(last.Start+len("import { "), name+", ")}
	default:
		line = "import { " + name + " } from " + s.quote(module) + statement[len(strings.TrimSuffix(statement, ";")):]
	}
	at := text.NextLine(s.content(), last.End)
	if s.content()[at-1] != '\n' { // the file ends with the import
		line = s.newline() + line
	}
	return []text.Edit{s.insert(at, line+s.newline())}
}
