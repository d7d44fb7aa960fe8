package audit

import (
	"cmp"
	"math"
	"strconv"

	"github.com/ctxls/ctxls/internal/models"
)

// A Cost is a sum over requests of which some may have no known price.
type Cost struct {
	dollars float64
	// nominal values the unpriced part at made-up prices. It is never shown: it
	// only ranks advice and weighs a cache read against a write.
	nominal float64
}

func (c Cost) plus(o Cost) Cost  { return Cost{c.dollars + o.dollars, c.nominal + o.nominal} }
func (c Cost) minus(o Cost) Cost { return c.plus(o.times(-1)) }
func (c Cost) times(n int) Cost  { return Cost{c.dollars * float64(n), c.nominal * float64(n)} }
func (c Cost) weight() float64   { return c.dollars + c.nominal }
func costliest(a, b Cost) int    { return cmp.Compare(b.weight(), a.weight()) }

// Known reports whether any of the sum has a price.
func (c Cost) Known() bool { return c.dollars != 0 || c.nominal == 0 }

// String gives dollars, with "+" if unpriced requests come on top, or a dash.
func (c Cost) String() string {
	switch {
	case !c.Known():
		return "–"
	case c.nominal != 0:
		return models.Dollars(c.dollars).String() + "+"
	}
	return models.Dollars(c.dollars).String()
}

// MarshalJSON writes the dollars of the priced part, or null if there is none.
func (c Cost) MarshalJSON() ([]byte, error) {
	if !c.Known() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, math.Round(c.dollars*1e6)/1e6, 'f', -1, 64), nil
}

// A tariff is a model with the cost of one token of each kind.
type tariff struct {
	models.Model
	input, output, read, write, longWrite Cost
}

func newTariff(m models.Model) *tariff {
	nominal := models.Model{InputPrice: 1, OutputPrice: 5, CacheReadPrice: 0.1, LongCacheWritePrice: 2}
	if m.NeedsMarkers {
		nominal.CacheWritePrice = 1.25
	}
	one := func(u models.Usage) Cost {
		if dollars, ok := m.Cost(u); ok {
			return Cost{dollars: float64(dollars)}
		}
		dollars, _ := nominal.Cost(u)
		return Cost{nominal: float64(dollars)}
	}
	return &tariff{
		Model: m, input: one(models.Usage{Input: 1}), output: one(models.Usage{Output: 1}), read: one(models.Usage{CacheRead: 1}),
		write: one(models.Usage{CacheWrite: 1}), longWrite: one(models.Usage{LongCacheWrite: 1}),
	}
}

func (t *tariff) inputCost(u models.Usage) Cost {
	return t.input.times(u.Input).plus(t.read.times(u.CacheRead)).plus(t.write.times(u.CacheWrite)).plus(t.longWrite.times(u.LongCacheWrite))
}

// unread is the cost of the first n tokens of u that were not read from the
// cache. What is written comes earlier in a request than what is not.
func (t *tariff) unread(u models.Usage, n int) Cost {
	long := min(n, u.LongCacheWrite)
	short := min(n-long, u.CacheWrite)
	return t.inputCost(models.Usage{LongCacheWrite: long, CacheWrite: short, Input: n - long - short})
}
