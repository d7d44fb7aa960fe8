package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

const (
	defaultLimit = "200"
	offsetHelp   = "Lines to skip"
	limitHelp    = "Most lines to return"
)

// BoundRead makes a tool return 200 lines unless the model asks for more. read
// is the call inside the tool that reads the file.
func (s Source) BoundRead(tool *ir.Func, read ir.Node) []facts.Fix {
	if !tool.Holds(read.Pos()) || s.Language == ir.Go {
		return nil
	}
	if s.unusedName(tool, "limit") == "" || strings.Contains(s.Text(tool), ".limit") || slices.ContainsFunc(tool.Params, isLimit) {
		if edits := s.defaultTheLimit(tool); edits != nil {
			return fix("Default the limit to "+defaultLimit+" lines", edits...)
		}
		return nil
	}
	content := s.fileContent(tool, read)
	if content == nil || s.unusedName(tool, "offset") == "" || !s.isOnlyShown(tool, content, map[string]bool{}) {
		return nil
	}
	edits := s.boundPython(tool, content)
	if s.Language == ir.JavaScript {
		edits = s.boundJavaScript(tool, content)
	}
	if edits == nil {
		return nil
	}
	return fix("Add offset and limit, with a default of "+defaultLimit+" lines", edits...)
}

func isLimit(p *ir.Param) bool { return p.Name() == "limit" }

// defaultTheLimit mends a limit that falls back to the whole file.
func (s Source) defaultTheLimit(tool *ir.Func) (edits []text.Edit) {
	if i := slices.IndexFunc(tool.Params, isLimit); i >= 0 && s.Language == ir.Python {
		body := s.content()[tool.ParamsRange.End:tool.End]
		none, ok := tool.Params[i].Default.(*ir.Const)
		testedAndUsed := (strings.Contains(body, "limit is ") || strings.Contains(body, "if limit")) && strings.Count(body, "limit") > 1
		if ok && none.Value == "nil" && (testedAndUsed || strings.Contains(body, "limit or ")) {
			return []text.Edit{s.replace(none, defaultLimit)}
		}
		return nil
	}
	ir.Walk(tool, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Binary:
			if (n.Op == "??" || n.Op == "||") && ir.LastName(n.X) == "limit" && ir.LastName(n.Y) == "length" {
				edits = append(edits, s.replace(n.Y, defaultLimit))
			}
		case *ir.Cond:
			if sum, ok := n.Then.(*ir.Binary); ok && ir.LastName(sum.Y) == "limit" && ir.LastName(n.Else) == "length" {
				edits = append(edits, s.replace(n.Else, s.Text(sum.X)+" + "+defaultLimit))
			}
		}
		return true
	})
	return edits
}

// fileContent is the expression that gives the file as one string, or nil.
func (s Source) fileContent(tool *ir.Func, read ir.Node) (content ir.Node) {
	call, ok := read.(*ir.Call)
	switch name := ir.LastName(read); {
	case !ok || name == "file" || name == "read_bytes":
		return nil
	case strings.HasPrefix(name, "readFile") && (len(call.Args) != 2 || !namesEncoding(s.Text(call.Args[1]))): // a buffer, or a callback
		return nil
	case name != "open":
		return s.awaited(read)
	case strings.Contains(s.Text(read), `b"`) || strings.Contains(s.Text(read), `b'`):
		return nil
	}
	found := 0
	ir.Walk(tool, func(n ir.Node) bool {
		if call, ok := n.(*ir.Call); ok && ir.LastName(call) == "read" && len(call.Args) == 0 {
			content = s.awaited(call)
			found++
		}
		return true
	})
	if found != 1 {
		return nil
	}
	return content
}

func namesEncoding(argument string) bool {
	argument = strings.ToLower(argument)
	return strings.Contains(argument, "utf") || strings.Contains(argument, "encoding")
}

