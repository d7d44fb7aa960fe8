package harness

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/workspace"
)

const codexDocLimitKey = "project_doc_max_bytes"

func (c *codexSession) addInstructions(p *prefix) {
	global, project := c.userDoc(), c.projectDocs()
	if global == nil && project == nil {
		return
	}
	heading := []assemble.Part{known("# AGENTS.md instructions")}
	if project != nil {
		heading = append(heading, known(" for "), c.absolute(c.dir))
	}
	p.add(assemble.Segment{Kind: assemble.KindMemory, Name: wrapperName}, append(heading, known("\n\n<INSTRUCTIONS>\n"))...)
	p.addAll(global)
	for i, doc := range project {
		if i > 0 {
			p.glue("\n\n")
		} else if global != nil {
			p.glue("\n\n--- project-doc ---\n\n")
		}
		p.add(doc.like, doc.parts...)
	}
	p.glue("\n</INSTRUCTIONS>")
}

func (c *codexSession) userDoc() []piece {
	for _, name := range c.home(".codex/"+overrideFile, ".codex/"+agentsFile) {
		if file := c.read(name); file != nil && strings.TrimSpace(file.Text) != "" {
			c.instructVerbatim(file.Whole())
			return []piece{{like: c.fileSegment(assemble.KindMemory, name, file), parts: trimParts([]assemble.Part{bom(file), c.whole(file)}, unicode.IsSpace)}}
		}
	}
	return nil
}

// projectDocs are one file from each folder, within one budget for them all.
func (c *codexSession) projectDocs() []piece {
	names := append([]string{overrideFile, agentsFile}, c.config.get("project_doc_fallback_filenames").Strings()...)
	budget, ok := c.config.get(codexDocLimitKey).Int()
	if !ok {
		budget = codexDocBytes
	}
	if budget <= 0 { // the author turned them off
		return nil
	}
	var docs []piece
	room, total := budget, 0
	for _, dir := range c.repository() {
		name := c.firstFile(inEach([]string{dir}, names...))
		if name == "" {
			continue
		}
		file := c.read(name)
		if file == nil {
			continue
		}
		c.instructVerbatim(file.Whole())
		c.checkOverride(name, file)
		mark := bom(file)
		size := len(mark.Text) + len(file.Text)
		kept := max(0, min(size, room)-len(mark.Text))
		if strings.TrimSpace(file.Text[kept:]) != "" {
			c.loseToBudget(file, kept, budget, total+size)
		}
		if room > 0 && strings.TrimSpace(mark.Text+file.Text[:kept]) != "" {
			docs = append(docs, piece{like: c.fileSegment(assemble.KindMemory, name, file), parts: []assemble.Part{mark, c.excerpt(file, 0, kept)}})
			room -= min(size, room)
		}
		total += size
	}
	return docs
}

func (c *codexSession) loseToBudget(file *workspace.File, kept, budget, needed int) {
	line := text.LineStart(file.Text, kept)
	at := file.Span(line, line+len(strings.TrimRight(file.Text[line:text.NextLine(file.Text, kept)], "\r\n")))
	limit := tokens.Format(budget, true)
	detail := fmt.Sprintf("Codex reads %s bytes of AGENTS.md files in all, so it drops the last %s bytes of this one, from this line on",
		limit, tokens.Format(len(file.Text)-kept, true))
	if kept == 0 {
		detail = "Codex reads " + limit + " bytes of AGENTS.md files in all and those above use them up, so it drops this one when it starts here"
	}
	c.lose(facts.Cut, at, detail, "move detail into files that the agent reads on demand, or raise "+code(codexDocLimitKey)+" in `.codex/config.toml`")

	raised := (needed/codexDocBytes + 1) * codexDocBytes
	title := fmt.Sprintf("Raise %s to %d", codexDocLimitKey, raised)
	if setting := c.config.get(codexDocLimitKey); setting != nil && !isAbsolute(setting.Span().Path) {
		c.offer(facts.Load, at, title, func() []text.Edit { return setting.SetValue(raised) })
	} else if config := c.read(path.Join(c.repository()[0], ".codex/config.toml")); config != nil {
		c.offer(facts.Load, at, title, func() []text.Edit {
			return []text.Edit{text.Insert(config.Path, 0, fmt.Sprintf("%s = %d%s", codexDocLimitKey, raised, text.Newline(config.Text)))}
		})
	}
}

// checkOverride finds an override that reads like an addition to the AGENTS.md
// beside it. A git-ignored one, or a full rewrite, is meant to replace it.
func (s *session) checkOverride(name string, override *workspace.File) {
	if path.Base(name) != overrideFile {
		return
	}
	hidden := s.read(path.Join(path.Dir(name), agentsFile))
	if hidden == nil || strings.TrimSpace(hidden.Text) == "" || strings.Contains(override.Text, agentsFile) {
		return
	}
	if strings.TrimSpace(override.Text) == "" || !s.isLocal(name) && 2*len(override.Text) < len(hidden.Text) {
		s.lose(facts.Shadowed, firstLine(hidden), s.title+" loads "+code(overrideFile)+" in place of this file, not as well",
			"move the override's text here and delete it")
	}
}
