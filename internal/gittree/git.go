// Package gittree shows a git revision, and the working tree as git sees it, as
// file systems. It checks nothing out, and uses only git commands that run no
// hook or filter of the repository's.
package gittree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// git prepares a command that starts no file system monitor, and fetches
// nothing even in a partial clone.
func git(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=", "-C", dir}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// errSilent is a failure about which git said nothing, as for a failed look-up.
var errSilent = errors.New("git failed")

func output(dir string, args ...string) (string, error) {
	out, err := git(dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if message := bytes.TrimSpace(exit.Stderr); len(message) > 0 {
			return "", fmt.Errorf("git: %s", bytes.TrimPrefix(message, []byte("fatal: ")))
		}
		return "", errSilent
	}
	return string(out), err
}

// records runs a command that was given -z.
func records(dir string, args ...string) ([]string, error) {
	out, err := output(dir, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func resolve(dir, revision, kind string) (string, error) {
	id, err := output(dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	if err == nil {
		id, err = output(dir, "rev-parse", "--quiet", "--verify", strings.TrimSpace(id)+"^{"+kind+"}")
	}
	if errors.Is(err, errSilent) {
		return "", fmt.Errorf("git knows no revision %q", revision)
	}
	return strings.TrimSpace(id), err
}

// Range reads "A..B" and "A...B" as git diff does, and gives anything else as
// from, with to empty.
func Range(dir, spec string) (from, to string, err error) {
	from, to, isRange := strings.Cut(spec, "..")
	if !isRange {
		return spec, "", nil
	}
	to, fromMergeBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if !fromMergeBase {
		return from, to, nil
	}
	a, errA := resolve(dir, from, "commit")
	b, errB := resolve(dir, to, "commit")
	if err := cmp.Or(errA, errB); err != nil {
		return "", "", err
	}
	base, err := output(dir, "merge-base", a, b)
	if errors.Is(err, errSilent) {
		return "", "", fmt.Errorf("%s and %s share no commit; a shallow clone needs more history", from, to)
	} else if err != nil {
		return "", "", err
	}
	short, err := output(dir, "rev-parse", "--short", strings.TrimSpace(base))
	return strings.TrimSpace(short), to, err
}
