package logs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/request"
)

// claudeBookkeeping lists the types of record that say nothing of the cache.
var claudeBookkeeping = []string{
	"agent-color", "agent-name", "agent-setting", "ai-title", "api-request-blob", "api-request-route", "atis-latch", "attachment",
	"cost-state", "custom-title", "file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress",
	"queue-operation", "summary", "tag", "tools-used",
}

type claudeRecord struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	Timestamp moment `json:"timestamp"`
	Sidechain bool   `json:"isSidechain"`
	AgentID   string `json:"agentId"`

	Message struct {
		ID          string        `json:"id"`
		Model       string        `json:"model"`
		Content     content       `json:"content"`
		Usage       providerUsage `json:"usage"`
		Diagnostics diagnostics   `json:"diagnostics"`
	} `json:"message"`
	RequestRef string `json:"requestRef"`
	TTL        string `json:"promptCacheRequested"`

	// An api-request names its tools and system text by the hash of a shape.
	ID        string      `json:"id"`
	ShapeHash string      `json:"shapeHash"`
	Shape     claudeShape `json:"shape"`
	Params    struct {
		Thinking jsontext.Value `json:"thinking"`
		Speed    string         `json:"speed"`
		Output   struct {
			Effort string `json:"effort"`
		} `json:"output_config"`
	} `json:"params"`
}

type diagnostics struct {
	Reason diagnosis `json:"cache_miss_reason"`
}

type claudeShape struct {
	Tools  toolList `json:"tools"`
	System []struct {
		Text string `json:"text"`
	} `json:"system"`
}

type claudeReader struct {
	*reading
	// Older versions log subagents in the same file.
	threads map[string]*claudeThread
	// shapes and requests hold turns with only what those records say filled in.
	shapes, requests map[string]*Turn
	seen             IDSet
}

type claudeThread struct {
	*thread
	message string // the id of the open turn's reply
}

func readClaudeCode(r *reading) error {
	c := claudeReader{reading: r, threads: map[string]*claudeThread{}, shapes: map[string]*Turn{}, requests: map[string]*Turn{}}
	err := eachLine(r.src, r.skipped, func(line []byte, record *claudeRecord) error {
		return unmarshalRecord(line, record, &record.Type, "assistant", "user", "api-request", "api-request-shape")
	}, c.record)
	for _, name := range slices.Sorted(maps.Keys(c.threads)) {
		c.threads[name].end()
	}
	return err
}

func (c *claudeReader) thread(r *claudeRecord) *claudeThread {
	name := ""
	if r.Sidechain {
		name = "agent " + r.AgentID
	}
	if c.threads[name] == nil {
		c.threads[name] = &claudeThread{thread: newThread(len(c.threads), c.use)}
	}
	return c.threads[name]
}

func (c *claudeReader) record(r *claudeRecord) {
	switch r.Type {
	case "assistant":
		c.reply(r)
	case "user":
		th := c.thread(r)
		th.next.Time = r.Timestamp.at
		for _, b := range r.Message.Content.tools {
			th.answer(b.CallID, b.Content.bytes)
		}
	case "system":
		if r.Subtype == "compact_boundary" || r.Subtype == "microcompact_boundary" {
			c.thread(r).mark(Compacted)
		}
	case "api-request-shape":
		shape := &Turn{Tools: r.Shape.Tools, System: []request.Block{}}
		for _, b := range r.Shape.System {
			shape.System = append(shape.System, request.Block{Content: b.Text})
		}
		c.shapes[r.ShapeHash] = shape
	case "api-request":
		sent := *cmp.Or(c.shapes[r.ShapeHash], &Turn{})
		sent.Time = r.Timestamp.at
		sent.Settings = []request.Setting{
			{Name: "thinking", Value: string(r.Params.Thinking)},
			{Name: "the effort", Value: r.Params.Output.Effort},
			{Name: "the speed", Value: r.Params.Speed},
		}
		c.requests[r.ID] = &sent
	default:
		if !slices.Contains(claudeBookkeeping, r.Type) {
			c.unknown(r.Type)
		}
	}
}

// reply takes one block of a reply. Each has a line, and each line repeats the usage.
func (c *claudeReader) reply(r *claudeRecord) {
	th, m := c.thread(r), &r.Message
	usage := m.Usage.normalise()
	if m.ID == "" || m.ID != th.message {
		// No usage means the harness's own words, or a message kept through compaction.
		if usage == (models.Usage{}) || m.ID != "" && !c.seen.Add(m.ID) {
			return
		}
		th.message = m.ID
		turn := th.begin(r.Timestamp.at)
		turn.Model = m.Model
		turn.TTL, _ = time.ParseDuration(r.TTL) // zero if not logged
		if m.ID != "" {
			turn.ID = m.ID + r.Timestamp.at.String()
		}
		if sent := c.requests[r.RequestRef]; sent != nil {
			turn.Time, turn.Tools, turn.System, turn.Settings = cmp.Or(sent.Time, turn.Time), sent.Tools, sent.System, sent.Settings
			delete(c.requests, r.RequestRef)
		}
	}
	// Lines written while the reply streamed have a lower output count.
	if usage.Output >= th.open.Usage.Output && usage != (models.Usage{}) {
		th.open.Usage = usage
	}
	th.open.Diagnosis = cmp.Or(string(m.Diagnostics.Reason), th.open.Diagnosis)
	for _, b := range m.Content.tools {
		if b.Type == "tool_use" && th.called[b.ID] == "" {
			th.call(b.ID, b.Name)
		}
	}
}
