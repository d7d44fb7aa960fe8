package harness

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxFolderDepth ends a search that symbolic links would make very deep.
const maxFolderDepth = 12

// A session is a harness starting up in a folder. It reads what the harness
// would, and collects the facts.
type session struct {
	harness
	start
	view *workspace.View
	set  *facts.Set
	// kept are the sets of the work that was done apart.
	kept []*facts.Set
	// rewritten holds the reasons that a hook changes a file, by path.
	rewritten map[string][]*assemble.Cause
}

func newSession(v *workspace.View, at start) *session {
	return &session{harness: harnesses()[at.index], start: at, view: v, set: &facts.Set{}}
}

type apartKey struct {
	start
	job string
}

// apart does a job with a set of its own, so that an edit of a memory file
// neither repeats the job nor has its facts judged again.
func apart[T any](s *session, job string, do func(*session) T) T {
	type result struct {
		value T
		set   *facts.Set
	}
	r := workspace.Memo(s.view, apartKey{s.start, job}, func(v *workspace.View) result {
		inner := newSession(v, s.start)
		return result{do(inner), inner.set}
	})
	s.kept = append(s.kept, r.set)
	return r.value
}

// repository lists the folders from the root of the git repository down to the
// start. The project root stands in for a repository that is not there.
func (s *session) repository() []string {
	chain := foldersDownTo(s.dir)
	for i := len(chain) - 1; i > 0; i-- {
		if _, err := s.view.Resolve(path.Join(chain[i], ".git")); err == nil {
			return chain[i:]
		}
	}
	return chain
}

