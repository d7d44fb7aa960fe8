package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/audit"
	"github.com/ctxls/ctxls/internal/audit/logs"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/workspace"
)

type auditFlags struct {
	format  string
	options audit.Options
}

func newAuditCommand() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit [LOG|DIR...]",
		Short: "Explain the cache misses in real runs",
		Long: `Explain the cache misses in real runs.

Reads the logs of Pi, Claude Code, Codex and Gemini CLI, and JSON Lines with a
request and a response on each. With no argument, it finds this project's logs;
- is standard input.`,
		Example: `  ctxls audit
  ctxls audit logs/ --format html > audit.html
  ctxls audit calls.jsonl --core read,bash,edit --idle-turns 5`,
		RunE: f.run,
	}
	choiceFlag(cmd, &f.format, "format", "output format", "text", "json", "html")
	cmd.Flags().IntVar(&f.options.IdleTurns, "idle-turns", 2, "in the replay, drop a standby tool after `N` turns without a call")
	cmd.Flags().StringSliceVar(&f.options.Core, "core", nil, "replay with these `TOOLS` always loaded (default: the best set)")
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, args []string) error {
	if f.options.IdleTurns < 0 {
		return errors.New("--idle-turns must be 0 or more")
	}
	e, _, err := engine.OpenPaths(nil, workspace.Options{})
	if err != nil {
		return err
	}
	settings, err := requireSettings(cmd, e)
	if err != nil {
		return err
	}
	set, err := findLogs(args, cmd.InOrStdin(), e.Root())
	if err != nil {
		return err
	}
	f.options.Catalog, f.options.Root = settings.Models, e.Root()
	meter := &progress{out: cmd.ErrOrStderr()}
	if isTerminal(meter.out) {
		f.options.Progress = meter
		for _, log := range set.Logs {
			meter.total += log.Size
		}
	}
	r, err := audit.Run(set, f.options)
	meter.clear()
	if err != nil {
		return err
	}
	if r.Hits+r.Missed == 0 {
		return fmt.Errorf("the logs have no turn with token usage (%s); a streamed call needs its final response",
			display.Count(r.Skipped.Malformed, "malformed line"))
	}
	switch out := cmd.OutOrStdout(); f.format {
	case "json":
		return report.WriteJSON(out, r)
	case "html":
		return r.WriteHTML(out)
	default:
		return r.WriteText(out, useColor(cmd, out))
	}
}

func findLogs(paths []string, stdin io.Reader, root string) (*logs.Set, error) {
	if len(paths) > 0 {
		set, err := logs.Collect(paths, stdin)
		if err == nil && len(set.Logs) == 0 {
			if err = fmt.Errorf("no .jsonl file in %s", strings.Join(paths, ", ")); len(set.Passed) > 0 {
				err = errors.New(set.Passed[0])
			}
		}
		return set, err
	}
	homes, err := logs.UserHomes()
	if err != nil {
		return nil, err
	}
	set := homes.Find(root)
	if len(set.Logs) == 0 {
		return nil, fmt.Errorf("found no log of Pi, Claude Code, Codex or Gemini CLI for %s; name a log or a folder of logs", root)
	}
	return set, nil
}

// A progress shows how much of a large input has been read.
type progress struct {
	out                io.Writer
	total, read, shown int64
}

func (p *progress) Write(data []byte) (int, error) {
	const every = 32 << 20
	if p.read += int64(len(data)); p.read-p.shown >= every {
		p.shown = p.read
		_, _ = fmt.Fprintf(p.out, "\rRead %d of %d MB", p.read>>20, max(p.total, p.read)>>20) // a pipe has no size
	}
	return len(data), nil
}

func (p *progress) clear() {
	if p.shown > 0 {
		_, _ = fmt.Fprintf(p.out, "\r%40s\r", "")
	}
}
