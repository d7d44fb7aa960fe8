package rewrite

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/text"
)

// RoundClock writes only the date of a clock. shown is the expression that
// writes it now: a call that formats it, or the clock as it goes into a string.
func (s Source) RoundClock(clock *ir.Call, shown ir.Node, formatted bool) []text.Edit {
	if !isDateTime(s.Language, clock) {
		return nil
	}
	from, method := shown.Pos().End, ""
	if slot, ok := shown.(*ir.Slot); ok {
		return []text.Edit{s.replace(ir.Range{Start: slot.X.Pos().End, End: slot.End - 1}, ":%Y-%m-%d")}
	} else if call, ok := shown.(*ir.Call); ok && formatted {
		receiver, ok := call.Fn.(*ir.Attr)
		if !ok || receiver.Name == "format" {
			return nil
		}
		from, method = receiver.End-len(receiver.Name)-1, receiver.Name
	} else if formatted || !isOperand(shown) {
		return nil
	}
	with := ".date().isoformat()"
	switch {
	case s.Language == ir.Go:
		with = `.Format("2006-01-02")`
	case s.Language == ir.JavaScript && strings.HasPrefix(method, "toLocale"):
		with = ".toDateString()" // it keeps the local time zone
	case s.Language == ir.JavaScript:
		with = ".toISOString().slice(0, 10)"
	}
	return []text.Edit{s.replace(ir.Range{Start: from, End: shown.Pos().End}, with)}
}

// isDateTime reports whether a clock gives the language's own date and time
// object, and not a number or a library's type.
func isDateTime(language ir.Language, clock *ir.Call) bool {
	switch name := ir.LastName(clock); language {
	case ir.Python:
		return name == "now" || name == "utcnow" || name == "today"
	case ir.JavaScript:
		return name == "Date" && clock.New
	default:
		return name == "Now"
	}
}

// isOperand reports whether a method call can follow an expression as it is.
func isOperand(x ir.Node) bool {
	switch x.(type) {
	case *ir.Name, *ir.Attr, *ir.Call, *ir.Index:
		return true
	}
	return false
}
