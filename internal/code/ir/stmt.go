package ir

// A Language is a source language.
type Language uint8

// JavaScript covers TypeScript.
const (
	Python Language = iota + 1
	JavaScript
	Go
)

// A File is one lowered source file.
type File struct {
	Language Language
	// TypeScript means that new code may carry type annotations.
	TypeScript bool
	// Package is a Go file's package name.
	Package string
	Body    []Stmt
	// Errors are the places that did not parse.
	Errors []Range
}

// A Stmt is one of the pointer types below, or an expression run for its effect.
//
// A named function, class or type is an Assign of it to its name; a Go method is
// a bare *Func with a Receiver. A block, a with, and a try's body, else and
// finally are laid out in line; each handler is an If without a condition. A
// switch or match is a chain of Ifs that compare with "==". A default export or
// module.exports is an Assign to the name "default", and exports.x to "x".
type Stmt = Node

type (
	// Assign binds or updates a *Name, *Attr, *Index or pattern. x++ is x += 1.
	// It is an expression too, as := is in Python.
	Assign struct {
		Range
		Target Expr
		Value  Expr   // nil for a bare declaration
		Op     string // "+" for +=, and so on; empty for plain assignment
		Type   *Type
		// Declares means that the target is new in its block: let, const, var, :=.
		Declares bool
		// Embed is the pattern of a go:embed directive.
		Embed string
	}

	// Return leaves the function. X may be nil.
	Return struct {
		Range
		X Expr
	}

	// Yield hands out X, or with a *Spread all of it.
	Yield struct {
		Range
		X Expr
	}

	// Jump is break or continue or, with Raises, a raise, throw or panic.
	Jump struct {
		Range
		Raises bool
	}

	// If is a branch. Cond is nil where it is unknown.
	If struct {
		Range
		Cond       Expr
		Then, Else []Stmt
	}

	// Loop goes through Over, or runs While a condition holds. Go's first range
	// variable and the variable of JavaScript's for-in are the Key. A three-part
	// for has its first part ahead of the loop and its last at the end of Body.
	Loop struct {
		Range
		Key, Value Expr
		Over       Expr
		While      Expr
		Body       []Stmt
	}

	// Spawn is Go's go statement.
	Spawn struct {
		Range
		Call *Call
	}

	// Import binds As to the member Name of Module, or to the module itself if
	// Name is empty. Name "*" takes every member, and "default" the default export.
	// Python's "import a.b" has Module "a.b" and As "a.b". Go's As is empty unless
	// it is written. Re-exports and top-level require calls are imports too.
	Import struct {
		Range
		Module, Name, As string
	}

	// Outer is Python's global or nonlocal.
	Outer struct {
		Range
		Names []string
	}
)

// A Func is a function, method or lambda. An expression body is one Return.
type Func struct {
	Range
	// Name is its own, or that of the variable or key that it is assigned to.
	Name      string
	NameRange Range
	Params    []*Param
	// ParamsRange is the parameter list with its parentheses.
	ParamsRange Range
	// Receiver is a Go method's. Python's self is the first of Params.
	Receiver *Param
	// Results are the declared results; only Go has several, or names them.
	Results    []*Param
	Decorators []Expr // a getter has the name "property", a static method "staticmethod"
	Doc        *Str
	Body       []Stmt
	// Arrow means that this is the enclosing function's.
	Arrow bool
	Async bool
}

// A Param is a parameter.
type Param struct {
	Range
	Target  Expr // a *Name or a pattern; nil if unnamed
	Type    *Type
	Default Expr
	// Rest takes the other positional arguments, and Keywords the other named ones.
	Rest, Keywords bool
	// Optional is TypeScript's question mark.
	Optional bool
}

// A Class is a class, a Go type or a TypeScript interface or type alias. Its
// Body has an Assign for each field and method. A TypeScript parameter property
// is also an Assign to this.x at the start of the method "constructor".
type Class struct {
	Range
	Name       string
	NameRange  Range
	Bases      []Expr // with Go's embedded types and TypeScript's implements
	Decorators []Expr
	Doc        *Str
	Body       []Stmt
	// Underlying is what a Go type or an alias stands for, if not a struct.
	Underlying *Type
	// Interface means that the methods have no bodies.
	Interface bool
}
