package template

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// Varies says what a slot holds, where its name leaves little doubt: a clock, a
// fresh id, a value of the user or the request, or memory. For anything else it
// returns no source and [assemble.Unknown]. "current_time" is a clock, and
// "meeting_time", "event.time" and "time_limit" are not.
func (e Expr) Varies() (assemble.Source, assemble.Volatility) {
	if precision := e.clock(); precision.Varies() {
		return assemble.Clock, precision
	}
	for _, call := range e.Calls {
		if isRandom(Words(call)) {
			return assemble.Random, assemble.Request
		}
	}
	if strings.Contains(e.Text, " if ") || strings.Contains(e.Text, " ? ") { // the name may only pick between fixed texts
		return 0, assemble.Unknown
	}
	for _, p := range e.Paths {
		if source, volatility := p.varies(); source != 0 {
			return source, volatility
		}
	}
	return 0, assemble.Unknown
}

// containers are the names of mere bags of variables.
const containers = "context ctx vars variables env sys system inputs input state runtime app temp deps params view data"

// name is the path's words, without those of the bags around it.
func (p Path) name() []string {
	for len(p) > 1 && among(strings.ToLower(strings.TrimPrefix(p[0], "$")), containers) {
		p = p[1:]
	}
	if len(p) > 1 && (p[0] == "$json" || p[0] == "()") { // n8n's current item
		p = slices.DeleteFunc(slices.Clone(p[1:]), func(field string) bool { return among(field, "item json body") })
	}
	return Words(strings.Join(p, "_"))
}

const people = "user customer caller visitor"

func (p Path) varies() (assemble.Source, assemble.Volatility) {
	if i := slices.Index(p, Each); i >= 0 {
		p = p[:i]
	}
	words := p.name()
	switch {
	case isRandom(words), AnyAmong(words, "id") && madeOf(words, "request trace run correlation execution invocation", "id current"):
		return assemble.Random, assemble.Request
	case madeOf(words, "memory memories", "user agent long short term longterm saved stored private relevant retrieved recalled "+
		"working core persistent list context content text summary block notes str"):
		return assemble.Memory, assemble.Session
	case AnyAmong(words, "id") && madeOf(words, "session thread conversation chat sender", "id current"), slices.Equal(words, []string{"session", "key"}):
		return assemble.Caller, assemble.Session
	case slices.Contains([]string{"message id", "turn count", "current turn", "current step", "current iteration"}, strings.Join(words, " ")):
		return assemble.Caller, assemble.Request
	case AnyAmong(words, "used remaining left") && madeOf(words, "tokens steps turns iterations", "used remaining left context total"):
		return assemble.Caller, assemble.Request
	case madeOf(words, "todos", "current open pending active list"), madeOf(words, "todo", "current list items") && len(words) > 1:
		return assemble.Caller, assemble.Request // the agent rewrites it as it works
	case AnyAmong(words, "user chat") && madeOf(words, "input message query question", "user chat latest last current"):
		return assemble.Caller, assemble.Request
	case AnyAmong(words, people) && madeOf(words, "id name email profile location preferences phone info details", people+" current first last full display"),
		madeOf(words, "username userid", "current"):
		return assemble.Caller, assemble.Session
	}
	return 0, assemble.Unknown
}

func isRandom(words []string) bool {
	return madeOf(words, "uuid4 uuidv4 nonce random", "new generate id int uuid string") || madeOf(words, "uuid", "new generate")
}

const (
	fineWords    = "now utcnow time timestamp datetime clock"
	dayWords     = "date today todays weekday"
	unitWords    = "year month day week"
	clockFillers = "current cur curr local utc iso iso8601 rfc3339 unix epoch str string formatted pretty get the and of s system sys server user"
)

