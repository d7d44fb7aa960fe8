package manifest

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/tree"
)

const skillFile = "SKILL.md"

// pathsIn are the paths of a setting such as "a", [a, {path: b}] or {sources: [a]}.
func pathsIn(n *tree.Node) []*tree.Node {
	if n.Kind() == tree.String {
		return []*tree.Node{n}
	}
	if n.Kind() == tree.Map {
		return pathsIn(field(n, "paths", "path", "sources", "files", "file", "dirs", "dir", "directory"))
	}
	var paths []*tree.Node
	for _, item := range n.Children() {
		paths = append(paths, pathsIn(item)...)
	}
	return paths
}

// readSkills adds a catalogue, or the bodies if the manifest asks for them.
func (b *prompt) readSkills(n *tree.Node) {
	setting := field(n, "inline", "preload", "eager", "mode", "load")
	inline := setting.IsTrue() || isOneOf(setting.Text(), "inline", "full", "eager", "always")
	var parts []assemble.Part
	for _, source := range pathsIn(n) {
		names := b.skillFiles(source)
		if names == nil {
			parts = append(parts, hole(source.Text(), source.Span()))
		}
		parts = append(parts, b.catalogue(names, source.Span(), inline)...)
	}
	b.add(assemble.KindSkills, "skills", n.Entry(), parts...)
	if !inline || parts == nil {
		return
	}
	b.set.InlinedSkills = append(b.set.InlinedSkills, assemble.Cause{Origin: assemble.Origin{Span: setting.Entry()}, What: setting.Name() + ": " + setting.Scalar()})
	if setting.Kind() == tree.Bool { // the words that a loader takes for a mode are unknown
		b.set.Offer(facts.Catalogue, setting.Entry(), func() []facts.Fix {
			return fix("List the skills in place of their bodies", false, setting.SetValue(false))
		})
	}
}

// skillFiles takes a skill's file, folder or name, a folder of skills or a glob.
func (b *prompt) skillFiles(source *tree.Node) []string {
	if isGlob(source.Text()) {
		var names []string
		for _, name := range b.glob(source) {
			if extension(name) == ".md" {
				names = append(names, name)
			}
		}
		return names
	}
	from := source.Span().Path
	place := cmp.Or(b.find(from, source.Text()), b.find(from, path.Join("skills", source.Text())))
	for _, name := range []string{place, path.Join(place, skillFile)} {
		if place != "" && extension(name) == ".md" && b.v.IsFile(name) {
			b.set.Links = append(b.set.Links, facts.Link{Span: source.Span(), Target: name})
			return []string{name}
		}
	}
	if place == "" {
		return nil
	}
	return b.skillsIn(place)
}

func (r *reader) skillsIn(dir string) []string {
	var names []string
	for _, entry := range r.v.ReadDir(dir) {
		if name := path.Join(dir, entry.Name, skillFile); r.v.IsFile(name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *reader) catalogue(names []string, at assemble.Span, inline bool) []assemble.Part {
	var parts []assemble.Part
	for _, name := range names {
		doc := r.load(r.open(name, at))
		if doc == nil {
			continue
		}
		body := fileProse(doc.File, doc.Body, len(doc.File.Text), template.Plain)
		r.instruct(body)
		skill := cmp.Or(doc.Root().Get("name").Text(), path.Base(path.Dir(name)))
		part := known(body.text, body.whole())
		if !inline {
			line := fmt.Sprintf("- %s: %s (%s)\n", skill, strings.TrimSpace(doc.Root().Get("description").Text()), name)
			part = known(line, doc.File.Span(0, doc.Body))
		}
		part.Item = skill
		parts = append(parts, part)
	}
	return parts
}
