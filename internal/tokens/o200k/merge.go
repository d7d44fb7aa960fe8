package o200k

import (
	"container/heap"
	"hash/maphash"
	"sync/atomic"

	"github.com/ctxls/ctxls/internal/tokens/o200k/ranks"
)

// shortPiece is the longest piece for which scanning beats a heap.
const shortPiece = 128

// merged holds recent results of mergeShort: 56 bits of hash, then the count.
// A text tends to repeat its rare words.
var (
	merged [1 << 14]atomic.Uint64
	seed   = maphash.MakeSeed()
)

func mergeRemembered(table ranks.Table, piece string) int {
	hash := maphash.String(seed, piece)
	slot := &merged[hash%uint64(len(merged))]
	if entry := slot.Load(); entry>>8 == hash>>8 {
		return int(uint8(entry))
	}
	n := mergeShort(table, piece)
	slot.Store(hash&^0xff | uint64(n))
	return n
}

// mergeShort starts from single bytes, joins the adjacent pair of lowest rank
// (the leftmost of equals) until no pair is a token, and counts what is left.
func mergeShort(table ranks.Table, piece string) int {
	// Indexed by the offset at which a part starts.
	var (
		next, prev [shortPiece + 1]uint8
		pairRank   [shortPiece]uint32
	)
	n := len(piece)
	rankAt := func(i uint8) uint32 {
		if int(next[i]) == n {
			return ranks.None
		}
		return table.Rank(piece[i:next[next[i]]])
	}
	for i := range uint8(n) {
		next[i], prev[i+1] = i+1, i
	}
	for i := range n - 1 {
		pairRank[i] = table.PairRank(piece[i], piece[i+1])
	}
	pairRank[n-1] = ranks.None
	for parts := n; ; parts-- {
		best := uint64(ranks.None) << 8
		for i, r := range pairRank[:n] {
			best = min(best, uint64(r)<<8|uint64(i))
		}
		if best>>8 == ranks.None {
			return parts
		}
		left := uint8(best)
		right := next[left]
		next[left], prev[next[right]] = next[right], left
		pairRank[left], pairRank[right] = rankAt(left), ranks.None
		if left > 0 {
			pairRank[prev[left]] = rankAt(prev[left])
		}
	}
}

// mergeLong gives the same result as mergeShort in O(n log n).
func mergeLong(table ranks.Table, piece string) int {
	n := uint32(len(piece))
	next, prev, pairRank := make([]uint32, n+1), make([]uint32, n+1), make([]uint32, n)
	for i := range n {
		next[i], prev[i+1] = i+1, i
	}
	queue := make(pairs, 0, n)
	update := func(i uint32) {
		pairRank[i] = ranks.None
		if next[i] < n {
			pairRank[i] = table.Rank(piece[i:next[next[i]]])
		}
		if pairRank[i] != ranks.None {
			heap.Push(&queue, uint64(pairRank[i])<<32|uint64(i))
		}
	}
	for i := range n {
		update(i)
	}
	parts := len(piece)
	for len(queue) > 0 {
		rank, left := uint32(queue[0]>>32), uint32(queue[0])
		heap.Pop(&queue)
		if pairRank[left] != rank {
			continue // one of the two has since merged with another part
		}
		right := next[left]
		next[left], prev[next[right]] = next[right], left
		pairRank[right] = ranks.None
		parts--
		update(left)
		if left > 0 {
			update(prev[left])
		}
	}
	return parts
}

// pairs is a heap of rank<<32 | offset.
type pairs []uint64

func (p *pairs) Len() int           { return len(*p) }
func (p *pairs) Less(i, j int) bool { return (*p)[i] < (*p)[j] }
func (p *pairs) Swap(i, j int)      { (*p)[i], (*p)[j] = (*p)[j], (*p)[i] }
func (p *pairs) Push(x any)         { pair, _ := x.(uint64); *p = append(*p, pair) }
func (p *pairs) Pop() any           { *p = (*p)[:len(*p)-1]; return nil }
