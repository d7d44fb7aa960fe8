package harness

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const globCharacters = "*?[{"

// An instructionLoader collects OpenCode's instruction files, each path once.
type instructionLoader struct {
	*openCodeSession
	entries []piece
	seen    map[string]bool
}

func (o *openCodeSession) readInstructions() []piece {
	l := instructionLoader{openCodeSession: o, seen: map[string]bool{}}
	l.add(o.firstFile(o.home(o.userDir+"/"+agentsFile, ".claude/CLAUDE.md")), nil)
	for _, base := range []string{agentsFile, "CLAUDE.md", "CONTEXT.md"} {
		if names := inEach(reversed(o.repository()), base); o.firstFile(names) != "" {
			for _, name := range names {
				l.add(name, nil)
			}
			break
		}
	}
	var remote []piece
	for _, entry := range o.config.items("instructions") {
		written := entry.Text()
		isURL := strings.HasPrefix(written, "https://") || strings.HasPrefix(written, "http://")
		isUsers := o.options.Home == "" && isAbsolute(o.locate(o.dir, written))
		if !isURL && !isUsers && !strings.Contains(written, "{env:") {
			l.addMatches(entry)
			continue
		}
		written, _, _ = strings.Cut(written, "?") // a query may hold a token
		part := hole("content of " + written)
		part.Origin.Span, part.Causes = entry.Span(), o.memoryCauses(written, entry.Span())
		unread := piece{like: assemble.Segment{Kind: assemble.KindMemory, Name: written, Origin: part.Origin}, parts: []assemble.Part{part}}
		if isURL {
			remote = append(remote, unread)
		} else {
			l.entries = append(l.entries, unread)
		}
	}
	return append(l.entries, remote...)
}

// add loads a file. entry is the setting that names it, if one does.
func (l *instructionLoader) add(name string, entry *tree.Node) {
	file := l.read(name)
	if file == nil || l.seen[name] {
		return
	}
	if l.seen[name] = true; file.Text == "" {
		return
	}
	if isProse(name) {
		l.instructVerbatim(file.Whole())
	}
	like, content := l.fileSegment(assemble.KindMemory, name, file), l.whole(file)
	if entry != nil {
		at := entry.Span()
		like.Origin.Steps = []assemble.Step{{Span: at, Note: "listed here"}}
		l.pulledIn(at, name, file)
		content.Causes = append(content.Causes, l.memoryCauses(name, at)...)
		if entry.Text() == name || !strings.ContainsAny(entry.Text(), globCharacters) {
			l.link(at, file.Path)
			for _, remedy := range []facts.Remedy{facts.Bound, facts.Catalogue, facts.Steady} {
				l.offer(remedy, at, "Stop loading "+name+" into every request", entry.Remove)
			}
			l.offer(facts.Remove, file.Whole(), "Stop loading "+name+" into every request", entry.Remove)
		}
	}
	l.entries = append(l.entries, piece{like: like, parts: []assemble.Part{known("\nInstructions from: "), l.absolute(name), known("\n"), content}})
}

// addMatches loads what an entry matches in the start folder and in each above it.
func (l *instructionLoader) addMatches(entry *tree.Node) {
	pattern := entry.Text()
	matched := false
	for _, dir := range reversed(l.repository()) {
		names := l.glob(l.locate(dir, pattern))
		matched = matched || len(names) > 0
		first := len(l.entries)
		for _, name := range names {
			l.add(name, entry)
		}
		if added := l.entries[first:]; len(added) > 1 {
			order := l.globOrder(entry, dir, names)
			for i := range added {
				added[i].like.Order = order
			}
		}
	}
	if !matched && pattern != "" && !strings.ContainsAny(pattern, globCharacters) {
		l.referenced(entry.Span(), pattern, l.locate(l.dir, pattern))
	}
}

func (l *instructionLoader) globOrder(entry *tree.Node, dir string, names []string) *assemble.Cause {
	l.offer(facts.Sort, entry.Span(), "List the files by name", func() []text.Edit {
		quoted := make([]string, len(names))
		for i, name := range names {
			if name = strings.TrimPrefix(name, dir+"/"); strings.ContainsAny(name, globCharacters) {
				return nil // OpenCode would take the name for a pattern, and lose the file
			}
			quoted[i] = tree.Quote(name)
		}
		return []text.Edit{{Span: entry.Span(), New: strings.Join(quoted, ", ")}}
	})
	return &assemble.Cause{
		Origin: assemble.Origin{Span: entry.Span()}, Source: assemble.DirectoryOrder, Volatility: assemble.Machine,
		What: entry.Text(), Advice: "list the files by name",
	}
}

// glob lists the files that match a pattern, by name.
func (s *session) glob(pattern string) []string {
	if s.view.IsFile(pattern) {
		return []string{pattern}
	}
	if !strings.ContainsAny(pattern, globCharacters) {
		return nil
	}
	base, rest := doublestar.SplitPattern(pattern)
	files := s.walk(base, func(_ string, depth int) bool {
		return strings.Contains(rest, "**") || depth <= strings.Count(rest, "/")
	})
	var matches []string
	for _, name := range files {
		if doublestar.MatchUnvalidated(rest, name[len(base)+1:]) {
			matches = append(matches, path.Clean(name))
		}
	}
	return matches
}

