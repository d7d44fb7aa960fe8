package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
)

// defaultLines is the limit that the fix gives a read tool.
const defaultLines = 200

// checkRead notes a tool that reads a file and whose definition shows no way to
// ask for less. A tool that is only named says nothing either way.
func (r *reader) checkRead(t tool) {
	schema := t.parameters()
	parameters := cmp.Or(schema.Get("properties"), schema)
	var names []string
	for _, p := range parameters.Children() {
		names = append(names, cmp.Or(p.Name(), p.Get("name").Text(), p.Text()))
	}
	takesPath := slices.ContainsFunc(names, func(name string) bool { return template.HasWord(name, "path", "paths", "file", "filename", "filepath") })
	signature := t.name + "(" + strings.Join(names, ", ") + ")"
	for key := range t.spec().Fields() {
		names = append(names, key)
	}
	if !readsFile(t.name) || !takesPath || slices.ContainsFunc(names, bounds) ||
		template.HasWord(t.spec().Get("description").Text(), "truncated", "truncates", "capped", "limit", "limited", "max", "maximum", "most") {
		return
	}
	at := cmp.Or(t.spec().Get("name").Span(), t.node.Key().Span())
	r.set.Reads = append(r.set.Reads, facts.Read{Origin: r.origin(at), Kind: facts.ToolRead, What: signature})
	r.set.Offer(facts.Bound, at, func() []facts.Fix {
		const title = "Add `offset` and `limit`, with a default of 200 lines"
		offset := tree.Object{{Key: "type", Value: "integer"}, {Key: "default", Value: 0}}
		limit := tree.Object{{Key: "type", Value: "integer"}, {Key: "default", Value: defaultLines}}
		switch {
		case parameters.Kind() == tree.Map:
			return fix(title, false, parameters.Add(tree.Pair{Key: "offset", Value: offset}, tree.Pair{Key: "limit", Value: limit}))
		case parameters.Children()[0].Kind() == tree.Map:
			named := func(name string, rest tree.Object) tree.Object {
				return append(tree.Object{{Key: "name", Value: name}}, rest...)
			}
			return fix(title, false, parameters.Append(named("offset", offset), named("limit", limit)))
		}
		return nil
	})
}

// readsFile is true of read_file and view_text_file, and not of get_file_info.
func readsFile(name string) bool {
	words := template.Words(name)
	verb := slices.IndexFunc(words, func(w string) bool { return isOneOf(w, "read", "readfile", "cat", "view", "get", "load") })
	if verb < 0 || words[verb] == "get" && !template.HasWord(name, "content", "contents") {
		return false
	}
	return !slices.ContainsFunc(words[verb+1:], func(w string) bool {
		return !isOneOf(w, "file", "files", "text", "content", "contents", "multiple", "local", "source", "tool")
	})
}

func bounds(name string) bool {
	return template.HasWord(name, "limit", "max", "offset", "start", "end", "range", "line", "lines", "head", "tail", "page", "pages",
		"length", "size", "count", "bytes", "chunk", "cursor", "truncate")
}
