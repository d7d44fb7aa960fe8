package assemble

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
)

// A Hash is a SHA-256 digest in hexadecimal. It is not the provider's cache key:
// it says whether an edit changed the prefix.
type Hash string

// Short is enough of the hash to compare by eye.
func (h Hash) Short() string { return string(h[:min(len(h), 12)]) }

// Hash covers the model and the text, order, blocks and markers of the whole
// prefix. A hole counts as its expression and an opaque part as its name.
func (a *Agent) Hash() Hash {
	hashes := a.Hashes()
	return hashes[len(hashes)-1]
}

// Hashes are the cumulative hashes of the prefix: one at the end of each
// segment, and a last one for the whole.
func (a *Agent) Hashes() []Hash {
	h := newHasher()
	h.field('M', a.Model)
	hashes := make([]Hash, 0, len(a.Segments)+1)
	for i := range a.Segments {
		h.segment(&a.Segments[i])
		hashes = append(hashes, h.sum())
	}
	return append(hashes, h.sum())
}

// A hasher hashes known text as one stream and the structure as another, so the
// result does not depend on how the same bytes are split into parts.
type hasher struct {
	text, structure hash.Hash
	buffer          *bufio.Writer // spares a copy of each large string
	offset          int
}

func newHasher() *hasher {
	text := sha256.New()
	return &hasher{text: text, structure: sha256.New(), buffer: bufio.NewWriter(text)}
}

func (h *hasher) segment(s *Segment) {
	if !s.Joined {
		h.field('B', s.Role)
	}
	for i := range s.Parts {
		p := &s.Parts[i]
		text := cmp.Or(p.HashAs, p.Text)
		if p.Form != Text {
			h.field('0'+byte(p.Form), text)
			continue
		}
		n, _ := h.buffer.WriteString(text) // a hash never fails to write
		h.offset += n
	}
	if s.Breakpoint != nil {
		h.field('^', s.Breakpoint.TTL.String())
	}
}

func (h *hasher) field(tag byte, value string) {
	_, _ = fmt.Fprintf(h.structure, "%c%d:%q", tag, h.offset, value)
}

func (h *hasher) sum() Hash {
	_ = h.buffer.Flush()
	sum := sha256.Sum256(h.structure.Sum(h.text.Sum(nil)))
	return Hash(hex.EncodeToString(sum[:]))
}
