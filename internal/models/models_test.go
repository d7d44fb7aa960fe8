package models

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestLookupUnderstandsSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"claude-sonnet-4-5": {
			"anthropic:claude-sonnet-4-5", "anthropic/claude-sonnet-4.5", "claude-sonnet-4-5-20250929",
			"us.anthropic.claude-sonnet-4-5-20250929-v1:0", "vertex_ai/claude-sonnet-4-5@20250929",
			"openrouter/anthropic/claude-sonnet-4.5:thinking", "claude-sonnet-4-5[1m]", "claude-4.5-sonnet",
			"Claude Sonnet 4.5 (copilot)", " sonnet-4.5 ",
			"arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
		},
		"claude-sonnet-4":  {"claude-sonnet-4-0", "claude-sonnet-4-20250514"},
		"claude-haiku-3-5": {"claude-3-5-haiku-latest", "anthropic/claude-3.5-haiku"},
		"gpt-5":            {"openai/gpt-5", "openai:gpt-5-2025-08-07", "GPT-5"},
		"o3":               {"azure/o3", "o3-2025-04-16"},
		"gemini-2.5-pro":   {"models/gemini-2.5-pro", "google_genai:gemini-2.5-pro"},
		"deepseek-v4-pro":  {"deepseek/deepseek-v4-pro"},
	} {
		for _, id := range spellings {
			if m, ok := New(nil).Lookup(id); !ok || m.ID != want {
				t.Errorf("Lookup(%q) = %q, %v; want %q", id, m.ID, ok, want)
			}
		}
	}
}

func TestUnlistedModelsGetNoFigures(t *testing.T) {
	for _, want := range []Model{
		{ID: "claude-opus-9", Provider: Anthropic, Tokenizer: Claude48},
		{ID: "sonnet", Provider: Anthropic, Tokenizer: Claude48},
		{ID: "claude-3-7-sonnet-latest", Provider: Anthropic, Tokenizer: Claude3, ExactTokens: true},
		{ID: "gpt-7", Provider: OpenAI, Tokenizer: O200k},
		{ID: "gpt-4-turbo", Provider: OpenAI, Tokenizer: O200k},
		{ID: "gemini-9", Provider: Google},
		{ID: "ollama:llama3:8b"}, {ID: "inherit"}, {ID: "-"}, {ID: ":"}, {},
	} {
		got, listed := New(nil).Lookup(want.ID)
		if want.Provider == Anthropic {
			want.MaxBreakpoints, want.NeedsMarkers, want.TTL, want.LongTTL = 4, true, "5m", "1h"
		}
		if listed || got != want {
			t.Errorf("Lookup(%q) = %+v, %v; want %+v", want.ID, got, listed, want)
		}
	}
}

func TestRowsCombine(t *testing.T) {
	var c *Catalog
	direct, _ := c.Lookup("claude-opus-4-7")
	bedrock, _ := c.Lookup("us.anthropic.claude-opus-4-7")
	if direct.MinCacheTokens != 2048 || !direct.NeedsMarkers || bedrock.MinCacheTokens != 4096 || bedrock.NeedsMarkers {
		t.Errorf("direct %+v\nbedrock %+v", direct, bedrock)
	}
	for id, want := range map[string]bool{"gpt-6.1-sol": false, "gpt-6.2-sol": true, "gpt-6.4": true} {
		if m, _ := c.Lookup(id); m.InstructionsUncached != want {
			t.Errorf("%s: InstructionsUncached = %v", id, !want)
		}
	}
}

func TestOverrides(t *testing.T) {
	c := New(map[string]Override{
		"anthropic/claude-sonnet-4.6": {Model{MinCacheTokens: 2048}, []string{"min_cache_tokens"}},
		"gpt-5":                       {Model{Tokenizer: Claude3}, []string{"tokenizer"}},
		"House/Model":                 {Model{InputPrice: 1}, []string{"input_price"}},
	})
	if m, _ := c.Lookup("claude-sonnet-4-6"); m.MinCacheTokens != 2048 || m.InputPrice != 3 || !m.ExactTokens {
		t.Errorf("override did not merge: %+v", m)
	}
	if m, _ := c.Lookup("gpt-5"); m.ExactTokens {
		t.Error("another tokenizer stayed exact")
	}
	if m, ok := c.Lookup("house/model"); !ok || m.InputPrice != 1 || !slices.Contains(c.IDs(), "house/model") {
		t.Errorf("new model: %+v, %v", m, ok)
	}
}

func TestData(t *testing.T) {
	for _, r := range table() {
		cells := strings.Fields(r.cells)
		if len(cells) != 15 {
			t.Fatalf("%s has %d cells", r.pattern, len(cells))
		}
		for _, cell := range append(cells[7:], cells[3]) {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && cell != "-" {
				t.Errorf("%s: %v", r.pattern, err)
			}
		}
	}
	c := New(nil)
	for _, id := range c.IDs() {
		m, ok := c.Lookup(id)
		if !ok || m.ID != id || m.Provider == "" || m.CacheReadPrice > m.InputPrice {
			t.Errorf("%s: %+v, %v", id, m, ok)
		}
	}
}

func TestCost(t *testing.T) {
	c := New(nil)
	sonnet, _ := c.Lookup("claude-sonnet-4-6")
	gpt, _ := c.Lookup("gpt-5")
	check := func(want Dollars) func(Dollars, bool) {
		return func(got Dollars, ok bool) {
			t.Helper()
			if !ok || math.Abs(float64(got-want)) > 1e-9 {
				t.Errorf("got %v, %v; want %v", got, ok, want)
			}
		}
	}
	check(3 + 15 + 0.3 + 3.75 + 6)(sonnet.Cost(Usage{1e6, 1e6, 1e6, 1e6, 1e6}))
	check(3.45)(sonnet.MissCost(Usage{CacheWrite: 1e6, CacheRead: 5, Output: 9}))
	check(1.25)(gpt.Cost(Usage{CacheWrite: 1e6}))
	cached, uncached, ok := sonnet.PerThousand(2000)
	check(0.6)(cached, ok)
	check(6)(uncached, ok)
	if _, ok := gpt.Cost(Usage{LongCacheWrite: 1}); ok {
		t.Error("priced a TTL that the model lacks")
	}
	if _, _, ok := (Model{}).PerThousand(0); ok {
		t.Error("priced an unknown model")
	}
}

func TestDollars(t *testing.T) {
	for d, want := range map[Dollars]string{0: "$0.00", 12.4: "$12.40", 0.0999: "$0.10", 0.00314: "$0.0031", 1e-6: "<$0.0001", -2: "-$2.00"} {
		if got := d.String(); got != want {
			t.Errorf("%g: got %s, want %s", float64(d), got, want)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		New(nil).Lookup("anthropic:claude-sonnet-4-5")
	}
}

func FuzzLookup(f *testing.F) {
	f.Add("bedrock/us.anthropic.claude-sonnet-4-6-20260101-v1:0")
	f.Add("openrouter/openai/GPT-5.1:free@latest[1m]")
	f.Fuzz(func(t *testing.T, id string) {
		if m, listed := New(nil).Lookup(id); listed != slices.Contains(New(nil).IDs(), m.ID) {
			t.Errorf("%q is %q, listed: %v", id, m.ID, listed)
		}
	})
}
