package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

// stamp is the time of every file, so that an archive depends only on what is in it.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// extras are what a user without a clone needs besides the program: the manual
// with the files that it links to, and the Neovim plugin.
var extras = []string{
	"README.md", "docs/*.md", "docs/*.tsv", "docs/images", "examples",
	"editors/vscode/schema", "internal/models/models.txt", "internal/engine/testdata/cases/README.md",
	"editors/neovim/doc", "editors/neovim/lsp", "editors/neovim/lua", "editors/neovim/plugin", "editors/neovim/syntax",
}

// serverFiles are the program and its licences, which go in an archive and a VSIX alike.
func serverFiles(t target, program string) (fstest.MapFS, error) {
	files, err := trackedFiles("LICENSE", "NOTICE")
	if err != nil {
		return nil, err
	}
	licences, err := gatherLicences(t)
	if err != nil {
		return nil, err
	}
	files["THIRD-PARTY-LICENSES.txt"] = &fstest.MapFile{Data: licences, Mode: 0o644, ModTime: stamp}
	data, err := os.ReadFile(program)
	files[t.program()] = &fstest.MapFile{Data: data, Mode: 0o755, ModTime: stamp}
	return files, err
}

// trackedFiles asks git, so that no stray file of the checkout is released.
func trackedFiles(pathspecs ...string) (fstest.MapFS, error) {
	list, err := command("", nil, "git", append([]string{"ls-files", "--error-unmatch", "-z", "--"}, pathspecs...)...).Output()
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files[name] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: stamp}
	}
	return files, nil
}

// writeArchive puts the server and the extras in one folder, named as the archive is.
func writeArchive(base string, server fstest.MapFS, asZip bool) error {
	files, err := trackedFiles(extras...)
	if err != nil {
		return err
	}
	maps.Copy(files, server)
	tree := inFolder(filepath.Base(base), files)

	var out bytes.Buffer
	if asZip {
		w := zip.NewWriter(&out)
		return cmp.Or(w.AddFS(tree), w.Close(), os.WriteFile(base+".zip", out.Bytes(), 0o666))
	}
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	return cmp.Or(w.AddFS(tree), w.Close(), compressed.Close(), os.WriteFile(base+".tar.gz", out.Bytes(), 0o666))
}

func inFolder(folder string, files fstest.MapFS) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, file := range files {
		name = path.Join(folder, name)
		tree[name] = file
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) { // a folder that is only implied would be read-only
			tree[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
		}
	}
	return tree
}
