package stack

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Backend is where an agent's paths lead.
type Backend struct {
	// Roots are the project folders that its root may be, likeliest first: a
	// relative root depends on where the program is started. There are none for a
	// backend that keeps its files elsewhere.
	Roots []string
	// Virtual is the virtual_mode option, and nil if it is not given.
	Virtual *bool
}

// A Source is one path in a list of memory files or skill folders.
type Source struct {
	Span assemble.Span
	// Path is the path as the agent is given it, or else the expression.
	Path  string
	Known bool
	// InProject means that the code builds an absolute path, and Path is that
	// place relative to the project root.
	InProject bool
	Presence  assemble.Presence
}

// A Loader reads memory and skills as a definition's release does.
type Loader struct {
	*Definition
	View    *workspace.View
	Backend Backend
}

func (l Loader) virtual() bool {
	if l.Backend.Virtual != nil {
		return *l.Backend.Virtual
	}
	return l.has(virtualByDefault)
}

// Locate is the project's file or folder that a source names, if there is one.
func (l Loader) Locate(s Source) (string, bool) {
	if !s.Known || len(l.Backend.Roots) == 0 {
		return "", false
	}
	exists := func(name string) bool { return l.View.IsFile(name) || l.View.IsDir(name) }
	if s.InProject {
		return path.Clean(s.Path), !l.virtual() && exists(s.Path)
	}
	if path.IsAbs(s.Path) && !l.virtual() {
		return "", false
	}
	for _, root := range l.Backend.Roots {
		if name := path.Join(root, s.Path); exists(name) {
			return name, true
		}
	}
	return "", false
}

// shown is a path as the prompt gives it.
func (l Loader) shown(s Source, before, name, after string) assemble.Part {
	part := assemble.Part{Text: before + name + after, Origin: assemble.Origin{Span: s.Span}, Presence: s.Presence}
	if s.InProject {
		part.Text, part.HashAs = before+filepath.ToSlash(l.View.Abs(name))+after, part.Text
	}
	return part
}

func (s Source) hole(what string) assemble.Part {
	return assemble.Part{Form: assemble.Hole, Text: what + " from " + s.Path, Origin: assemble.Origin{Span: s.Span}, Presence: s.Presence}
}

// Memory is the listing of memory files. One that cannot be found is a hole,
// since the agent may well write it.
func (l Loader) Memory(sources []Source) []assemble.Part {
	var parts []assemble.Part
	for _, s := range sources {
		name, found := l.Locate(s)
		file, err := l.View.Read(name)
		if !found || err != nil {
			parts = append(parts, s.hole("memory"))
			continue
		}
		text, before, after := file.Text, "", "\n"
		if l.has(spacesMemory) {
			after = "\n\n"
		}
		if l.has(stripsComments) {
			text = strings.TrimRight(withoutComments(text), " \t\r\n")
		}
		if text == "" {
			continue
		}
		if len(parts) > 0 {
			before = "\n\n"
		}
		origin := assemble.Origin{Span: file.Whole(), Steps: []assemble.Step{{Span: s.Span, Note: "loaded as memory"}}}
		parts = append(parts, l.shown(s, before, s.Path, after), assemble.Part{Text: text, Origin: origin, Presence: s.Presence})
	}
	return parts
}

func withoutComments(text string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// maxDescription is how many characters of a skill's description are listed.
const maxDescription = 1024

// Skills is the catalogue of the skills in the source folders. A later skill
// takes the place of an earlier one with its name.
func (l Loader) Skills(sources []Source) []assemble.Part {
	var entries [][]assemble.Part
	places := map[string]int{}
	for _, s := range sources {
		dir, found := l.Locate(s)
		if !found {
			entries = append(entries, []assemble.Part{s.hole("skills")})
			continue
		}
		for _, folder := range l.skillFolders(dir) {
			entry := l.skill(s, dir, folder)
			if entry == nil {
				continue
			}
			if i, seen := places[entry[0].Item]; seen {
				entries[i] = entry
			} else {
				places[entry[0].Item], entries = len(entries), append(entries, entry)
			}
		}
	}
	return slices.Concat(entries...)
}

func (l Loader) skillFolders(dir string) []string {
	if l.Language != ir.Python && l.View.IsFile(path.Join(dir, "SKILL.md")) {
		return []string{"."}
	}
	var folders []string
	for _, entry := range l.View.ReadDir(dir) {
		folders = append(folders, entry.Name+"/") // the slash is part of what is sorted
	}
	slices.Sort(folders)
	return folders
}

// skill is one skill's lines, and nil if the folder holds no valid skill.
func (l Loader) skill(s Source, dir, folder string) []assemble.Part {
	doc, err := tree.Load(l.View, path.Join(dir, folder, "SKILL.md"))
	if err != nil || doc.Invalid != nil {
		return nil
	}
	front := doc.Root()
	name, description := strings.TrimSpace(front.Get("name").Scalar()), []rune(strings.TrimSpace(front.Get("description").Scalar()))
	if name == "" || len(description) == 0 {
		return nil
	}
	line := "- **" + name + "**: " + string(description[:min(len(description), maxDescription)])
	var notes []string
	for _, key := range []string{"License", "Compatibility"} {
		if note := strings.TrimSpace(front.Get(strings.ToLower(key)).Scalar()); note != "" {
			notes = append(notes, key+": "+note)
		}
	}
	if notes != nil && l.has(annotatesSkills) {
		line += " (" + strings.Join(notes, ", ") + ")"
	}
	arrow := "\n  → "
	if l.Language == ir.Python {
		arrow = "\n  -> "
	}
	tools := strings.FieldsFunc(strings.Join(front.Get("allowed-tools").Strings(), " "), func(r rune) bool { return r == ' ' || r == ',' })
	if len(tools) > 0 {
		line += arrow + "Allowed tools: " + strings.Join(tools, ", ")
	}
	origin := assemble.Origin{Span: doc.File.Span(0, doc.Body), Steps: []assemble.Step{{Span: s.Span, Note: "listed as a skill"}}}
	listed := path.Join("/", s.Path, folder, "SKILL.md")
	if !l.virtual() {
		listed, s.InProject = doc.File.Path, true
	}
	where := l.shown(s, arrow+"Read `", listed, "` for full instructions\n")
	where.Item, where.Origin = name, origin
	return []assemble.Part{{Text: line, Item: name, Origin: origin, Presence: s.Presence}, where}
}
