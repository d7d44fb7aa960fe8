package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/patch"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/workspace"
)

type checkFlags struct {
	format, failOn, patch string
	fix, unsafe, diff     bool
	query                 engine.Query
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what spoils the cache or wastes context",
		Long: `Report what spoils the cache or wastes context.

The exit code is 0 if nothing is at or above --fail-on, 1 if something is, and 2
if the check could not be done.`,
		Example: `  ctxls check
  ctxls check --fix agents/
  git diff main... | ctxls check --patch -`,
		PreRun: collectLess,
		RunE:   f.run,
	}
	choiceFlag(cmd, &f.format, "format", "output format", "text", "json", "sarif", "github")
	choiceFlag(cmd, &f.failOn, "fail-on", "the lowest severity that gives exit code 1", "warning", "error", "info", "hint", "never")
	modelFlag(cmd, &f.query.Model, "check every agent as if it used the model `ID`")
	cmd.Flags().BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	cmd.Flags().BoolVar(&f.unsafe, "unsafe-fixes", false, "with --fix or --diff, include fixes that may change behaviour")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print the fixes as a patch, and change no file")
	cmd.Flags().StringVar(&f.patch, "patch", "", "report only what the unified diff in `FILE` touches; - is standard input")
	return cmd
}

func (f *checkFlags) validate() error {
	switch {
	case f.unsafe && !f.fix && !f.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case f.diff && f.format != "text":
		return errors.New("--diff prints a patch, so it takes no --format")
	case f.patch != "" && (f.fix || f.diff):
		return errors.New("--patch cannot be used with --fix or --diff, since fixes move the lines that it names")
	}
	return nil
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.validate(); err != nil {
		return err
	}
	e, scope, err := engine.OpenPaths(args, workspace.Options{})
	if err != nil {
		return err
	}
	c := report.Check{Result: e.Check(f.query), Paths: report.NewPaths(e.Root()), Version: version()}
	var outcome fix.Outcome
	if f.fix || f.diff {
		if outcome, err = f.settle(cmd, e, scope); err != nil {
			return err
		}
	}
	if f.fix && !f.diff {
		if err := writeUninterrupted(e.Root(), outcome.Changes); err != nil {
			return err
		}
		c.Result, c.Fixed = outcome.Result, outcome.Fixed
	}
	if c.Result, err = f.narrow(cmd, c.Result, scope, c.Paths); err != nil {
		return err
	}
	c.Files, c.Agents = scope.Files(c.Result), len(scope.Agents(c.Result))

	if f.diff {
		err = cmp.Or(writeFixes(cmd, outcome, c.Paths), writeProblems(cmd, e, c.Result, report.Problems(c.Result)))
	} else {
		err = f.write(cmd, &c)
	}
	if err != nil {
		return err
	}
	if !explainSkipped(cmd, &c, scope) {
		explainEmpty(cmd, &c, scope, args)
	}
	return f.verdict(c.Result, scope)
}

func (f *checkFlags) settle(cmd *cobra.Command, e *engine.Engine, scope engine.Scope) (fix.Outcome, error) {
	// Without its settings, ctxls would edit files that they exclude.
	if _, err := requireSettings(cmd, e); err != nil {
		return fix.Outcome{}, err
	}
	return fix.Settle(e, f.query, fix.Options{Unsafe: f.unsafe, Keep: func(finding *rules.Finding) bool {
		return slices.ContainsFunc(finding.Spans(), func(at assemble.Span) bool { return scope.Holds(at.Path) })
	}}), nil
}

// writeUninterrupted sees the writing through, since a fix may span files.
func writeUninterrupted(root string, changes []fix.Change) error {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM)
	err := fix.Write(root, changes)
	if signal.Stop(held); err == nil && len(held) > 0 {
		return errors.New("interrupted, after the fixes were written")
	}
	return err
}

