// Command release builds the archives, the VSIX files and their checksums into
// dist. Run it from the repository's root; docs/releasing.md has the details.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const dist = "dist"

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version, such as 0.1.0")
	withVSIX := flag.Bool("vsix", true, "also package the VS Code extension")
	flag.Parse()
	if err := release(*version, flag.Args(), *withVSIX); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version string, names []string, withVSIX bool) error {
	if version == "" {
		return errors.New("usage: go run ./scripts/release -version X.Y.Z [-vsix=false] [TARGET...]")
	}
	chosen, err := chooseTargets(names)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	if withVSIX {
		if err := prepareExtension(version); err != nil {
			return err
		}
	}
	for _, t := range chosen {
		if err := releaseTarget(t, version, withVSIX); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return writeChecksums(version)
}

func releaseTarget(t target, version string, withVSIX bool) error {
	work, err := os.MkdirTemp("", "ctxls-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work) //nolint:errcheck // only temporary files

	program := filepath.Join(work, t.program())
	if err := t.build(program, version); err != nil {
		return err
	}
	status := "built, not run"
	if t.isHost() {
		if err := try(program, version); err != nil {
			return err
		}
		status = "built and run"
	}
	files, err := serverFiles(t, program)
	if err != nil {
		return err
	}
	base := filepath.Join(dist, "ctxls-"+version+"-"+t.name)
	if err := writeArchive(base, files, t.goos == "windows"); err != nil {
		return err
	}
	if withVSIX {
		if err := packageExtension(t, files, base+".vsix"); err != nil {
			return err
		}
	}
	log.Printf("%s: %s", t.name, status)
	return nil
}

// try has the program do its main job outside the repository. The project is
// Python, so that the C parser runs.
func try(program, version string) error {
	const source = `import anthropic, datetime
anthropic.Anthropic().messages.create(model="m", system=f"It is {datetime.datetime.now()}. Be brief.", messages=[])
`
	project := filepath.Join(filepath.Dir(program), "agent.py")
	if err := os.WriteFile(project, []byte(source), 0o666); err != nil {
		return err
	}
	for _, probe := range []struct {
		args []string
		want string
	}{
		{[]string{"--version"}, "ctxls " + version},
		{[]string{"check", "--fail-on=never", project}, "[dynamic-prompt]"},
	} {
		out, err := exec.Command(program, probe.args...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), probe.want) {
			return errors.Join(err, fmt.Errorf("ctxls %s did not print %q:\n%s", probe.args[0], probe.want, out))
		}
	}
	return nil
}

// writeChecksums covers earlier runs too, so that targets can be built apart.
func writeChecksums(version string) error {
	names, err := filepath.Glob(filepath.Join(dist, "ctxls-"+version+"-*"))
	if err != nil {
		return err
	}
	var sums []byte
	for _, name := range slices.Sorted(slices.Values(names)) {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), filepath.Base(name))
	}
	return os.WriteFile(filepath.Join(dist, "checksums.txt"), sums, 0o666)
}

// command prepares a program whose messages go to the terminal.
func command(dir string, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), os.Stderr
	return cmd
}
