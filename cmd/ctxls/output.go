package main

import (
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/report"
)

func addColorFlag(root *cobra.Command) {
	choiceFlag(root, new(string), "color", "when to color the output", "auto", "always", "never")
	root.PersistentFlags().AddFlag(root.Flags().Lookup("color"))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func useColor(cmd *cobra.Command, w io.Writer) bool {
	if when := cmd.Flag("color").Value.String(); when != "auto" {
		return when == "always"
	}
	// The old Windows console shows escape sequences as they are.
	capable := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "" || os.Getenv("TERM_PROGRAM") != ""
	return capable && isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// terminal is the command's standard output, for text that people read.
func terminal(cmd *cobra.Command) *report.Terminal {
	return report.NewTerminal(cmd.OutOrStdout(), useColor(cmd, cmd.OutOrStdout()))
}

// writeProblems puts them on standard error, for output that has no place for them.
func writeProblems(cmd *cobra.Command, e *engine.Engine, r *engine.Result, problems []facts.Problem) error {
	t := report.NewTerminal(cmd.ErrOrStderr(), useColor(cmd, cmd.ErrOrStderr()))
	return report.WriteProblems(t, r, report.NewPaths(e.Root()), problems)
}

// requireSettings stops a command whose answer a broken config file would change.
func requireSettings(cmd *cobra.Command, e *engine.Engine) (*engine.Result, error) {
	r := e.Settings()
	if len(r.Problems) == 0 {
		return r, nil
	}
	if err := writeProblems(cmd, e, r, r.Problems); err != nil {
		return nil, err
	}
	return nil, exitError(exitFailure)
}
