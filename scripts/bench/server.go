//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
)

// cursor marks the place in a generated file where the edits go.
const cursor = "revision 0"

func typed(text string, revision int) string {
	return strings.Replace(text, cursor, "revision "+strconv.Itoa(revision), 1)
}

func (b *bench) serve(dir, name, text string) *client {
	return open([]string{b.ctxls, "serve"}, true, dir, name, text)
}

func (b *bench) editMarkdown() error {
	servers := []func(dir, name, text string) *client{b.serve}
	if b.agnixServer != "" {
		servers = append(servers, func(dir, name, text string) *client { return open([]string{b.agnixServer}, false, dir, name, text) })
	}
	for i, c := range []struct {
		name string
		size int
		ms   float64
	}{{"5.6 KB of Markdown", 5_600, 0.75}, {"56 KB of Markdown", 56_000, 5.8}} {
		files := promptFile(c.size)
		dir, err := b.write(files)
		if err != nil {
			return err
		}
		text := files["CLAUDE.md"]
		var starts, edits [2]series
		for n := 0; i == 0 && n < 101; n++ {
			for j, serve := range servers { // in turn, so that they share any noise
				start := time.Now()
				server := serve(dir, "CLAUDE.md", text)
				starts[j].wall = append(starts[j].wall, time.Since(start))
				if err := server.close(); err != nil {
					return err
				}
			}
		}
		for j, serve := range servers {
			if edits[j], err = timeEdits(serve(dir, "CLAUDE.md", text), text); err != nil {
				return err
			}
		}
		if i == 0 {
			report("Server start to first diagnostics", starts[0], starts[1], target{50, 10})
		}
		report("Edit to diagnostics, "+c.name, edits[0], edits[1], target{50, c.ms})
		if i > 0 {
			return timeRequests(b.serve(dir, "CLAUDE.md", text), text, c.name)
		}
	}
	return nil
}

func (b *bench) editCode() error {
	for _, l := range []language{python, typeScript} {
		files := l.project(2_000)
		dir, err := b.write(files)
		if err != nil {
			return err
		}
		text := files[l.agentPath]
		edits, err := timeEdits(b.serve(dir, l.agentPath, text), text)
		if err != nil {
			return err
		}
		report("Edit to diagnostics, 2,000-line "+l.name+" agent among 2,000 files", edits, series{}, target{95, 16})
		if err := timeRequests(b.serve(dir, l.agentPath, text), text, "the "+l.name+" agent"); err != nil {
			return err
		}
	}
	return nil
}

func timeEdits(c *client, text string) (s series, err error) {
	for i := range 200 {
		s.wall = append(s.wall, c.edit(typed(text, i+1)))
	}
	return s, c.close()
}

// timeRequests sends each request straight after an edit's diagnostics, so that
// none is answered from the one before. It reports the three that a user waits
// for, and the slowest of the rest.
func timeRequests(c *client, text, subject string) error {
	var agents []struct{ PreviewURI string }
	if json.Unmarshal(c.call("ctxls/agents", c.document()), &agents) != nil || len(agents) == 0 {
		return cmp.Or(c.close(), errors.New("no agent was found in "+subject))
	}
	at := strings.Index(text, cursor)
	line := strings.Count(text[:at], "\n")
	params := c.document()
	params["position"] = object{"line": line, "character": at - strings.LastIndexByte(text[:at], '\n')}
	params["range"] = object{"start": object{"line": max(line-30, 0), "character": 0}, "end": object{"line": line + 30, "character": 0}}
	params["context"] = object{"diagnostics": []object{}, "triggerKind": 1}
	params["uri"] = agents[0].PreviewURI
	measure := func(method string) (s series) {
		for range 40 {
			c.edit(typed(text, c.version+1))
			start := time.Now()
			c.call(method, params)
			s.wall = append(s.wall, time.Since(start))
		}
		return s
	}
	hover, action, preview := measure("textDocument/hover"), measure("textDocument/codeAction"), measure("workspace/textDocumentContent")
	var rest series
	for _, method := range []string{"inlayHint", "codeLens", "documentLink", "definition", "completion"} {
		if s := measure("textDocument/" + method); rest.wall == nil || percentile(s.wall, 95) > percentile(rest.wall, 95) {
			rest = s
		}
	}
	if err := c.close(); err != nil {
		return err
	}
	report("Hover, "+subject, hover, series{}, target{95, 5})
	report("Code action, "+subject, action, series{}, target{95, 5})
	report("Preview refresh, "+subject, preview, series{}, target{95, 5})
	report("Slowest other request, "+subject, rest, series{}, target{})
	return nil
}
