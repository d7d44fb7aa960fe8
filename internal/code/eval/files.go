package eval

import (
	"path"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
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
	add("open aiofiles.open anyio.open_file codecs.open Bun.file os.Open", func(c *Call) *Value {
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
	add("io.ReadAll bufio.NewScanner", argumentAt(0))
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

func (c *Call) fileMethod(v *Value, at Site) *Value {
	if v.Kind != Text && v.Kind != Unknown {
		return nil
	}
	python := c.frame.language() == ir.Python
	switch c.Name {
	case "iterdir", "glob", "rglob", "Readdir", "Readdirnames":
		if python || c.frame.language() == ir.Go && c.Name[0] == 'R' {
			return c.directoryListing()
		}
	case "read_text", "read_bytes":
		if len(c.positional()) == 0 || v.Kind == Text {
			return c.read(v)
		}
	case "open":
		if python && len(c.positional()) <= 1 && (v.Kind == Text || v.has(Argument)) {
			return c.read(v)
		}
	case "read", "readlines", "text":
		if c.Name == "read" && len(c.args) == 1 && !v.has(WholeFile) && template.HasWord(at.Text(), "file", "files", "fs") {
			return c.read(c.Arg(0))
		}
		if len(c.args) > 0 {
			return c.unknown(drop(v.ownTaints(), WholeFile)...)
		}
		return v
	case "Text":
		if v.has(WholeFile) && c.scansToEnd() {
			return v
		}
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

// read is the content of the file at a path.
func (s Site) read(name *Value) *Value {
	if name == nil {
		return s.unknown()
	}
	end, _, _ := name.pathEnd()
	switch {
	case name.has(Argument) && end == "":
		return s.unknown(s.taint(WholeFile, assemble.Unknown))
	case namesMemory(end):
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

func namesMemory(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(path.Base(file), "memor") && !strings.Contains(file, "prompt")
}

// memoryRead is a library's or a server's read of a memory file, and nil for any other call.
func (c *Call) memoryRead(words []string) *Value {
	if c.frame.e.inTool || !template.AnyAmong(words, "read aread") {
		return nil
	}
	for _, arg := range c.args[:min(len(c.args), 2)] {
		if end, _, _ := arg.Value().pathEnd(); path.Ext(end) != "" && namesMemory(end) {
			return c.read(arg.Value())
		}
	}
	return nil
}

func (s Site) fileText(name string) *Value {
	file, err := s.frame.e.view.Read(name)
	if err != nil || holdsEnvironment(name) {
		return s.unknown()
	}
	return &Value{Kind: Text, Site: s, Pieces: []*Piece{{Site: s, Span: file.Whole(), Text: file.Text}}}
}

func (s Site) embedded(pattern string) *Value {
	return s.fileText(path.Join(path.Dir(s.Unit().Source.Path), pattern))
}
