package rewrite

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
)

// A Key is what a list can be sorted by.
type Key uint8

// The keys.
const (
	Itself       Key = iota // strings and paths
	Name                    // tools and directory entries
	FunctionName            // plain Python functions
	AnyName                 // whichever of the three each item has
)

func (k Key) inPython() string {
	return [...]string{
		Itself:       "",
		Name:         "key=lambda t: t.name",
		FunctionName: "key=lambda t: t.__name__",
		AnyName:      `key=lambda t: str(getattr(t, "name", getattr(t, "__name__", t)))`,
	}[k]
}

func (k Key) inJavaScript() string {
	if k == Itself {
		return ""
	}
	return "(a, b) => (a.name < b.name ? -1 : 1)" // localeCompare would differ between machines
}

const sortTitle = "Sort it by name"

// Sort sorts the list that an expression gives. certain means that its items
// are known to have the key.
func (s Source) Sort(list ir.Node, key Key, certain bool) []facts.Fix {
	list = s.awaited(list)
	if call, ok := s.parent(list).(*ir.Call); ok && key == AnyName && ir.LastName(call.Fn) == "join" { // it takes only strings
		key = Itself
	}
	var edits []text.Edit
	switch _, awaits := list.(*ir.Unary); {
	case s.Language == ir.Go, s.isPromise(list):
		return nil
	case s.Language == ir.JavaScript && awaits:
		edits = s.wrap(list, "(", ").sort("+key.inJavaScript()+")")
	case s.Language == ir.JavaScript:
		edits = []text.Edit{s.insert(list.Pos().End, ".sort("+key.inJavaScript()+")")}
	case s.Globals["sorted"] != nil || strings.HasPrefix(strings.TrimSpace(s.content()[text.LineStart(s.content(), list.Pos().Start):]), "with "):
		return nil
	default:
		edits = s.sorted(list, key)
	}
	if _, inSlot := s.parent(list).(*ir.Slot); inSlot && key != Itself {
		return nil // the key's colon and quotes would end the slot
	}
	return []facts.Fix{{Title: sortTitle, Edits: edits, Safe: certain && s.isOnlyIterated(list)}}
}

func (s Source) sorted(list ir.Node, key Key) []text.Edit {
	arguments := ""
	if key != Itself {
		arguments = ", " + key.inPython()
	}
	if call, ok := s.parent(list).(*ir.Call); ok && s.Text(call.Fn) == "list" {
		return []text.Edit{s.replace(call.Fn, "sorted"), s.insert(list.Pos().End, arguments)}
	}
	return s.wrap(list, "sorted(", arguments+")")
}

// isOnlyIterated reports whether a list in place of the value changes nothing but the order.
func (s Source) isOnlyIterated(n ir.Node) bool {
	switch parent := s.parent(n).(type) {
	case *ir.Loop:
		return parent.Over == n
	case *ir.Spread:
		return true
	case *ir.Call:
		return slices.Contains([]string{"list", "tuple", "join", "extend"}, ir.LastName(parent.Fn))
	}
	return false
}

// SortListing sorts the tools of an MCP listing, which is the list itself or
// holds it in a field.
func (s Source) SortListing(call ir.Node) []facts.Fix {
	if s.Language == ir.Go {
		return nil
	}
	if !ir.SameName(ir.LastName(call), "list_tools") {
		if ir.LastName(call) == "tools" || s.Language == ir.JavaScript && !strings.HasSuffix(ir.LastName(call), "Tools") || strings.Contains(s.Text(call), "tools/list") {
			return nil
		}
		return s.Sort(call, Name, true)
	}
	result := s.awaited(call)
	switch parent := s.parent(result).(type) {
	case *ir.Attr:
		return s.Sort(parent, Name, true)
	case *ir.Loop:
		return s.Sort(call, Name, true)
	case *ir.Assign:
		return s.sortAfter(parent)
	}
	return nil
}

