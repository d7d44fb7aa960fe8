package harness

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// The labels that follow a file's path.
const (
	userLabel    = "user's private global instructions for all projects"
	projectLabel = "project instructions, checked into the codebase"
	localLabel   = "user's private project instructions, not checked in"
)

// A memoryLoader collects instruction files and their imports, each once.
type memoryLoader struct {
	*claude
	entries  []piece
	seen     map[string]bool
	excludes []string
	tooDeep  map[string]mention
}

// A memorySource is what a file has in common with the files that it imports.
type memorySource struct {
	label string
	// order is set for a rule, which comes in directory order.
	order *assemble.Cause
	// conditional means that the rule waits for a matching file to be read.
	conditional bool
}

func (c *claude) readMemory() []piece {
	m := memoryLoader{claude: c, seen: map[string]bool{}, tooDeep: map[string]mention{}, excludes: c.settings.strings("claudeMdExcludes")}
	for _, dir := range c.home(".claude") {
		m.loadFile(dir+"/CLAUDE.md", memorySource{label: userLabel}, nil, 0)
		m.loadRules(dir+"/rules", userLabel)
	}
	// AGENTS.md is a fallback, for projects whose CLAUDE.md files give nothing.
	fallback := !slices.ContainsFunc(inEach(c.ancestors(), "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), m.hasInstructions)
	for _, dir := range c.ancestors() {
		m.loadFiles(dir, projectLabel, "CLAUDE.md", ".claude/CLAUDE.md")
		m.loadRules(path.Join(dir, ".claude/rules"), projectLabel)
		m.loadFiles(dir, localLabel, "CLAUDE.local.md")
		if fallback {
			m.loadFiles(dir, projectLabel, agentsFile, ".claude/"+agentsFile)
		}
	}
	m.checkDepth()
	if len(m.entries) == 0 {
		return nil
	}
	return slices.Insert(m.entries, 0, builtInPiece(assemble.KindMemory, "preamble", "preamble to the instructions", 190))
}

func (m *memoryLoader) hasInstructions(name string) bool {
	p := m.readPage(name, claudeFrontMatter)
	if p == nil || m.seen[p.doc.File.Path] || m.excluded(name) {
		return false
	}
	return len(m.withoutComments(p.doc.File, p.bodyStart, m.markupOf(p).comments)) > 0
}

func (m *memoryLoader) excluded(name string) bool {
	return slices.ContainsFunc(m.excludes, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(m.view.Abs(name)))
	})
}

func (m *memoryLoader) loadFiles(dir, label string, names ...string) {
	for _, name := range names {
		m.loadFile(path.Join(dir, name), memorySource{label: label}, nil, 0)
	}
}

type markupKey string

func (m *memoryLoader) markupOf(p *page) markup {
	file := p.doc.File
	return workspace.Memo(m.view, markupKey(file.Path), func(v *workspace.View) markup {
		_, _ = v.Read(file.Path) // ties the result to the file
		return scanMarkup(file, p.bodyStart)
	})
}

// loadFile adds a file and then its imports, depth first. via is nil for a file
// that nothing imports.
func (m *memoryLoader) loadFile(name string, source memorySource, via *mention, hops int) {
	file := m.read(name)
	if file == nil || m.seen[file.Path] || m.excluded(name) {
		return
	}
	m.seen[file.Path] = true
	if len(file.Text) > claudeFileLimit {
		m.lose(facts.Ignored, firstLine(file), fmt.Sprintf("Claude Code skips an instruction file of over %d MiB", claudeFileLimit>>20), "split it")
		return
	}
	p := asPage(m.view, name, file)
	found := m.markupOf(p)
	if isProse(name) {
		m.instructVerbatim(file.Span(p.bodyStart, len(file.Text)))
	}
	conditional := source.order != nil && isConditional(p.fields)
	if via == nil && source.order != nil {
		source.conditional = conditional
		m.checkCondition(p, conditional)
	}
	parts := m.withoutComments(file, p.bodyStart, found.comments)
	if len(parts) == 0 {
		return
	}
	if !conditional {
		m.addEntry(name, file, source, via, parts)
	}
	for _, mention := range found.mentions {
		mention.inCode = mention.inCode || !isProse(name)
		m.follow(path.Dir(file.Path), mention, source, hops+1)
	}
}

// asPage reads front matter whatever the file's extension, as an import does.
func asPage(v *workspace.View, name string, file *workspace.File) *page {
	var doc *tree.Document
	if tree.SyntaxOf(name) == tree.FrontMatter {
		doc, _ = tree.Load(v, name) // the file was just read, and front matter never fails
	} else {
		doc, _ = tree.Parse(file, tree.FrontMatter)
	}
	fields, bodyStart := claudeFrontMatter(doc)
	return &page{name, doc, fields, bodyStart}
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".txt", ".rst", ""}, strings.ToLower(path.Ext(name)))
}

