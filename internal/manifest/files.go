package manifest

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// placesOf lists where a path in a file may lead. The loader's working folder is
// unknown, so that is from the file's own folder up to the root.
func placesOf(from, written string) []string {
	written = strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), "file://"), "/")
	var places []string
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		places = append(places, path.Join(dir, written))
		if dir == path.Dir(dir) {
			return places
		}
	}
}

// find returns the file or folder that a path leads to, or "".
func (r *reader) find(from, written string) string {
	for _, place := range placesOf(from, written) {
		if written != "" && (r.v.IsFile(place) || r.v.IsDir(place)) {
			return place
		}
	}
	return ""
}

// open reads a file that is named at a span. It returns nil if there is none.
func (r *reader) open(name string, at assemble.Span) *workspace.File {
	if !r.v.IsFile(name) {
		return nil
	}
	file, err := r.v.Read(name)
	if err != nil {
		r.problem(fmt.Errorf("%s %w", name, err), at)
		return nil
	}
	if _, seen := r.namedAt[file.Path]; !seen && file != r.file {
		r.set.Files, r.namedAt[file.Path] = append(r.set.Files, file.Path), at
	}
	return file
}

// origin leads from a span, through the files that name its file, to the one being read.
func (r *reader) origin(at assemble.Span) assemble.Origin {
	origin := assemble.Origin{Span: at}
	for next, ok := r.namedAt[at.Path]; ok; next, ok = r.namedAt[next.Path] {
		origin.Steps = append(origin.Steps, assemble.Step{Span: next, Note: "the file is loaded here"})
	}
	return origin
}

// follow opens the file that a path names, and links the path to it.
func (r *reader) follow(written string, at assemble.Span) *workspace.File {
	file := r.open(r.find(at.Path, written), at)
	if file != nil {
		r.set.Links = append(r.set.Links, facts.Link{Span: at, Target: file.Path})
	}
	return file
}

// require is follow for a file that must exist. Its absence is sure only where
// its folder is there.
func (r *reader) require(n *tree.Node) *workspace.File {
	written, at := n.Text(), n.Span()
	file := r.follow(written, at)
	folder := path.Dir(written)
	if file == nil && folder != "." && !path.IsAbs(written) && !strings.ContainsAny(written, "{$*~") && r.find(at.Path, written) == "" {
		if dir := r.find(at.Path, folder); dir != "" && !r.v.Ignored(path.Join(dir, path.Base(written))) {
			r.set.Losses = append(r.set.Losses, facts.Loss{
				Origin: assemble.Origin{Span: at}, Kind: facts.BrokenImport, By: "the manifest",
				Detail: fmt.Sprintf("there is no `%s` in `%s`", path.Base(written), dir), Advice: "correct the path, or remove it",
			})
		}
	}
	return file
}

// load parses a file that was opened.
func (r *reader) load(file *workspace.File) *tree.Document {
	if file == nil {
		return nil
	}
	doc, err := tree.Load(r.v, file.Path)
	if err != nil {
		r.problem(err, file.Span(0, 0))
	}
	return doc
}

// glob lists, sorted, the files that a pattern or a folder takes in.
func (r *reader) glob(n *tree.Node) []string {
	for _, pattern := range placesOf(n.Span().Path, n.Text()) {
		if r.v.IsDir(pattern) {
			pattern = path.Join(pattern, "*")
		}
		base, _ := doublestar.SplitPattern(pattern)
		var names []string
		for _, name := range r.v.Files() {
			if workspace.Within(name, base) && name != r.file.Path && doublestar.MatchUnvalidated(pattern, name) {
				names = append(names, name)
			}
		}
		if names != nil {
			return names
		}
	}
	return nil
}

// isPromptPath tells the name of a prompt file from a prompt.
func isPromptPath(s string) bool {
	return !strings.ContainsAny(s, " \n") && (isProseExtension(extension(s)) || isTemplateExtension(extension(s)))
}

func isProseExtension(ext string) bool { return ext == ".md" || ext == ".txt" }

func isTemplateExtension(ext string) bool {
	switch ext {
	case ".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".gotmpl", ".hbs", ".handlebars", ".mustache", ".liquid", ".njk":
		return true
	}
	return false
}
