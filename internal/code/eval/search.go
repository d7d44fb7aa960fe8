package eval

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A search picks the files worth parsing by how a word is written in them.
type search struct {
	word string
	as   usage
	// with is a text that the file must also hold, and dir the Go package it must be in.
	with, dir string
	language  ir.Language
}

// A usage is a way that a word appears on a line.
type usage uint8

const (
	goDeclaration usage = iota
	methodDefinition
	fieldWrite
	recordKey
	callOrLiteral
)

func (u usage) matches(before, after string) bool {
	switch u {
	case goDeclaration:
		return slices.Contains([]string{"func ", "type ", "var ", "const "}, before) ||
			before == "\t" && strings.HasPrefix(after, " ") && !strings.HasPrefix(after, " :=")
	case methodDefinition:
		return strings.HasPrefix(after, "(") && definesMethod(before, after)
	case fieldWrite:
		return strings.HasSuffix(before, ".") && !strings.Contains(before, "=") &&
			(strings.Contains(after, "= ") || strings.HasPrefix(after, "++") || strings.HasPrefix(after, ".Write"))
	case recordKey:
		return strings.HasPrefix(strings.TrimLeft(after, `"'`), ":")
	default:
		return after != "" && strings.IndexByte("(<{", after[0]) >= 0
	}
}

func definesMethod(before, after string) bool {
	words := strings.Fields(before)
	if len(words) == 0 { // in JavaScript a method needs no keyword
		return before != "" && (strings.HasSuffix(strings.TrimSpace(after), "{") || strings.TrimSpace(after) == "(")
	}
	return words[0] == "func" && len(words) > 1 ||
		slices.Contains([]string{"def", "async", "public", "private", "protected", "override", "static"}, words[len(words)-1])
}

func (f *frame) search(s search) []string {
	s.language = f.language()
	if s.language == ir.Go && s.dir == "" && s.word[0] > 'Z' { // not exported
		s.dir = path.Dir(f.unit.Source.Path)
	}
	return f.e.view.Find(s)
}

func (s search) Word() string { return s.word }

func (s search) Matches(name, source string) bool {
	return (s.dir == "" || path.Dir(name) == s.dir) && lower.Language(name) == s.language &&
		occurs(source, s.word, s.as) && text.Contains(source, s.with)
}

// modules yields the top level of each file that a search finds.
func (f *frame) modules(s search) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for _, name := range f.search(s) {
			if module := f.e.module(name); module != nil && !yield(module) {
				return
			}
		}
	}
}

func occurs(source, word string, as usage) bool {
	const context = 200
	return workspace.HasWord(source, word, func(start int) bool {
		end := start + len(word)
		before := source[max(start-context, 0):start]
		after, _, _ := strings.Cut(source[end:min(end+context, len(source))], "\n")
		return as.matches(before[strings.LastIndexByte(before, '\n')+1:], after)
	})
}
