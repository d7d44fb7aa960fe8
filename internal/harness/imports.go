package harness

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

// closingPunctuation may follow a path that ends a clause.
const closingPunctuation = ".,:;!?)]}"

// A mention is an @path in an instruction file.
type mention struct {
	// Span runs from the @ to the end of the path.
	assemble.Span
	// target is the path as written.
	target string
	// inCode marks one that the harness follows although it is in a code span or
	// a source file.
	inCode bool
}

// trimmed is the mention without punctuation at its end.
func (m mention) trimmed() mention {
	target := strings.TrimRight(m.target, closingPunctuation)
	m.End -= len(m.target) - len(target)
	m.target = target
	return m
}

// imported records that a mention brings a whole file into the prefix.
func (s *session) imported(m mention, file *workspace.File) {
	s.pulledIn(m.Span, "@"+m.target, file)
	if m.inCode {
		return
	}
	s.offerPointer(facts.Bound, m.Span, m)
	s.offerPointer(facts.Catalogue, m.Span, m)
	s.offerPointer(facts.Remove, m.Span, m)
}

// offerPointer offers to turn an import into a path that the agent can read when
// it needs to. The path is then from the project root, where the agent works.
func (s *session) offerPointer(remedy facts.Remedy, at assemble.Span, m mention) {
	s.offer(remedy, at, "Name the file instead of importing it", func() []text.Edit {
		name := strings.ReplaceAll(m.target, `\ `, " ")
		if !isAbsolute(m.Path) && !isAbsolute(name) && !strings.HasPrefix(name, "~/") {
			name = path.Join(path.Dir(m.Path), name)
		}
		return []text.Edit{{Span: m.Span, New: code(name)}}
	})
}

// pulledIn records that a reference brings a whole file into the prefix.
func (s *session) pulledIn(at assemble.Span, what string, file *workspace.File) {
	if !s.judges(at.Path) {
		return
	}
	origin := assemble.Origin{Span: at}
	// Importing another harness's instruction file is how a project shares one text.
	if !slices.Contains(instructionFiles(), path.Base(file.Path)) {
		s.set.Reads = append(s.set.Reads, facts.Read{Origin: origin, Kind: facts.ImportRead, What: what, By: s.title, File: file})
	}
	if path.Base(file.Path) == skillFile {
		origin.Steps = []assemble.Step{{Span: file.Whole(), Note: "the skill"}}
		s.set.InlinedSkills = append(s.set.InlinedSkills, assemble.Cause{Origin: origin, What: what})
	}
}

func importStep(m mention) []assemble.Step {
	return []assemble.Step{{Span: m.Span, Note: "imported here"}}
}

// isMissing reports whether a file that the project should have is not there. A
// git-ignored file is each user's own to make.
func (s *session) isMissing(name string) bool {
	_, err := s.view.Resolve(name)
	return errors.Is(err, fs.ErrNotExist) && !isAbsolute(name) && !s.isIgnored(name)
}

// checkMissing records a mention of nothing, if it was plainly meant as an import.
func (s *session) checkMissing(dir string, m mention) {
	bare := m.trimmed()
	if m.inCode || !s.meansFile(dir, bare.target) {
		return
	}
	if bare != m && s.view.IsFile(s.locate(dir, bare.target)) {
		s.lose(facts.BrokenImport, m.Span, s.title+" takes the punctuation after "+code(bare.target)+" as part of the path, so it imports nothing",
			"put a space after the path, or put it in backticks if it is only a reference")
		s.offer(facts.Load, m.Span, "Put a space after the path", func() []text.Edit { return []text.Edit{text.Insert(m.Path, bare.End, " ")} })
		return
	}
	if m = bare; !s.isMissing(s.locate(dir, m.target)) {
		return
	}
	detail := code("@"+m.target) + " names no file, so " + s.title + " imports nothing"
	found := s.findMeant(m.target)
	rel, err := filepath.Rel(dir, found)
	if found == "" || err != nil || strings.ContainsAny(rel, " \t") {
		s.lose(facts.BrokenImport, m.Span, detail, "correct the path, which is relative to this file, or put it in backticks")
		return
	}
	corrected := "@" + filepath.ToSlash(rel)
	s.lose(facts.BrokenImport, m.Span, detail, "paths are relative to this file, so write "+code(corrected))
	s.offer(facts.Load, m.Span, "Import "+found, func() []text.Edit { return []text.Edit{{Span: m.Span, New: corrected}} })
}

// meansFile tells a path from the other things that follow an @: people,
// packages, decorators, domains and examples.
func (s *session) meansFile(dir, target string) bool {
	if strings.ContainsAny(target, "<>{}*$[]|") || strings.Contains(target, "path/to/") || strings.HasSuffix(target, "/") {
		return false
	}
	first, _, nested := strings.Cut(target, "/")
	extension := strings.ToLower(path.Ext(target))
	switch {
	case nested && (first == "." || first == ".."):
		return true
	case slices.Contains([]string{".md", ".mdc", ".mdx", ".txt", ".rst"}, extension):
		return true
	case nested:
		return extension != "" && first != "" && (s.view.IsDir(path.Join(dir, first)) || s.view.IsDir(first))
	default:
		return slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, extension)
	}
}

// findMeant returns the one project file that a wrong path may have meant, or "".
func (s *session) findMeant(target string) string {
	if fromRoot := path.Clean(strings.TrimPrefix(target, "/")); s.view.IsFile(fromRoot) && filepath.IsLocal(fromRoot) {
		return fromRoot
	}
	meant := ""
	for _, file := range s.view.Files() {
		if strings.EqualFold(path.Base(file), path.Base(target)) {
			if meant != "" {
				return ""
			}
			meant = file
		}
	}
	return meant
}

func (s *session) link(at assemble.Span, target string) {
	s.set.Links = append(s.set.Links, facts.Link{Span: at, Target: target})
}
