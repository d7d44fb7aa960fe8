package harness

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
)

// settings are the layers of a harness's configuration, weakest first.
type settings []*tree.Node

func (s *session) loadSettings(paths ...[]string) settings {
	var layers settings
	for _, name := range slices.Concat(paths...) {
		if root := s.load(name).Root(); root != nil && !slices.Contains(layers, root) {
			layers = append(layers, root)
		}
	}
	return layers
}

// get returns the value from the strongest layer that has one.
func (layers settings) get(keys ...string) *tree.Node {
	for _, layer := range slices.Backward(layers) {
		if value := layer.Get(keys...); value != nil {
			return value
		}
	}
	return nil
}

// under returns the layers of one section.
func (layers settings) under(keys ...string) settings {
	var section settings
	for _, layer := range layers {
		if value := layer.Get(keys...); value != nil {
			section = append(section, value)
		}
	}
	return section
}

// items returns a list that the layers add to.
func (layers settings) items(keys ...string) []*tree.Node {
	var items []*tree.Node
	for _, list := range layers.under(keys...) {
		items = append(items, list.Items()...)
	}
	return items
}

func (layers settings) strings(keys ...string) []string {
	var values []string
	for _, list := range layers.under(keys...) {
		values = append(values, list.Strings()...)
	}
	return values
}

// keys returns the keys of all the layers, in the order that they first appear.
func (layers settings) keys() []string {
	var keys []string
	seen := map[string]bool{}
	for _, layer := range layers {
		for key := range layer.Fields() {
			if !seen[key] {
				seen[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// A limit is a setting that caps what one tool call adds to the context.
type limit struct {
	keys  []string
	usual int
	// zeroLifts means that a value of zero or less removes the cap.
	zeroLifts bool
}

func (s *session) checkLimits(layers settings, limits ...limit) {
	for _, l := range limits {
		setting := layers.get(l.keys...)
		value, ok := setting.Int()
		if !ok || value <= 0 && !l.zeroLifts || !s.judges(setting.Span().Path) {
			continue
		}
		s.set.Reads = append(s.set.Reads, facts.Read{
			Origin: assemble.Origin{Span: setting.Entry()}, Kind: facts.RaisedLimit,
			What: setting.Name(), By: s.title, Limit: max(value, 0), Default: l.usual,
		})
		s.offer(facts.Bound, setting.Entry(), "Go back to the default limit", setting.Remove)
	}
}

// offer records one fix. It changes what the model is sent, so it is never safe.
func (s *session) offer(remedy facts.Remedy, at assemble.Span, title string, edits func() []text.Edit) {
	s.set.Offer(remedy, at, func() []facts.Fix {
		if edits := edits(); len(edits) > 0 {
			return []facts.Fix{{Title: title, Edits: edits}}
		}
		return nil
	})
}
