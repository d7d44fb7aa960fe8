// Package hook works out what a hook prints and which files it rewrites,
// without running it. What it cannot follow prints nothing, as far as it knows.
package hook

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A Command is a hook as a harness's settings give it.
type Command struct {
	// Text is the command after any unescaping, and Span is the string that holds it.
	Text string
	Span assemble.Span
	// Dir is the folder that it runs in.
	Dir string
	// Folders are the variables that name folders, such as CLAUDE_PROJECT_DIR, with
	// their workspace paths.
	Folders map[string]string
	// Unheard means that the model never sees the output, so only Writes matter.
	Unheard bool
}

// Effects are what a hook does that bears on the context.
type Effects struct {
	// Causes are the reasons that its output varies.
	Causes []*assemble.Cause
	// Reads are the files that it prints whole.
	Reads []facts.Read
	// Writes are the project files that it fills with varying text, by path.
	Writes map[string][]*assemble.Cause
	// Offers are the fixes for all of these.
	Offers []facts.Offer
	// Scripts are the files that were examined.
	Scripts []string
}

// Analyze follows a command into the project's scripts.
func Analyze(view *workspace.View, command Command) Effects {
	sh := newShell(view, command.Dir, command.Folders)
	sh.unheard = command.Unheard
	inline := inlineScript(view, command)
	printed := sh.run(inline, inline.parse(), nil)
	for i, f := range printed {
		if f.span.Path != command.Span.Path {
			printed[i] = f.through(assemble.Step{Span: command.Span, Note: "this hook prints it into the context"})
		}
	}
	return sh.effects(printed)
}

type standaloneKey string

// Read is the front end for scripts that prove their role: they answer in the
// JSON by which a hook adds context, whether or not any settings name them.
func Read(view *workspace.View, _ facts.Options) []*facts.Set {
	var names []string
	for _, name := range view.Files() {
		if ext := path.Ext(name); isShellExtension(ext) || ext == "" && strings.Contains(name, "hooks/") {
			names = append(names, name)
		}
	}
	sets := workspace.Map(view, names, func(view *workspace.View, name string) *facts.Set {
		return workspace.Memo(view, standaloneKey(name), func(view *workspace.View) *facts.Set { return readStandalone(view, name) })
	})
	return slices.DeleteFunc(sets, func(s *facts.Set) bool { return s == nil })
}

func readStandalone(view *workspace.View, name string) *facts.Set {
	file, err := view.Read(name)
	if err != nil || !strings.Contains(file.Text, "hookSpecificOutput") || !strings.Contains(file.Text, "additionalContext") || !isShell(file) {
		return nil
	}
	sh := newShell(view, ".", map[string]string{"CLAUDE_PROJECT_DIR": ".", "GEMINI_PROJECT_DIR": "."})
	effects := sh.effects(sh.runFile(file, nil, nil))
	return &facts.Set{Files: effects.Scripts, Reads: effects.Reads, Offers: effects.Offers}
}

func (sh *shell) effects(printed flows) Effects {
	e := Effects{Scripts: sh.scripts, Writes: map[string][]*assemble.Cause{}}
	for _, f := range printed {
		if f.cause != nil {
			e.Causes = append(e.Causes, e.addCause(f))
			continue
		}
		if sh.measured[f.file] {
			continue
		}
		if file, ok := sh.classify(f.file); ok {
			e.Reads = append(e.Reads, facts.Read{Origin: f.origin(), Kind: facts.HookRead, What: f.what, By: "hook", File: file})
			e.offer(facts.Bound, f)
		}
	}
	for _, target := range slices.Sorted(maps.Keys(sh.files)) {
		name, ok := inProject(target)
		for _, f := range sh.files[target] {
			if !ok || f.cause == nil {
				continue
			}
			if sh.appended[target] { // the file changes at each run, however steady the new line is
				f.fix, f.cause = nil, &assemble.Cause{
					Source: f.cause.Source, Volatility: assemble.Session, Advice: "append to a file that the agent reads on demand",
				}
			}
			e.Writes[name] = append(e.Writes[name], e.addCause(f))
		}
	}
	return e
}

func (e *Effects) addCause(f flow) *assemble.Cause {
	cause := *f.cause
	cause.Origin, cause.What = f.origin(), f.what
	e.offer(facts.Steady, f)
	return &cause
}

func (e *Effects) offer(remedy facts.Remedy, f flow) {
	if f.fix != nil {
		e.Offers = append(e.Offers, facts.Offer{Remedy: remedy, At: f.span, Fixes: func() []facts.Fix { return []facts.Fix{*f.fix} }})
	}
}
