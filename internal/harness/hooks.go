package harness

import (
	"regexp"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/hook"
	"github.com/ctxls/ctxls/internal/tree"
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
					causes := s.followHook(command, folders, reaches)
					if first && reaches {
						output[event] = append(output[event], s.hookPiece(event, command, causes))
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

// followHook records what a command does, and returns why its output varies.
func (s *session) followHook(command *tree.Node, folders map[string]string, heard bool) []*assemble.Cause {
	effects := hook.Analyze(s.view, hook.Command{Text: command.Text(), Span: command.Span(), Dir: s.dir, Folders: folders, Unheard: !heard})
	s.set.Files = append(s.set.Files, effects.Scripts...)
	s.set.Offers = append(s.set.Offers, effects.Offers...)
	if heard && s.judges(command.Span().Path) {
		s.set.Reads = append(s.set.Reads, effects.Reads...)
	}
	for name, causes := range effects.Writes {
		if target, err := s.view.Resolve(name); err == nil {
			if s.rewritten == nil {
				s.rewritten = map[string][]*assemble.Cause{}
			}
			s.rewritten[target] = slices.Concat(s.rewritten[target], causes)
		}
	}
	return effects.Causes
}

func (s *session) hookPiece(event string, command *tree.Node, causes []*assemble.Cause) piece {
	part := hole("output of " + command.Text())
	part.Origin.Span, part.Causes = command.Span(), causes
	return piece{
		like:  assemble.Segment{Kind: assemble.KindMessage, Name: event + " hook", Origin: part.Origin, Local: s.isLocal(part.Origin.Path)},
		parts: []assemble.Part{part},
	}
}
