package eval

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/template"
)

// Three sources beyond those of a prefix follow what a tool returns.
const (
	// Argument is a value that the model chose.
	Argument assemble.Source = 100 + iota
	// WholeFile is all of a file that the model chose.
	WholeFile
	// fileLength is the size of such a file, which bounds nothing.
	fileLength
)

// maxTaints bounds the reasons kept for one value.
const maxTaints = 12

// A Taint is the reason that a value, or its order, is not fixed.
type Taint struct {
	// Site is the source in the code. Span differs from it inside a template.
	Site
	Span       assemble.Span
	What       string
	Source     assemble.Source
	Volatility assemble.Volatility
	// Shown is the expression that turns a clock into text, if there is one.
	Shown Site
	// Of is the collection whose order is at fault.
	Of *Value
	// Variable is the name under which it is passed to an unknown template, if it is.
	Variable string
	// Guessed means that only a name shows the source.
	Guessed bool
	// spread means that the taint is on several holes of one text.
	spread bool
}

// taint makes a source at a site. Code that runs once changes it once a session at most.
func (s Site) taint(source assemble.Source, volatility assemble.Volatility) *Taint {
	if s.frame.once {
		volatility = min(volatility, assemble.Session)
	}
	return &Taint{Site: s, Span: s.Span(), What: s.Text(), Source: source, Volatility: volatility}
}

// IsOrder reports whether the taint is on the order of items, not on their content.
func (t *Taint) IsOrder() bool { return t.Source.IsOrder() && t.Source < Argument }

func isContent(t *Taint) bool { return !t.IsOrder() }

// Varies reports whether the taint is a cause of change in a prefix.
func (t *Taint) Varies() bool { return t.Source < Argument }

func from(sources ...assemble.Source) func(*Taint) bool {
	return func(t *Taint) bool { return slices.Contains(sources, t.Source) }
}

func keep(taints []*Taint, wanted func(*Taint) bool) []*Taint {
	var kept []*Taint
	for _, t := range taints {
		if wanted(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

func drop(taints []*Taint, sources ...assemble.Source) []*Taint {
	return keep(taints, func(t *Taint) bool { return !slices.Contains(sources, t.Source) })
}

func union(a, b []*Taint) []*Taint {
	for _, t := range b {
		same := func(u *Taint) bool { return u.Span == t.Span && u.Source == t.Source && u.Volatility >= t.Volatility }
		if len(a) < maxTaints && !slices.ContainsFunc(a, same) {
			a = append(slices.Clip(a), t)
		}
	}
	return a
}

// ownTaints are those of the value itself or its text, not of what it contains.
func (v *Value) ownTaints() []*Taint {
	if v == nil {
		return nil
	}
	return v.taintsWithin(v.Site, 0)
}

func (v *Value) has(source assemble.Source) bool {
	return slices.ContainsFunc(v.ownTaints(), from(source))
}

// without is the value less some sources, in its items too.
func (v *Value) without(sources ...assemble.Source) *Value {
	return v.mapTaints(func(taints []*Taint) []*Taint { return drop(taints, sources...) })
}

func (v *Value) mapTaints(change func([]*Taint) []*Taint) *Value {
	if v == nil || v.Kind != Unknown && v.Kind != Text && v.Kind != List {
		return v
	}
	c := v.clone()
	c.Taints = change(v.Taints)
	c.Pieces = slices.Clone(v.Pieces)
	for i, p := range c.Pieces {
		if len(p.Taints) > 0 {
			piece := *p
			piece.Taints = change(p.Taints)
			c.Pieces[i] = &piece
		}
	}
	c.items = make([]*Item, len(v.items))
	for i, item := range v.items {
		changed := *item
		changed.value = once(func() *Value { return item.Value().mapTaints(change) })
		c.items[i] = &changed
	}
	return c
}

// IsData reports whether the source is a value that the program needs anyway,
// such as an id, and not one that is fetched for the prompt.
func (t *Taint) IsData() bool {
	return t.Source == assemble.Caller && t.Guessed || t.Source == assemble.Random || t.Source == assemble.Memory && !t.spread
}

// isID tells a random id from a random number.
func (t *Taint) isID() bool {
	return !template.HasWord(t.What, "random", "rand") || template.HasWord(t.What, "uuid", "bytes")
}
