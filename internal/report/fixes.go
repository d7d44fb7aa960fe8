package report

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/internal/fix"
	"github.com/ctxls/ctxls/internal/linediff"
)

// Patch gives the changes as a diff that git apply takes. It leaves out, and
// names, the files whose hunks would show a secret.
func Patch(changes []fix.Change, paths Paths) (patch string, withheld []string) {
	var out strings.Builder
	for _, c := range changes {
		name, hunks := paths.InRepository(c.File.Path), linediff.Unified(c.Before(), c.After())
		if showsSecret(c.File, hunks) {
			withheld = append(withheld, name)
			continue
		}
		before, after := gitName("a/"+name), gitName("b/"+name)
		fmt.Fprintf(&out, "diff --git %s %s\n", before, after)
		if c.Created {
			before = "/dev/null"
			out.WriteString("new file mode 100644\n")
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", before, after, hunks)
	}
	return out.String(), withheld
}

// gitName quotes a name that git or patch would otherwise misread.
func gitName(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b == '"' || b == '\\' || b == 0x7f {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.String() == name && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}

// WritePatch shows a diff to a person. A program needs its exact bytes instead.
func WritePatch(t *Terminal, patch string) error {
	t.lines(patch, diffStyle)
	return t.flush()
}
