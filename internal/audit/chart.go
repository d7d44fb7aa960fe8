package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The chart's plot area, in the units of its view box.
const (
	plotLeft, plotRight = 52.0, 988.0
	plotTop, plotBottom = 34.0, 224.0
	// mostColumns keeps a column at least a pixel wide.
	mostColumns = 700
	markerWidth = 19.0
)

// A chart is one log's input per turn, laid out for SVG.
type chart struct {
	*LogTotals
	// Read, Written and Uncached are the paths of the three stacked areas.
	Read, Written, Uncached string
	Levels, Ticks           []tick
	Markers                 []marker
	// TurnsPerColumn is above 1 in a long log. A column then shows the turn that
	// read the least of its input.
	TurnsPerColumn int
	// Crowded counts the misses that had no room for a marker.
	Crowded int
}

type tick struct {
	At    float64
	Label string
}

type marker struct {
	Miss
	// X is the middle of the column and Y its top. Badge is X, or near it.
	X, Y, Badge float64
}

func newChart(log *LogTotals) chart {
	c := chart{LogTotals: log, TurnsPerColumn: (len(log.bars) + mostColumns - 1) / mostColumns}
	var columns []bar
	tallest := 1.0
	for turns := range slices.Chunk(log.bars, c.TurnsPerColumn) {
		b := slices.MaxFunc(turns, func(a, b bar) int { return cmp.Compare(a.total()-float64(a.read), b.total()-float64(b.read)) })
		columns, tallest = append(columns, b), max(tallest, b.total())
	}
	step := roundStep(tallest / 4)
	top := math.Ceil(tallest/step) * step
	y := func(tokens float64) float64 { return round(plotBottom - tokens/top*(plotBottom-plotTop)) }
	width := min((plotRight-plotLeft)/float64(len(columns)), 48)
	x := func(turn int) float64 { return round(plotLeft + (float64((turn-1)/c.TurnsPerColumn)+0.5)*width) }

	c.Read = area(columns, width, func(b bar) (float64, float64) { return y(0), y(float64(b.read)) })
	c.Written = area(columns, width, func(b bar) (float64, float64) { return y(float64(b.read)), y(float64(b.read) + float64(b.written)) })
	c.Uncached = area(columns, width, func(b bar) (float64, float64) { return y(float64(b.read) + float64(b.written)), y(b.total()) })
	for level := 0.0; level <= top; level += step {
		c.Levels = append(c.Levels, tick{y(level), abbreviate(level)})
	}
	every := int(roundStep(float64(len(log.bars)) / 12))
	for turn := every; turn <= len(log.bars); turn += every {
		c.Ticks = append(c.Ticks, tick{x(turn), number(turn)})
	}
	for _, m := range costliestMisses(log.misses, mostColumns) {
		c.mark(marker{Miss: m, X: x(m.Turn), Y: y(columns[(m.Turn-1)/c.TurnsPerColumn].total())})
	}
	c.untangle()
	c.Crowded = len(log.misses) - len(c.Markers)
	return c
}

// mark places a marker above its column or close by, if there is room.
func (c *chart) mark(m marker) {
	for _, shift := range []float64{0, -0.5, 0.5, -1, 1, -1.5, 1.5} {
		m.Badge = round(m.X + shift*markerWidth)
		taken := slices.ContainsFunc(c.Markers, func(o marker) bool { return math.Abs(o.Badge-m.Badge) < markerWidth-0.5 })
		if !taken && m.Badge <= plotRight {
			c.Markers = append(c.Markers, m)
			return
		}
	}
}

// untangle hands the places out again in turn order, so that no lines cross.
func (c *chart) untangle() {
	var places []float64
	for _, m := range c.Markers {
		places = append(places, m.Badge)
	}
	slices.Sort(places)
	slices.SortFunc(c.Markers, func(a, b marker) int { return cmp.Compare(a.Turn, b.Turn) })
	for i, place := range places {
		c.Markers[i].Badge = place
	}
}

func (b bar) total() float64 { return float64(b.read) + float64(b.written) + float64(b.uncached) }

// area draws a rectangle for each column, with gaps if they are wide enough.
func area(columns []bar, width float64, span func(bar) (bottom, top float64)) string {
	gap := 0.0
	if width >= 6 {
		gap = width / 6
	}
	var path strings.Builder
	for i, b := range columns {
		if bottom, top := span(b); top < bottom {
			left := plotLeft + float64(i)*width
			fmt.Fprintf(&path, "M%g %gV%gH%gV%gz", round(left+gap/2), bottom, top, round(left+width-gap/2), bottom)
		}
	}
	return path.String()
}

func round(f float64) float64 { return math.Round(f*10) / 10 }

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that is at least n.
func roundStep(n float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if step >= n {
				return step
			}
		}
	}
}

func abbreviate(n float64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%gM", n/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%gk", n/1e3)
	}
	return fmt.Sprint(n)
}
