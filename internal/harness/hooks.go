package harness

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/hook"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const sessionStart = "SessionStart"

// hookOutput is what hooks add to the first request, by event.
type hookOutput map[string][]piece

// readHooks follows the hooks of each layer, in the format that Claude Code,
// Codex and Gemini CLI share. The model hears those of SessionStart and of
// promptEvent. Call it before reading memory, which a hook may rewrite.
func (s *session) readHooks(layers settings, promptEvent string, folders map[string]string) hookOutput {
	output := hookOutput{}
	for _, layer := range layers {
		for event, groups := range layer.Fields() {
			heard := event == sessionStart || event == promptEvent
			for _, group := range groups.Items() {
				first := heard && (event != sessionStart || matchesStartup(group.Get("matcher").Text()))
				for _, handler := range group.Get("hooks").Items() {
					command := handler.Get("command")
					if command.Text() == "" {
						continue
					}
					reaches := heard && !handler.Get("async").IsTrue()
					effects := s.followHook(command, folders, reaches)
					if first && reaches {
						output[event] = append(output[event], s.hookPiece(event, command, effects))
					}
				}
			}
		}
	}
	return output
}

func matchesStartup(matcher string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	matched, _ := regexp.MatchString(matcher, "startup") // a bad pattern matches nothing
	return matched
}

// followHook records what a command does.
func (s *session) followHook(command *tree.Node, folders map[string]string, heard bool) hook.Effects {
	effects := hook.Analyze(s.view, hook.Command{Text: command.Text(), Span: command.Span(), Dir: s.dir, Folders: folders, Unheard: !heard})
	s.set.Files = append(s.set.Files, effects.Scripts...)
	s.set.Offers = append(s.set.Offers, effects.Offers...)
	if heard && s.judges(command.Span().Path) {
		s.set.Reads = append(s.set.Reads, effects.Reads...)
	}
	s.noteWrites(effects)
	return effects
}

type gitHooksKey struct{}

// gitHookWrites returns why the project's git hooks change a file. They run
// whichever harness is in use. Other scripts may be run only once, and do not count.
func (s *session) gitHookWrites(file string) []*assemble.Cause {
	return workspace.Memo(s.view, gitHooksKey{}, func(v *workspace.View) map[string][]*assemble.Cause {
		git := &session{start: start{dir: "."}, view: v, set: &facts.Set{}}
		for _, dir := range []string{".husky", ".githooks", ".git-hooks"} {
			for _, e := range v.ReadDir(dir) {
				if script, err := v.Read(dir + "/" + e.Name); err == nil && !strings.Contains(e.Name, ".") {
					git.noteWrites(hook.Analyze(v, hook.Command{Text: script.Text, Span: script.Whole(), Dir: "."}))
				}
			}
		}
		return git.rewritten
	})[file]
}

func (s *session) noteWrites(effects hook.Effects) {
	for name, causes := range effects.Writes {
		if target, err := s.view.Resolve(name); err == nil {
			if s.rewritten == nil {
				s.rewritten = map[string][]*assemble.Cause{}
			}
			s.rewritten[target] = slices.Concat(s.rewritten[target], causes)
		}
	}
}

func (s *session) hookPiece(event string, command *tree.Node, effects hook.Effects) piece {
	part := hole("output of a " + event + " hook")
	if len(effects.Scripts) > 0 {
		part.Text = "output of " + effects.Scripts[0]
	}
	part.HashAs = command.Text() // it may hold a token, so it is hashed and not shown
	part.Origin.Span, part.Causes = command.Span(), effects.Causes
	return piece{
		like:  assemble.Segment{Kind: assemble.KindMessage, Name: event + " hook", Origin: part.Origin, Local: s.isLocal(part.Origin.Path)},
		parts: []assemble.Part{part},
	}
}
