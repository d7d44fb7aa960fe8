package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// writeAppleStubs lets zig link for macOS without Apple's SDK. Beyond libSystem,
// which zig has, Go's library calls a few functions that its source lists; a
// stub tells the linker only which library has each.
func writeAppleStubs(dir string) error {
	sources, err := command("", []string{"GOOS=darwin"}, "go", "list", "-deps", "-f",
		`{{if .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "crypto/x509", "net").Output()
	if err != nil {
		return err
	}
	symbols := map[string][]string{}
	for name := range strings.Lines(string(sources)) {
		source, err := os.ReadFile(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(source)) {
			// The fields are the directive, Go's name, the symbol and the library.
			if f := strings.Fields(line); len(f) == 4 && f[0] == "//go:cgo_import_dynamic" && !strings.Contains(f[3], "libSystem") {
				library := strings.Trim(f[3], `"`)
				symbols[library] = append(symbols[library], "_"+f[2])
			}
		}
	}
	for library, names := range symbols {
		base, _, _ := strings.Cut(path.Base(library), ".")
		stub := filepath.Join(dir, base+".tbd")
		if strings.Contains(library, ".framework/") {
			stub = filepath.Join(dir, base+".framework", base+".tbd")
		}
		if err := os.MkdirAll(filepath.Dir(stub), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(stub, fmt.Appendf(nil, stubFormat, library, strings.Join(names, ", ")), 0o666); err != nil {
			return err
		}
	}
	return nil
}

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`
