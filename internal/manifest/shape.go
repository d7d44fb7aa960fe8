package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

// turnKey is the key that a fix adds for text that belongs in the user turn.
const turnKey = "user_context"

// readByShape reads a map that has a prompt key and other signs of an agent. Its
// owner's loader is out of sight, so the agent is approximate.
func (r *reader) readByShape(doc *tree.Document, n *tree.Node) bool {
	sources := r.promptSources(n)
	if sources == nil {
		return false
	}
	b := r.newPrompt(r.newAgent("manifest", n, cmp.Or(modelOf(n), modelOf(n.Parent()), modelOf(doc.Root()))))
	b.agent.Approximate = true
	tools := field(n, "tools")
	b.readTools(tools)
	toolSegments := len(b.agent.Segments)
	for _, source := range sources {
		b.readSystem(source, cmp.Or(source.Name(), "system"), namesFile(source.Name()))
	}
	b.readStack(n, toolSegments)
	b.offerSteady(userTurn(doc, n))
	return true
}

// promptSources are the values that make a map's system prompt, in order, and nil
// if it is no agent.
func (r *reader) promptSources(n *tree.Node) []*tree.Node {
	var sources []*tree.Node
	best := notPrompt
	for key, value := range n.Fields() {
		if role := keyRole(key); role != notPrompt && role >= best && holdsPrompt(value, namesFile(key)) {
			if role > best {
				best, sources = role, nil
			}
			sources = append(sources, value)
		}
	}
	if best == maybePrompt && slices.ContainsFunc(sources, func(s *tree.Node) bool { return !isOneOf(s.Name(), "prompt") }) {
		sources = slices.DeleteFunc(sources, func(s *tree.Node) bool { return isOneOf(s.Name(), "prompt") }) // that is the user's
	}
	if sources == nil {
		best = maybePrompt
		for _, message := range n.Get("messages").Items() {
			if !isOneOf(message.Get("role").Text(), "system", "developer") || !holdsPrompt(message, false) {
				break
			}
			sources = append(sources, message)
		}
	}
	if sources == nil || !r.isCorroborated(n, sources[0], best) {
		return nil
	}
	slices.SortStableFunc(sources, bySection)
	return sources
}

func (r *reader) isCorroborated(n, source *tree.Node, role role) bool {
	if field(n, "output", "response", "answer", "completion", "expected", "expectedoutput").Kind() == tree.String {
		return false // a row of a data set
	}
	words := firstText(source)
	addressed := addressesModel(words) || isPromptPath(words)
	equipped := field(n, "tools", "middleware").Kind() == tree.List || slices.ContainsFunc(field(n, "tools").Children(), func(c *tree.Node) bool { return c.Kind() != tree.String })
	named := isAgentPath(r.file.Path) || template.HasWord(n.Name()+" "+n.Parent().Name(), "agent", "agents", "subagents", "assistant", "assistants")
	switch {
	case role == systemPrompt:
		return modelOf(n) != "" || equipped || named && (addressed || len(words) > 100) || strings.HasPrefix(words, "You are ")
	case isOneOf(source.Name(), "prompt"): // more often the user's turn
		return addressed && equipped && (modelOf(n) != "" || named)
	}
	return modelOf(n) != "" && (equipped || named || addressed) || addressed && (equipped || named)
}

// holdsPrompt tells a prompt, in any of its forms, from a label or a setting.
func holdsPrompt(n *tree.Node, isPath bool) bool {
	s := firstText(n)
	return isPath && path.Ext(s) != "" || isPromptPath(s) || len(strings.Fields(s[:min(len(s), 500)])) >= 3 || len(s) > 30 && s[0] >= 0x80
}

func firstText(n *tree.Node) string {
	if leaf := promptLeaf(n); leaf != nil {
		return leaf.Text()
	}
	if n.Kind() == tree.Map && field(n, "base", "prefix", "suffix", "static", "parts") == nil && keyRole(n.Name()) != systemPrompt {
		return ""
	}
	longest := ""
	for _, child := range n.Children() {
		if s := firstText(child); addressesModel(s) || isPromptPath(s) {
			return s
		} else if len(s) > len(longest) {
			longest = s
		}
	}
	return longest
}

// promptLeaf is the string of a value such as "text", {text: ...} or {file: ...}.
func promptLeaf(n *tree.Node) *tree.Node {
	if n.Kind() == tree.Map {
		n = field(n, "text", "content", "template", "file", "path")
	}
	if n.Kind() != tree.String {
		return nil
	}
	return n
}

