package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// DirVar names the environment variable that says where harnesses are
// installed. The default is ctxls/harnesses in the user's cache directory.
const DirVar = "CTXLS_HARNESS_DIR"

// Install makes sure that Node, ripgrep and the given harnesses are in the
// install directory. What is missing is fetched with micromamba and npm.
func Install(harnesses ...*Harness) error {
	root, err := installDir()
	if err != nil {
		return err
	}
	// The harnesses need a newer Node than most systems have.
	if _, err := os.Stat(filepath.Join(toolDir(root), "node")); err != nil {
		prefix := filepath.Dir(toolDir(root))
		create := exec.Command("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "nodejs=26", "ripgrep")
		if out, err := create.CombinedOutput(); err != nil {
			return fmt.Errorf("installing Node: %w\n%s", err, out)
		}
	}
	for _, h := range harnesses {
		if err := h.install(root); err != nil {
			return fmt.Errorf("installing %s: %w", h.Name, err)
		}
	}
	return nil
}

func (h *Harness) install(root string) error {
	_, err := Provide(filepath.Base(h.dir(root)), func(dir string) []string { return NPMInstall(dir, h.Package+"@"+h.Version) })
	return err
}

// NPMInstall is the command that installs packages in dir and runs none of their scripts.
func NPMInstall(dir string, packages ...string) []string {
	return append([]string{"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir}, packages...)
}

func installDir() (string, error) {
	if dir := os.Getenv(DirVar); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ctxls", "harnesses"), err
}

func toolDir(root string) string { return filepath.Join(root, "node", "bin") }

func (h *Harness) dir(root string) string { return filepath.Join(root, h.Name+"-"+h.Version) }
