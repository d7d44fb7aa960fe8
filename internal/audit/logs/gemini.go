package logs

import "github.com/ctxls/ctxls/internal/models"

type geminiRecord struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Timestamp moment `json:"timestamp"`
	Model     string `json:"model"`
	Tokens    *struct {
		Input    count `json:"input"` // includes Cached
		Output   count `json:"output"`
		Cached   count `json:"cached"`
		Thoughts count `json:"thoughts"`
		Tool     count `json:"tool"`
	} `json:"tokens"`
	ToolCalls []struct {
		Name   string  `json:"name"`
		Result content `json:"result"`
	} `json:"toolCalls"`

	// Records without a type are the header and changes to earlier records.
	SessionID string `json:"sessionId"`
	RewindTo  string `json:"$rewindTo"`
	Set       *struct {
		Messages size `json:"messages"`
	} `json:"$set"`
	Patch *struct {
		Removed []string `json:"removeIds"`
	} `json:"$patch"`
}

type geminiReader struct {
	*reading
	*thread
	seen IDSet
	// message is the id of the open turn's reply.
	message string
	// replaced means that messages were taken out since the last turn.
	replaced   bool
	lastPrompt int
}

func readGeminiCLI(r *reading) error {
	g := geminiReader{reading: r, thread: newThread(0, r.use)}
	err := eachLine(r.src, r.skipped, func(line []byte, record *geminiRecord) error {
		return unmarshalRecord(line, record, &record.Type, "gemini", "user", "")
	}, g.record)
	g.end()
	return err
}

func (g *geminiReader) record(r *geminiRecord) {
	switch {
	case r.Type == "gemini":
		g.reply(r)
	case r.Type == "user":
		g.next.Time = r.Timestamp.at
	case r.RewindTo != "":
		g.mark(Edited)
	case r.Patch != nil:
		g.replaced = g.replaced || len(r.Patch.Removed) > 0
	case r.Set != nil:
		g.replaced = g.replaced || r.Set.Messages > 0
	case r.SessionID != "", r.Type == "info", r.Type == "warning", r.Type == "error":
	default:
		g.unknown(r.Type)
	}
}

// reply takes a reply, which is logged again whenever its tool calls progress.
func (g *geminiReader) reply(r *geminiRecord) {
	if r.Tokens == nil {
		return
	}
	if g.open == nil || r.ID != g.message {
		if !g.seen.Add(r.ID) {
			return
		}
		// The log does not name compaction. It shows as a replaced, shorter history.
		if g.replaced && int(r.Tokens.Input) < g.lastPrompt {
			g.mark(Compacted)
		} else if g.replaced {
			g.mark(Edited)
		}
		g.message, g.replaced, g.lastPrompt = r.ID, false, int(r.Tokens.Input)
		g.begin(r.Timestamp.at).ID = r.ID + r.Timestamp.at.String()
	}
	g.open.Model, g.open.Calls, g.next.Results = r.Model, nil, nil
	g.open.Usage = models.Usage{
		Input:     max(0, int(r.Tokens.Input)-int(r.Tokens.Cached)) + int(r.Tokens.Tool),
		Output:    int(r.Tokens.Output) + int(r.Tokens.Thoughts),
		CacheRead: int(r.Tokens.Cached),
	}
	for _, call := range r.ToolCalls {
		g.open.Calls = append(g.open.Calls, call.Name)
		for _, part := range call.Result.tools {
			if part.Response != nil {
				g.result(call.Name, int(part.Response.Response))
			}
		}
	}
}
