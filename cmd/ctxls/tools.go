package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/harness"
	"github.com/ctxls/ctxls/internal/mcptools"
	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/spelling"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/workspace"
)

type toolsFlags struct {
	servers []string
	yes     bool
	timeout time.Duration
}

func newToolsCommand() *cobra.Command {
	var flags toolsFlags
	cmd := &cobra.Command{
		Use:   "tools [PATH]",
		Short: "Start the project's MCP servers and record their tools",
		Long: "Start the project's MCP servers and record their tools in " + snapshot.FileName + ".\n\n" +
			"This is the only command that runs a project's programs or uses the network. It asks first.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.timeout <= 0 {
				return errors.New("--timeout must be more than zero")
			}
			e, _, err := engine.OpenPaths(args, workspace.Options{})
			if err != nil {
				return err
			}
			return recordTools(cmd, e, flags)
		},
	}
	cmd.Flags().StringArrayVar(&flags.servers, "server", nil, "start only the server `NAME`; may be repeated")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "start the servers without asking")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", time.Minute, "the limit for one start of one server")
	return cmd
}

func recordTools(cmd *cobra.Command, e *engine.Engine, flags toolsFlags) error {
	settings, err := requireSettings(cmd, e)
	if err != nil {
		return err
	}
	change, old, err := readSnapshot(e.View())
	if err != nil {
		return fmt.Errorf("%s: %w", snapshot.FileName, err)
	}
	found, problems := harness.MCPServers(e.View(), facts.Options{Config: settings.Config})
	if err := writeProblems(cmd, e, settings, problems); err != nil {
		return err
	}
	declared := mcptools.Distinct(found)
	chosen, err := chooseServers(declared, flags.servers)
	if err != nil {
		return err
	}
	var results []mcptools.Result
	if len(chosen) == 0 {
		_, _ = fmt.Fprintln(cmd.OutOrStdout(), "Found no enabled MCP server in the project's harness configs, such as .mcp.json.")
	} else if results, err = probeServers(cmd, e.Root(), chosen, flags); err != nil {
		return err
	}
	model, _ := settings.Models.Lookup(settings.Config.Model)
	if err := report.WriteListings(terminal(cmd), results, tokens.For(model)); err != nil {
		return err
	}
	unread := func(source string) bool {
		return slices.ContainsFunc(problems, func(p facts.Problem) bool { return p.Path == source })
	}
	if entries := mcptools.Update(old, declared, results, unread); len(entries) > 0 || old != nil {
		if err := writeSnapshot(cmd, e.Root(), change, entries); err != nil {
			return err
		}
	}
	if len(problems) > 0 || slices.ContainsFunc(results, func(r mcptools.Result) bool { return r.Err != nil }) {
		return exitError(exitFailure)
	}
	return nil
}

func chooseServers(declared []mcptools.Server, names []string) ([]mcptools.Server, error) {
	var known []string
	var chosen []mcptools.Server
	for _, s := range declared {
		known = append(known, display.Line(s.Name))
		if len(names) == 0 || slices.Contains(names, s.Name) {
			chosen = append(chosen, s)
		}
	}
	for _, name := range names {
		if err := spelling.Check("server", name, known); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

func probeServers(cmd *cobra.Command, root string, servers []mcptools.Server, flags toolsFlags) ([]mcptools.Result, error) {
	client := mcptools.Client{Root: root, Environ: os.Environ(), Timeout: flags.timeout, Version: version()}
	// The question and its subject go where they are seen if the output is redirected.
	stderr := cmd.ErrOrStderr()
	if err := report.WriteServers(report.NewTerminal(stderr, useColor(cmd, stderr)), client, servers); err != nil {
		return nil, err
	}
	if !flags.yes {
		_, _ = fmt.Fprintf(stderr, "Start %s, with your permissions and environment? [y/N] ", display.Count(len(servers), "server"))
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return nil, errors.New("no server was started; in a script, use --yes")
		}
	}
	// Servers are in process groups of their own, which the terminal does not signal.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	results := client.Probe(ctx, servers)
	if ctx.Err() != nil {
		return nil, errors.New("interrupted; nothing was written")
	}
	return results, nil
}

// readSnapshot returns the start of the change to the file, and its content if it exists.
func readSnapshot(v *workspace.View) (fix.Change, *snapshot.File, error) {
	file, err := v.Read(snapshot.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return fix.Change{File: &workspace.File{Path: snapshot.FileName}, Created: true}, nil, nil
	}
	if err != nil {
		return fix.Change{}, nil, err
	}
	old, err := snapshot.Parse([]byte(file.Text))
	if err != nil {
		return fix.Change{}, nil, fmt.Errorf("%w; to start afresh, delete it", err)
	}
	return fix.Change{File: file}, old, nil
}

func writeSnapshot(cmd *cobra.Command, root string, change fix.Change, entries []snapshot.Server) error {
	data, err := snapshot.Encode(entries)
	if err != nil {
		return err
	}
	if len(data) > workspace.MaxFileSize {
		return fmt.Errorf("the new snapshot %w; choose fewer servers with --server", workspace.ErrTooLarge)
	}
	change.Text = string(data)
	if strings.Contains(change.File.Text, "\r\n") {
		change.Text = strings.ReplaceAll(change.Text, "\n", "\r\n")
	}
	if change.Text == change.File.Text {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), snapshot.FileName, "is unchanged.")
		return err
	}
	if err := fix.Write(root, []fix.Change{change}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", snapshot.FileName)
	return err
}
