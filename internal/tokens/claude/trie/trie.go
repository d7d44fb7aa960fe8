// Package trie packs a Claude vocabulary into a double-array trie that is read
// in place, so that embedding it costs nothing at start-up.
package trie

import (
	"encoding/binary"
	"slices"
)

// Markers in pieces and in marked text. They borrow the codes of control
// characters, which normalisation removes.
const (
	WordStart = 1 + iota
	WordEnd
	Capital // the next word begins with a capital
	AllCaps // the next word is all capitals
)

// A Trie is an array of little-endian Nodes.
type Trie string

// A Node has, from the low bits up: the byte that leads to it, whether a piece
// ends here, and its base. Its child for the byte b is at index base+b. No two
// nodes share a base, except that leaves have zero.
type Node uint32

const (
	pieceBit  = 1 << 8
	baseShift = 9
)

// Root is where every piece starts.
const Root Node = 1 << baseShift

// Next follows the byte b, which is not zero.
func (t Trie) Next(n Node, b byte) (Node, bool) {
	i := 4 * (int(n>>baseShift) + int(b))
	s := t[i : i+4]
	child := Node(s[0]) | Node(s[1])<<8 | Node(s[2])<<16 | Node(s[3])<<24
	return child, byte(child) == b
}

// IsPiece reports whether the path to n spells a piece.
func (n Node) IsPiece() bool { return n&pieceBit != 0 }

// Pack builds a trie of pieces, which are not empty and hold no zero byte.
func Pack(pieces []string) Trie {
	p := packer{usedBase: map[int]bool{}, firstFree: 256}
	p.place(slices.Compact(slices.Sorted(slices.Values(pieces))), 0, int(Root>>baseShift))
	var out []byte
	for _, n := range p.nodes {
		out = binary.LittleEndian.AppendUint32(out, uint32(n))
	}
	return Trie(out)
}

type packer struct {
	nodes     []Node
	usedBase  map[int]bool
	firstFree int // where the search for room starts
}

// place stores the children of the node that the sorted pieces share at depth,
// at the first base from start on that has room, and returns that base.
func (p *packer) place(pieces []string, depth, start int) int {
	var labels []byte
	below := map[byte][]string{}
	for _, piece := range pieces {
		labels = append(labels, piece[depth])
		below[piece[depth]] = append(below[piece[depth]], piece)
	}
	labels = slices.Compact(labels)

	base := start
	for !p.fits(base, labels) {
		base++
	}
	p.usedBase[base] = true
	for _, b := range labels {
		p.nodes[base+int(b)] = Node(b)
	}
	p.firstFree = max(p.firstFree, base-1024) // gives up on old gaps
	for _, b := range labels {
		node, rest := Node(b), below[b]
		if len(rest[0]) == depth+1 {
			node, rest = node|pieceBit, rest[1:]
		}
		if len(rest) > 0 {
			node |= Node(p.place(rest, depth+1, p.firstFree)) << baseShift
		}
		p.nodes[base+int(b)] = node
	}
	return base
}

func (p *packer) fits(base int, labels []byte) bool {
	for len(p.nodes) < base+256 {
		p.nodes = append(p.nodes, 0)
	}
	return !slices.ContainsFunc(labels, func(b byte) bool { return p.nodes[base+int(b)] != 0 }) && !p.usedBase[base]
}
