// Package ranks packs a byte-pair vocabulary into a hash table that is read in
// place, so that embedding it costs nothing at start-up.
//
// A table is 2^19 little-endian slots, then the rank of every pair of bytes,
// then the tokens in rank order, each behind a length byte. A slot holds 11 bits
// of a token's hash and the token's offset. Offsets grow with rank, so they
// stand in for it.
package ranks

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

const (
	slotBits    = 19
	slotMask    = 1<<slotBits - 1
	pairsStart  = 4 << slotBits
	tokensStart = pairsStart + 4<<16
	offsetMask  = 1<<21 - 1
)

// None is the rank of a string that is not a token. It is above all others.
const None = math.MaxUint32

// A Table is the result of Pack.
type Table string

// Pack builds a table from tokens in rank order.
func Pack(tokens []string) (Table, error) {
	out := append(make([]byte, pairsStart), bytes.Repeat([]byte{0xff}, tokensStart-pairsStart)...)
	for _, token := range tokens {
		out = append(out, byte(len(token)))
		offset := len(out) - tokensStart
		if len(token) > math.MaxUint8 || offset > offsetMask {
			return "", errors.New("the vocabulary does not fit the table")
		}
		out = append(out, token...)
		if len(token) == 2 {
			binary.LittleEndian.PutUint32(out[pairIndex(token[0], token[1]):], uint32(offset))
		}
		slot, tag := hash(token)
		for binary.LittleEndian.Uint32(out[4*slot:]) != 0 {
			slot = (slot + 1) & slotMask
		}
		binary.LittleEndian.PutUint32(out[4*slot:], tag|uint32(offset))
	}
	return Table(out), nil
}

// Rank returns a number that orders tokens as their ranks do, or None.
func (t Table) Rank(s string) uint32 {
	for slot, tag := hash(s); ; slot = (slot + 1) & slotMask {
		entry := load32(string(t[4*slot:]))
		if entry == 0 {
			return None
		}
		if entry&^offsetMask == tag {
			at := tokensStart + int(entry&offsetMask)
			if int(t[at-1]) == len(s) && string(t[at:at+len(s)]) == s {
				return entry & offsetMask
			}
		}
	}
}

// PairRank is a quicker Rank for the two bytes a and b.
func (t Table) PairRank(a, b byte) uint32 { return load32(string(t[pairIndex(a, b):])) }

func pairIndex(a, b byte) int { return pairsStart + 4*(int(a)<<8|int(b)) }

// hash takes a string that is not empty.
func hash(s string) (slot, tag uint32) {
	const k1, k2 = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	h := uint64(len(s)) * k2
	if n := len(s); n < 4 {
		h ^= uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	} else {
		last := load32(s[n-4:])
		for ; len(s) > 8; s = s[4:] {
			h = bits.RotateLeft64((h^uint64(load32(s)))*k1, 29)
		}
		h ^= uint64(load32(s)) | uint64(last)<<32
	}
	hi, lo := bits.Mul64(h, k1)
	h = hi ^ lo
	return uint32(h >> (64 - slotBits)), uint32(h) &^ offsetMask
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}
