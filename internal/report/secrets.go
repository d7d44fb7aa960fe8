package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/internal/secret"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// secretMaps are the keys under which settings give variables and headers.
var secretMaps = []string{"env", "environment", "headers", "http_headers"}

// showsSecret reports whether hunks, taken from file, have the value of one of
// the file's variables or headers, or a credential in a command.
func showsSecret(file *workspace.File, hunks string) bool {
	if !secret.MayHold(file.Path) {
		return false
	}
	if slices.ContainsFunc(secret.Inline(hunks), func(value string) bool { return !isLimitOrFlag(value) }) {
		return true
	}
	doc, err := tree.Parse(file, tree.SyntaxOf(file.Path))
	if err != nil {
		return false
	}
	var shows func(*tree.Node) bool
	shows = func(n *tree.Node) bool {
		if n.Text() == "" || !slices.Contains(secretMaps, n.Parent().Name()) {
			return slices.ContainsFunc(n.Children(), shows)
		}
		lines := file.Lines()
		for i := lines.At(n.Span().Start); i <= lines.At(n.Span().End); i++ {
			if line := strings.TrimSpace(lines.Text(i)); line != "" && strings.Contains(hunks, line) {
				return !isLimitOrFlag(n.Text())
			}
		}
		return false
	}
	return slices.ContainsFunc(doc.Roots, shows)
}

// isLimitOrFlag is true of the settings that fixes change. A limit is a round number.
func isLimitOrFlag(value string) bool {
	n, err := strconv.Atoi(value)
	return value == "true" || value == "false" || err == nil && (n < 1000 || n%100 == 0 || n%256 == 0)
}
