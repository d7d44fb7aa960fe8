package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// gatherLicences joins those of Go and of every module that is linked in.
func gatherLicences(t target) ([]byte, error) {
	list, err := command("", t.env(), "go", "list", "-deps", "-f",
		`{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`, "./cmd/ctxls").Output()
	if err != nil {
		return nil, err
	}
	var out []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		module, dir, listed := strings.Cut(strings.TrimSpace(line), " ")
		if !listed {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !isLicence(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", module, dir)
		}
		for _, e := range entries {
			text, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			out = fmt.Appendf(out, "==== %s: %s\n\n%s\n", module, e.Name(), text)
		}
	}
	return out, nil
}

func isLicence(name string) bool {
	name = strings.ToUpper(name)
	return strings.Contains(name, "LICEN") || strings.HasPrefix(name, "COPYING") || strings.HasPrefix(name, "NOTICE")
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
