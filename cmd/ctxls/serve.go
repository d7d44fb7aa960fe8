package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/lsp"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "serve",
		Short:  "Run the language server on standard input and output",
		Args:   cobra.NoArgs,
		PreRun: collectSteadily,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A signal must not skip the removal of the server's temporary files.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			defer stop()
			return lsp.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), version())
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted for editors that pass it; there is no other transport")
	return cmd
}
