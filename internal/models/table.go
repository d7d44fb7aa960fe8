package models

import (
	_ "embed"
	"path"
	"strconv"
	"strings"
	"sync"
)

//go:embed models.txt
var data string

// A row is a line of models.txt. Its cells are parsed only when it matches.
type row struct {
	bedrock bool // applies only to models that Bedrock serves
	pattern string
	cells   string
}

var table = sync.OnceValue(func() []row {
	var rows []row
	for line := range strings.Lines(data) {
		if id, cells, ok := strings.Cut(line, " "); ok && id[0] != '#' {
			pattern, bedrock := strings.CutPrefix(id, "bedrock/")
			rows = append(rows, row{bedrock, pattern, cells})
		}
	}
	return rows
})

func (r row) listsModel() bool {
	return !r.bedrock && !strings.ContainsAny(r.pattern, "*[")
}

func (r row) matches(ref reference) bool {
	if r.bedrock && !ref.bedrock {
		return false
	}
	ok, _ := path.Match(r.pattern, ref.name)
	return ok
}

func (r row) apply(m *Model) {
	var ttls string
	columns := [...]any{
		&m.Provider, &m.Tokenizer, &m.ExactTokens,
		&m.MaxBreakpoints, &m.NeedsMarkers, &m.InstructionsUncached, &ttls,
		&m.MinCacheTokens, &m.ContextWindow, &m.ToolPreamble,
		&m.InputPrice, &m.OutputPrice, &m.CacheReadPrice, &m.CacheWritePrice, &m.LongCacheWritePrice,
	}
	// The tests check that every cell parses.
	for i, cell := range strings.Fields(r.cells) {
		if cell == "-" {
			continue
		}
		switch field := columns[i].(type) {
		case *string:
			*field = cell
		case *bool:
			*field = cell != "no"
		case *int:
			*field, _ = strconv.Atoi(cell)
		case *float64:
			*field, _ = strconv.ParseFloat(cell, 64)
		}
	}
	if ttls != "" {
		m.TTL, m.LongTTL, _ = strings.Cut(ttls, ",")
	}
}
