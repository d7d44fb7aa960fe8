//go:build unix

// Command bench times ctxls through its command line and its language server,
// and prints a Markdown table. Run it from the repository's root;
// docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// A bench holds the programs and the inputs of one run.
type bench struct {
	ctxls, agnix, agnixServer string
	agents, large             string
	edited                    []string
	scratch                   string
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.ctxls, "ctxls", "", "the ctxls `binary` (default: build one)")
	flag.StringVar(&b.agnix, "agnix", "", "the agnix `binary`, to compare with")
	flag.StringVar(&b.agnixServer, "agnix-lsp", "", "the agnix-lsp `binary`, to compare with")
	flag.StringVar(&b.large, "large", "", "a large `repository` with a CLAUDE.md, for the server's memory")
	flag.Func("edit", "a `file` of a real repository, to time edits in; may be repeated", func(file string) error {
		abs, err := filepath.Abs(file)
		b.edited = append(b.edited, abs)
		return err
	})
	only := flag.String("only", "", "run the groups that match this `pattern`: check, markdown, code, tokens, large, real, growth")
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(only string) error {
	if b.agents = flag.Arg(0); flag.NArg() != 1 {
		return errors.New("give the flags, and then the path of a checkout of wshobson/agents")
	}
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "ctxls-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch) //nolint:errcheck // the results are already out
	if err := b.prepare(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	printRow("Work", "Median", "p95", "CPU", "Peak memory", "agnix median", "Target")
	printRow("---", "---", "---", "---", "---", "---", "---")
	for _, group := range []struct {
		name string
		run  func() error
	}{
		{"check", b.check}, {"markdown", b.editMarkdown}, {"code", b.editCode},
		{"tokens", b.countTokens}, {"large", b.largeRepository}, {"real", b.editRealFiles}, {"growth", b.growth},
	} {
		if !wanted.MatchString(group.name) {
			continue
		}
		if err := group.run(); err != nil {
			return fmt.Errorf("%s: %w", group.name, err)
		}
	}
	return nil
}

// prepare builds ctxls if need be, and makes the paths hold in any folder.
func (b *bench) prepare() (err error) {
	if b.ctxls == "" {
		b.ctxls = filepath.Join(b.scratch, "ctxls")
		if out, err := exec.Command("go", "build", "-o", b.ctxls, "./cmd/ctxls").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, out)
		}
	}
	for _, path := range []*string{&b.ctxls, &b.agnix, &b.agnixServer, &b.agents, &b.large} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	return nil
}
