package harness

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxInlined ends files that import each other many times over, which Gemini CLI
// would expand without bound.
const maxInlined = 2000

// contextFiles are the entries for those of the files that exist and have text.
func (g *gemini) contextFiles(names []string) []piece {
	var entries []piece
	seen := map[*workspace.File]bool{}
	for _, name := range names {
		file := g.read(name)
		if file == nil || seen[file] {
			continue
		}
		seen[file] = true
		like := g.fileSegment(assemble.KindMemory, name, file)
		var content []piece
		if g.settings.get("context", "importFormat").Text() == "flat" {
			content = g.flatten(name, path.Dir(name), file, like, map[string]bool{})
		} else {
			content = g.inline(name, file, like, nil)
		}
		// A file's own text is always the first piece and the last.
		content[0].parts = trimStart(content[0].parts, isScriptSpace)
		last := &content[len(content)-1]
		if last.parts = trimEnd(last.parts, isScriptSpace); len(content) == 1 && len(last.parts) == 0 {
			continue
		}
		opening := "--- Context from: "
		if len(entries) > 0 {
			opening = "\n\n" + opening
		}
		entries = slices.Concat(entries,
			[]piece{{like: like, parts: []assemble.Part{known(opening), g.absolute(name), known(" ---\n")}}},
			content,
			[]piece{{like: like, parts: []assemble.Part{known("\n--- End of Context from: "), g.absolute(name), known(" ---")}}})
	}
	return entries
}

// inline gives a file with each import in its place. importers are the imported
// files that lead here.
func (g *gemini) inline(name string, file *workspace.File, like assemble.Segment, importers []string) []piece {
	if isProse(name) {
		g.instructVerbatim(file.Whole())
	}
	var pieces []piece
	own, done := []assemble.Part{bom(file)}, 0
	for _, m := range geminiMentions(file) {
		target := g.locate(path.Dir(name), m.target)
		if len(importers) >= geminiImportHops {
			if g.view.IsFile(target) && !slices.Contains(importers, target) {
				g.lose(facts.Cut, m.Span, fmt.Sprintf("Gemini CLI follows at most %d imports in a row, so %s is not loaded", geminiImportHops, code(m.target)),
					"import it from a file nearer the top")
			}
			continue
		}
		own, done = append(own, g.excerpt(file, done, m.Start)), m.End
		if slices.Contains(importers, target) {
			own = append(own, written("<!-- File already processed: "+m.target+" -->", m.Span))
			continue
		}
		imported, reason := g.open(name, m, target)
		if imported == nil {
			own = append(own, written("<!-- Import failed: "+m.target+" - ", m.Span))
			own = append(append(own, reason...), known(" -->"))
			continue
		}
		pieces = append(pieces, piece{like: like, parts: append(own, written("<!-- Imported from: "+m.target+" -->\n", m.Span))})
		pieces = append(pieces, g.inline(target, imported, g.importSegment(m, target, imported), append(slices.Clip(importers), target))...)
		own = []assemble.Part{written("\n<!-- End of import from: "+m.target+" -->", m.Span)}
	}
	return append(pieces, piece{like: like, parts: append(own, g.excerpt(file, done, len(file.Text)))})
}

// flatten gives a file and then its imports, the last first, each under a label.
func (g *gemini) flatten(name, label string, file *workspace.File, like assemble.Segment, seen map[string]bool) []piece {
	if isProse(name) {
		g.instructVerbatim(file.Whole())
	}
	opening := "--- File: "
	if len(seen) > 0 {
		opening = "\n\n" + opening
	}
	seen[label] = true
	pieces := []piece{{like: like, parts: slices.Concat(
		[]assemble.Part{known(opening), g.absolute(label), known(" ---\n")},
		trimParts([]assemble.Part{g.whole(file)}, isScriptSpace),
		[]assemble.Part{known("\n--- End of File: "), g.absolute(label), known(" ---")})}}
	for _, m := range slices.Backward(geminiMentions(file)) {
		if target := g.locate(path.Dir(name), m.target); !seen[target] {
			if imported, _ := g.open(name, m, target); imported != nil {
				pieces = append(pieces, g.flatten(target, target, imported, g.importSegment(m, target, imported), seen)...)
			}
		}
	}
	return pieces
}

