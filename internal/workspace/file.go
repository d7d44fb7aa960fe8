package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/text"
)

// MaxFileSize is the largest file that is read.
const MaxFileSize = 16 << 20

// BOM is the byte order mark that some editors put at the start of UTF-8.
const BOM = "\uFEFF"

// The reasons that a file is not read.
var (
	ErrOutside    = errors.New("is outside the project")
	ErrTooLarge   = fmt.Errorf("is larger than the limit of %d MiB", MaxFileSize>>20)
	ErrNotText    = errors.New("holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
	ErrNotRegular = errors.New("is not a regular file")
	ErrForbidden  = fmt.Errorf("cannot be read: %w", fs.ErrPermission)
	ErrLinkLoop   = errors.New("is a loop of symbolic links")
)

// A File is the content of a file at one time.
type File struct {
	// Path is the file's own path, after any symbolic links.
	Path string
	// Text leaves out a byte order mark, as editors do. Offsets refer to it.
	Text   string
	HasBOM bool

	indexOnce sync.Once
	lines     *text.Lines
}

// Lines is the file's line index.
func (f *File) Lines() *text.Lines {
	f.indexOnce.Do(func() { f.lines = text.NewLines(f.Text) })
	return f.lines
}

// Span is a byte range of the file.
func (f *File) Span(start, end int) assemble.Span {
	return assemble.Span{Path: f.Path, Start: start, End: end}
}

// Whole is the span of all of the file.
func (f *File) Whole() assemble.Span { return f.Span(0, len(f.Text)) }

type fileKey string

type fileResult struct {
	file  *File
	err   error
	stamp stamp
	saved string // the text on disk, under any buffer
}

// A stamp changes when a file on disk does.
type stamp struct {
	size     int64
	modified time.Time
	mode     fs.FileMode
}

// Read returns a file. A missing one gives [fs.ErrNotExist]. The error does not
// repeat the name.
func (v *View) Read(name string) (*File, error) {
	r := v.read(name)
	return r.file, r.err
}

// Saved returns the text that a file has on disk whatever its buffer holds, or "".
func (v *View) Saved(name string) string { return v.read(name).saved }

func (v *View) read(name string) fileResult {
	name, kind, err := v.resolve(name)
	if err != nil {
		return fileResult{err: err}
	}
	if !kind.IsRegular() { // opening a named pipe would hang
		return fileResult{err: ErrNotRegular}
	}
	return Memo(v, fileKey(name), func(*View) fileResult { return v.w.load(name) })
}

func (w *Workspace) load(name string) fileResult {
	content, stamp, err := w.readDisk(name)
	saved := strings.TrimPrefix(content, BOM)
	if buffer, ok := w.buffers[name]; ok {
		buffer = strings.TrimPrefix(buffer, BOM)
		if strings.HasPrefix(content, BOM) {
			buffer = BOM + buffer
		}
		content, err = buffer, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		if err = pathErr.Err; errors.Is(err, fs.ErrPermission) {
			err = ErrForbidden
		}
	}
	if err != nil {
		return fileResult{err: err, stamp: stamp}
	}
	file, err := NewFile(name, content)
	if err != nil {
		saved = "" // a binary file is not kept
	}
	return fileResult{file, err, stamp, saved}
}

// NewFile makes a file of its bytes, unless they are too many or are not text.
func NewFile(name, content string) (*File, error) {
	content, hasBOM := strings.CutPrefix(content, BOM)
	switch {
	case len(content) > MaxFileSize:
		return nil, ErrTooLarge
	case strings.IndexByte(content[:min(len(content), 8000)], 0) >= 0: // as git decides
		return nil, ErrNotText
	}
	return &File{Path: name, Text: content, HasBOM: hasBOM}, nil
}

func (w *Workspace) readDisk(name string) (string, stamp, error) {
	f, err := w.open(name)
	if err != nil {
		return "", w.stamp(name), err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	info, err := f.Stat()
	if err != nil {
		return "", stamp{}, err
	}
	if info.Size() > MaxFileSize {
		return "", stampOf(info), ErrTooLarge
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // a file may shrink as it is read
		return "", stampOf(info), err
	}
	return unsafe.String(unsafe.SliceData(data), n), stampOf(info), nil
}

func (w *Workspace) open(name string) (fs.File, error) {
	if isAbs(name) || w.onDisk {
		// The flag spares four system calls, and a hang if the file became a pipe.
		return os.OpenFile(w.Abs(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	return w.options.FS.Open(name)
}

func (w *Workspace) stamp(name string) stamp {
	stat := func() (fs.FileInfo, error) { return fs.Stat(w.options.FS, name) }
	if isAbs(name) {
		stat = func() (fs.FileInfo, error) { return os.Stat(w.Abs(name)) }
	}
	info, err := stat()
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime(), info.Mode()} }
