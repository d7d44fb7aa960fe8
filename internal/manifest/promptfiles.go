package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

// Each pattern matches what starts a message, and its group is the role.
var (
	promptyRole = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*#?[ \t]*(system|developer|user|assistant)(?:\[.*\])?[ \t]*:[ \t\r]*$`)
	})
	dotpromptRole = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{~?\s*(?:#?role\s+["'](\w+)["']|history|/role)\s*~?\}\}`)
	})
)

// A message is one role's part of a prompt file.
type message struct {
	role string
	*prose
}

func splitMessages(doc *tree.Document, marker *regexp.Regexp, firstRole string, dialect template.Dialect) []message {
	src := doc.File.Text
	var messages []message
	role, start := firstRole, doc.Body
	add := func(end int) {
		body := strings.TrimSpace(src[start:end])
		if slices.ContainsFunc(template.Scan(body, dialect), givesText) {
			from := start + strings.Index(src[start:end], body)
			messages = append(messages, message{role, fileProse(doc.File, from, from+len(body), dialect)})
		}
	}
	for _, m := range marker.FindAllStringSubmatchIndex(src[doc.Body:], -1) {
		add(doc.Body + m[0])
		if role, start = "user", doc.Body+m[1]; m[2] >= 0 {
			role = strings.ToLower(src[doc.Body+m[2] : doc.Body+m[3]])
		}
	}
	add(len(src))
	return messages
}

func givesText(p template.Piece) bool {
	return p.Kind != template.Literal || strings.TrimSpace(p.Text) != ""
}

func (r *reader) readPrompty() {
	doc := r.load(r.file)
	dialect := template.Jinja
	if strings.Contains(doc.Root().Get("template").JSON(), "mustache") {
		dialect = template.Handlebars
	}
	messages := splitMessages(doc, promptyRole(), "system", dialect)
	if len(messages) == 1 && messages[0].offset == doc.Body+leadingSpace(r.file.Text[doc.Body:]) {
		messages[0].role = "user" // with no roles at all, the question is in this text too
	}
	r.readMessages("Prompty", doc, messages)
}

func leadingSpace(s string) int { return len(s) - len(strings.TrimLeft(s, " \t\r\n")) }

func (r *reader) readDotprompt() {
	doc := r.load(r.file)
	r.readMessages("Dotprompt", doc, splitMessages(doc, dotpromptRole(), "user", template.Handlebars))
}

// readMessages makes an agent of the system messages at the top of a prompt file.
func (r *reader) readMessages(framework string, doc *tree.Document, messages []message) {
	leading := slices.IndexFunc(messages, func(m message) bool { return m.role != "system" && m.role != "developer" })
	if leading < 0 {
		leading = len(messages)
	}
	for _, m := range messages[leading:] {
		r.instruct(m.prose)
	}
	if leading == 0 {
		return
	}
	root := doc.Root()
	b := r.newPrompt(r.newAgent(framework, root, modelOf(root)))
	b.readTools(root.Get("tools"))
	b.agent.OneShot = root.Get("tools") == nil && !strings.Contains(strings.ToLower(r.file.Text), "history") &&
		!strings.Contains(root.Get("inputs").JSON(), `"thread"`)
	for _, m := range messages[:leading] {
		b.system(m.role, m.prose)
	}
	b.offerSteady(&destination{name: "the user message", take: func(s string) []text.Edit {
		last := messages[len(messages)-1]
		if last.role != "user" || !isUnguarded(doc, last) {
			return nil
		}
		return last.replace(0, 0, s+"\n\n")
	}})
}

// isUnguarded reports whether a message starts outside every loop and condition.
func isUnguarded(doc *tree.Document, m message) bool {
	const probe = "."
	pieces := template.Scan(doc.File.Text[doc.Body:m.offset]+probe, m.dialect)
	return pieces[len(pieces)-1].Presence == assemble.Always
}