func (g *gemini) importSegment(m mention, name string, file *workspace.File) assemble.Segment {
	g.link(m.Span, file.Path)
	g.imported(m, file)
	like := g.fileSegment(assemble.KindMemory, name, file)
	like.Origin.Steps = importStep(m)
	return like
}

// open reads an import, or gives the reason that Gemini CLI would put in its place.
func (g *gemini) open(importer string, m mention, target string) (*workspace.File, []assemble.Part) {
	boundary := g.repository()[0]
	if isAbsolute(importer) {
		boundary = homePath(g.options, ".gemini")
	}
	reached, err := g.view.Resolve(target)
	isURL := slices.ContainsFunc([]string{"file://", "http://", "https://"}, func(scheme string) bool { return strings.HasPrefix(m.target, scheme) })
	switch {
	case isURL || errors.Is(err, workspace.ErrOutside) || !workspace.Within(cmp.Or(reached, target), boundary):
		return nil, []assemble.Part{known("Path traversal attempt")}
	case err != nil:
		g.checkMissing(path.Dir(importer), m)
		if slices.ContainsFunc(foldersDownTo(path.Dir(target)), g.view.IsFile) {
			return nil, []assemble.Part{known("ENOTDIR: not a directory, access '"), g.absolute(target), known("'")}
		}
		return nil, []assemble.Part{known("ENOENT: no such file or directory, access '"), g.absolute(target), known("'")}
	case g.view.IsDir(target):
		return nil, []assemble.Part{known("EISDIR: illegal operation on a directory, read '"), g.absolute(target), known("'")}
	}
	if g.inlined++; g.inlined == maxInlined {
		g.set.Problems = append(g.set.Problems, facts.Problem{
			Span: m.Span, Message: fmt.Sprintf("the imports expand more than %d times; those from here on are left out", maxInlined),
		})
	}
	if g.inlined < maxInlined {
		if file := g.read(target); file != nil {
			return file, nil
		}
	}
	return nil, []assemble.Part{hole("content of " + m.target)}
}

// geminiMentions finds each @path that follows white space, outside backticks.
func geminiMentions(file *workspace.File) []mention {
	const space = " \t\r\n"
	source := file.Text
	var found []mention
	codeStart, codeEnd := nextBackticked(source, 0)
	for at := 0; ; {
		i := strings.IndexByte(source[at:], '@')
		if i < 0 {
			return found
		}
		sign := at + i
		at = sign + 1
		if sign == 0 && file.HasBOM || sign > 0 && !strings.ContainsAny(source[sign-1:sign], space) {
			continue
		}
		target := source[at:]
		if length := strings.IndexAny(target, space); length >= 0 {
			target = target[:length]
		}
		at += len(target)
		for codeEnd <= sign {
			codeStart, codeEnd = nextBackticked(source, codeEnd)
		}
		if sign < codeStart && target != "" && (isLetter(rune(target[0])) || target[0] == '.' || target[0] == '/') {
			found = append(found, mention{Span: file.Span(sign, at), target: target, inCode: !isProse(file.Path)})
		}
	}
}

// nextBackticked finds the next range that opens and closes with the same
// backticks. An opener that nothing closes is tried again one shorter, so two
// backticks always make a range. With none left, both results are past the end.
func nextBackticked(source string, from int) (start, end int) {
	if i := strings.IndexByte(source[from:], '`'); i >= 0 {
		start = from + i
		run := len(source) - start - len(strings.TrimLeft(source[start:], "`"))
		for n := min(run, max(run/2, longestRun(source[start+run:], run))); n > 0; n-- {
			if i := strings.Index(source[start+n:], source[start:start+n]); i >= 0 {
				return start, start + 2*n + i
			}
		}
	}
	return len(source) + 1, len(source) + 1
}

// longestRun is the most backticks in a row, up to enough.
func longestRun(s string, enough int) int {
	longest, run := 0, 0
	for i := 0; i < len(s) && longest < enough; i++ {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
