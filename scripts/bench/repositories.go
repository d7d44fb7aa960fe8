//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ctxls/ctxls/internal/workspace"
)

func (b *bench) largeRepository() error {
	const edits = 10_000
	if b.large == "" {
		return nil
	}
	s, err := timeCommands(b.large, 3, []string{b.ctxls, "check"})
	if err != nil {
		return err
	}
	report("`check` on the large repository", s[0], series{}, target{50, 1500}, verdict("300 MB", s[0].peak <= 300<<20))

	saved, err := os.ReadFile(filepath.Join(b.large, "CLAUDE.md"))
	if err != nil {
		return err
	}
	c := b.serve(b.large, "CLAUDE.md", string(saved))
	var typing series
	var early, late int64
	for c.err == nil && c.version < edits {
		typing.wall = append(typing.wall, c.edit(typed(string(saved)+cursor, c.version)))
		if c.version%250 == 1 {
			c.call("textDocument/codeLens", c.document())
			late = c.memory()
			typing.peak = max(typing.peak, late)
		}
		if c.version <= edits/10 {
			early = late
		}
	}
	if err := c.close(); err != nil {
		return err
	}
	work := fmt.Sprintf("%d edits of its CLAUDE.md: %s early on, %s at the end", c.version, megabytes(early), megabytes(late))
	report(work, typing, series{}, target{}, verdict("150 MB", typing.peak <= 150<<20))
	return nil
}

// editRealFiles types in a comment at the end of each file that the user chose.
func (b *bench) editRealFiles() error {
	const rest = 5 * time.Second // after which the server has freed what it can
	for _, file := range b.edited {
		saved, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		root, _ := workspace.FindRoot(filepath.Dir(file))
		name, err := filepath.Rel(root, file)
		if err != nil {
			return err
		}
		comment := "\n// "
		if ext := filepath.Ext(name); ext == ".py" || ext == ".md" {
			comment = "\n# "
		}
		c := b.serve(root, name, string(saved))
		typing := series{peak: c.memory()}
		time.Sleep(rest)
		resting := c.memory()
		for range 40 {
			typing.wall = append(typing.wall, c.edit(typed(string(saved)+comment+cursor, c.version)))
			typing.peak = max(typing.peak, c.memory())
		}
		if err := c.close(); err != nil {
			return err
		}
		report(fmt.Sprintf("Edit of %s's `%s`: %s at rest", filepath.Base(root), name, megabytes(resting)), typing, series{}, target{})
	}
	return nil
}