// clock is the precision of the clock that the expression reads, or Unknown.
func (e Expr) clock() assemble.Volatility {
	precision := assemble.Unknown
	for _, p := range e.Paths {
		precision = max(precision, p.clock())
	}
	switch {
	case slices.Contains(e.Calls, "today"):
		precision = assemble.Day
	case AnyAmong(e.Calls, "now utcnow Now"), strings.Contains(e.Text, "new Date()"), strings.Contains(e.Text, "DateTime.local()"),
		slices.Contains(e.Strings, "now") && slices.Contains(e.Calls, "date"):
		precision = assemble.Request
	case strings.Contains(e.Text, "new Date(") || slices.ContainsFunc(e.Paths, func(p Path) bool { return p.String() == "DateTime" }):
		if !strings.Contains(e.Text, "$now") && !strings.Contains(e.Text, "$today") { // a date made from data
			return assemble.Unknown
		}
	}
	if precision == assemble.Request && e.roundsToDay() {
		return assemble.Day
	}
	return precision
}

func (p Path) clock() assemble.Volatility {
	if len(p) == 0 || slices.Contains(p, Each) {
		return assemble.Unknown
	}
	words := p.name()
	sure := AnyAmong(words, "now utcnow current today todays")
	switch {
	case among(p[0], "$now now Now") && len(p) > 1 && AnyAmong(Words(p[1]), "zone offset tzinfo timezone"):
	case among(p[0], "$now now Now"):
		return assemble.Request
	case p[0] == "$today":
		return assemble.Day
	case !sure && (p[0] == "$json" || p[0] == "()"):
	case madeOf(words, fineWords, clockFillers+" "+dayWords+" "+unitWords) && !madeOf(words, "date", "now "+clockFillers):
		return assemble.Request
	case madeOf(words, dayWords, "now "+clockFillers+" "+unitWords), sure && madeOf(words, "day", clockFillers+" "+unitWords):
		return assemble.Day
	}
	return assemble.Unknown
}

// roundsToDay reports whether the expression keeps only the date of its clock.
func (e Expr) roundsToDay() bool {
	members := slices.Clone(e.Calls)
	for _, p := range e.Paths {
		if len(p) > 1 && (p[0] == "()" || among(p[0], "$now now Now")) {
			members = append(members, p[1:]...)
		}
	}
	isFormatted := AnyAmong(members, "format Format toFormat date dateformat formatDate")
	for _, s := range e.Strings {
		switch {
		case strings.Contains(s, "%"):
			return !hasDirective(s, "HIMSfTXcsRrp")
		case isFormatted && (strings.Contains(s, "2006") || strings.Contains(s, "04")): // Go's reference time
			return !strings.Contains(s, "15") && !strings.Contains(s, "04") && !strings.Contains(s, "3")
		case isFormatted && s != "now" && !strings.Contains(s, "/"), isFormatted && strings.ContainsAny(s, "yY") && !strings.Contains(s, "_"):
			return !strings.ContainsAny(s, "hHmsStTfFxX")
		}
	}
	compact := strings.ReplaceAll(e.Text, " ", "")
	switch {
	case slices.Contains(members, "toLocaleString") && !strings.Contains(compact, "Date()"): // Luxon's default is the date
		return !strings.Contains(compact, "TIME_") && !strings.Contains(compact, "hour")
	case AnyAmong(members, "startOf endOf"):
		return AnyAmong(e.Strings, "day week month year")
	case slices.Contains(members, "split") && strings.HasSuffix(compact, "[0]"):
		return true
	}
	return strings.Contains(compact, "(0,10)") || strings.Contains(compact, "[:10]") || strings.Contains(compact, "DateOnly") ||
		AnyAmong(members, "date toISODate toDateString toLocaleDateString year month day weekday weekdayLong weekdayShort "+
			"monthLong monthShort weekNumber getFullYear getMonth getDate getDay Year Month Day Weekday")
}

// hasDirective reports whether a strftime format has one of the directives.
func hasDirective(format, letters string) bool {
	for _, directive := range strings.Split(format, "%")[1:] {
		if directive = strings.TrimLeft(directive, "-_#"); directive != "" && strings.IndexByte(letters, directive[0]) >= 0 {
			return true
		}
	}
	return false
}
