package logs

import (
	"cmp"
	"errors"
	"hash/maphash"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/request"
)

// A pair is a request and its response, as a home-made agent logs them.
type pair struct {
	Timestamp moment         `json:"timestamp"`
	Session   jsontext.Value `json:"session"`
	Model     string         `json:"model"`
	Request   jsontext.Value `json:"request"`
	Response  capture        `json:"response"`

	turn     Turn
	messages []message
	// opening and bytes are the sizes of the tools with the system text, and of all.
	opening, bytes int
	continues      bool
}

// A message is a block of the conversation without its text.
type message struct {
	hash  uint64
	bytes int
	// tool is the tool whose result this is.
	tool string
}

type pairReader struct {
	*reading
	seed maphash.Seed
	// recent holds the latest request of each conversation, newest last.
	recent []*pair
}

// maxConversations is how many conversations may be interleaved in one log.
const maxConversations = 256

func readPairs(r *reading) error {
	p := pairReader{reading: r, seed: maphash.MakeSeed()}
	return eachLine(r.src, r.skipped, p.decode, p.record)
}

func (r *pairReader) decode(line []byte, p *pair) error {
	if err := unmarshal(line, p); err != nil {
		return err
	}
	if p.Request == nil {
		return errors.New("no request")
	}
	body, err := request.Parse(p.Request)
	if err != nil {
		return err
	}
	reply := cmp.Or(p.Response.Body, &p.Response)
	p.turn = Turn{
		Time:      cmp.Or(p.Timestamp.at, reply.Created.at, reply.CreatedAt.at),
		Model:     cmp.Or(p.Model, body.Model, reply.Model, reply.ModelVersion),
		Usage:     cmp.Or(reply.GeminiUsage, &reply.Usage).normalise(),
		Settings:  body.Settings,
		Diagnosis: string(reply.Diagnostics.Reason),
		Calls:     reply.calls(),
	}
	model, _ := r.catalog.Lookup(p.turn.Model)
	r.summarise(p, body, model)
	p.Request, p.Response = nil, capture{}
	return nil
}

// summarise keeps what later requests are compared with, and none of the conversation.
func (r *pairReader) summarise(p *pair, body *request.Request, model models.Model) {
	p.continues = body.Continues
	p.turn.Unmarked = body.NeedsMarkers(model)
	p.turn.Tools, p.turn.System = []request.Block{}, []request.Block{}
	for s := request.Tools; s <= request.Messages; s++ {
		for _, b := range body.Cached(s, model) {
			p.bytes += len(b.Content)
			if b.Marked {
				p.turn.TTL, _ = time.ParseDuration(b.TTL) // zero for the default
			}
			switch s {
			case request.Tools:
				p.turn.Tools, p.opening = append(p.turn.Tools, b.Detached()), p.bytes
			case request.System:
				p.turn.System, p.opening = append(p.turn.System, b.Detached()), p.bytes
			default:
				p.turn.Unmarked = p.turn.Unmarked && !b.Marked
				p.messages = append(p.messages, message{maphash.String(r.seed, b.Content), len(b.Content), b.Answers})
			}
		}
	}
	// OpenAI's usage does not say which lifetime was written.
	if u := &p.turn.Usage; body.TTL != "" && body.TTL == model.LongTTL {
		p.turn.TTL, _ = time.ParseDuration(body.TTL)
		u.CacheWrite, u.LongCacheWrite = 0, u.CacheWrite+u.LongCacheWrite
	}
}

func (r *pairReader) record(p *pair) {
	turn := p.turn
	if turn.Prompt() == 0 { // an error, which left nothing in the cache
		r.use(&turn)
		return
	}
	turn.Thread = len(r.recent)
	turn.After = turn.Thread
	known := len(p.messages)
	if at := r.forerunner(p); at >= 0 {
		before := r.recent[at]
		turn.After = before.turn.Thread
		known = relate(&turn, before, p)
		if turn.Opens && len(r.recent) == maxConversations {
			at = 0 // the oldest conversation gives up its number
		}
		if !turn.Opens || len(r.recent) == maxConversations {
			turn.Thread = r.recent[at].turn.Thread
			r.recent = slices.Delete(r.recent, at, at+1)
		}
	}
	for _, m := range p.messages[known:] {
		if m.tool != "" {
			turn.Results = append(turn.Results, Result{m.tool, m.bytes})
		}
	}
	// The record's batch must not be kept alive.
	kept := *p
	kept.turn = turn
	r.recent = append(r.recent, &kept)
	r.use(&turn)
}

// forerunner finds the recent request that p has most in common with, or -1.
func (r *pairReader) forerunner(p *pair) int {
	best, bestScore := -1, [4]int{}
	for i, before := range r.recent {
		var score [4]int
		if p.Session != nil && string(p.Session) == string(before.Session) {
			score[0] = 1
		}
		score[1] = shared(before.messages, p.messages)
		if before.turn.Model == p.turn.Model {
			score[2] = 1
		}
		if before.opening == p.opening {
			score[3] = 1
		}
		if slices.Compare(score[:], bestScore[:]) >= 0 {
			best, bestScore = i, score
		}
	}
	return best
}

// shared counts the messages that both lists start with.
func shared(a, b []message) int {
	n := 0
	for n < len(a) && n < len(b) && a[n].hash == b[n].hash {
		n++
	}
	return n
}

// relate says in turn how p's history follows from that of the request before,
// and returns how many of p's messages are not new.
func relate(turn *Turn, before, p *pair) int {
	common := shared(before.messages, p.messages)
	sameSession := p.Session != nil && string(p.Session) == string(before.Session)
	otherSession := p.Session != nil && !sameSession
	// The last message of a real conversation is hardly ever in another.
	last := -1
	if n := len(before.messages); n > 1 && len(p.messages) > 1 {
		last = slices.Index(p.messages, before.messages[n-1])
	}
	switch {
	case otherSession:
	case p.continues:
		return 0
	case common == len(before.messages):
		return common
	case (last >= 0 || sameSession && len(before.messages) > 1) && turn.Prompt() < before.turn.Prompt():
		turn.History = Compacted
		return len(p.messages)
	case last >= 0:
		turn.History = Edited
		return last + 1
	}
	old := p.opening
	for _, m := range p.messages[:common] {
		old += m.bytes
	}
	turn.Fresh = 1 - float64(old)/float64(max(p.bytes, 1))
	// A request that replaces only the last message goes on with its conversation.
	turn.Opens = otherSession || common == 0 || common < len(before.messages)-1
	return common
}