// bySection puts a prefix first and a suffix last, however they were written.
func bySection(a, b *tree.Node) int {
	rank := func(n *tree.Node) int {
		switch name := n.Name(); {
		case template.HasWord(name, "prefix"):
			return -2
		case template.HasWord(name, "base"):
			return -1
		case template.HasWord(name, "suffix"):
			return 1
		}
		return 0
	}
	return rank(a) - rank(b)
}

func (b *prompt) readSystem(n *tree.Node, name string, isPath bool) {
	leaf := promptLeaf(n)
	if leaf == nil {
		children := slices.Clone(cmp.Or(n.Get("content"), n).Children())
		slices.SortStableFunc(children, bySection)
		for _, child := range children {
			if !isOneOf(child.Name(), "type", "role", "format", "engine", "mode", "version", "preset", "cachecontrol", "variables") {
				b.readSystem(child, cmp.Or(child.Name(), name), isPath || namesFile(child.Name()))
			}
		}
		return
	}
	before := len(b.agent.Segments)
	if isPath || leaf != n && namesFile(leaf.Name()) || isPromptPath(leaf.Text()) {
		b.readSystemFile(leaf, name, n.Entry())
	} else {
		b.system(name, stringProse(leaf, template.Plain).guess()).Origin.Span = n.Entry()
	}
	if segments := b.agent.Segments; len(segments) > before && before > 0 && segments[before-1].Kind == assemble.KindSystem &&
		segments[before-1].Breakpoint == nil && n.Get("type") == nil {
		segments[before].Joined = true
		segments[before].Parts = slices.Insert(segments[before].Parts, 0, known("\n\n", assemble.Span{}))
	}
	b.readMarker(n)
}

func (b *prompt) readSystemFile(n *tree.Node, name string, entry assemble.Span) {
	file := b.require(n)
	if file == nil {
		b.add(assemble.KindSystem, name, entry, hole(n.Text(), n.Span()))
		return
	}
	segment := b.system(name, fileProse(file, 0, len(file.Text), template.Plain).guess())
	segment.Origin.Span = entry
	if path.Base(file.Path) == skillFile {
		segment.Kind = assemble.KindSkills
		b.set.InlinedSkills = append(b.set.InlinedSkills, assemble.Cause{Origin: segment.Origin, What: n.Text(), Advice: "list it under `skills`"})
	}
	b.offerRemove(n, entry)
}

// offerRemove offers to drop a list's entry, should it prove to be a second copy.
func (b *prompt) offerRemove(n *tree.Node, at assemble.Span) {
	entry := n
	if n.Parent().Kind() == tree.Map {
		entry = n.Parent()
	}
	if entry.Parent().Kind() == tree.List {
		b.set.Offer(facts.Remove, at, func() []facts.Fix { return fix("Remove this entry", false, entry.Remove()) })
	}
}

// readMarker reads the cache_control of a block or a tool.
func (b *prompt) readMarker(n *tree.Node) {
	control := field(n, "cachecontrol")
	if control == nil || control.IsFalse() {
		return
	}
	b.mark(markerAt(control, control.Get("ttl")))
	b.set.Offer(facts.Mark, control.Entry(), func() []facts.Fix { return fix("Remove this cache marker", false, control.Remove()) })
}

func markerAt(n, ttl *tree.Node) assemble.Breakpoint {
	lifetime, _ := time.ParseDuration(ttl.Text()) // zero is the provider's default
	return assemble.Breakpoint{TTL: lifetime, Span: n.Entry()}
}

// userTurn is the manifest's own template for the user turn, or else a new key.
func userTurn(doc *tree.Document, agent *tree.Node) *destination {
	own := field(agent, fold(turnKey), "userprompt", "usermessage", "usertemplate", "userprompttemplate", "user")
	for _, message := range agent.Get("messages").Items() {
		if message.Get("role").Text() == "user" {
			own = message.Get("content")
		}
	}
	if own.Kind() == tree.String && !isPromptPath(own.Text()) && (own.Name() != "user" || strings.ContainsAny(own.Text(), " {")) {
		return &destination{"the user turn", doc, func(s string) []text.Edit { return appendTo(own, s) }}
	}
	return &destination{"`" + turnKey + "`, for your loader to send in the user turn", doc, func(s string) []text.Edit {
		if agent.Get(turnKey) != nil {
			return nil
		}
		return agent.Add(tree.Pair{Key: turnKey, Value: s})
	}}
}
