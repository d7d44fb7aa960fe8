package text

import (
	"sort"
	"unicode/utf16"
)

// stride is the most bytes that one measurement walks, so that many findings on
// one long line do not take quadratic time.
const stride = 512

// A Width is the size of some text in each unit that columns are counted in.
type Width struct{ Bytes, Runes, UTF16 int }

func (w Width) plus(s string) Width {
	w.Bytes += len(s)
	for _, r := range s {
		w.Runes++
		w.UTF16 += utf16.RuneLen(r)
	}
	return w
}

// Width measures the text between two offsets.
func (l *Lines) Width(start, end int) Width {
	if end-start <= stride {
		return Width{}.plus(l.text[start:end])
	}
	from, to := l.widthTo(start), l.widthTo(end)
	return Width{end - start, to.Runes - from.Runes, to.UTF16 - from.UTF16}
}

func (l *Lines) widthTo(offset int) Width {
	l.markOnce.Do(l.mark)
	w := l.marks[sort.Search(len(l.marks), func(i int) bool { return l.marks[i].Bytes > offset })-1]
	return w.plus(l.text[w.Bytes:offset])
}

func (l *Lines) mark() {
	var w Width
	l.marks = append(l.marks, w)
	for offset := range l.text {
		if offset-w.Bytes >= stride {
			w = w.plus(l.text[w.Bytes:offset])
			l.marks = append(l.marks, w)
		}
	}
}
