package models

import (
	"cmp"
	"fmt"
	"strconv"
)

// Usage is tokens by the way they are billed. Input excludes cached tokens.
type Usage struct {
	Input, Output  int
	CacheRead      int
	CacheWrite     int // written with the default TTL
	LongCacheWrite int // written with Model.LongTTL
}

// Cost prices u. It reports false if a price that u needs is unknown.
func (m Model) Cost(u Usage) (Dollars, bool) {
	var sum float64
	for _, item := range [...]struct {
		tokens int
		price  float64
	}{
		{u.Input, m.InputPrice},
		{u.Output, m.OutputPrice},
		{u.CacheRead, m.CacheReadPrice},
		{u.CacheWrite, cmp.Or(m.CacheWritePrice, m.InputPrice)},
		{u.LongCacheWrite, m.LongCacheWritePrice},
	} {
		if item.tokens != 0 && item.price == 0 {
			return 0, false
		}
		sum += float64(item.tokens) * item.price
	}
	return Dollars(sum / 1e6), m.InputPrice != 0
}

// PerThousand prices sending the same tokens in 1,000 requests, as cache reads
// and as plain input.
func (m Model) PerThousand(tokens int) (cached, uncached Dollars, ok bool) {
	cached, readOK := m.Cost(Usage{CacheRead: 1000 * tokens})
	uncached, inputOK := m.Cost(Usage{Input: 1000 * tokens})
	return cached, uncached, readOK && inputOK
}

// MissCost is how much more the input of u costs than if all of it had been
// read from the cache.
func (m Model) MissCost(u Usage) (Dollars, bool) {
	paid, paidOK := m.Cost(u)
	best, bestOK := m.Cost(Usage{Output: u.Output, CacheRead: u.Input + u.CacheRead + u.CacheWrite + u.LongCacheWrite})
	if !paidOK || !bestOK {
		return 0, false
	}
	return paid - best, true
}

// Dollars is an amount of US dollars.
type Dollars float64

// String gives cents, or two significant digits below ten cents: "$12.40", "$0.0031".
func (d Dollars) String() string {
	switch {
	case d < 0:
		return "-" + (-d).String()
	case d == 0 || d >= 0.0995:
		return fmt.Sprintf("$%.2f", float64(d))
	case d < 0.0001:
		return "<$0.0001"
	}
	return "$" + strconv.FormatFloat(float64(d), 'g', 2, 64)
}
