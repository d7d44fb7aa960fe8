// Package ir is the one small form that Python, TypeScript, JavaScript and Go
// are lowered to. It keeps what decides a value and drops the rest: parentheses,
// casts, pointers and comments.
package ir

// A Range is a byte range of the file.
type Range struct{ Start, End int }

// Pos is the node's range.
func (r Range) Pos() Range { return r }

// Holds reports whether inner lies within r.
func (r Range) Holds(inner Range) bool { return r.Start <= inner.Start && inner.End <= r.End }

// A Node is an expression or a statement.
type Node interface{ Pos() Range }

// An Expr is one of the pointer types in this file, a [*Func] or a [*Class].
type Expr = Node

type (
	// Str is a string literal with its escapes decoded. Its range includes the
	// quotes, except for a run of text inside a Concat.
	Str struct {
		Range
		Value string
	}

	// Const is a number as written, "true", "false" or "nil". None, null and
	// undefined are all "nil".
	Const struct {
		Range
		Value string
	}

	// Regexp is a JavaScript regular expression literal.
	Regexp struct {
		Range
		Pattern, Flags string
	}

	// Name is an identifier. JavaScript's this is the name "this".
	Name struct {
		Range
		ID string
		// Def is the definition that reaches this use. Package flow sets it.
		Def Node
	}

	// Attr is X.Name, also with optional chaining.
	Attr struct {
		Range
		X    Expr
		Name string
	}

	// Index is X[Key].
	Index struct {
		Range
		X, Key Expr
	}

	// Slice is X[Low:High]. Either bound may be nil.
	Slice struct {
		Range
		X, Low, High Expr
	}

	// Concat is an f-string, a template literal, or adjacent Python literals. A
	// tagged template is a Call of the tag with one Concat or Str.
	Concat struct {
		Range
		Parts []Expr // each a *Str or a *Slot
	}

	// Slot is one interpolation. Its range includes the braces.
	Slot struct {
		Range
		X    Expr
		Spec string // what follows the colon in an f-string
	}

	// Binary is X Op Y. Python's and, or are "&&" and "||"; ===, is are "==";
	// !==, is not are "!="; other operators are as written.
	Binary struct {
		Range
		Op   string
		X, Y Expr
	}

	// Unary is Op X, where Op is "!", "-", "await", "<-" or "typeof".
	Unary struct {
		Range
		Op string
		X  Expr
	}

	// Cond is a conditional expression.
	Cond struct {
		Range
		If, Then, Else Expr
	}

	// List is a list, array, tuple, Python set or Go slice literal, the several
	// values of a Go return or assignment, or a pattern that unpacks by position.
	List struct {
		Range
		Items []Expr // a hole in a pattern is the name "_"
		Set   bool
		Type  *Type // Go only; filled in where the source elides it
	}

	// Spread is *X, **X, ...X or X..., in a list, a record, a call or a pattern.
	Spread struct {
		Range
		X Expr
	}

	// Record is a dict, an object, a Go struct or map literal, or a pattern that
	// unpacks by key. A default in a pattern is Binary{"??", target, default}.
	Record struct {
		Range
		Fields []Field
		Type   *Type // Go only; filled in where the source elides it
	}

	// Comprehension builds a list, a set or, with a Key, a dict. A generator
	// expression is a list. Each clause is a Loop whose Body is empty and whose
	// While holds the clause's conditions.
	Comprehension struct {
		Range
		Key, Value Expr
		Clauses    []*Loop
		Set        bool
	}

	// Call is a call or, with New, a construction. Go's make(T) and new(T) are an
	// empty List or Record of that type. Type arguments are dropped.
	Call struct {
		Range
		Fn   Expr
		Args []Field // Key is a *Str for a keyword argument, else nil
		New  bool
	}

	// Typed is an assertion or cast to a named or container type.
	Typed struct {
		Range
		X    Expr
		Type *Type
	}

	// Other is anything else, such as JSX or a syntax error, with the expressions
	// inside it so that their calls are still found.
	Other struct {
		Range
		Inside []Expr
	}
)

// A Field is one entry of a record or one argument of a call. A plain name as a
// key is a *Str. Key is nil for a *Spread and for a positional entry.
type Field struct {
	Range
	Key, Value Expr
}

// A Type is a declared type, with optionality, pointers and promises removed.
type Type struct {
	Kind TypeKind
	// Name is a named type as written, such as "llm.Request".
	Name string
	// Elem is the element or value type of a container or iterator, if given.
	Elem *Type
}

// A TypeKind is the shape of a type.
type TypeKind uint8

// The shapes that matter. Any other type is nil.
const (
	NamedType TypeKind = iota
	ListType           // also sequences and iterators
	SetType
	MapType
	StringType
	NumberType
	BoolType
)
