package logs

import (
	"cmp"
	"strings"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/request"
)

type codexRecord struct {
	Type      string `json:"type"`
	Timestamp moment `json:"timestamp"`
	Payload   struct {
		Type string `json:"type"`

		Role      string   `json:"role"`
		Name      string   `json:"name"`
		Namespace string   `json:"namespace"`
		CallID    string   `json:"call_id"`
		Output    content  `json:"output"`
		Tools     toolList `json:"tools"`

		Info *struct {
			Total providerUsage `json:"total_token_usage"`
			Last  providerUsage `json:"last_token_usage"`
		} `json:"info"`
		ResponseID string `json:"response_id"`

		Model  string `json:"model"`
		Effort string `json:"effort"`

		Replacement []struct {
			Type  string   `json:"type"`
			Tools toolList `json:"tools"`
		} `json:"replacement_history"`
		Full  bool `json:"full"`
		State struct {
			// Tools maps names to hashes. In a delta, null marks a removal.
			Tools map[string]string `json:"top_level_tools"`
		} `json:"state"`
	} `json:"payload"`
}

type codexReader struct {
	*reading
	*thread
	total models.Usage
}

func readCodex(r *reading) error {
	c := codexReader{reading: r, thread: newThread(0, r.use)}
	return eachLine(r.src, r.skipped, func(line []byte, record *codexRecord) error {
		return unmarshalRecord(line, record, &record.Type, "response_item", "event_msg", "turn_context", "compacted")
	}, c.record)
}

func (c *codexReader) record(r *codexRecord) {
	switch p := &r.Payload; r.Type {
	case "response_item":
		c.item(r)
	case "event_msg":
		c.event(r)
	case "token_usage_record": // its usage is also in a token_count event
		c.replying(r).ID = p.ResponseID
	case "turn_context":
		c.abandon() // a reply that is still open was interrupted
		c.next.Model, c.next.Settings = p.Model, []request.Setting{{Name: "the reasoning effort", Value: p.Effort}}
	case "compacted":
		c.mark(Compacted)
		for _, item := range p.Replacement {
			if item.Type == "additional_tools" {
				c.next.Tools = item.Tools
			}
		}
	case "world_state":
		if p.Full && p.State.Tools == nil {
			c.next.Tools = nil // this model's tools are not logged
		}
		for name, hash := range p.State.Tools {
			if hash == "" {
				c.next.Tools = toolList(c.next.Tools).without(strings.TrimPrefix(name, "functions."))
			}
		}
	case "session_meta":
	default:
		c.unknown(r.Type)
	}
}

// replying returns the turn that a part of a reply belongs to.
func (c *codexReader) replying(r *codexRecord) *Turn {
	if c.open == nil {
		c.begin(r.Timestamp.at)
	}
	return c.open
}

func (c *codexReader) item(r *codexRecord) {
	switch p := &r.Payload; {
	case p.Type == "additional_tools":
		c.next.Tools = toolList(c.next.Tools).merge(p.Tools)
	case strings.HasSuffix(p.Type, "_call"):
		c.replying(r)
		c.call(p.CallID, request.ToolName(p.Namespace, cmp.Or(p.Name, strings.TrimSuffix(p.Type, "_call"))))
	case strings.HasSuffix(p.Type, "_output"):
		c.answer(p.CallID, p.Output.bytes)
		c.next.Time = r.Timestamp.at
	case p.Role == "assistant", p.Type == "reasoning":
		c.replying(r)
	default:
		c.next.Time = r.Timestamp.at
	}
}

func (c *codexReader) event(r *codexRecord) {
	switch p := &r.Payload; p.Type {
	case "thread_rolled_back":
		c.mark(Edited)
	case "token_count":
		// The event is sent again, with the same total, when only rate limits change.
		if p.Info == nil {
			return
		}
		total, last := p.Info.Total.normalise(), p.Info.Last.normalise()
		if total == c.total && total != (models.Usage{}) || last == (models.Usage{}) {
			return
		}
		c.total = total
		c.replying(r).Usage = last
		c.end()
	}
}
