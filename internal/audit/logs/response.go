package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ctxls/ctxls/internal/request"
)

// A response has the fields of every API's response that an audit needs.
type response struct {
	// Body is set where a capture tool has wrapped the response.
	Body *capture `json:"body"`

	Model        string `json:"model"`
	ModelVersion string `json:"modelVersion,case:ignore"`
	Created      moment `json:"created"`
	CreatedAt    moment `json:"created_at"`

	Usage       providerUsage  `json:"usage"`
	GeminiUsage *providerUsage `json:"usageMetadata,case:ignore"`
	Diagnostics diagnostics    `json:"diagnostics"`

	Content    replyPart `json:"content"`
	Choices    replyPart `json:"choices"`
	Output     replyPart `json:"output"`
	Candidates replyPart `json:"candidates"`
}

// A capture is a response, logged as an object or as the text of one.
type capture struct{ response }

func (c *capture) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, &c.response)
	}
	text, err := dec.ReadToken()
	if err != nil {
		return err
	}
	return unmarshal([]byte(text.String()), &c.response)
}

func (r *response) calls() []string {
	return slices.Concat(r.Content.calls, r.Choices.calls, r.Output.calls, r.Candidates.calls)
}

// A replyPart is any part of a reply, reduced to the tools called in it.
type replyPart struct{ calls []string }

func (p *replyPart) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	type named struct {
		Name string `json:"name"`
	}
	switch dec.PeekKind() {
	case '[':
		var parts []replyPart
		err := json.UnmarshalDecode(dec, &parts)
		for _, part := range parts {
			p.calls = append(p.calls, part.calls...)
		}
		return err
	case '{':
		var part struct {
			Type      string `json:"type"`
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
			Chat      named  `json:"function"`
			Gemini    named  `json:"functionCall,case:ignore"`
			Converse  named  `json:"toolUse"`

			Message   replyPart `json:"message"`
			Content   replyPart `json:"content"`
			Parts     replyPart `json:"parts"`
			ToolCalls replyPart `json:"tool_calls"`
		}
		err := json.UnmarshalDecode(dec, &part)
		p.calls = slices.Concat(part.Message.calls, part.Content.calls, part.Parts.calls, part.ToolCalls.calls)
		name := cmp.Or(part.Chat.Name, part.Gemini.Name, part.Converse.Name)
		if strings.HasSuffix(part.Type, "tool_use") || strings.HasSuffix(part.Type, "_call") {
			name = request.ToolName(part.Namespace, cmp.Or(part.Name, strings.TrimSuffix(part.Type, "_call")))
		}
		if name != "" {
			p.calls = append(p.calls, name)
		}
		return err
	}
	return dec.SkipValue()
}