// narrow keeps what is within the named paths and, if there is one, the patch.
func (f *checkFlags) narrow(cmd *cobra.Command, r *engine.Result, scope engine.Scope, paths report.Paths) (*engine.Result, error) {
	r = r.Filter(func(at assemble.Span) bool { return scope.Holds(at.Path) })
	if f.patch == "" {
		return r, nil
	}
	data, err := readInput(cmd, f.patch)
	if err != nil {
		return nil, err
	}
	touched, err := patch.Parse(data, paths.Prefix)
	if err != nil {
		return nil, fmt.Errorf("--patch: %w", err)
	}
	narrowed := r.Filter(func(at assemble.Span) bool { return touched.Touches(at, r.File(at.Path)) })
	// A parser may stop far from the line that broke the file.
	narrowed.Problems = r.Filter(func(at assemble.Span) bool { return touched.Touches(at, nil) }).Problems
	return narrowed, nil
}

func (f *checkFlags) write(cmd *cobra.Command, c *report.Check) error {
	switch f.format {
	case "json":
		return c.JSON(cmd.OutOrStdout())
	case "sarif":
		return c.SARIF(cmd.OutOrStdout())
	case "github":
		return c.GitHub(report.NewTerminal(cmd.OutOrStdout(), false))
	default:
		return c.Text(terminal(cmd))
	}
}

func writeFixes(cmd *cobra.Command, outcome fix.Outcome, paths report.Paths) (err error) {
	out := cmd.OutOrStdout()
	diff, withheld := report.Patch(outcome.Changes, paths)
	if isTerminal(out) || useColor(cmd, out) {
		err = report.WritePatch(terminal(cmd), diff)
	} else {
		_, err = io.WriteString(out, diff)
	}
	cmd.PrintErrf("Would apply %s to %s.\n", display.Count(outcome.Fixed, "fix"), display.Count(len(outcome.Changes), "file"))
	for _, name := range withheld {
		cmd.PrintErrf("The patch leaves out %s, as it would show a credential or a value of env or headers. --fix does change it.\n", display.Line(name))
	}
	return err
}

// explainSkipped names each file that was left out, and reports whether any was.
func explainSkipped(cmd *cobra.Command, c *report.Check, scope engine.Scope) (told bool) {
	for _, p := range c.Result.Skipped() {
		if scope.Holds(p.Path) {
			cmd.PrintErrln(display.Line(c.Paths.Shown(p.Path) + ": " + p.Message))
			told = true
		}
	}
	return told
}

// explainEmpty keeps a run that checked nothing from passing for a clean one.
func explainEmpty(cmd *cobra.Command, c *report.Check, scope engine.Scope, args []string) {
	if c.Agents > 0 || c.Fixed > 0 || len(c.Result.Findings) > 0 || len(report.Problems(c.Result)) > 0 {
		return
	}
	where := cmp.Or(strings.Join(args, ", "), "this folder")
	if slices.ContainsFunc(scope, func(name string) bool { return !c.Result.Config.Excludes(name) }) {
		cmd.PrintErr(report.NoAgent(where))
	} else {
		cmd.PrintErrf("Nothing was checked: .ctxls.toml excludes %s.\n", display.Line(where))
	}
}

// verdict counts a file that cannot be parsed as an error, as a compiler does,
// so that it cannot pass CI unseen. The check itself has failed only if the
// settings are broken, ctxls is, or the user named that very file.
func (f *checkFlags) verdict(r *engine.Result, scope engine.Scope) error {
	var worst rules.Severity
	for _, p := range report.Problems(r) {
		if engine.SpoilsPass(p) || slices.Contains(scope, p.Path) {
			return exitError(exitFailure)
		}
		worst = rules.Error
	}
	for i := range r.Findings {
		worst = max(worst, r.Findings[i].Severity)
	}
	if limit := rules.ParseSeverity(f.failOn); limit != 0 && worst >= limit {
		return exitError(exitFindings)
	}
	return nil
}
