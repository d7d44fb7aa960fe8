package prose

import (
	"slices"
	"strings"
)

// An Order is a standing instruction to read files whole, whatever their size.
// An order to read one named or task-specific document is not one.
type Order struct {
	Range
	// Rewrite is the range to replace with Bounded, which is empty if no wording fits.
	Rewrite Range
	Bounded string
}

var (
	warnsOff = pattern(`\b(don['’]?ts?|do +not|never|avoid|bad|wrong|incorrect|anti-?patterns?|mistakes?|pitfalls?|forbidden|prohibited|wasteful|` +
		`red +flags?|not +to|(?:must|should) +not)\b|❌|🚫|✗|不要|禁止|避免|错误|反例|反模式`)
	namesFile = pattern(`[\w*>}\]-]\.(md|mdc|txt|rst|json|ya?ml|toml|ini|cfg|csv|xml|html|py|[jt]sx?|go|rs|sh)\b|\breadme\b`)
)

// WholeFileOrders finds the orders in a text. quoted means that the text is the
// source of a string literal, with its quotes and escapes.
func WholeFileOrders(source string, quoted bool) []Order {
	source = widenSpaces(source)
	hits := scanForReads(source)
	if len(hits) == 0 {
		return nil
	}
	s := source
	if quoted {
		s = unquote(source)
	}
	var orders []Order
	around := outline{text: s}
	done := 0
	for _, hit := range hits {
		if hit < done {
			continue
		}
		sentence := sentenceAround(s, hit)
		done = sentence.End
		order, ok := englishOrder(s, sentence)
		if !ok {
			order, ok = chineseOrder(s, sentence)
		}
		if !ok {
			continue
		}
		around.advance(order.Start)
		if isMention(&around, order.Start) {
			continue
		}
		// A rewrite must not take a quote, an escape or a template slot with it.
		if strings.ContainsAny(source[order.Rewrite.Start:order.Rewrite.End], "\"'`\\{}$*") {
			order.Bounded = ""
		}
		orders = append(orders, order)
	}
	return orders
}

// widenSpaces turns each no-break space, as pasted text has, into as many plain
// ones as it has bytes. Offsets stay as they are.
func widenSpaces(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u00a0", "  "), "\u202f", "   ")
}

// scanForReads returns the offsets of each "file" that has a word of extent nearby.
func scanForReads(s string) []int {
	var hits []int
	var window [2 * nearBytes]byte
	check := func(at int) {
		if len(s)-at < 4 || s[at+1]|0x20 != 'i' || s[at+2]|0x20 != 'l' || s[at+3]|0x20 != 'e' {
			return
		}
		near := window[:copy(window[:], s[max(at-nearBytes, 0):min(at+nearBytes, len(s))])]
		for i := range near {
			near[i] |= 0x20
		}
		if mayOrder(near) {
			hits = append(hits, at)
		}
	}
	eachByte(s, 'f', check)
	eachByte(s, 'F', check)
	eachByte(s, "文"[0], func(at int) {
		if strings.HasPrefix(s[at:], "文件") && strings.Contains(s[max(at-nearBytes, 0):min(at+nearBytes, len(s))], "读") {
			hits = append(hits, at)
		}
	})
	slices.Sort(hits)
	return hits
}

// unquote blanks a literal's own quotes and turns its escaped line ends into real
// ones. Offsets stay as they are.
func unquote(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		if start := strings.IndexAny(line, "\"'`"); start >= 0 && len(strings.Trim(line[:start], " \t(+")) <= 1 && (out.Len() == 0 || line[start] != '`') {
			quote := line[start : start+1]
			rest := strings.TrimLeft(line[start:], quote)
			line = strings.Repeat(" ", len(line)-len(rest)) + rest
			if body := strings.TrimRight(line, " ,+)\r\n"); strings.HasSuffix(body, quote) {
				body = strings.TrimRight(body, quote)
				line = body + strings.Repeat(" ", len(line)-len(body)-1) + "\n"
			}
		}
		out.WriteString(line)
	}
	return strings.ReplaceAll(out.String(), `\n`, " \n")
}

// sentenceAround is the sentence that holds an offset, across wrapped lines.
func sentenceAround(s string, at int) Range {
	r := Range{max(at-reach, 0), min(at+reach, len(s))}
	for i := r.Start; i < r.End; i++ {
		size := sentenceBreak(s[i:r.End])
		if size > 0 && i >= at {
			r.End = i
		} else if size > 0 {
			r.Start = i + size
		}
	}
	r.End = at + len(strings.TrimRight(s[at:r.End], " \t\r\n"))
	return r
}

// sentenceBreak is the size of the mark that starts s, if that ends a sentence.
func sentenceBreak(s string) int {
	switch s[0] {
	case '.', '!', '?':
		if len(s) == 1 || s[1] <= ' ' {
			return 1
		}
	case '\n': // only a line in lower case continues the one before
		if next := strings.TrimLeft(s[1:], " \t"); next == "" || next[0] < 'a' || next[0] > 'z' {
			return 1
		}
	case "。"[0], "！"[0]:
		if strings.HasPrefix(s, "。") || strings.HasPrefix(s, "！") || strings.HasPrefix(s, "？") {
			return len("。")
		}
	}
	return 0
}

// isMention reports whether the words at an offset are shown rather than meant:
// in code, in a quotation or a table, or in a list of what not to do.
func isMention(o *outline, at int) bool {
	before := strings.TrimLeft(o.text[lineAround(o.text, at).Start:at], " \t")
	blockquote := strings.HasPrefix(before, ">") && !strings.Contains(before, "**") && !strings.HasPrefix(o.lead, "> [!")
	introduces := strings.HasSuffix(strings.TrimRight(o.lead, "*"), ":") || strings.HasSuffix(o.lead, "：") || len(o.lead) < 30 && !strings.HasSuffix(o.lead, ".")
	return o.fence != "" || blockquote || strings.HasPrefix(before, "|") || insideQuotes(before) ||
		warnsOff().MatchString(o.heading[:min(len(o.heading), reach)]) ||
		introduces && warnsOff().MatchString(o.lead[max(len(o.lead)-reach, 0):])
}

// namesFileBefore reports whether a file is named in a sentence or earlier on its line.
func namesFileBefore(s string, sentence Range) bool {
	return namesFile().MatchString(s[lineAround(s, sentence.Start).Start:sentence.End])
}
