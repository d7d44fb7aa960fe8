// Command ctxls finds what spoils an AI agent's prompt cache, on the command
// line and as a language server.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/display"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// An exitError ends a command that has already said all there is to say.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.Execute()
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "ctxls:", display.Lines(err.Error()))
		return exitFailure
	}
	return exitClean
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "ctxls",
		Short:         "Find what spoils an AI agent's prompt cache",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("ctxls {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	addColorFlag(root)
	root.AddCommand(newCheckCommand())
	root.AddCommand(newPrefixCommand())
	root.AddCommand(newTokensCommand())
	root.AddCommand(newExplainCommand())
	root.AddCommand(newDiffCommand())
	root.AddCommand(newServeCommand())
	root.AddCommand(newToolsCommand())
	root.AddCommand(newAuditCommand())
	return root
}
