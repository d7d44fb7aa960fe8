// Package mcptools asks a project's MCP servers for their tools.
//
// It is the only code in ctxls that starts a project's programs or opens a
// network connection, and only `ctxls tools` calls it.
package mcptools

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
)

// parallelServers bounds the servers that run at once.
const parallelServers = 4

// A Client lists tools for one project.
type Client struct {
	// Root is the project's absolute path, where servers start.
	Root string
	// Environ is the environment that servers inherit, as from os.Environ.
	Environ []string
	// Timeout bounds one start of one server.
	Timeout time.Duration
	// Version is the version of ctxls that servers are told.
	Version string
}

// A Result is one server's entry, or the reason that there is none. The error
// holds no text from the server, which could repeat a secret in any encoding.
type Result struct {
	Server Server
	Entry  snapshot.Server
	Err    error
}

// Probe starts each server twice and compares the two listings. The results are
// in the order of servers.
func (c Client) Probe(ctx context.Context, servers []Server) []Result {
	results := make([]Result, len(servers))
	slots := make(chan struct{}, parallelServers)
	var wg sync.WaitGroup
	for i, s := range servers {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			entry, err := c.probe(ctx, s)
			results[i] = Result{s, entry, err}
		})
	}
	wg.Wait()
	return results
}

func (c Client) probe(ctx context.Context, s Server) (snapshot.Server, error) {
	filled := c.fill(s)
	first, err := c.list(ctx, filled)
	if err != nil {
		return snapshot.Server{}, filled.explain(err)
	}
	// A clock in a description shows only once the second has changed.
	select {
	case <-time.After(time.Until(time.Now().Truncate(time.Second).Add(time.Second))):
	case <-ctx.Done():
	}
	second, err := c.list(ctx, filled)
	if err != nil {
		return snapshot.Server{}, filled.explain(err)
	}
	entry := compare(first, second)
	entry.Name, entry.Sources = s.Name, s.Sources
	return c.redactor(filled).entry(entry)
}

// compare joins two listings, and marks what differs between them.
func compare(first, second snapshot.Server) snapshot.Server {
	inFirst, inSecond := positions(first.Tools), positions(second.Tools)
	out := snapshot.Server{
		Instructions:     first.Instructions,
		InstructionsVary: first.Instructions != second.Instructions,
		Tools:            []snapshot.Tool{},
	}
	previous := 0
	for i, t := range first.Tools {
		if inFirst[t.Name] != i {
			continue // listed twice
		}
		j, ok := inSecond[t.Name]
		t.Varies = !ok || t.Description != second.Tools[j].Description || !bytes.Equal(t.InputSchema, second.Tools[j].InputSchema)
		if ok {
			out.OrderVaries = out.OrderVaries || j < previous
			previous = j
		}
		out.Tools = append(out.Tools, t)
	}
	for j, t := range second.Tools {
		if _, ok := inFirst[t.Name]; !ok && inSecond[t.Name] == j {
			t.Varies = true
			out.Tools = append(out.Tools, t)
		}
	}
	if out.OrderVaries {
		slices.SortFunc(out.Tools, func(a, b snapshot.Tool) int { return cmp.Compare(a.Name, b.Name) })
	}
	return out
}

// positions gives the first index of each name.
func positions(tools []snapshot.Tool) map[string]int {
	index := make(map[string]int, len(tools))
	for i, t := range slices.Backward(tools) {
		index[t.Name] = i
	}
	return index
}

// Update returns the entries of the next snapshot. A declared server that failed
// or was not started keeps its old entry, and so do those of a config file that is
// unread. A server that is no longer declared loses it.
func Update(old *snapshot.File, declared []Server, results []Result, unread func(source string) bool) []snapshot.Server {
	var entries []snapshot.Server
	for _, s := range declared {
		i := slices.IndexFunc(results, func(r Result) bool {
			return r.Err == nil && r.Server.Name == s.Name && slices.Equal(r.Server.Sources, s.Sources)
		})
		if i >= 0 {
			entries = append(entries, results[i].Entry)
			continue
		}
		for _, source := range s.Sources {
			if kept := old.Server(s.Name, source); kept != nil {
				entry := *kept
				entry.Sources = s.Sources
				entries = append(entries, entry)
				break
			}
		}
	}
	if old == nil {
		return entries
	}
	for _, entry := range old.Servers {
		entry.Sources = slices.DeleteFunc(slices.Clone(entry.Sources), func(source string) bool {
			return !unread(source) || (&snapshot.File{Servers: entries}).Server(entry.Name, source) != nil
		})
		if len(entry.Sources) > 0 {
			entries = append(entries, entry)
		}
	}
	return entries
}
