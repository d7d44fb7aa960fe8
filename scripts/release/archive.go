package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"
)

const licencesName = "THIRD-PARTY-LICENSES.txt"

// contents are the files of one archive. Their time is fixed, so that an archive
// depends only on what is in it.
func contents(t target, program string) (fstest.MapFS, error) {
	stamp := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	licences, err := gatherLicences(t)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{licencesName: {Data: licences, Mode: 0o644, ModTime: stamp}}
	for name, mode := range map[string]fs.FileMode{program: 0o755, "README.md": 0o644, "LICENSE": 0o644, "NOTICE": 0o644} {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(name)] = &fstest.MapFile{Data: data, Mode: mode, ModTime: stamp}
	}
	return files, nil
}

func writeArchive(base string, files fs.FS, asZip bool) error {
	var out bytes.Buffer
	if asZip {
		w := zip.NewWriter(&out)
		return cmp.Or(w.AddFS(files), w.Close(), os.WriteFile(base+".zip", out.Bytes(), 0o666))
	}
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	return cmp.Or(w.AddFS(files), w.Close(), compressed.Close(), os.WriteFile(base+".tar.gz", out.Bytes(), 0o666))
}