func (m *memoryLoader) withoutComments(file *workspace.File, at int, comments []assemble.Span) []assemble.Part {
	var parts []assemble.Part
	for _, comment := range append(slices.Clip(comments), file.Span(len(file.Text), len(file.Text))) {
		part := m.excerpt(file, at, comment.Start)
		if len(comments) > 0 { // the text is then put together from the lexer's tokens
			part.Text = strings.ReplaceAll(strings.ReplaceAll(part.Text, "\r\n", "\n"), "\r", "\n")
		}
		parts, at = append(parts, part), comment.End
	}
	return trimParts(parts, isScriptSpace)
}

func (m *memoryLoader) addEntry(name string, file *workspace.File, source memorySource, via *mention, parts []assemble.Part) {
	like := m.fileSegment(assemble.KindMemory, name, file)
	like.Order = source.order
	like.Local = like.Local || source.label != projectLabel
	if via != nil {
		like.Origin.Steps = importStep(*via)
		m.imported(*via, file)
		if source.conditional {
			m.lose(facts.AlwaysLoaded, via.Span, "Claude Code loads this import in every session, although the rule has `paths`",
				"name the file in backticks, or move its text into the rule")
			m.offerPointer(facts.Load, via.Span, *via)
		}
	}
	heading := []assemble.Part{known("\n\nContents of "), m.absolute(name), known(" (" + source.label + "):\n\n")}
	m.entries = append(m.entries, piece{like: like, parts: append(heading, parts...)})
}

func (m *memoryLoader) follow(dir string, via mention, source memorySource, hops int) {
	locate := func() string { return m.locate(dir, strings.ReplaceAll(via.target, `\ `, " ")) }
	if bare := via.trimmed(); strings.EqualFold(path.Ext(bare.target), ".md") && !m.view.IsFile(locate()) {
		via = bare
	}
	name := locate()
	target, err := m.view.Resolve(name)
	extension := strings.ToLower(path.Ext(strings.TrimPrefix(path.Base(name), ".")))
	switch {
	case err != nil:
		via.target = strings.ReplaceAll(via.target, `\ `, " ")
		m.checkMissing(dir, via)
	case !m.view.IsFile(name):
	case extension != "" && !strings.Contains(claudeImportExtensions, " "+extension+" "):
		if !via.inCode && !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf"}, extension) {
			m.lose(facts.Ignored, via.Span, "Claude Code does not import "+code(extension)+" files",
				"give the file an extension such as `.md` or `.txt`, or name it in backticks")
		}
	case source.label != userLabel && !workspace.Within(target, m.dir):
		// It is loaded only once the user has approved it.
	case hops > claudeImportHops:
		m.tooDeep[target] = via
	default:
		m.link(via.Span, target)
		m.loadFile(name, source, &via, hops)
	}
}

func (m *memoryLoader) checkDepth() {
	for _, target := range slices.Sorted(maps.Keys(m.tooDeep)) {
		if via := m.tooDeep[target]; !m.seen[target] && !via.inCode {
			m.lose(facts.Cut, via.Span, fmt.Sprintf("Claude Code follows at most %d imports in a row, so %s is not loaded", claudeImportHops, code(via.target)),
				"import it from a file nearer the top")
		}
	}
}

// autoMemoryNote is the index of what Claude Code saved about this project.
func (c *claude) autoMemoryNote() []piece {
	if c.enabled("CLAUDE_CODE_DISABLE_AUTO_MEMORY") || c.settings.get("autoMemoryEnabled").IsFalse() {
		return nil
	}
	slug := wireName(c.view.Abs(c.repository()[0]), "", '-')
	name := c.firstFile(c.home(".claude/projects/" + slug + "/memory/MEMORY.md"))
	if name == "" {
		return nil
	}
	file, index := c.savedMemory(name, "> ")
	if index.Text == "" {
		return nil
	}
	like := c.fileSegment(assemble.KindMemory, "auto-memory", file)
	parts := []assemble.Part{opaque("heading of the auto-memory", 230), index}
	if strings.Count(trimScript(file.Text), "\n") >= claudeMemoryLines {
		parts = append(parts, opaque("notice of the cut", 200))
	}
	return []piece{{like: like, parts: parts}}
}

// savedMemory is the first lines of a file that the agent writes, each after a mark.
func (c *claude) savedMemory(name, mark string) (*workspace.File, assemble.Part) {
	file := c.read(name)
	if file == nil || trimScript(file.Text) == "" {
		return nil, known("")
	}
	part := c.whole(file)
	lines := strings.Split(trimScript(part.Text), "\n")
	part.Text = mark + strings.Join(lines[:min(len(lines), claudeMemoryLines)], "\n"+mark)
	part.Causes = []*assemble.Cause{builtInCause("the agent's saved memory", assemble.Memory, assemble.Session)}
	return file, part
}
