package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/report"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/workspace"
)

func newTokensCommand() *cobra.Command {
	var format, model string
	cmd := &cobra.Command{
		Use:   "tokens FILE...",
		Short: "Count the tokens in files",
		Example: `  ctxls tokens AGENTS.md prompts/*.md --model claude-sonnet-4-6
  git log | ctxls tokens -`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			counts, err := countTokens(cmd, args, model)
			if err != nil {
				return err
			}
			if format == "json" {
				return report.WriteJSON(cmd.OutOrStdout(), counts)
			}
			return counts.Text(terminal(cmd))
		},
	}
	choiceFlag(cmd, &format, "format", "output format", "text", "json")
	modelFlag(cmd, &model, "count as the model `ID` does (default: the project's model, else o200k_base)")
	return cmd
}

func countTokens(cmd *cobra.Command, names []string, id string) (*report.Tokens, error) {
	first, err := filepath.Abs(names[0])
	if err != nil {
		return nil, err
	}
	root, marked := workspace.FindRoot(filepath.Dir(first))
	if !marked && filepath.IsLocal(names[0]) {
		root, _ = os.Getwd() // Abs has just used it
	}
	e := engine.Open(root, workspace.Options{})
	settings, err := requireSettings(cmd, e)
	if err != nil {
		return nil, err
	}
	id = cmp.Or(id, settings.Config.Model, models.O200k)
	model, _ := settings.Models.Lookup(id)
	if id == models.O200k {
		model = models.Model{Tokenizer: id, ExactTokens: true}
	}
	counter := tokens.For(model)
	counts := &report.Tokens{Model: id, Tokenizer: counter.Name(), Exact: counter.Exact()}
	for _, name := range names {
		file, err := readText(cmd, name)
		if err != nil {
			return nil, err
		}
		if abs, err := filepath.Abs(name); err == nil && name != "-" {
			file.Path = e.Rel(abs)
		}
		counts.Files = append(counts.Files, report.FileTokens{Path: file.Path, Given: name, Tokens: counter.Count(file.Text)})
	}
	return counts, nil
}

func readText(cmd *cobra.Command, name string) (*workspace.File, error) {
	data, err := readInput(cmd, name)
	if err != nil {
		return nil, err
	}
	file, err := workspace.NewFile(name, string(data))
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return file, nil
}
