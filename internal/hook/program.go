package hook

import (
	"path"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code"
	"github.com/ctxls/ctxls/internal/workspace"
)

// programOf is the script that a command such as `uv run hook.py` runs, if any.
func programOf(c call) (value, bool) {
	runners := []string{"python", "python3", "node", "bun", "tsx", "deno", "uv", "npx", "run"}
	words := append([]value{c.name}, c.operands()...)
	i := slices.IndexFunc(words, func(word value) bool { return !slices.Contains(runners, path.Base(word.text)) })
	if i < 0 || !workspace.IsSource(words[i].text) {
		return value{}, false
	}
	return words[i], true
}

// runProgram follows a Python or JavaScript file of the project.
func (sh *shell) runProgram(program value) value {
	out := value{text: unknown}
	name, ok := inProject(sh.path(program))
	if !ok || sh.unheard || !sh.view.IsFile(name) {
		return out
	}
	if !slices.Contains(sh.scripts, name) {
		sh.scripts = append(sh.scripts, name)
	}
	for _, printed := range code.Printed(sh.view, name) {
		f := flow{span: printed.Span, what: printed.What, steps: printed.Steps}
		if printed.File != "" {
			f.file = path.Join(projectDir, printed.File)
		} else {
			f.cause = causeOf(assemble.Clock, min(printed.Volatility, assemble.Session))
		}
		if len(printed.Fixes) > 0 {
			f.fix = &printed.Fixes[0]
		}
		out.flows = out.flows.with(flows{f})
	}
	return out
}
