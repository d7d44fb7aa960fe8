package main

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/spelling"
	"github.com/ctxls/ctxls/internal/workspace"
)

type prefixFlags struct {
	format, agent string
	user, outline bool
	query         engine.Query
}

func newPrefixCommand() *cobra.Command {
	var f prefixFlags
	cmd := &cobra.Command{
		Use:   "prefix [PATH]",
		Short: "Show each agent's assembled prefix and its hash",
		Long: `Show each agent's assembled prefix and its hash.

A folder is where a harness starts. A file selects the agents that it is part of.`,
		Example: `  ctxls prefix --outline
  ctxls prefix services/api --agent codex
  ctxls prefix agent.yaml --format raw`,
		Args:   cobra.MaximumNArgs(1),
		PreRun: collectLess,
		RunE:   f.run,
	}
	choiceFlag(cmd, &f.format, "format", "output format", "text", "json", "raw")
	modelFlag(cmd, &f.query.Model, "assemble and count for the model `ID`")
	cmd.Flags().StringVar(&f.agent, "agent", "", "show only the agent `NAME`")
	cmd.Flags().BoolVar(&f.user, "user", false, "also read your user-level files, and imports outside the project")
	cmd.Flags().BoolVar(&f.outline, "outline", false, "leave the segments' text out of the text format")
	return cmd
}

func (f *prefixFlags) run(cmd *cobra.Command, args []string) error {
	e, scope, err := engine.OpenPaths(args, workspace.Options{Outside: f.user})
	if err != nil {
		return err
	}
	if _, err := requireSettings(cmd, e); err != nil {
		return err
	}
	if f.user {
		if f.query.Home, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	r, agents := e.AgentsAt(scope[0], f.query)
	problems := report.Problems(r.Filter(func(at assemble.Span) bool {
		return scope.Holds(at.Path) || slices.ContainsFunc(agents, func(a *assemble.Agent) bool { return a.Uses(at.Path) })
	}))
	if err := writeProblems(cmd, e, r, problems); err != nil {
		return err
	}
	if len(agents) == 0 && len(problems) == 0 {
		cmd.PrintErr(report.NoAgent(cmp.Or(strings.Join(args, ""), "this folder")))
	}
	if agents, err = f.choose(agents); err != nil {
		return err
	}
	if err := f.write(cmd, &report.Prefix{Result: r, Agents: agents}); err != nil {
		return err
	}
	if len(agents) == 0 && len(problems) > 0 || slices.ContainsFunc(problems, engine.SpoilsPass) {
		return exitError(exitFailure)
	}
	return nil
}

// choose applies --agent. A bare name also selects namesakes that were given a suffix.
func (f *prefixFlags) choose(agents []*assemble.Agent) ([]*assemble.Agent, error) {
	if f.agent == "" {
		return agents, nil
	}
	var names []string
	var namesakes []*assemble.Agent
	for _, a := range agents {
		if a.Name == f.agent {
			return []*assemble.Agent{a}, nil
		}
		if names = append(names, a.Name); strings.HasPrefix(a.Name, f.agent+"@") {
			namesakes = append(namesakes, a)
		}
	}
	if namesakes == nil {
		return nil, spelling.Check("agent", f.agent, names)
	}
	return namesakes, nil
}

func (f *prefixFlags) write(cmd *cobra.Command, p *report.Prefix) error {
	out := cmd.OutOrStdout()
	switch f.format {
	case "json":
		return p.JSON(out)
	case "text":
		return p.Text(terminal(cmd), f.outline)
	}
	if len(p.Agents) > 1 {
		cmd.PrintErrf("These are %d agents, one after another. Choose one with --agent.\n", len(p.Agents))
	}
	if gaps := p.LeftOut(); gaps != "" {
		cmd.PrintErrf("This leaves out %s. --format text shows where.\n", gaps)
	}
	raw := p.Raw()
	if isTerminal(out) {
		raw = display.Lines(raw)
	}
	_, err := io.WriteString(out, raw)
	return err
}
