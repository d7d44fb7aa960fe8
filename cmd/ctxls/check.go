package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/workspace"
)

func newCheckCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what spoils the cache or wastes context",
		RunE: func(cmd *cobra.Command, args []string) error {
			e, scope, err := engine.OpenPaths(args, workspace.Options{})
			if err != nil {
				return err
			}
			r := e.Check(engine.Query{}).Filter(scope.Holds)
			check := report.Check{Result: r, Files: len(r.Examined()), Agents: len(r.Agents)}
			if err := check.JSON(cmd.OutOrStdout()); err != nil {
				return err
			}
			if slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Severity >= rules.Warning }) {
				return exitError(exitFindings)
			}
			return nil
		},
	}
	choiceFlag(cmd, &format, "format", "output format", "json")
	return cmd
}
