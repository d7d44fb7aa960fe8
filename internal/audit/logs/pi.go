package logs

import (
	"cmp"
	"slices"
	"time"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/request"
)

type piRecord struct {
	Type          string    `json:"type"`
	ID            string    `json:"id"`
	ParentID      string    `json:"parentId"`
	Timestamp     moment    `json:"timestamp"`
	ThinkingLevel string    `json:"thinkingLevel"`
	Message       piMessage `json:"message"`
	// The rest are for usage outside the conversation.
	Kind  string   `json:"kind"`
	Model string   `json:"model"`
	Usage *piUsage `json:"usage"`
}

type piMessage struct {
	Role          string  `json:"role"`
	Timestamp     moment  `json:"timestamp"`
	Content       content `json:"content"`
	Model         string  `json:"model"`
	ResponseID    string  `json:"responseId"`
	ThinkingLevel string  `json:"thinkingLevel"`
	Usage         piUsage `json:"usage"`
	ToolName      string  `json:"toolName"`

	Sections     map[string]string `json:"sections"`
	ToolsAdded   toolList          `json:"toolsAdded"`
	ToolsRemoved toolList          `json:"toolsRemoved"`
}

type piUsage struct {
	Input     count `json:"input"`
	Output    count `json:"output"`
	Read      count `json:"cacheRead"`
	Write     count `json:"cacheWrite"`
	LongWrite count `json:"cacheWrite1h"` // part of Write
}

func (u *piUsage) normalise() models.Usage {
	long := int(min(u.LongWrite, u.Write))
	return models.Usage{
		Input: int(u.Input), Output: int(u.Output), CacheRead: int(u.Read), CacheWrite: int(u.Write) - long, LongCacheWrite: long,
	}
}

type piReader struct {
	*reading
	*thread
	lastEntry string
}

func readPi(r *reading) error {
	p := piReader{reading: r, thread: newThread(0, r.use)}
	return eachLine(r.src, r.skipped, func(line []byte, record *piRecord) error {
		return unmarshalRecord(line, record, &record.Type, "message", "compaction", "usage")
	}, p.record)
}

func (p *piReader) record(r *piRecord) {
	if r.ParentID != "" && p.lastEntry != "" && r.ParentID != p.lastEntry {
		p.mark(Edited) // another branch of the session's tree
	}
	p.lastEntry = r.ID
	switch r.Type {
	case "message":
		p.message(r)
	case "session", "thinking_level_change":
		p.think(r.ThinkingLevel)
	case "compaction":
		p.mark(Compacted)
		p.side(r)
	case "branch_summary", "usage":
		p.side(r)
	case "context_edit":
		p.mark(Edited)
	case "model_change", "custom", "custom_message", "label", "session_info":
	default:
		p.unknown(r.Type)
	}
}

func (p *piReader) think(level string) {
	if level != "" {
		p.next.Settings = []request.Setting{{Name: "the thinking level", Value: level}}
	}
}

func (p *piReader) side(r *piRecord) {
	if r.Usage == nil {
		return
	}
	turn := Turn{Kind: Side, Time: r.Timestamp.at, Model: cmp.Or(r.Model, p.next.Model), Usage: r.Usage.normalise()}
	if r.Kind == "cache_warm" {
		turn.Kind = KeepWarm
	}
	turn.Copied = p.inherited(turn.Time)
	p.use(&turn)
}

// inherited reports whether a record of that time came with a fork from a log
// that is also being read. Old logs have no ids to tell by.
func (p *piReader) inherited(at time.Time) bool { return p.log.hasParent && at.Before(p.log.Start) }

func (p *piReader) message(r *piRecord) {
	switch m := &r.Message; m.Role {
	case "assistant":
		p.think(m.ThinkingLevel)
		p.next.Model = m.Model
		turn := p.begin(cmp.Or(m.Timestamp.at, r.Timestamp.at))
		turn.Usage, turn.Copied = m.Usage.normalise(), p.inherited(r.Timestamp.at)
		if m.ResponseID != "" {
			turn.ID = m.ResponseID + turn.Time.String()
		}
		for _, call := range m.Content.tools {
			turn.Calls = append(turn.Calls, call.Name)
		}
		p.end()
	case "toolResult":
		p.result(m.ToolName, m.Content.bytes)
	case "system":
		p.patch(m)
	}
}

// patch applies a system message, which lists only what changed.
func (p *piReader) patch(m *piMessage) {
	if m.ToolsAdded != nil || m.ToolsRemoved != nil {
		tools := toolList(p.next.Tools)
		for _, gone := range m.ToolsRemoved {
			tools = tools.without(gone.Name)
		}
		p.next.Tools = tools.merge(m.ToolsAdded)
	}
	system := slices.DeleteFunc(append([]request.Block{}, p.next.System...), func(b request.Block) bool {
		_, patched := m.Sections[b.Path]
		return patched
	})
	for name, text := range m.Sections {
		if text != "" {
			system = append(system, request.Block{Path: name, Content: text})
		}
	}
	// The order of the sections is lost, so give them one that is always the same.
	slices.SortFunc(system, func(a, b request.Block) int { return cmp.Compare(a.Path, b.Path) })
	p.next.System = system
}
