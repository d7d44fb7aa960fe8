package report

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// secretMaps are the keys under which settings give variables and headers.
var secretMaps = []string{"env", "environment", "headers", "http_headers"}

// showsSecret reports whether text, taken from file, has the value of one of
// the file's variables or headers. A number or a short word is no secret.
func showsSecret(file *workspace.File, text string) bool {
	doc, err := tree.Parse(file, tree.SyntaxOf(file.Path))
	if err != nil {
		return false
	}
	var shows func(*tree.Node) bool
	shows = func(n *tree.Node) bool {
		if _, number := n.Float(); !number && len(n.Text()) > len("false") && slices.Contains(secretMaps, n.Parent().Name()) {
			at := n.Span()
			return strings.Contains(text, file.Text[at.Start:at.End])
		}
		return slices.ContainsFunc(n.Children(), shows)
	}
	return slices.ContainsFunc(doc.Roots, shows)
}