// substituted is a string of the config with its {env:} and {file:} filled in.
func (o *openCodeSession) substituted(value *tree.Node) []piece {
	source, locator := value.Text(), value.Locate()
	o.addInstruction(facts.Instruction{Span: value.Span(), Quoted: true})
	like := assemble.Segment{Kind: assemble.KindSystem, Name: value.Name(), Origin: assemble.Origin{Span: value.Span()}, Local: o.isLocal(value.Span().Path)}
	slots := slices.Concat(placeholders(source, "{env:"), placeholders(source, "{file:"))
	slices.SortFunc(slots, func(a, b placeholder) int { return a.start - b.start })
	var pieces []piece
	done := 0
	literal := func(end int) {
		pieces = append(pieces, piece{like: like, parts: []assemble.Part{written(source[done:end], locator.Span(done, end))}})
	}
	for _, slot := range slots {
		if slot.start < done {
			continue
		}
		literal(slot.start)
		done = slot.end
		at, what := locator.Span(slot.start, slot.end), source[slot.start:slot.end]
		o.offer(facts.Steady, at, "Remove "+what+" from the prompt", func() []text.Edit { return value.ReplaceText(slot.start, slot.end, "") })
		part := hole(what)
		part.Origin.Span = at
		if strings.HasPrefix(what, "{env:") {
			part.Causes = variableCauses(slot.value, what, at)
		} else if name, file := o.promptFile(at, slot.value); file == nil {
			part.Causes = o.memoryCauses(slot.value, at)
		} else {
			content := o.whole(file)
			content.Causes = append(content.Causes, o.memoryCauses(name, at)...)
			pieces = append(pieces, piece{like: o.fileSegment(assemble.KindSystem, name, file), parts: trimParts([]assemble.Part{bom(file), content}, isScriptSpace)})
			continue
		}
		pieces = append(pieces, piece{like: like, parts: []assemble.Part{part}})
	}
	literal(len(source))
	return pieces
}

func (o *openCodeSession) promptFile(at assemble.Span, written string) (string, *workspace.File) {
	if strings.Contains(written, "{env:") {
		return "", nil
	}
	name := o.locate(path.Dir(at.Path), written)
	file := o.referenced(at, written, name)
	if file != nil {
		o.instructVerbatim(file.Whole())
		o.pulledIn(at, written, file)
	}
	return name, file
}

// memoryCauses says that a file is memory which the agent writes, if its path
// shows that. A page of the docs that is called memory.md is not.
func (s *session) memoryCauses(name string, at assemble.Span) []*assemble.Cause {
	folders := strings.Split(strings.ToLower(path.Dir(path.Clean(name))), "/")
	inPrivatePlace := len(folders) == 1 && folders[0] == "." || strings.ContainsAny(name[:min(1, len(name))], ".~/")
	isMemory := func(word string) bool {
		return slices.Contains([]string{"memory", "memories", "memory-bank", "memory_bank"}, strings.TrimPrefix(word, "."))
	}
	if isMemory(folders[0]) || inPrivatePlace && (isMemory(strings.ToLower(stem(name))) || slices.ContainsFunc(folders, isMemory)) {
		return []*assemble.Cause{{
			Origin: assemble.Origin{Span: at}, Source: assemble.Memory, Volatility: assemble.Session, What: name,
			Advice: "OpenCode sends all system text as one cached block, so have the agent read this file when it needs to",
		}}
	}
	return nil
}

// variableCauses says how an environment variable varies, if its name shows that.
func variableCauses(name, what string, at assemble.Span) []*assemble.Cause {
	words := strings.Split(strings.ToUpper(name), "_")
	last := words[len(words)-1]
	has := func(list string, word string) bool { return slices.Contains(strings.Fields(list), word) }
	cause := &assemble.Cause{Origin: assemble.Origin{Span: at}, What: what, Volatility: assemble.Session, Advice: "say it in the first message instead"}
	switch {
	case has("NOW TIME TIMESTAMP DATETIME EPOCH", last):
		cause.Source = assemble.Clock
	case has("DATE TODAY", last):
		cause.Source, cause.Volatility = assemble.Clock, assemble.Day
	case has("RANDOM UUID NONCE PID", last), last == "ID" && len(words) > 1 && has("SESSION RUN REQUEST BUILD JOB TRACE PIPELINE", words[len(words)-2]):
		cause.Source = assemble.Random
	case has("SHA COMMIT BRANCH", last):
		cause.Source = assemble.Environment
	case has("USER USERNAME LOGNAME HOSTNAME", last):
		cause.Source, cause.Volatility = assemble.Environment, assemble.Machine
	default:
		return nil
	}
	return []*assemble.Cause{cause}
}
