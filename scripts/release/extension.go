package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const extensionDir = "editors/vscode"

func prepareExtension(version string) error {
	data, err := os.ReadFile(filepath.Join(extensionDir, "package.json"))
	if err != nil {
		return err
	}
	var manifest struct{ Version string }
	if err := json.Unmarshal(data, &manifest); err != nil {
		return err
	}
	if manifest.Version != version {
		return fmt.Errorf("%s/package.json has version %s, not %s", extensionDir, manifest.Version, version)
	}
	return command(extensionDir, nil, "npm", "ci").Run()
}

// packageExtension bundles the server's files, in the folder where the
// extension looks for them.
func packageExtension(t target, files fs.FS, vsix string) error {
	vsix, err := filepath.Abs(vsix)
	if err != nil {
		return err
	}
	server := filepath.Join(extensionDir, "server")
	if err := os.RemoveAll(server); err != nil {
		return err
	}
	defer os.RemoveAll(server) //nolint:errcheck // the next run removes it first
	if err := os.CopyFS(server, files); err != nil {
		return err
	}
	return command(extensionDir, nil, "npm", "run", "package", "--", "--target", t.name, "--out", vsix).Run()
}
