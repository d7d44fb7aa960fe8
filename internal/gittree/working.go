package gittree

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/internal/workspace"
)

// working is a folder without what a commit of it would lack.
type working struct {
	fs.ReadLinkFS
	hidden map[string]bool
	// converted holds the files whose CRLF line ends git would store as LF.
	converted func() map[string]bool
}

// Working returns dir as it would be committed: without ignored files and the
// insides of submodules, and with line ends as git stores them.
func Working(dir string) (fs.FS, error) {
	ignored, err := records(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	tracked, err := records(dir, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	w := &working{
		ReadLinkFS: os.DirFS(dir).(fs.ReadLinkFS),
		hidden:     map[string]bool{".git": true},
		converted:  sync.OnceValue(func() map[string]bool { return convertedFiles(dir) }),
	}
	for _, name := range ignored {
		w.hidden[path.Clean(name)] = true
	}
	for _, record := range tracked {
		if about, name, _ := strings.Cut(record, "\t"); strings.HasPrefix(about, "160000 ") {
			w.hidden[name] = true
		}
	}
	return w, nil
}

func convertedFiles(dir string) map[string]bool {
	// A failure here, as for an unset option, means that nothing is converted.
	setting, _ := output(dir, "config", "--type=bool-or-str", "core.autocrlf")
	listing, _ := records(dir, "ls-files", "-z", "--eol")
	automatic := setting == "true\n" || setting == "input\n"
	converted := map[string]bool{}
	for _, record := range listing {
		about, name, _ := strings.Cut(record, "\t") // as in "i/lf w/crlf attr/text=auto"
		converted[name] = strings.HasPrefix(about, "i/lf") &&
			(strings.Contains(about, "attr/text") || automatic && !strings.Contains(about, "attr/-text"))
	}
	return converted
}

// ReadDir implements [fs.ReadDirFS]. A workspace opens only what is listed.
func (w *working) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.ReadLinkFS, dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return w.hidden[path.Join(dir, e.Name())] }), err
}

// Open implements [fs.FS].
func (w *working) Open(name string) (fs.File, error) {
	if info, err := w.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return w.ReadLinkFS.Open(name)
	}
	content, err := fs.ReadFile(w.ReadLinkFS, name)
	if err != nil {
		return nil, err
	}
	if crlf := []byte("\r\n"); bytes.Contains(content, crlf) && w.converted()[name] {
		content = bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	return newFile(name, content), nil
}
