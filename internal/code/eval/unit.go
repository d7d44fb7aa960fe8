package eval

import (
	"fmt"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/lower"
	"github.com/ctxls/ctxls/internal/workspace"
)

// maxSourceSize is the largest source file that is parsed. Larger ones are
// bundles or generated tables.
const maxSourceSize = 2 << 20

// ErrTooLarge is why a larger one is not.
var ErrTooLarge = fmt.Errorf("is larger than the limit of %d MiB for source code", maxSourceSize>>20)

// A Unit is a source file, lowered and linked.
type Unit struct {
	*flow.File
	Source *workspace.File
	uses   func() map[string][]ir.Node
}

type unitKey string

// Load returns a source file's unit, or nil if it is unreadable or generated.
func Load(v *workspace.View, name string) *Unit {
	return workspace.CostlyMemo(v, unitKey(name), func(v *workspace.View) *Unit {
		file, err := v.Read(name)
		if err != nil || !workspace.IsSource(name) || len(file.Text) > maxSourceSize || isGenerated(file.Text) {
			return nil
		}
		lowered := lower.File(name, file.Text)
		return &Unit{flow.Link(lowered), file, sync.OnceValue(func() map[string][]ir.Node { return usesIn(lowered) })}
	})
}

// IsTooLarge reports whether only its size keeps a source from being loaded.
func IsTooLarge(text string) bool { return len(text) > maxSourceSize && !isGenerated(text) }

func isGenerated(text string) bool {
	head := text[:min(len(text), 400)]
	minified := len(text) > 20_000 && len(text)/(strings.Count(text, "\n")+1) > 500
	return minified || strings.Contains(head, "@generated") ||
		strings.Contains(head, "DO NOT EDIT") && strings.Contains(strings.ToLower(head), "generated")
}

// Bulk makes a unit [workspace.Bulky]. Its form takes several times its source.
func (u *Unit) Bulk() int {
	if u == nil {
		return 0
	}
	return 6 * len(u.Source.Text)
}

// Text is a node as written.
func (u *Unit) Text(n ir.Node) string { return u.Source.Text[n.Pos().Start:n.Pos().End] }

// Span is where a node is written.
func (u *Unit) Span(n ir.Node) assemble.Span { return u.Source.Span(n.Pos().Start, n.Pos().End) }

// A Site is a node together with the call in which it is evaluated.
type Site struct {
	Node  ir.Node
	frame *frame
}

// Unit is the file that holds the site.
func (s Site) Unit() *Unit { return s.frame.unit }

// Span is where the site is written.
func (s Site) Span() assemble.Span { return s.Unit().Span(s.Node) }

// Text is the site as written, on one line and cut to a length fit for a message.
func (s Site) Text() string {
	const limit = 120
	text := s.Unit().withoutSecrets(s.Node, min(s.Node.Pos().End, s.Node.Pos().Start+4*limit))
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// Value evaluates the site.
func (s Site) Value() *Value { return s.frame.shared(s.Node) }

// Beside is another node in the same call.
func (s Site) Beside(n ir.Node) Site { return Site{n, s.frame} }

// Item is the site as an entry of a list.
func (s Site) Item() *Item { return s.item(s.Value) }

// SharesFunction reports whether two sites are in one call of one function.
func (s Site) SharesFunction(other Site) bool { return s.frame.function() == other.frame.function() }

// Searches counts the searches for callers and writers that led from the sink to the site.
func (s Site) Searches() int { return s.frame.ascent }
