package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/template"
)

func (c *Call) clock(precision assemble.Volatility) *Value {
	return c.unknown(c.taint(assemble.Clock, precision))
}

// showClock is a value after its clock is cut to a precision. Below a day the
// clock counts as steady.
func (s Site) showClock(v *Value, precision assemble.Volatility) *Value {
	if !v.has(assemble.Clock) {
		return v
	}
	taints := drop(v.ownTaints(), assemble.Clock)
	for _, t := range keep(v.ownTaints(), from(assemble.Clock)) {
		if precision.Varies() {
			shown := *t
			shown.Volatility, shown.Shown = min(t.Volatility, precision), s
			taints = append(taints, &shown)
		}
	}
	return s.unknown(taints...)
}

// layoutPrecision is how often a clock changes when it is written with a layout
// of strftime, Go, Moment, date-fns or Luxon.
func layoutPrecision(layout string) assemble.Volatility {
	if !strings.ContainsAny(strings.NewReplacer("%Z", "", "%z", "", "%Y", "", "%y", "", "%B", "", "%b", "", "%m", "",
		"2006", "", "January", "", "MST", "", "-07:00", "", "Z07:00", "", "Y", "", "y", "", "M", "").Replace(layout), "%123456dDEhHmsLptTxX") {
		return assemble.Static // a zone, a year or a month
	}
	_, precision := template.Expr{Calls: []string{"now", "format"}, Strings: []string{layout}}.Varies()
	return precision
}

// FormatPrecision is how often a clock changes when it is written with the layout.
func FormatPrecision(layout *Value) assemble.Volatility {
	if text, ok := layout.Known(); ok {
		return layoutPrecision(text)
	}
	switch {
	case layout.Is(Text): // one of several, such as a setting and its default
		precision := assemble.Unknown
		for _, p := range layout.Pieces {
			if !p.Hole {
				precision = max(precision, layoutPrecision(p.Text))
			}
		}
		return precision
	case layout == nil:
		return assemble.Request
	case layout.Kind == Symbol && strings.HasSuffix(layout.Name, "DateOnly"):
		return assemble.Day
	case layout.Kind == Symbol && strings.HasPrefix(layout.Name, "time."):
		return assemble.Request
	}
	return assemble.Unknown
}

// localePrecision reads the options of toLocaleString and Intl.DateTimeFormat.
func localePrecision(options *Value, standard assemble.Volatility) assemble.Volatility {
	switch {
	case options.Field("minute", "second", "timeStyle") != nil:
		return assemble.Request
	case options.Field("day", "weekday", "dateStyle", "hour") != nil:
		return assemble.Day
	case options.Field("year", "month") != nil, options != nil && options.Kind != Record:
		return assemble.Unknown
	}
	return standard
}

var (
	// A clock is still the same instant after one of these.
	sameInstant = strings.Fields("astimezone UTC In Local Add AddDate utc local tz add subtract plus minus setZone setLocale toDate to " +
		"toJSDate toUTC Round strip trim TrimSpace lower upper replace decode Output locale timetuple in_timezone " +
		"lstrip rstrip title capitalize padStart padEnd zfill toFixed toUpperCase toLowerCase replaceAll")
	fineReadings = strings.Fields("isoformat toISOString toISO toJSON toString toUTCString toTimeString toLocaleTimeString String ctime " +
		"timestamp time getTime valueOf Unix UnixMilli UnixNano unix minute second Minute Second getMinutes getSeconds getUTCMinutes getUTCSeconds " +
		"toRFC2822 toHTTP toMillis to_datetime_string to_iso8601_string total_seconds Seconds Minutes Milliseconds")
	dayReadings = strings.Fields("date today day weekday isoweekday toDateString toISODate getDate getDay getUTCDate Day Weekday Date " +
		"startOf Truncate")
)

func (s Site) clockField(v *Value, name string) *Value {
	switch {
	case name == "stdout":
		return v
	case slices.Contains(fineReadings, name):
		return s.showClock(v, assemble.Request)
	case name == "hour" || name == "Hour" || name == "getHours":
		return s.showClock(v, assemble.Session)
	case slices.Contains(dayReadings, name):
		return s.showClock(v, assemble.Day)
	}
	return s.showClock(v, assemble.Unknown)
}

func (c *Call) clockMethod(v *Value) *Value {
	switch name := c.Name; {
	case name == "strftime" || name == "format" || name == "Format" || name == "toFormat":
		return c.showClock(v, FormatPrecision(c.Arg(0)))
	case name == "toLocaleString":
		return c.showClock(v, localePrecision(c.Arg(1), assemble.Request))
	case name == "toLocaleDateString":
		return c.showClock(v, localePrecision(c.Arg(1), assemble.Day))
	case name == "split" && strings.Contains(c.Unit().Text(c.Node), "TimeString"):
		return c.tuple(eager(v), eager(c.unknown()))
	case name == "split": // the date, then the time
		return c.tuple(eager(c.showClock(v, assemble.Day)), eager(c.showClock(v, assemble.Request)))
	case name == "replace" && c.Arg(-1, "minute") != nil:
		return c.showClock(v, assemble.Day)
	case slices.Contains(sameInstant, name), name == "Sub" && !c.Arg(0).has(assemble.Clock):
		return c.unknown(v.Taints...)
	}
	return c.clockField(v, c.Name)
}
