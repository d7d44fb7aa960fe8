package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/gittree"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/request"
	"github.com/ctxls/ctxls/internal/workspace"
)

type diffFlags struct {
	format   string
	exitCode bool
}

func newDiffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff [REV [REV] | A.json B.json]",
		Short: "Show what a change does to each prefix",
		Long: `Show what a change does to each prefix.

Compares a revision (by default HEAD) with the working tree, two revisions, or
two captured request bodies. Nothing is checked out.`,
		Example: `  ctxls diff
  ctxls diff main...HEAD --format markdown
  ctxls diff first-request.json second-request.json`,
		Args:   cobra.MaximumNArgs(2),
		PreRun: collectLess,
		RunE:   f.run,
	}
	choiceFlag(cmd, &f.format, "format", "output format", "text", "json", "markdown")
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, "exit with 1 if a prefix changed")
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	e, _, err := engine.OpenPaths(nil, workspace.Options{})
	if err != nil {
		return err
	}
	compare := f.revisions
	if areRequests(args) {
		compare = f.requests
	}
	changed, err := compare(cmd, e, args)
	if err == nil && changed && f.exitCode {
		return exitError(exitFindings)
	}
	return err
}

// areRequests lets a branch share its name with a file, as "main" may.
func areRequests(args []string) bool {
	files := 0
	for _, name := range args {
		if strings.HasSuffix(strings.ToLower(name), ".json") {
			return true
		}
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			files++
		}
	}
	return files == 2
}

func (f *diffFlags) requests(cmd *cobra.Command, e *engine.Engine, names []string) (changed bool, err error) {
	if len(names) != 2 {
		return false, fmt.Errorf("diff needs a second request body to compare with %s", names[0])
	}
	settings, err := requireSettings(cmd, e)
	if err != nil {
		return false, err
	}
	var bodies [2]*request.Request
	for i, name := range names {
		data, err := readInput(cmd, name)
		if err != nil {
			return false, err
		}
		if bodies[i], err = request.Parse(data); err != nil {
			return false, fmt.Errorf("%s: %w", name, err)
		}
	}
	c, err := request.Compare(bodies[0], bodies[1], settings.Models)
	if err != nil {
		return false, err
	}
	switch out := cmd.OutOrStdout(); f.format {
	case "json":
		err = report.WriteJSON(out, c)
	case "markdown":
		_, err = io.WriteString(out, c.Markdown())
	default:
		_, err = io.WriteString(out, c.Text())
	}
	return c.Breaks(), err
}

func (f *diffFlags) revisions(cmd *cobra.Command, e *engine.Engine, args []string) (changed bool, err error) {
	from, to := "HEAD", ""
	switch len(args) {
	case 1:
		if from, to, err = gittree.Range(e.Root(), args[0]); err != nil {
			return false, err
		}
	case 2:
		from, to = args[0], args[1]
	}
	before, err := assembleAt(e.Root(), from)
	if err != nil {
		return false, err
	}
	after, err := assembleAt(e.Root(), to)
	if err != nil {
		return false, err
	}
	// The agents of a file that has just been broken would pass for removed.
	broken := slices.DeleteFunc(report.Problems(after), func(p facts.Problem) bool {
		return !engine.SpoilsPass(p) && slices.ContainsFunc(before.Problems, func(old facts.Problem) bool { return old.Path == p.Path })
	})
	if err := writeProblems(cmd, e, after, broken); err != nil {
		return false, err
	}

	d := report.NewDiff(from, to, before, after)
	switch out := cmd.OutOrStdout(); f.format {
	case "json":
		err = report.WriteJSON(out, d)
	case "markdown":
		_, err = io.WriteString(out, d.Markdown())
	default:
		err = d.Text(terminal(cmd))
	}
	if len(broken) > 0 {
		return false, cmp.Or[error](err, exitError(exitFailure))
	}
	if len(d.Agents) == 0 {
		cmd.PrintErr(report.NoAgent("either version"))
	}
	return d.Changed(), err
}

// assembleAt assembles the agents of a revision, or of the working tree for "".
func assembleAt(root, revision string) (*engine.Result, error) {
	if revision == "" {
		files, err := gittree.Working(root)
		if err != nil {
			return nil, err
		}
		return engine.Open(root, workspace.Options{FS: files}).Assemble(engine.Query{}), nil
	}
	files, err := gittree.Open(root, revision)
	if err != nil {
		return nil, err
	}
	r := engine.Open(root, workspace.Options{FS: files}).Assemble(engine.Query{})
	err = files.Close()
	if len(r.Problems) > 0 && r.Problems[0].Path == "" {
		err = errors.Join(err, errors.New(r.Problems[0].Message))
	}
	return r, err
}
