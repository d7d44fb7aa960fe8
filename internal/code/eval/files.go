package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

func addFileFunctions(add func(string, model)) {
	add("Path PurePath path.join path.resolve filepath.Join path.Join", func(c *Call) *Value {
		var parts []*Value
		for _, arg := range c.positional() {
			parts = append(parts, arg.Value())
		}
		return c.joinPath(parts)
	})
	add("path.abspath path.realpath path.normpath path.normalize path.expanduser fileURLToPath filepath.Clean os.fspath", argumentAt(0))
	add("path.dirname filepath.Dir", func(c *Call) *Value { return c.parentPath(c.Arg(0)) })
	add("os.getcwd Path.cwd process.cwd", func(c *Call) *Value { return c.projectPath(".") })
	add("URL", func(c *Call) *Value {
		if base := c.Arg(1); base.Is(Text) {
			return c.joinPath([]*Value{c.parentPath(base), c.Arg(0)})
		}
		return nil
	})
	add("open aiofiles.open codecs.open Bun.file os.Open", func(c *Call) *Value {
		file := c.read(c.Arg(0, "file")).clone()
		file.Made = c
		return file
	})
	add("readFileSync fs.readFile promises.readFile os.ReadFile ioutil.ReadFile Deno.readTextFile Deno.readTextFileSync",
		func(c *Call) *Value {
			if c.Arg(1).String() == "base64" {
				return c.unknown()
			}
			return c.read(c.Arg(0))
		})
	add("io.ReadAll", argumentAt(0))
	add("json.load json.loads yaml.safe_load yaml.load yaml.parse js-yaml.load YAML.parse JSON.parse tomllib.load tomllib.loads", func(c *Call) *Value {
		v := c.Arg(0)
		if v.Is(Text) && len(v.Pieces) == 1 && v.Pieces[0].Span.Path != v.Pieces[0].Unit().Source.Path {
			return c.data(v.Pieces[0].Span.Path)
		}
		return c.unknown(keep(v.ownTaints(), from(Argument, assemble.Memory))...)
	})
	// Go's ReadDir, Glob and Walk sort, so they are not here.
	add("os.listdir os.scandir os.walk glob.glob glob.iglob readdirSync readdir opendirSync "+
		"glob.globSync glob.sync fast-glob fast-glob.sync fast-glob.glob globby Deno.readDir", (*Call).directoryListing)
}

func (c *Call) directoryListing() *Value {
	v := c.unknown(c.taint(assemble.DirectoryOrder, assemble.Machine))
	v.Taints[0].Of = v
	return v
}

func (c *Call) fileMethod(v *Value, _ Site) *Value {
	if v.Kind != Text && v.Kind != Unknown {
		return nil
	}
	python := c.frame.language() == ir.Python
	switch c.Name {
	case "iterdir", "glob", "rglob", "Readdir", "Readdirnames":
		if python || c.frame.language() == ir.Go && c.Name[0] == 'R' {
			return c.directoryListing()
		}
	case "read_text":
		if len(c.positional()) == 0 || v.Kind == Text {
			return c.read(v)
		}
	case "open":
		if python && len(c.positional()) <= 1 && (v.Kind == Text || v.has(Argument)) {
			return c.read(v)
		}
	case "read", "readlines", "text":
		if len(c.args) > 0 {
			return c.unknown(drop(v.ownTaints(), WholeFile)...)
		}
		return v
	case "resolve", "absolute", "expanduser", "as_posix":
		if python {
			return v
		}
	case "with_name":
		return c.joinPath([]*Value{c.parentPath(v), c.Arg(0)})
	case "joinpath":
		return c.joinPath([]*Value{v, c.Arg(0)})
	case "ReadFile":
		if file := c.read(c.Arg(0)); file.Kind == Text { // an embedded file system
			return file
		}
	}
	return nil
}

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

// read is the content of the file at a path.
func (s Site) read(name *Value) *Value {
	if name == nil {
		return s.unknown()
	}
	end, _, _ := name.pathEnd()
	switch {
	case name.has(Argument) && end == "":
		return s.unknown(s.taint(WholeFile, assemble.Unknown))
	case strings.Contains(strings.ToLower(path.Base(end)), "memor") && !strings.Contains(strings.ToLower(end), "prompt"):
		return s.unknown(s.taint(assemble.Memory, assemble.Session))
	}
	file, ok := name.ProjectPath()
	if !ok && (strings.Contains(strings.ToLower(end), "prompt") || strings.Contains(strings.ToLower(name.Text()), "prompt")) {
		file, ok = s.findTemplate(end)
	}
	if ok {
		return s.fileText(file)
	}
	return s.unknown()
}

func (s Site) fileText(name string) *Value {
	file, err := s.frame.e.view.Read(name)
	if err != nil {
		return s.unknown()
	}
	return &Value{Kind: Text, Site: s, Pieces: []*Piece{{Site: s, Span: file.Whole(), Text: file.Text}}}
}

func (s Site) embedded(pattern string) *Value {
	return s.fileText(path.Join(path.Dir(s.Unit().Source.Path), pattern))
}

type baseNamesKey struct{}

// findTemplate finds the file whose path ends in name, nearest to the site.
func (s Site) findTemplate(name string) (string, bool) {
	name = strings.TrimLeft(name, "./")
	byBase := workspace.Memo(s.frame.e.view, baseNamesKey{}, func(v *workspace.View) map[string][]string {
		byBase := map[string][]string{}
		for _, file := range v.Files() {
			if !workspace.IsSource(file) {
				byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
			}
		}
		return byBase
	})
	for dir := path.Dir(s.Unit().Source.Path); ; dir = path.Dir(dir) {
		found := slices.DeleteFunc(slices.Clone(byBase[path.Base(name)]), func(file string) bool {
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

// dataModule is a member of an imported JSON or text file.
func (v *Value) dataModule(name string) *Value {
	content := v.fileText(v.Name)
	if tree.SyntaxOf(v.Name) != tree.FrontMatter {
		content = v.data(v.Name)
	}
	if name == "default" {
		return content
	}
	return content.member(name)
}

func (s Site) data(name string) *Value {
	doc, err := tree.Load(s.frame.e.view, name)
	if err != nil {
		return s.unknown()
	}
	return s.dataValue(doc.Root())
}

func (s Site) dataValue(n *tree.Node) *Value {
	var items []*Item
	for _, child := range n.Children() {
		item := s.item(once(func() *Value { return s.dataValue(child) }))
		item.Name = child.Name()
		items = append(items, item)
	}
	switch n.Kind() {
	case tree.Map:
		return s.record(items)
	case tree.List:
		return s.list(items, nil)
	case tree.String:
		return &Value{Kind: Text, Site: s, Pieces: []*Piece{{Site: s, Span: n.Span(), Text: n.Text()}}}
	case tree.Null:
		return s.nothing().Value()
	}
	return &Value{Kind: Scalar, Site: s, Name: n.Scalar()}
}
