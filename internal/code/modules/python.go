package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

func resolvePython(v *workspace.View, dir, module string) string {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return pythonModule(v, path.Join(dir, strings.Repeat("../", dots-1), relative))
	}
	top, _, _ := strings.Cut(name, ".")
	if isPythonStandard(top) {
		return ""
	}
	// The importer's own import path: a script's folder, and whatever it may be run from.
	thirdParty := isDependency(v, dir, top)
	for at := range upFrom(dir) {
		for _, root := range importRoots(v, at) {
			if target := pythonModule(v, path.Join(root, relative)); plausible(v, target, root, top, dir, thirdParty) {
				return target
			}
		}
	}
	// The regular packages of the monorepo's other distributions.
	var found []string
	for _, project := range slices.Concat(foldersWith(v, "pyproject.toml"), foldersWith(v, "setup.py")) {
		if thirdParty && !distributes(v, project, top) {
			continue
		}
		for _, root := range importRoots(v, project) {
			if target := pythonModule(v, path.Join(root, relative)); target != "" && (isPackage(v, path.Join(root, top)) || distributes(v, project, top)) {
				found = append(found, target)
			}
		}
	}
	return closest(dir, found)
}

// plausible rejects a match that Python would not make, or that more likely
// names an installed package than the project's file of the same name.
func plausible(v *workspace.View, target, root, top, dir string, thirdParty bool) bool {
	topPath := path.Join(root, top)
	switch {
	case target == "":
		return false
	case thirdParty:
		// Only the distribution itself, which its own tests and examples depend on.
		return distributes(v, path.Dir(nearest(v, topPath, "pyproject.toml")), top)
	case target == topPath:
		// A bare folder loses to any installed package, so it must at least hold code,
		// and not be the wrapper that is named after what it imports.
		return !isPackage(v, root) && !workspace.Within(dir, target) &&
			slices.ContainsFunc(v.ReadDir(target), func(e workspace.Entry) bool { return path.Ext(e.Name) == ".py" })
	case isPackage(v, root):
		// A package's folder is on the path only if it is also the project's top, or a
		// program is started from it. Even then, providers/openai.py does not import itself.
		return isEntryFolder(v, root) && (root != dir || !isWellKnown(top))
	}
	return !isWellKnown(top) || isPackage(v, topPath) && distributes(v, path.Dir(nearest(v, topPath, "pyproject.toml")), top)
}

func isPackage(v *workspace.View, dir string) bool { return v.IsFile(path.Join(dir, "__init__.py")) }

// isEntryFolder reports whether programs are likely started from inside a package.
func isEntryFolder(v *workspace.View, dir string) bool {
	return dir == "." || path.Base(dir) == "src" || slices.ContainsFunc(
		[]string{"pyproject.toml", "setup.py", "requirements.txt", "main.py", "app.py", "manage.py"},
		func(name string) bool { return v.IsFile(path.Join(dir, name)) })
}

// pythonModule applies Python's order: a package, a module, a namespace package.
func pythonModule(v *workspace.View, name string) string {
	switch {
	case isPackage(v, name):
		return path.Join(name, "__init__.py")
	case v.IsFile(name + ".py"):
		return name + ".py"
	case v.IsDir(name):
		return name
	}
	return ""
}

func pyproject(v *workspace.View, dir string) *tree.Node {
	doc, _ := tree.Load(v, path.Join(dir, "pyproject.toml")) // a missing or broken one says nothing
	return doc.Root()
}

type rootsKey string

// importRoots lists dir and the source folders that it has or declares.
func importRoots(v *workspace.View, dir string) []string {
	return workspace.Memo(v, rootsKey(dir), func(v *workspace.View) []string {
		tool := pyproject(v, dir).Get("tool")
		declared := slices.Concat(
			[]string{".", "src"},
			tool.Get("setuptools", "package-dir", "").Strings(),
			tool.Get("setuptools", "packages", "find", "where").Strings(),
			tool.Get("maturin", "python-source").Strings(),
			tool.Get("uv", "build-backend", "module-root").Strings(),
			tool.Get("pytest", "ini_options", "pythonpath").Strings(),
		)
		for _, pkg := range tool.Get("poetry", "packages").Items() {
			declared = append(declared, pkg.Get("from").Text())
		}
		for _, pkg := range tool.Get("hatch", "build", "targets", "wheel", "packages").Strings() {
			declared = append(declared, path.Dir(pkg))
		}
		var roots []string
		for _, folder := range declared {
			if root := path.Join(dir, folder); v.IsDir(root) && !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
		return roots
	})
}

// distributes reports whether the project in dir publishes the import name.
func distributes(v *workspace.View, dir, top string) bool {
	return normalName(projectName(v, dir)) == normalName(top)
}

func projectName(v *workspace.View, dir string) string {
	root := pyproject(v, dir)
	if name := root.Get("project", "name").Text(); name != "" {
		return name
	}
	return root.Get("tool", "poetry", "name").Text()
}

// isDependency reports whether a manifest at or above dir requires the name.
func isDependency(v *workspace.View, dir, top string) bool {
	for at := range upFrom(dir) {
		for _, name := range []string{top, top + "-python", "python-" + top, "py" + top} {
			if _, ok := requirements(v, at)[normalName(name)]; ok {
				return true
			}
		}
	}
	return false
}

// isWellKnown reports whether a name is a library that projects often name a
// wrapper module after, and use without declaring it.
func isWellKnown(top string) bool {
	return hasWord(" anthropic openai google litellm ollama mistralai groq cohere boto3 azure mcp fastmcp langchain langgraph"+
		" deepagents crewai agno strands pydantic jinja2 yaml requests httpx redis ", top)
}

func hasWord(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// isPythonStandard goes by the public names in Python 3.11's
// sys.stdlib_module_names, with those added up to 3.14.
func isPythonStandard(top string) bool {
	return hasWord(" "+
		"__future__ abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb "+
		"binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys "+
		"compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses "+
		"datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp "+
		"fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq "+
		"hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale "+
		"logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt "+
		"ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform "+
		"plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri "+
		"random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site "+
		"smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string "+
		"stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap "+
		"this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing "+
		"unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc "+
		"zipapp zipfile zipimport zlib zoneinfo ", top)
}
