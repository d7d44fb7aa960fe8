package logs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"
)

// MaxLine is the longest line that is read. Providers take no larger request.
const MaxLine = 32 << 20

// batchSize is small enough to spread a typical log over the cores.
const batchSize = 128 << 10

// A batch is some whole lines, and what they decode to once done is closed.
type batch[R any] struct {
	text      []byte
	oversized int
	records   []decoded[R]
	done      chan struct{}
}

type decoded[R any] struct {
	record     R
	err        error
	unfinished bool // no line end follows
}

var buffers = sync.Pool{New: func() any { return new([2 * batchSize]byte) }}

// eachLine decodes lines on several cores and uses them in their order. A
// record must not keep the bytes that it was decoded from.
func eachLine[R any](src io.Reader, skipped *Skipped, decode func([]byte, *R) error, use func(*R)) error {
	// The queue's length bounds the memory, whatever the number of cores.
	queue := make(chan *batch[R], min(runtime.GOMAXPROCS(0), 4))
	var readErr error
	go func() {
		defer close(queue)
		in := bufio.NewReader(src)
		if mark, _ := in.Peek(len(bom)); string(mark) == bom {
			_, _ = in.Discard(len(bom)) // Peek has buffered it
		}
		for readErr == nil {
			b := &batch[R]{done: make(chan struct{})}
			readErr = b.fill(in)
			large := len(b.text) > MaxLine/8
			go b.decode(decode)
			queue <- b
			if large {
				<-b.done // so that several huge lines are never held at once
			}
		}
	}()
	for b := range queue {
		<-b.done
		skipped.Oversized += b.oversized
		for i := range b.records {
			switch d := &b.records[i]; {
			case d.err == nil:
				use(&d.record)
			case d.unfinished:
				skipped.CutOff++
			default:
				skipped.Malformed++
			}
		}
		if cap(b.text) == 2*batchSize {
			buffers.Put((*[2 * batchSize]byte)(b.text[:2*batchSize]))
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

const bom = "\ufeff"

// fill reads batchSize bytes and the rest of the last line.
func (b *batch[R]) fill(in *bufio.Reader) error {
	buffer, _ := buffers.Get().(*[2 * batchSize]byte)
	n, err := io.ReadFull(in, buffer[:batchSize])
	b.text = buffer[:n]
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF
	}
	lastLine := bytes.LastIndexByte(b.text, '\n') + 1
	for more := err == nil; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		if b.oversized > 0 || len(b.text)-lastLine+len(piece) > MaxLine {
			b.text, b.oversized = b.text[:lastLine], 1
		} else {
			b.text = append(b.text, piece...)
		}
	}
	return err
}

func (b *batch[R]) decode(decode func([]byte, *R) error) {
	defer close(b.done)
	b.records = make([]decoded[R], 0, min(bytes.Count(b.text, []byte{'\n'})+1, 1024))
	for line := range bytes.Lines(b.text) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		b.records = append(b.records, decoded[R]{unfinished: line[len(line)-1] != '\n'})
		d := &b.records[len(b.records)-1]
		d.err = decode(line, &d.record)
	}
}