// ancestors lists every folder down to the start. Those above the project are
// the user's, and are left out unless the user asked for them.
func (s *session) ancestors() []string {
	if s.options.Home == "" {
		return foldersDownTo(s.dir)
	}
	above := foldersDownTo(filepath.ToSlash(s.view.Root()))
	above = slices.DeleteFunc(above[:len(above)-1], func(dir string) bool { return dir == "." })
	return append(above, foldersDownTo(s.dir)...)
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// inEach joins each of the names to each of the folders.
func inEach(dirs []string, names ...string) []string {
	var paths []string
	for _, dir := range dirs {
		for _, name := range names {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

func homePath(options facts.Options, name string) string {
	return path.Join(filepath.ToSlash(options.Home), name)
}

// home returns paths in the user's home folder, or none unless the user asked.
func (s *session) home(names ...string) []string {
	if s.options.Home == "" {
		return nil
	}
	return inEach([]string{homePath(s.options, ".")}, names...)
}

// locate turns a path as written in a file of dir into a workspace path.
func (s *session) locate(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		if s.options.Home == "" {
			return "/~/" + rest // outside the project, so never read
		}
		written = homePath(s.options, rest)
	}
	if !isAbsolute(written) {
		written = path.Join(filepath.ToSlash(s.view.Abs(dir)), written)
	}
	if rel, err := filepath.Rel(s.view.Root(), written); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path.Clean(written)
}

func isAbsolute(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

// isLocal reports whether a file is the user's own and not the project's.
func (s *session) isLocal(name string) bool { return isAbsolute(name) || s.isIgnored(name) }

type ignoredKey string

func (s *session) isIgnored(name string) bool {
	return workspace.Memo(s.view, ignoredKey(name), func(v *workspace.View) bool { return v.Ignored(name) })
}

// read returns a file, or nil if there is none to read.
func (s *session) read(name string) *workspace.File {
	file, err := s.view.Read(name)
	if err != nil {
		s.failed(name, err)
		return nil
	}
	s.set.Files = append(s.set.Files, file.Path)
	return file
}

// load returns a parsed file, or nil if there is none to read.
func (s *session) load(name string) *tree.Document {
	doc, err := tree.Load(s.view, name)
	if err != nil {
		s.failed(name, err)
		return nil
	}
	s.set.Files = append(s.set.Files, doc.File.Path)
	return doc
}

func (s *session) failed(name string, err error) {
	var syntax *tree.Error
	switch {
	case errors.As(err, &syntax):
		s.set.Files = append(s.set.Files, syntax.Path)
		s.set.Problems = append(s.set.Problems, facts.Problem{Span: syntax.Span, Message: syntax.Message})
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, workspace.ErrOutside), errors.Is(err, workspace.ErrNotRegular):
	default:
		s.set.Problems = append(s.set.Problems, facts.Problem{Span: assemble.Span{Path: name}, Message: err.Error()})
	}
}

// firstFile returns the first of the paths that is a file, or "".
func (s *session) firstFile(paths []string) string {
	if i := slices.IndexFunc(paths, s.view.IsFile); i >= 0 {
		return paths[i]
	}
	return ""
}

// walk lists the files below a folder, depth first and by name. It follows
// symbolic links, and enters only the folders that enter accepts, each once.
func (s *session) walk(root string, enter func(dir string, depth int) bool) []string {
	var files []string
	seen := map[string]bool{}
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		target, err := s.view.Resolve(dir)
		if err != nil || seen[target] {
			return
		}
		seen[target] = true
		for _, e := range s.view.ReadDir(dir) {
			name := dir + "/" + e.Name
			switch {
			case e.Type.IsRegular() || !e.Type.IsDir() && s.view.IsFile(name):
				files = append(files, name)
			case depth < maxFolderDepth && e.Name != "node_modules" && e.Name != ".git" && enter(name, depth+1):
				visit(name, depth+1)
			}
		}
	}
	visit(root, 0)
	return files
}

// filesIn lists the files below a folder whose names have a suffix.
func (s *session) filesIn(dir, suffix string) []string {
	return slices.DeleteFunc(s.walk(dir, func(string, int) bool { return true }),
		func(name string) bool { return !strings.HasSuffix(name, suffix) })
}

// pickModel chooses between the caller's model, the harness's settings, the
// project's default and the harness's own.
func (s *session) pickModel(configured string) string {
	fallback := s.options.Config.Model
	if s.provider != "" && providerOf(fallback) != s.provider {
		fallback = ""
	}
	return cmp.Or(s.options.Model, configured, fallback, s.model)
}

func lookUp(model string) models.Model {
	m, _ := (*models.Catalog)(nil).Lookup(model)
	return m
}

func providerOf(model string) string { return lookUp(model).Provider }

// judges reports whether faults in a file are this session's to state. When
// harnesses start in every folder, each leaves the outer files to the outer one.
func (s *session) judges(name string) bool {
	if s.options.Dir == "" && s.dir != "." && !workspace.Within(name, s.dir) {
		return false
	}
	return s.isListed(name) || !s.isIgnored(name)
}

// isListed reports whether a file is one of those that the user wants checked.
func (s *session) isListed(name string) bool {
	_, listed := slices.BinarySearch(s.view.Files(), name)
	return listed
}

// instruct records prose that the harness gives to a model on demand.
func (s *session) instruct(span assemble.Span) { s.addInstruction(facts.Instruction{Span: span}) }

// instructVerbatim records prose that the harness sends with nothing expanded.
func (s *session) instructVerbatim(span assemble.Span) {
	s.addInstruction(facts.Instruction{Span: span, ReadBy: s.title})
}

func (s *session) addInstruction(in facts.Instruction) {
	if s.chosen && in.Start < in.End && s.judges(in.Path) {
		s.set.Instructions = append(s.set.Instructions, in)
	}
}

// lose records context that is not loaded as its author meant. What a harness
// does to files that were written for another one is no fault.
func (s *session) lose(kind facts.LossKind, at assemble.Span, detail, advice string) {
	if (s.chosen || kind == facts.BrokenImport) && s.judges(at.Path) {
		s.set.Losses = append(s.set.Losses, facts.Loss{
			Origin: assemble.Origin{Span: at}, Kind: kind, By: s.title, Detail: detail, Advice: advice,
		})
	}
}

// ignoreFile records that a harness never loads a file.
func (s *session) ignoreFile(name, detail, advice string) {
	if file := s.read(name); file != nil {
		s.lose(facts.Ignored, firstLine(file), detail, advice)
	}
}

// firstLine is where a fault of a whole file is shown.
func firstLine(file *workspace.File) assemble.Span {
	line, _, _ := strings.Cut(file.Text, "\n")
	return file.Span(0, len(strings.TrimSuffix(line, "\r")))
}

func body(doc *tree.Document) assemble.Span { return doc.File.Span(doc.Body, len(doc.File.Text)) }
