package main

import (
	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/spelling"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "List the rules, or show one rule's page",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return report.WriteRules(terminal(cmd))
			}
			rule, known := rules.Named(args[0])
			if !known {
				return spelling.Check("rule", args[0], rules.Names())
			}
			return report.WritePage(terminal(cmd), rule)
		},
	}
}
