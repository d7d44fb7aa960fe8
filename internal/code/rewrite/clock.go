package rewrite

import (
	"slices"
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
	switch parent := s.parent(shown).(type) {
	case *ir.Attr, *ir.Index, *ir.Slice: // it goes on to pick a part, which a date may lack
		return nil
	case *ir.Assign:
		if s.isShared(parent) {
			return nil
		}
	}
	from, with := shown.Pos().End, s.dateOnly()
	if slot, ok := shown.(*ir.Slot); ok {
		if !strings.Contains(slot.Spec, "%") || strings.HasSuffix(s.Text(slot.X), ".time()") {
			return nil
		}
		return []text.Edit{s.replace(ir.Range{Start: slot.X.Pos().End, End: slot.End - 1}, ":%Y-%m-%d")}
	} else if call, ok := shown.(*ir.Call); ok && formatted {
		method, ok := call.Fn.(*ir.Attr)
		if !ok || !s.writesDateTime(call, method) {
			return nil
		}
		from = method.End - len(method.Name) - 1
		if strings.HasPrefix(method.Name, "toLocale") {
			with = s.localDate(call)
		}
	} else if formatted || !isOperand(shown) {
		return nil
	}
	if with == "" {
		return nil
	}
	return []text.Edit{s.replace(ir.Range{Start: from, End: shown.Pos().End}, with)}
}

func (s Source) dateOnly() string {
	switch s.Language {
	case ir.Python:
		return ".date().isoformat()"
	case ir.JavaScript:
		return ".toISOString().slice(0, 10)"
	default:
		return `.Format("2006-01-02")`
	}
}

// writesDateTime reports whether a method makes text of a date and time. Code
// that asks for a number would break on a date.
func (s Source) writesDateTime(call *ir.Call, method *ir.Attr) bool {
	const methods = "strftime isoformat ctime Format String toISOString toJSON toString toUTCString toTimeString toLocaleString toLocaleTimeString"
	unbound := method.Name == "strftime" && len(call.Args) > 1
	return slices.Contains(strings.Fields(methods), method.Name) && !unbound &&
		!slices.Contains([]string{"time", "timetz", "getTime", "valueOf"}, ir.LastName(method.X))
}

// localDate writes the date with the locale and time zone of a call such as
// toLocaleString. It is empty if the call's options are given elsewhere.
func (s Source) localDate(call *ir.Call) string {
	if len(call.Args) == 0 {
		return ".toDateString()"
	}
	arguments := s.Text(call.Args[0])
	if len(call.Args) > 1 {
		options, ok := call.Args[1].Value.(*ir.Record)
		if !ok {
			return ""
		}
		if i := slices.IndexFunc(options.Fields, func(f ir.Field) bool { return f.KeyName() == "timeZone" }); i >= 0 {
			arguments += ", { " + s.Text(options.Fields[i]) + " }"
		}
	}
	return ".toLocaleDateString(" + arguments + ")"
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
