package report

import (
	"io"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/preview"
)

// A Prefix is the report of some agents' prefixes.
type Prefix struct {
	Result *engine.Result
	Agents []*assemble.Agent
}

var previewStyles = [...]style{
	preview.Title: bold, preview.Faint: faint, preview.Heading: bold + ";" + blue,
	preview.Breakpoint: green, preview.Cut: bold + ";" + yellow, preview.Changed: yellow,
}

func measure(r *engine.Result, a *assemble.Agent) *preview.Preview {
	model, _ := r.Models.Lookup(a.Model)
	return preview.New(a, model, r.File)
}

// Text writes what the editor's preview shows, or only its summary and table.
func (p *Prefix) Text(t *Terminal, outline bool) error {
	layout := (*preview.Preview).Document
	if outline {
		layout = (*preview.Preview).Outline
	}
	for i, a := range p.Agents {
		if i > 0 {
			t.line(plain, "")
		}
		for _, line := range layout(measure(p.Result, a)).Lines {
			t.line(previewStyles[line.Style], line.Text)
		}
	}
	return t.flush()
}

// Raw is the known text as sent. The only thing added is a line end between two
// wire blocks that would run together.
func (p *Prefix) Raw() string {
	var out strings.Builder
	for _, a := range p.Agents {
		newBlock := true
		for i := range a.Segments {
			newBlock = newBlock || !a.Segments[i].Joined
			text := a.Segments[i].Text()
			if text == "" {
				continue
			}
			if newBlock && out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
				out.WriteByte('\n')
			}
			out.WriteString(text)
			newBlock = false
		}
	}
	return out.String()
}

// LeftOut says what [Prefix.Raw] lacks, and is empty if it has everything.
func (p *Prefix) LeftOut() string {
	count := map[assemble.Form]int{}
	for _, a := range p.Agents {
		for i := range a.Segments {
			for j := range a.Segments[i].Parts {
				count[a.Segments[i].Parts[j].Form]++
			}
		}
	}
	var gaps []string
	if n := count[assemble.Hole]; n > 0 {
		gaps = append(gaps, display.Count(n, "value")+" known only at run time")
	}
	if n := count[assemble.Opaque]; n > 0 {
		gaps = append(gaps, display.Count(n, "piece")+" of built-in text")
	}
	return strings.Join(gaps, " and ")
}

type jsonAgent struct {
	Name        string        `json:"name"`
	Framework   string        `json:"framework"`
	Path        string        `json:"path"`
	Model       string        `json:"model"`
	Hash        assemble.Hash `json:"hash"`
	Tokens      int           `json:"tokens"`
	Reusable    int           `json:"reusable"`
	Exact       bool          `json:"exact"`
	Approximate bool          `json:"approximate"`
	Partial     bool          `json:"partial"`
	Segments    []jsonSegment `json:"segments"`
}

type jsonSegment struct {
	Kind       assemble.Kind `json:"kind"`
	Name       string        `json:"name"`
	Role       string        `json:"role"`
	Joined     bool          `json:"joined"`
	Path       string        `json:"path"`
	Text       string        `json:"text"`
	Tokens     int           `json:"tokens"`
	Volatility string        `json:"volatility"`
	Presence   string        `json:"presence"`
	Local      bool          `json:"local"`
	Breakpoint bool          `json:"breakpoint"`
	TTL        string        `json:"ttl,omitempty"`
	Hash       assemble.Hash `json:"hash,omitempty"`
	Parts      []jsonPart    `json:"parts"`
}

type jsonPart struct {
	Form       string `json:"form"`
	Text       string `json:"text"`
	Item       string `json:"item,omitempty"`
	Volatility string `json:"volatility"`
	Path       string `json:"path,omitempty"`
	Line       int    `json:"line,omitempty"`
}

// JSON writes the prefixes as one object.
func (p *Prefix) JSON(w io.Writer) error {
	agents := []jsonAgent{}
	for _, a := range p.Agents {
		m := measure(p.Result, a)
		agent := jsonAgent{a.Name, a.Framework, a.Span.Path, a.Model, m.Hash, m.Tokens, m.Reusable, m.Exact, a.Approximate, a.Partial, []jsonSegment{}}
		for _, row := range m.Rows() {
			agent.Segments = append(agent.Segments, p.jsonSegment(row))
		}
		agents = append(agents, agent)
	}
	return WriteJSON(w, object{"agents": agents})
}

func (p *Prefix) jsonSegment(row preview.Row) jsonSegment {
	s := jsonSegment{
		Kind: row.Kind, Name: row.Name, Role: row.Role, Joined: row.Joined, Path: row.At.Path, Text: row.Text(), Tokens: row.Size,
		Volatility: row.Volatility().String(), Presence: row.Presence.String(), Local: row.Local, Parts: []jsonPart{},
	}
	if row.Marker != nil {
		s.Breakpoint, s.TTL, s.Hash = true, row.Marker.TTL, row.Marker.Hash
	}
	for i := range row.Parts {
		part := &row.Parts[i]
		out := jsonPart{Form: part.Form.String(), Text: part.Text, Item: part.Item, Volatility: part.Volatility().String(), Path: part.Origin.Path}
		if file := p.Result.File(out.Path); file != nil {
			out.Line = file.Lines().At(part.Origin.Start) + 1
		}
		s.Parts = append(s.Parts, out)
	}
	return s
}
