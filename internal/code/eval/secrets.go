package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// secretKeys name the fields and arguments whose values are never shown.
var secretKeys = []string{"env", "headers", "extra_headers", "default_headers", "authorization", "authorization_token", "api_key", "token", "password"}

// withoutSecrets is a node as written, up to an offset, with "…" for each secret value.
func (u *Unit) withoutSecrets(node ir.Node, end int) string {
	from := node.Pos().Start
	if !strings.ContainsAny(u.Source.Text[from:end], ":=") {
		return u.Source.Text[from:end]
	}
	var secrets []ir.Range
	ir.Walk(node, func(n ir.Node) bool {
		var fields []ir.Field
		switch n := n.(type) {
		case *ir.Call:
			fields = n.Args
		case *ir.Record:
			fields = n.Fields
		}
		for _, f := range fields {
			if f.Value != nil && slices.ContainsFunc(secretKeys, func(key string) bool { return ir.SameName(key, f.KeyName()) }) {
				secrets = append(secrets, f.Value.Pos())
			}
		}
		return n.Pos().Start < end
	})
	slices.SortFunc(secrets, func(a, b ir.Range) int { return a.Start - b.Start })
	var out strings.Builder
	for _, secret := range secrets {
		if from <= secret.Start && secret.Start < end {
			out.WriteString(u.Source.Text[from:secret.Start] + "…")
			from = min(secret.End, end)
		}
	}
	return out.String() + u.Source.Text[from:end]
}

// holdsEnvironment reports whether a file is a list of environment variables.
func holdsEnvironment(name string) bool {
	base := path.Base(name)
	return path.Ext(base) == ".env" || strings.HasPrefix(base, ".env.")
}
