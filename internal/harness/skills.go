package harness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

const skillFile = "SKILL.md"

// A skill is an entry of a catalogue, whose body is loaded on demand.
type skill struct {
	*page
	name, description string
}

// skillFiles lists the SKILL.md files below a folder, down to a depth. Hidden
// folders are left out.
func (s *session) skillFiles(root string, maxDepth int) []string {
	files := s.walk(root, func(dir string, depth int) bool {
		return depth <= maxDepth && !strings.HasPrefix(path.Base(dir), ".")
	})
	return slices.DeleteFunc(files, func(name string) bool { return path.Base(name) != skillFile })
}

// readSkill reads a skill for a harness that needs a description, and perhaps a
// name. It reports false for one that the harness skips.
func (s *session) readSkill(name string, read dialect, needsName bool) (skill, bool) {
	p := s.readPage(name, read)
	if p == nil {
		return skill{}, false
	}
	s.instruct(body(p.doc))
	var missing string
	switch {
	case p.unreadable():
		s.loseToSyntax(facts.Ignored, p, "it skips the skill")
		return skill{}, false
	case strings.TrimSpace(p.text("description")) == "":
		missing = "description"
	case needsName && p.text("name") == "":
		missing = "name"
	default:
		return skill{p, cmp.Or(p.text("name"), path.Base(path.Dir(name))), p.text("description")}, true
	}
	s.lose(facts.Ignored, firstLine(p.doc.File), s.title+" skips a skill that has no "+code(missing)+" in its front matter", "add one")
	return skill{}, false
}

func (s *session) catalogueSegment(name string, of *page) assemble.Segment {
	return assemble.Segment{Kind: assemble.KindSkills, Name: name, Local: !s.isListed(of.path) && s.isLocal(of.path)}
}

// xmlEntry is a skill as Pi, Gemini CLI and OpenCode list it. The two functions
// are applied to its texts and to its path.
func (s *session) xmlEntry(k skill, escapeText, escapePath func(string) string) piece {
	location := s.absolute(k.path)
	location.Text = escapePath(location.Text)
	return piece{k.name, s.catalogueSegment("skills", k.page), item(k.name, k.header(),
		known("\n  <skill>\n    <name>"+escapeText(k.name)+"</name>\n    <description>"+escapeText(k.description)+"</description>\n    <location>"),
		location,
		known("</location>\n  </skill>"))}
}

func verbatim(s string) string { return s }

// defines reports whether the subagent or server in a file is this session's to
// list. When harnesses start in every folder, an outer one has listed it already.
func (s *session) defines(file string) bool {
	return s.options.Dir != "" || s.dir == "." || strings.HasPrefix(file, s.dir+"/")
}

// sketchSubagent adds a subagent of which only the author's prompt is known.
func (s *session) sketchSubagent(name, model string, definition assemble.Span, prompt ...assemble.Part) {
	if !s.defines(definition.Path) {
		return
	}
	p := s.newAgent(name, model, definition)
	p.Partial, p.MarkersKnown = true, false
	p.block("system")
	p.add(assemble.Segment{
		Kind: assemble.KindSystem, Name: definition.Path, Origin: assemble.Origin{Span: definition}, Local: s.isLocal(definition.Path),
	}, prompt...)
}
