package request

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/tokens"
)

// A Comparison says how much of what one request cached the next can reuse.
// Its token counts are estimates, as providers add framing of their own.
type Comparison struct {
	API   API    `json:"api"`
	Model string `json:"model"`
	// First is nil if the second request is the same or only adds messages.
	First *Difference `json:"divergence"`
	// Later are the other changed settings and the first difference in each
	// later section: what would break the cache once First is mended.
	Later       []Difference `json:"later"`
	Breakpoints []Breakpoint `json:"breakpoints"`
	// Tokens is the size of the first request, and Shared is the part of it
	// ahead of First. Reusable is the most that the second can read from cache.
	Tokens   int `json:"tokens"`
	Shared   int `json:"shared_tokens"`
	Reusable int `json:"reusable_tokens"`
	// Cost is what sending the rest again costs over reading it.
	Cost  *models.Dollars `json:"cost"`
	Notes []string        `json:"notes"`
}

// A Breakpoint is a cache marker of the first request.
type Breakpoint struct {
	Path string `json:"path"`
	TTL  string `json:"ttl,omitempty"`
	// Tokens is the size of the prefix that the marker closes.
	Tokens int  `json:"tokens"`
	Fate   Fate `json:"fate"`
}

// A Fate is what becomes of a breakpoint in the second request.
type Fate string

// The fates of a breakpoint.
const (
	Survives     Fate = "survives"
	Lost         Fate = "lost"
	OutOfReach   Fate = "out-of-reach"  // intact, but no marker of the second request looks it up
	BelowMinimum Fate = "below-minimum" // too short to have been cached
)

// lookBack is how many positions Anthropic checks from each marker.
const lookBack = 20

// Compare finds where b, the later request, parts from a.
func Compare(a, b *Request, catalog *models.Catalog) (*Comparison, error) {
	if a.API != b.API {
		return nil, fmt.Errorf("the first request is for %s and the second for %s, which share no cache", a.API, b.API)
	}
	model, _ := catalog.Lookup(cmp.Or(b.Model, a.Model))
	c := &Comparison{API: a.API, Model: model.ID, Later: []Difference{}, Breakpoints: []Breakpoint{}, Notes: notes(a, b, model)}
	var old, now []Block
	var found []Difference
	intact := 0 // blocks of a ahead of the first difference
	for s := Tools; s <= Messages; s++ {
		before, after := a.Cached(s, model), b.Cached(s, model)
		if s == Messages && (a.Continues || b.Continues) {
			before, after = nil, nil
		}
		alike := len(found) == 0
		found = append(found, changedSettings(a, b, s)...)
		if d := Diverge(s, before, after); d != nil {
			found = append(found, *d)
		}
		if alike && len(found) == 0 {
			intact += len(before)
		} else if alike {
			intact += found[0].block
		}
		old, now = append(old, before...), append(now, after...)
	}
	if len(found) > 0 {
		c.First, c.Later = &found[0], found[1:]
	}
	if len(a.Sections[Tools]) > 0 {
		c.Tokens = model.ToolPreamble
	}
	c.measure(old, now, intact, model, b.NeedsMarkers(model))
	return c, nil
}

// Breaks reports whether the second request changes anything that the first
// sent, or cannot find the last entry that the first wrote.
func (c *Comparison) Breaks() bool {
	return c.First != nil || len(c.Breakpoints) > 0 && c.Breakpoints[len(c.Breakpoints)-1].Fate == OutOfReach
}

func changedSettings(a, b *Request, scope Section) []Difference {
	var found []Difference
	add := func(name, old, now string) {
		found = append(found, Difference{
			Kind: SettingChanged, Section: scope, Path: name, Summary: "the setting " + name + " changed",
			Old: excerptOfValue(old, now), New: excerptOfValue(now, old),
		})
	}
	if scope == Tools && a.Model != b.Model {
		add("model", a.Model, b.Model)
	}
	for i, s := range a.Settings {
		if now := b.Settings[i].Value; s.Scope == scope && s.Value != now {
			add(s.Name, s.Value, now)
		}
	}
	return found
}

func excerptOfValue(value, other string) string {
	return cmp.Or(excerpt(value, commonPrefix(value, other)), "(not set)")
}

func (c *Comparison) measure(old, now []Block, intact int, model models.Model, needsMarkers bool) {
	counter := tokens.For(model)
	cached := 0
	for i, b := range old {
		c.Tokens += counter.Count(b.Content)
		if i < intact {
			c.Shared = c.Tokens
		}
		if !b.Marked {
			continue
		}
		point := Breakpoint{Path: b.Path, TTL: b.TTL, Tokens: c.Tokens}
		switch {
		case c.Tokens < model.MinCacheTokens:
			point.Fate = BelowMinimum
		case i >= intact:
			point.Fate, cached = Lost, c.Tokens
		case model.Provider == models.Anthropic && !looksUp(now[i:]):
			point.Fate, cached = OutOfReach, c.Tokens
		default:
			point.Fate, cached, c.Reusable = Survives, c.Tokens, c.Tokens
		}
		c.Breakpoints = append(c.Breakpoints, point)
	}
	if c.First != nil && c.First.offset > 0 {
		c.Shared += counter.Count(old[intact].Content[:c.First.offset])
	}
	if !needsMarkers && len(c.Breakpoints) == 0 {
		cached = c.Tokens
		if c.Shared >= model.MinCacheTokens {
			c.Reusable = c.Shared
		}
	}
	if cached < max(1, model.MinCacheTokens) {
		c.Notes = append(c.Notes, uncachedNote(c, model, needsMarkers))
	} else if cost, ok := model.MissCost(models.Usage{CacheWrite: max(0, cached-c.Reusable)}); ok {
		c.Cost = &cost
	}
}

// looksUp reports whether a marker is near enough to find an entry that ends
// with the first of the blocks.
func looksUp(blocks []Block) bool {
	positions, last := 0, ""
	for _, b := range blocks {
		kind := b.source.get("type").text()
		if kind != last || kind != "tool_use" && kind != "tool_result" {
			positions++
		}
		if b.Marked {
			return positions <= lookBack
		}
		last = kind
	}
	return false
}

func uncachedNote(c *Comparison, model models.Model, needsMarkers bool) string {
	if needsMarkers && len(c.Breakpoints) == 0 {
		return "The first request has no cache marker, so nothing of it was cached."
	}
	return fmt.Sprintf("The first request's prefix is under this model's minimum of %s tokens, so nothing of it was cached.",
		tokens.Format(model.MinCacheTokens, true))
}

func notes(a, b *Request, model models.Model) []string {
	list := []string{}
	if a.Continues || b.Continues {
		list = append(list, "The provider keeps this conversation, so only the settings, tools and instructions are compared.")
	}
	if model.InstructionsUncached && slices.ContainsFunc(b.Sections[System], func(b Block) bool { return b.Path == instructionsPath }) {
		list = append(list, "This model never caches the instructions field, so it is left out. Reusable text belongs in a first developer message.")
	}
	if a.API == Gemini {
		list = append(list, "Gemini does not document its cache order. Tools, system text, contents is assumed.")
	}
	return list
}