// sortAfter adds a statement that sorts the listing that was just assigned.
func (s Source) sortAfter(assign *ir.Assign) []facts.Fix {
	list := ""
	switch target := assign.Target.(type) {
	case *ir.Name:
		if rest := s.content()[assign.End:]; strings.Contains(rest, target.ID+".tools") {
			list = target.ID + ".tools"
		} else if s.Language == ir.Python {
			return s.Sort(assign.Value, Name, false)
		}
	case *ir.Record:
		for _, field := range target.Fields {
			if name, ok := field.Value.(*ir.Name); ok && field.KeyName() == "tools" {
				list = name.ID
			}
		}
	}
	end := text.NextLine(s.content(), assign.End)
	rest := strings.TrimSpace(s.content()[assign.End:end])
	if list == "" || !strings.HasSuffix(s.content()[:end], "\n") || strings.Trim(rest, ";") != "" && !strings.ContainsAny(rest, "#/") {
		return nil
	}
	statement := list + ".sort(" + Name.inPython() + ")"
	if s.Language == ir.JavaScript {
		statement = list + ".sort(" + Name.inJavaScript() + ");"
	}
	return fix(sortTitle, s.insert(end, text.Indent(s.content(), assign.Start)+statement+s.newline()))
}

// SortMap makes a Go loop go through a map with string keys in key order. It
// needs Go 1.23.
func (s Source) SortMap(over ir.Node) []facts.Fix {
	loop, ok := s.parent(over).(*ir.Loop)
	if !ok || loop.Key == nil || strings.ContainsAny(s.Text(over), "({") || !strings.Contains(s.content()[loop.Start:over.Pos().Start], ":=") {
		return nil
	}
	key, m := s.Text(loop.Key), s.Text(over)
	if key == "_" {
		key = s.unusedName(loop, "key", "name", "mapKey")
	}
	imports, ok := s.addGoImports("maps", "slices")
	if !ok || key == "" {
		return nil
	}
	header := ir.Range{Start: loop.Key.Pos().Start, End: over.Pos().End}
	edits := append(imports, s.replace(header, "_, "+key+" := range slices.Sorted(maps.Keys("+m+"))"))
	if loop.Value != nil && s.Text(loop.Value) != "_" {
		body := text.NextLine(s.content(), header.End)
		if body >= loop.End {
			return nil
		}
		edits = append(edits, s.insert(body, text.Indent(s.content(), loop.Start)+"\t"+s.Text(loop.Value)+" := "+m+"["+key+"]"+s.newline()))
	}
	return fix("Go through the map in key order", edits...)
}

func (s Source) unusedName(within ir.Node, candidates ...string) string {
	ir.Walk(within, func(n ir.Node) bool {
		if name, ok := n.(*ir.Name); ok {
			candidates = slices.DeleteFunc(candidates, func(c string) bool { return c == name.ID })
		}
		return true
	})
	return append(candidates, "")[0]
}

// addGoImports imports standard packages, in the place where gofmt would put
// them. It fails if another package has one of the names.
func (s Source) addGoImports(packages ...string) ([]text.Edit, bool) {
	var edits []text.Edit
	for _, name := range packages {
		if imported, ok := s.Globals[name].(*ir.Import); ok && imported.Module == name {
			continue
		} else if s.Globals[name] != nil {
			return nil, false
		}
		edits = append(edits, s.goImport(name))
	}
	return edits, true
}

func (s Source) goImport(name string) text.Edit {
	grouped := slices.DeleteFunc(slices.Clone(s.Imports), func(i *ir.Import) bool { return text.Indent(s.content(), i.Start) == "" })
	if len(grouped) == 0 {
		clause := max(strings.Index(s.content(), "\npackage "+s.Package), 0) + 1
		return s.insert(text.NextLine(s.content(), clause), s.newline()+`import "`+name+`"`+s.newline())
	}
	at := text.LineStart(s.content(), grouped[0].Start)
	for _, i := range grouped {
		if first, _, _ := strings.Cut(i.Module, "/"); !strings.Contains(first, ".") && i.Module < name {
			at = text.NextLine(s.content(), i.Start)
		}
	}
	return s.insert(at, "\t\""+name+`"`+s.newline())
}
