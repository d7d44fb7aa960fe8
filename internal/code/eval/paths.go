package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/workspace"
)

// A path is a text. One that is anchored in the project starts with a root hole.

func (s Site) projectPath(name string) *Value {
	root := s.Hole(nil)
	root.isRoot = true
	return s.joinText([]*Piece{root}, s.text("/"+name).Pieces)
}

func (s Site) importMeta() *Value {
	switch s.Unit().Text(s.Node) {
	case "import.meta.url":
		return s.projectPath(s.Unit().Source.Path)
	case "import.meta.dirname":
		return s.projectPath(path.Dir(s.Unit().Source.Path))
	}
	return nil
}

func (s Site) joinPath(parts []*Value) *Value {
	var pieces []*Piece
	for i, part := range parts {
		if part == nil {
			continue
		}
		if len(parts) == 1 {
			return part
		}
		if i > 0 {
			pieces = append(pieces, s.text("/").Pieces...)
		}
		pieces = append(pieces, part.AsText(part.Site)...)
	}
	return s.joinText(pieces)
}

func (s Site) parentPath(v *Value) *Value {
	if name, rooted, whole := v.pathEnd(); rooted && whole {
		return s.projectPath(path.Dir(name))
	}
	return s.unknown(keep(v.ownTaints(), from(Argument))...)
}

// pathEnd is the known end of a path. whole means that it is all of it, and
// rooted that it starts at the project's folder.
func (v *Value) pathEnd() (end string, rooted, whole bool) {
	if !v.Is(Text) {
		return "", false, false
	}
	for _, p := range slices.Backward(v.Pieces) {
		if p.isRoot {
			return path.Clean(strings.TrimPrefix(end, "/")), true, true
		}
		if p.Hole {
			return end, false, false
		}
		end = p.Text + end
	}
	return end, false, true
}

// ProjectPath is the file or folder of the project that a path names. A relative
// path is tried from the code's folder and each one above it.
func (v *Value) ProjectPath() (string, bool) {
	name, rooted, whole := v.pathEnd()
	if !whole || name == "" || path.IsAbs(name) {
		return "", false
	}
	view := v.frame.e.view
	dir := path.Dir(v.Unit().Source.Path)
	if rooted {
		dir = "."
	}
	for ; ; dir = path.Dir(dir) {
		if candidate := path.Join(dir, name); view.IsFile(candidate) || view.IsDir(candidate) {
			return candidate, true
		}
		if dir == path.Dir(dir) {
			return "", false
		}
	}
}

// findTemplate finds the file whose path ends in name, nearest to the site.
func (s Site) findTemplate(name string) (string, bool) {
	name = strings.TrimLeft(name, "./")
	if workspace.IsSource(name) {
		return "", false
	}
	namesakes := s.frame.e.view.FilesCalled(path.Base(name))
	for dir := path.Dir(s.Unit().Source.Path); ; dir = path.Dir(dir) {
		found := slices.DeleteFunc(slices.Clone(namesakes), func(file string) bool {
			return !workspace.Within(file, dir) || !strings.HasSuffix("/"+file, "/"+name)
		})
		if len(found) > 0 {
			return slices.MinFunc(found, func(a, b string) int { return len(a) - len(b) }), true
		}
		if dir == path.Dir(dir) {
			return "", false
		}
	}
}
