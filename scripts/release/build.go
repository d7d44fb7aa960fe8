package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/ctxls/ctxls/internal/spelling"
)

// A target is a platform, under the name that VS Code gives it.
type target struct {
	name, goos, goarch, zig string
}

var targets = []target{
	{"linux-x64", "linux", "amd64", "x86_64-linux-musl"},
	{"linux-arm64", "linux", "arm64", "aarch64-linux-musl"},
	{"darwin-x64", "darwin", "amd64", "x86_64-macos.12.0"},
	{"darwin-arm64", "darwin", "arm64", "aarch64-macos.12.0"},
	{"win32-x64", "windows", "amd64", "x86_64-windows-gnu"},
}

func chooseTargets(names []string) ([]target, error) {
	var known []string
	for _, t := range targets {
		known = append(known, t.name)
	}
	for _, name := range names {
		if err := spelling.Check("target", name, known); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool {
		return len(names) > 0 && !slices.Contains(names, t.name)
	}), nil
}

func (t target) isHost() bool { return t.goos == runtime.GOOS && t.goarch == runtime.GOARCH }

func (t target) program() string {
	if t.goos == "windows" {
		return "ctxls.exe"
	}
	return "ctxls"
}

func (t target) env() []string {
	return []string{"CGO_ENABLED=1", "GOOS=" + t.goos, "GOARCH=" + t.goarch, "MACOSX_DEPLOYMENT_TARGET=12.0"}
}

// usesZig is false only on a Mac, which has its own compiler and libraries.
func (t target) usesZig() bool { return t.goos != "darwin" || runtime.GOOS != "darwin" }

func (t target) build(program, version string) error {
	env, ldflags := t.env(), "-s -w -X main.release="+version
	if t.usesZig() {
		if _, err := exec.LookPath("zig"); err != nil {
			return err
		}
		external := "-s" // Go passes -g, and zig obeys whichever comes last
		switch t.goos {
		case "linux":
			external += " -static"
		case "darwin":
			stubs := filepath.Join(filepath.Dir(program), "stubs")
			if err := writeAppleStubs(stubs); err != nil {
				return err
			}
			external += fmt.Sprintf(" -L%s -F%s", stubs, stubs)
		}
		env = append(env, "CC=zig cc -target "+t.zig)
		ldflags += fmt.Sprintf(" -linkmode=external -extldflags '%s'", external)
	}
	return command("", env, "go", "build", "-trimpath", "-tags=netgo,osusergo", "-ldflags="+ldflags, "-o", program, "./cmd/ctxls").Run()
}
