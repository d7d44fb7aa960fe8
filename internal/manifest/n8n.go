package manifest

import (
	"cmp"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

const n8nPrefix = "n8n-nodes-langchain."

// n8nClockCalls only read the clock or print it, so the date can take their place.
var n8nClockCalls = []string{"now", "local", "date", "fromiso", "toiso", "toisostring", "tostring", "tolocalestring", "format", "toformat"}

// n8nProse reads a parameter, which is an expression only if it starts with "=".
func n8nProse(n *tree.Node) *prose {
	p := stringProse(n, template.Plain)
	if rest, ok := strings.CutPrefix(p.text, "="); ok {
		p.text, p.offset, p.dialect = rest, 1, template.N8N
	}
	return p
}

// readN8N reads the nodes of a workflow that send a system message.
func (r *reader) readN8N(doc *tree.Document, root *tree.Node) bool {
	if root.Get("nodes").Kind() != tree.List || !strings.Contains(r.file.Text, n8nPrefix) {
		return false
	}
	inputs := n8nInputs(root)
	for _, node := range root.Get("nodes").Items() {
		_, kind, _ := strings.Cut(node.Get("type").Text(), n8nPrefix)
		parameters := node.Get("parameters")
		system, user := n8nMessages(parameters)
		if kind == "" || system == nil || node.Get("disabled").IsTrue() {
			continue
		}
		name := node.Get("name").Text()
		model := modelOf(parameters)
		for _, input := range inputs[n8nPort{name, "ai_languageModel"}] {
			model = cmp.Or(model, modelOf(input.Get("parameters")))
		}
		b := r.newPrompt(r.newAgent("n8n", node, model))
		tools := inputs[n8nPort{name, "ai_tool"}]
		b.agent.OneShot = tools == nil && inputs[n8nPort{name, "ai_memory"}] == nil
		b.n8nTools(tools)
		for _, message := range system {
			b.system(message.Name(), n8nProse(message))
		}
		b.offerSteady(&destination{"the user message", doc, func(s string) []text.Edit { return n8nAppend(node, user, s) }})
	}
	return true
}

// An n8nPort is one input of a node.
type n8nPort struct{ node, kind string }

func n8nInputs(root *tree.Node) map[n8nPort][]*tree.Node {
	nodes := map[string]*tree.Node{}
	for _, node := range root.Get("nodes").Items() {
		if !node.Get("disabled").IsTrue() {
			nodes[node.Get("name").Text()] = node
		}
	}
	inputs := map[n8nPort][]*tree.Node{}
	for from, outputs := range root.Get("connections").Fields() {
		for kind, branches := range outputs.Fields() {
			for _, branch := range branches.Items() {
				for _, target := range branch.Items() {
					if port := (n8nPort{target.Get("node").Text(), kind}); nodes[from] != nil {
						inputs[port] = append(inputs[port], nodes[from])
					}
				}
			}
		}
	}
	return inputs
}

// n8nMessages finds the system messages and the user message of an agent, a
// chain or a provider's own node.
func n8nMessages(parameters *tree.Node) (system []*tree.Node, user *tree.Node) {
	user = parameters.First("text", "inputText")
	if own := cmp.Or(parameters.Get("options").First("systemMessage", "systemPromptTemplate", "system"), parameters.Get("systemMessage")); own.Text() != "" {
		system = append(system, own)
	}
	leading := true
	for _, message := range parameters.Get("messages").First("messageValues", "values").Items() {
		content, kind := message.First("message", "content"), message.Get("type").Text()
		isSystem := message.Get("role").Text() == "system" || content.Name() == "message" && (kind == "" || strings.HasPrefix(kind, "System"))
		if leading = leading && isSystem; leading {
			system = append(system, content)
		} else if role := message.Get("role").Text(); content.Name() == "content" && (role == "" || role == "user") {
			user = content
		}
	}
	return system, user
}

func (b *prompt) n8nTools(nodes []*tree.Node) {
	var parts []assemble.Part
	inner := b.newPrompt(b.agent) // a sentence is not moved out of a description
	for _, node := range nodes {
		name := cmp.Or(node.Get("parameters", "name"), node.Get("name"))
		described := inner.parts(n8nProse(node.Get("parameters").First("toolDescription", "description")))
		for _, part := range append([]assemble.Part{hole(name.Text(), name.Span())}, described...) {
			part.Item = name.Text()
			parts = append(parts, part)
		}
	}
	inner.offerSteady(nil)
	b.add(assemble.KindTools, "tools", b.agent.Span, parts...)
}

// n8nAppend adds sentences to a node's user message. From version 1.3 an agent
// ignores `text` unless promptType is "define", and sends the chat input.
func n8nAppend(node, user *tree.Node, sentences string) []text.Edit {
	parameters := node.Get("parameters")
	version, _ := node.Get("typeVersion").Float()
	kind := node.Get("type").Text()
	takesChatInput := strings.HasSuffix(kind, ".agent") && version >= 1.3 || strings.HasSuffix(kind, ".chainLlm") && version >= 1.4
	switch promptType := parameters.Get("promptType"); {
	case takesChatInput && promptType == nil && user == nil:
		return parameters.Add(tree.Pair{Key: "promptType", Value: "define"}, tree.Pair{Key: "text", Value: "={{ $json.chatInput }}\n\n" + sentences})
	case takesChatInput && promptType.Text() != "define":
		return nil
	case strings.HasPrefix(user.Text(), "="):
		return appendTo(user, sentences)
	case user.Text() == "" || strings.Contains(user.Text(), "{{"):
		return nil
	}
	return user.SetValue("=" + user.Text() + "\n\n" + sentences)
}
