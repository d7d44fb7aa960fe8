package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/spelling"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	name  string
	value *string
	words []string
}

// choiceFlag adds such a flag, with completion. The first word is the default.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	cmd.Flags().Var(choice{name, value, words}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	*c.value = word
	return spelling.Check("value", word, c.words)
}

func modelFlag(cmd *cobra.Command, value *string, usage string) {
	cmd.Flags().StringVar(value, "model", "", usage)
	_ = cmd.RegisterFlagCompletionFunc("model", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return models.New(nil).IDs(), cobra.ShellCompDirectiveNoFileComp
	})
}

// maxInput is the most bytes that are read from a named file or a pipe.
const maxInput = 128 << 20

// readInput reads a file that the user named, or standard input for "-".
func readInput(cmd *cobra.Command, name string) ([]byte, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // nothing was written
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, maxInput+1))
	if len(data) > maxInput {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxInput>>20)
	}
	return data, err
}
