package ir

import "strings"

// LastName is the name that an expression goes by: c for a.b.c, a["c"] or a.c().
func LastName(x Expr) string {
	switch x := x.(type) {
	case *Name:
		return x.ID
	case *Attr:
		return x.Name
	case *Index:
		if key, ok := x.Key.(*Str); ok {
			return key.Value
		}
	case *Call:
		return LastName(x.Fn)
	case *Unary:
		return LastName(x.X)
	case *Typed:
		return LastName(x.X)
	case *Spread:
		return LastName(x.X)
	}
	return ""
}

// KeyName is a field's key, or an argument's keyword, if it is a plain name.
func (f Field) KeyName() string {
	if key, ok := f.Key.(*Str); ok {
		return key.Value
	}
	return ""
}

// Name is the parameter's name, and empty for a pattern.
func (p *Param) Name() string {
	if name, ok := p.Target.(*Name); ok {
		return name.ID
	}
	return ""
}

// BaseName is a named type's name without its package, and empty for any other.
func (t *Type) BaseName() string {
	if t == nil {
		return ""
	}
	return t.Name[strings.LastIndexByte(t.Name, '.')+1:]
}

// DecoratedWith reports whether a decorator goes by one of the names.
func (f *Func) DecoratedWith(names ...string) bool {
	for _, d := range f.Decorators {
		for _, name := range names {
			if LastName(d) == name {
				return true
			}
		}
	}
	return false
}

// SameName reports whether two identifiers differ only in case and underscores,
// as system_prompt and SystemPrompt do.
func SameName(a, b string) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(a) && a[i] == '_' {
			i++
		}
		for j < len(b) && b[j] == '_' {
			j++
		}
		if i == len(a) || j == len(b) {
			return i == len(a) && j == len(b)
		}
		if a[i]|0x20 != b[j]|0x20 {
			return false
		}
	}
}
