package lower

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// maxTypeDepth is more nesting than any use of a type looks at.
const maxTypeDepth = 8

// pythonType reads an annotation from its text, since any part of one may be quoted.
func pythonType(text string, depth int) *ir.Type {
	text = strings.Trim(text, " \t\r\n")
	if text == "" || depth > maxTypeDepth {
		return nil
	}
	if options := splitOutsideBrackets(text, '|'); len(options) > 1 {
		return pythonUnion(options, depth)
	}
	if len(text) > 1 && strings.IndexByte(`"'(`, text[0]) >= 0 {
		return pythonType(text[1:len(text)-1], depth+1)
	}
	name, rest, _ := strings.Cut(text, "[")
	args := splitOutsideBrackets(strings.TrimRight(strings.TrimSuffix(rest, "]"), ", \t\r\n"), ',')
	first, last := args[0], args[len(args)-1]
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "str", "bytes", "LiteralString":
		return &ir.Type{Kind: ir.StringType}
	case "int", "float":
		return &ir.Type{Kind: ir.NumberType}
	case "bool":
		return &ir.Type{Kind: ir.BoolType}
	case "list", "List", "Sequence", "MutableSequence", "Collection", "deque", "Deque",
		"Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator":
		return &ir.Type{Kind: ir.ListType, Elem: pythonType(first, depth+1)}
	case "tuple", "Tuple":
		if strings.TrimSpace(last) == "..." {
			args = args[:1]
		}
		return &ir.Type{Kind: ir.ListType, Elem: pythonUnion(args, depth)}
	case "set", "Set", "frozenset", "FrozenSet", "AbstractSet", "MutableSet":
		return &ir.Type{Kind: ir.SetType, Elem: pythonType(first, depth+1)}
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict":
		return &ir.Type{Kind: ir.MapType, Elem: pythonType(last, depth+1)}
	case "Optional", "Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "Awaitable":
		return pythonType(first, depth+1)
	case "Coroutine":
		return pythonType(last, depth+1)
	case "Union":
		return pythonUnion(args, depth)
	case "Literal":
		if strings.ContainsAny(first, `"'`) {
			return &ir.Type{Kind: ir.StringType}
		}
		return nil
	case "", "None", "Any", "object", "Callable", "type", "Type", "TypeAlias", "NoReturn", "Never":
		return nil
	}
	if strings.ContainsAny(name, " \t\n(*#\"'") {
		return nil
	}
	return &ir.Type{Name: name}
}

func pythonUnion(options []string, depth int) *ir.Type {
	var types []*ir.Type
	for _, option := range options {
		if strings.TrimSpace(option) != "None" {
			types = append(types, pythonType(option, depth+1))
		}
	}
	return oneType(types)
}

// splitOutsideBrackets splits at each separator outside brackets and quotes.
func splitOutsideBrackets(text string, separator byte) []string {
	var pieces []string
	var quote byte
	start, depth := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case c == separator && depth == 0:
			pieces = append(pieces, text[start:i])
			start = i + 1
		}
	}
	return append(pieces, text[start:])
}
