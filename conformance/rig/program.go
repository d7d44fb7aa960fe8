package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Provide returns the folder of that name in the install directory. If it is
// missing, a command makes it: argv is given the folder to fill. Node's programs
// are those of [Install], which must have run.
func Provide(name string, argv func(dir string) []string) (string, error) {
	root, err := installDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	// Renaming at the end keeps an interrupted install from passing as whole.
	staging, err := os.MkdirTemp(root, "staging-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	path := "PATH=" + toolDir(root) + string(os.PathListSeparator) + os.Getenv("PATH")
	if out, err := exec.Command("env", append([]string{path}, argv(staging)...)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return dir, os.Rename(staging, dir)
}

// RunProgram runs a program in dir, which is also its HOME, with env added to an
// otherwise empty environment. It refuses to run outside the namespace made by [Isolate].
func RunProgram(ctx context.Context, dir string, env []string, argv ...string) error {
	if err := checkIsolated(); err != nil {
		return err
	}
	root, err := installDir()
	if err != nil {
		return err
	}
	empty := []string{"-i", "PATH=" + toolDir(root) + ":/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + dir}
	cmd := exec.CommandContext(ctx, "env", slices.Concat(empty, env, argv)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}
