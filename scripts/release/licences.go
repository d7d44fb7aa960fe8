package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(.*LICEN[CS]E(-.*)?|COPYING|COPYRIGHT|NOTICE)(\.md|\.txt)?$`)

// gatherLicences joins those of Go, and of every module and C library that is linked in.
func gatherLicences(t target) ([]byte, error) {
	folders, err := linkedFolders(t)
	if err != nil {
		return nil, err
	}
	var out []byte
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folders[name])
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, folders[name])
		}
		for _, e := range entries {
			text, err := os.ReadFile(filepath.Join(folders[name], e.Name()))
			if err != nil {
				return nil, err
			}
			out = fmt.Appendf(out, "==== %s: %s\n\n%s\n", name, e.Name(), text)
		}
	}
	return out, nil
}

// linkedFolders has the source folder of each thing that is linked in, by name.
func linkedFolders(t target) (map[string]string, error) {
	list, err := command("", t.env(), "go", "list", "-deps", "-f",
		`{{if eq .ImportPath "runtime"}}Go {{.Root}}{{else if not (or .Standard .Module.Main)}}{{.Module.Path}} {{.Module.Dir}}{{end}}`, "./cmd/ctxls").Output()
	if err != nil {
		return nil, err
	}
	folders := map[string]string{}
	for line := range strings.Lines(string(list)) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[name] = dir
	}
	folders["ICU, in tree-sitter"] = filepath.Join(folders["github.com/tree-sitter/go-tree-sitter"], "src", "unicode")
	if library := map[string]string{"linux": "musl", "windows": "mingw"}[t.goos]; library != "" {
		settings, err := command("", nil, "zig", "env").Output()
		if err != nil {
			return nil, err
		}
		_, rest, _ := strings.Cut(string(settings), `.lib_dir = "`)
		dir, _, _ := strings.Cut(rest, `"`)
		folders[library] = filepath.Join(dir, "libc", library)
	}
	return folders, nil
}
