package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gatherLicences joins those of Go, and of every module and C library that is linked in.
func gatherLicences(t target) ([]byte, error) {
	list, err := command("", t.env(), "go", "list", "-deps", "-f",
		`{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`, "./cmd/ctxls").Output()
	if err != nil {
		return nil, err
	}
	lines := slices.Compact(slices.Sorted(strings.Lines(string(list))))
	if library := map[string]string{"linux": "musl", "windows": "mingw"}[t.goos]; library != "" {
		settings, err := command("", nil, "zig", "env").Output()
		if err != nil {
			return nil, err
		}
		_, rest, _ := strings.Cut(string(settings), `.lib_dir = "`)
		dir, _, _ := strings.Cut(rest, `"`)
		lines = append(lines, library+" "+filepath.Join(dir, "libc", library))
	}
	var out []byte
	for _, line := range lines {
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
	return strings.Contains(name, "LICEN") || strings.HasPrefix(name, "COPY") || strings.HasPrefix(name, "NOTICE")
}
