package hook

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxScriptSize bounds how deeply the parser can recurse.
const maxScriptSize = 256 << 10

// A script is shell source, and where it is written.
type script struct {
	text string
	span assemble.Span
	// offset turns an offset of the text into one of the file. It is nil where
	// escapes hide that.
	offset func(int) int
}

func fileScript(file *workspace.File) *script {
	return &script{file.Text, file.Whole(), func(i int) int { return i }}
}

// inlineScript lines a command up with the string that holds it.
func inlineScript(view *workspace.View, command Command) *script {
	s := &script{text: command.Text, span: command.Span}
	file, err := view.Read(command.Span.Path)
	if err != nil || command.Span.End > len(file.Text) {
		return s
	}
	raw := file.Text[command.Span.Start:command.Span.End]
	if start := strings.Index(raw, command.Text); start >= 0 {
		s.offset = func(i int) int { return command.Span.Start + start + i }
		return s
	}
	at := len(raw) - len(strings.TrimPrefix(raw, `"`))
	offsets := make([]int, 0, len(command.Text)+1)
	for i := range len(command.Text) {
		offsets = append(offsets, command.Span.Start+at)
		switch {
		case at+1 < len(raw) && raw[at] == '\\' && raw[at+1] != 'u':
			at += 2
		case at < len(raw) && raw[at] == command.Text[i]:
			at++
		default:
			return s
		}
	}
	offsets = append(offsets, command.Span.Start+at)
	s.offset = func(i int) int { return offsets[i] }
	return s
}

func (s *script) parse() []*syntax.Stmt {
	if len(s.text) > maxScriptSize {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(s.text), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

type parseKey string

// parseFile parses a script once, however many hooks source it.
func parseFile(view *workspace.View, name string) []*syntax.Stmt {
	return workspace.Memo(view, parseKey(name), func(view *workspace.View) []*syntax.Stmt {
		file, err := view.Read(name)
		if err != nil {
			return nil
		}
		return fileScript(file).parse()
	})
}

func (s *script) bounds(from, to syntax.Pos) (start, end int) {
	end = min(int(to.Offset()), len(s.text))
	start = min(int(from.Offset()), end)
	return start, start + len(strings.TrimSuffix(s.text[start:end], "\r"))
}

func (s *script) source(node syntax.Node) string {
	start, end := s.bounds(node.Pos(), node.End())
	return s.text[start:end]
}

func (s *script) spanOf(node syntax.Node) assemble.Span { return s.between(node.Pos(), node.End()) }

func (s *script) between(from, to syntax.Pos) assemble.Span {
	if s.offset == nil {
		return s.span
	}
	start, end := s.bounds(from, to)
	return assemble.Span{Path: s.span.Path, Start: s.offset(start), End: s.offset(end)}
}

// replace is the fix that rewrites a range, or nil if the range cannot be found.
func (s *script) replace(title string, from, to syntax.Pos, with string) *facts.Fix {
	if s.offset == nil {
		return nil
	}
	return &facts.Fix{Title: title, Edits: []text.Edit{{Span: s.between(from, to), New: with}}}
}

func isShellExtension(ext string) bool { return ext == ".sh" || ext == ".bash" || ext == ".zsh" }

func isShellName(name string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh"}, path.Base(name))
}

func isShell(file *workspace.File) bool {
	line, _, _ := strings.Cut(file.Text, "\n")
	if interpreter, ok := strings.CutPrefix(line, "#!"); ok {
		return slices.ContainsFunc(strings.Fields(interpreter), isShellName)
	}
	return isShellExtension(path.Ext(file.Path))
}

// maxWrapperSize is the size up to which a script may do no more than call another.
const maxWrapperSize = 1024

// mayWriteMarkdown spares parsing the many guard scripts that cannot be rewriting
// a memory file: no line of theirs redirects to one or keeps its name.
func mayWriteMarkdown(source string) bool {
	if len(source) <= maxWrapperSize {
		return true
	}
	for line := range strings.Lines(source) {
		before, _, named := strings.Cut(line, ".md")
		words := strings.Fields(before)
		if !named || len(words) == 0 || words[0][0] == '#' {
			continue
		}
		redirects := strings.Contains(strings.Join(words[max(len(words)-2, 0):], ""), ">")
		if redirects || strings.Contains(words[len(words)-1], "=") || slices.ContainsFunc(words, isWriter) {
			return true
		}
	}
	return false
}

func isWriter(word string) bool {
	return word == "tee" || word == "mv" || word == "cp" || word == "sed"
}
