// Package models holds what is known about each model: its tokenizer, its
// caching rules and its prices. It is the one place for cost arithmetic.
package models

import (
	"maps"
	"reflect"
	"slices"
	"sync"
)

// The values of Model.Provider that other packages tell apart.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
	Google    = "google"
)

// Values of Model.Tokenizer.
const (
	O200k    = "o200k_base"
	Claude3  = "claude-3"   // Claude 3 to 4.6
	Claude47 = "claude-4.7" // Opus 4.7
	Claude48 = "claude-4.8" // Opus 4.8 and later
)

// A Model is a set of facts. A zero field is unknown: make no claim from it.
type Model struct {
	// ID is the catalogue's spelling for a listed model, else the id as given.
	ID       string `toml:"-"`
	Provider string `toml:"provider"`

	Tokenizer string `toml:"tokenizer"`
	// ExactTokens means that Tokenizer is known to give this model's counts.
	ExactTokens bool `toml:"exact_tokens"`

	// MinCacheTokens is the shortest prefix that the provider caches.
	MinCacheTokens int `toml:"min_cache_tokens"`
	// ContextWindow is the most input tokens that a request may have.
	ContextWindow int `toml:"context_window"`
	// MaxBreakpoints is the marker count above which a request is rejected.
	MaxBreakpoints int `toml:"max_breakpoints"`
	// ToolPreamble is the hidden tokens added to a request that has tools.
	ToolPreamble int `toml:"tool_preamble"`

	// NeedsMarkers means that nothing is cached without a cache marker.
	NeedsMarkers bool `toml:"needs_markers"`
	// InstructionsUncached means that the Responses API places `instructions`
	// after the input and never caches it.
	InstructionsUncached bool `toml:"instructions_uncached"`
	// TTL is the default cache lifetime and LongTTL the one that costs more,
	// spelled as in the API and as time.ParseDuration reads them: "5m", "1h".
	TTL     string `toml:"ttl"`
	LongTTL string `toml:"long_ttl"`

	// Prices are in US dollars per million tokens. CacheWritePrice is zero
	// where a write costs the same as plain input.
	InputPrice          float64 `toml:"input_price"`
	OutputPrice         float64 `toml:"output_price"`
	CacheReadPrice      float64 `toml:"cache_read_price"`
	CacheWritePrice     float64 `toml:"cache_write_price"`
	LongCacheWritePrice float64 `toml:"long_cache_write_price"`
}

// An Override is a project's own facts about a model.
type Override struct {
	Facts Model
	// Keys are the TOML keys of the facts that it gives, which may be zero.
	Keys []string
}

func (o Override) apply(m *Model) {
	if slices.Contains(o.Keys, "tokenizer") && o.Facts.Tokenizer != m.Tokenizer {
		m.ExactTokens = false
	}
	for field, value := range reflect.ValueOf(o.Facts).Fields() {
		if slices.Contains(o.Keys, field.Tag.Get("toml")) {
			reflect.ValueOf(m).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}

// A Catalog answers from the built-in data and a project's overrides.
// It is safe for concurrent use. A nil Catalog has no overrides.
type Catalog struct {
	overrides map[string][]Override // by the model's plain name
	answers   sync.Map              // id as written -> answer
}

type answer struct {
	model  Model
	listed bool
}

// New returns a catalogue in which the facts of each override
// replace the built-in ones. An override may also name a new model.
func New(overrides map[string]Override) *Catalog {
	c := &Catalog{overrides: make(map[string][]Override, len(overrides))}
	for _, id := range slices.Sorted(maps.Keys(overrides)) {
		name := parseID(id).name
		c.overrides[name] = append(c.overrides[name], overrides[id])
	}
	return c
}

// Lookup finds a model by its id as people write it: with a provider prefix, a
// date, or in Bedrock's, Vertex's or OpenRouter's form.
//
// The Model is usable even when listed is false. For a known family it then has
// what holds for the whole family, such as provider and tokenizer, but no
// minimum or price; otherwise it has only the ID.
func (c *Catalog) Lookup(id string) (m Model, listed bool) {
	if c == nil {
		return find(id, nil)
	}
	if cached, ok := c.answers.Load(id); ok {
		a, _ := cached.(answer)
		return a.model, a.listed
	}
	m, listed = find(id, c.overrides)
	c.answers.Store(id, answer{m, listed})
	return m, listed
}

func find(id string, overrides map[string][]Override) (m Model, listed bool) {
	if id == "" {
		return m, false
	}
	ref := parseID(id)
	for _, r := range table() {
		if r.matches(ref) {
			r.apply(&m)
			listed = listed || r.listsModel()
		}
	}
	for _, o := range overrides[ref.name] {
		o.apply(&m)
		listed = true
	}
	m.ID = id
	if listed {
		m.ID = ref.name
	}
	return m, listed
}

// IDs returns the ids of the listed models, sorted.
func (c *Catalog) IDs() []string {
	var ids []string
	if c != nil {
		ids = slices.Collect(maps.Keys(c.overrides))
	}
	for _, r := range table() {
		if r.listsModel() {
			ids = append(ids, r.pattern)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
