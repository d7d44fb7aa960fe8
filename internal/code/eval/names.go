package eval

import (
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// Memory and a user's details come out of databases and requests, where no
// library call marks them. Only their names do.

type meaning struct {
	source     assemble.Source
	volatility assemble.Volatility
}

// meanings caches meaningOf. It is emptied before half-typed names can pile up.
var meanings = struct {
	sync.Mutex
	byName map[[2]string]meaning
}{byName: map[[2]string]meaning{}}

// named gives an unknown value the source that its name shows, unless a source is known.
func (s Site) named(v *Value) *Value {
	if v == nil || v.Kind != Unknown && v.Kind != Text && v.Kind != List || v.Kind == Text && !slices.ContainsFunc(v.Pieces, isBareHole) {
		return v
	}
	m := meaningOf(ownerName(s.Node), ir.LastName(s.Node))
	if m.source == 0 || m.source != assemble.Memory && (v.Kind != Unknown || !isInput(v.Node)) || s.hasNearby(v, m.source) || v.has(Argument) {
		return v
	}
	if call, ok := s.Node.(*ir.Call); ok && len(call.Args) == 1 && isAboutMemory(template.Words(ir.LastName(call.Args[0].Value))) {
		return v // guidance on where memory is kept
	}
	t := s.taint(m.source, m.volatility)
	t.Guessed = true
	c := v.clone()
	switch v.Kind {
	case Unknown:
		if slices.ContainsFunc(v.Taints, (*Taint).Varies) && m.source != assemble.Memory {
			return v
		}
		c.Taints = union(v.Taints, []*Taint{t})
	case Text:
		t.spread = true
		c.Pieces = slices.Clone(v.Pieces)
		for i, p := range c.Pieces {
			if isBareHole(p) && !isAboutMemory(template.Words(p.Text)) {
				piece := *p
				piece.Taints = []*Taint{t}
				c.Pieces[i] = &piece
			}
		}
	default:
		c.items = mapItems(v.items, func(item *Item) *Value { return s.named(item.Value()) })
	}
	return c
}

// hasNearby reports whether a value has a source that took no more searching than the site.
func (s Site) hasNearby(v *Value, source assemble.Source) bool {
	return slices.ContainsFunc(v.ownTaints(), func(t *Taint) bool {
		return t.Source == source && (source != assemble.Memory || t.Searches() <= s.Searches())
	})
}

func isBareHole(p *Piece) bool { return p.Hole && len(p.Taints) == 0 && !p.isRoot }

// isInput reports whether an unknown value comes from outside, as opposed to
// being computed here in a way that was followed and found steady.
func isInput(n ir.Node) bool {
	switch n := n.(type) {
	case *flow.Param, *ir.Param, *ir.Attr, *ir.Index, *flow.Unpack, *ir.Assign:
		return true
	case *ir.Call:
		return ir.LastName(n) == "get"
	}
	return false
}

func ownerName(n ir.Node) string {
	switch n := n.(type) {
	case *ir.Call:
		return ownerName(n.Fn)
	case *ir.Attr:
		return ir.LastName(n.X)
	case *ir.Index:
		return ir.LastName(n.X)
	}
	return ""
}

func meaningOf(owner, name string) meaning {
	const most = 50_000
	key := [2]string{owner, name}
	meanings.Lock()
	defer meanings.Unlock()
	m, known := meanings.byName[key]
	if !known {
		if len(meanings.byName) >= most {
			clear(meanings.byName)
		}
		m = interpret(template.Words(owner), template.Words(name))
		meanings.byName[[2]string{strings.Clone(owner), strings.Clone(name)}] = m
	}
	return m
}

const (
	fetchWords  = "get load read fetch retrieve search query recall format snapshot render build"
	memoryWords = "memory memories mem0"
	// With one of these a name is about memory, and is not the memory itself.
	aboutWords = "dir directory folder path paths file filename root enabled enable disabled use config settings " +
		"options opts instructions instruction guidance guide guidelines rules policy tool tools limit max size usage total count " +
		"mb gb bytes free available info type types key id name mode scope schema template manager store service client backend provider messages age"
	// One word of each makes the name of what was looked up for one question.
	searchWords = "search retrieved relevant online rag"
	foundWords  = "results docs documents chunks passages context"
	// With one of these ahead of "memory" it is the computer's.
	hardwareWords = "in virtual gpu cpu system process heap shared os"
)

func isAboutMemory(words []string) bool { return template.AnyAmong(words, aboutWords) }

func interpret(owner, name []string) meaning {
	if len(name) == 0 {
		return meaning{}
	}
	switch {
	case template.AnyAmong(name, hardwareWords):
	case template.AnyAmong(name, memoryWords) && !isAboutMemory(name),
		template.AnyAmong(owner, memoryWords) && !template.AnyAmong(owner, hardwareWords) && !isAboutMemory(name) && (template.AnyAmong(name, fetchWords) || slices.Contains(name, "context")):
		return meaning{assemble.Memory, assemble.Session}
	}
	if template.AnyAmong(name[len(name)-1:], foundWords) && template.AnyAmong(name, searchWords) || len(name) == 1 && name[0] == "question" {
		return meaning{assemble.Caller, assemble.Request}
	}
	for _, path := range []template.Path{name, slices.Concat(owner, name)} {
		source, volatility := template.Expr{Paths: []template.Path{{strings.Join(path, "_")}}}.Varies()
		if source == assemble.Caller || source == assemble.Clock && template.AnyAmong(name, "current today") {
			return meaning{source, volatility}
		}
	}
	return meaning{}
}

// survives reports whether a member of an unknown value has the value's taint.
func (t *Taint) survives(member string) bool {
	switch {
	case t.IsOrder():
		return slices.Contains([]string{"tools", "Tools", "result", "value", "data"}, member)
	case t.Source == assemble.Memory:
		return !isAboutMemory(template.Words(member))
	case t.Source == assemble.Environment:
		return template.HasWord(member, "stdout", "output", "communicate", "modified", "staged", "files", "latest")
	case t.Source == WholeFile:
		return slices.Contains([]string{"content", "text", "data", "value", "Content"}, member)
	}
	return t.Source != fileLength
}

// settingWords end the names of things that are set once for a deployment.
var settingWords = strings.Fields("dir directory cwd workdir root workspace home path url host model provider language lang locale " +
	"platform timezone tz version ctx logger log db timeout key mode")

// isSetting reports whether a name is that of a setting. The project is not
// searched for its value: that is most of the work, and it finds nothing that varies.
func isSetting(name string) bool {
	words := template.Words(name)
	return len(words) > 0 && slices.Contains(settingWords, words[len(words)-1])
}

// namesCounter reports whether a loop's variable counts the steps of a
// conversation. Other loops number their items, or make one agent for each.
func namesCounter(name string) bool {
	return template.HasWord(name, "step", "steps", "turn", "turns", "iteration", "iterations", "iter", "round", "rounds", "remaining", "left")
}