func (s Source) boundPython(tool *ir.Func, content ir.Node) []text.Edit {
	schema, ok := s.addProperties(tool)
	_, inSlot := s.parent(content).(*ir.Slot)
	last := len(tool.Params) - 1
	for last >= 0 && tool.Params[last].Keywords {
		last--
	}
	if !ok || inSlot || last < 0 {
		return nil
	}
	gap := s.separator(tool.Params[last])
	before, after := s.quote("")+".join(", ".splitlines(keepends=True)[offset : offset + limit])"
	if !isOperand(content) {
		before, after = before+"(", ")"+after
	}
	return slices.Concat(schema, s.wrap(content, before, after),
		[]text.Edit{s.insert(tool.Params[last].End, gap+"offset: int = 0"+gap+"limit: int = "+defaultLimit)})
}

func (s Source) boundJavaScript(tool *ir.Func, content ir.Node) []text.Edit {
	edits, ok := s.addProperties(tool)
	if !ok || len(edits) == 0 {
		return nil
	}
	param := tool.Params[0]
	offset, limit := "offset", "limit"
	if pattern, ok := param.Target.(*ir.Record); ok && len(pattern.Fields) > 0 && pattern.Fields[len(pattern.Fields)-1].Key != nil {
		edits = append(edits, s.insert(pattern.Fields[len(pattern.Fields)-1].End, ", offset = 0, limit = "+defaultLimit))
	} else if param.Name() != "" {
		offset, limit = "("+param.Name()+".offset ?? 0)", "("+param.Name()+".limit ?? "+defaultLimit+")"
	} else {
		return nil
	}
	if annotation := s.content()[param.Target.Pos().End:param.End]; strings.HasSuffix(annotation, "}") {
		end := param.Target.Pos().End + len(strings.TrimRight(annotation[:len(annotation)-1], " \t\r\n;,"))
		edits = append(edits, s.insert(end, "; offset?: number; limit?: number"))
	} else if annotation != "" && !strings.Contains(annotation, "any") {
		return nil // its type is declared elsewhere
	}
	line := s.quote(`\n`)
	before, after := "", ".split("+line+").slice("+offset+", "+offset+" + "+limit+").join("+line+")"
	switch {
	case s.isPromise(content) && !tool.Async:
		return nil
	case s.isPromise(content):
		before, after = "(await ", ")"+after
	case !isOperand(content):
		before, after = "(", ")"+after
	}
	return append(edits, s.wrap(content, before, after)...)
}

// addProperties adds offset and limit to the schema that is written beside a
// tool's function. It fails if there is a schema that it cannot reach.
func (s Source) addProperties(tool *ir.Func) (edits []text.Edit, ok bool) {
	var definition ir.Node = tool
	if len(tool.Decorators) == 0 {
		definition = s.parent(tool)
		if _, isMethod := definition.(*ir.Assign); isMethod {
			definition = s.parent(definition)
		}
	}
	if definition == nil { // a plain function, whose schema may be anywhere
		return nil, !strings.Contains(s.content(), `"properties"`)
	}
	add := func(properties ir.Node, entry func(name, help string) string) {
		if record, isRecord := properties.(*ir.Record); isRecord && len(record.Fields) > 0 && edits == nil {
			last := record.Fields[len(record.Fields)-1]
			gap := s.separator(last)
			edits = []text.Edit{s.insert(last.End, gap+entry("offset", offsetHelp)+gap+entry("limit", limitHelp))}
		}
	}
	ir.Walk(definition, func(n ir.Node) bool {
		record, isRecord := n.(*ir.Record)
		if !isRecord || len(record.Fields) == 0 {
			return n != ir.Node(tool)
		}
		if strings.HasPrefix(s.Text(record.Fields[0].Value), "z.string") {
			add(record, func(name, help string) string {
				// OpenAI's strict schemas refuse a field that is optional and has no default.
				standard := map[string]string{"offset": "0", "limit": defaultLimit}[name]
				return name + ": z.number().int().default(" + standard + ").describe(" + s.quote(help) + ")"
			})
		}
		for _, field := range record.Fields {
			if field.KeyName() == "properties" {
				add(field.Value, s.jsonProperty)
			}
		}
		return true
	})
	return edits, edits != nil || !strings.Contains(s.Text(definition), "args_schema") && !strings.Contains(s.Text(definition), "parameters")
}

func (s Source) jsonProperty(name, help string) string {
	if s.Language == ir.Python {
		name = s.quote(name)
	}
	return name + ": " + s.record("type", s.quote("integer"), "description", s.quote(help))
}
