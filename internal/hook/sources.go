package hook

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/secret"
)

// varying is output that changes. Only the first run of a hook is in the prefix,
// so none of it changes more often than once a session.
func (sh *shell) varying(at syntax.Node, source assemble.Source, v assemble.Volatility, fix *facts.Fix) value {
	return value{unknown, flows{{span: sh.script.spanOf(at), what: secret.Hide(sh.script.source(at)), cause: causeOf(source, v), fix: fix}}}
}

func causeOf(source assemble.Source, v assemble.Volatility) *assemble.Cause {
	cause := &assemble.Cause{Source: source, Volatility: v, Advice: "leave it out, and let the agent look it up when it needs to"}
	if source == assemble.Clock && v > assemble.Day {
		cause.Advice = "print only the day, or leave it out"
	}
	return cause
}

func (sh *shell) date(c call) value {
	if c.has("-d", "--date", "-r", "-j", "-f", unknown, "+"+unknown) { // formats some other time
		return value{text: unknown}
	}
	if !showsTime(c) {
		return sh.varying(c.node, assemble.Clock, assemble.Day, nil)
	}
	with := "date +%F"
	if c.has("-u", "--utc") {
		with = "date -u +%F"
	}
	fix := sh.script.replace("Round the clock to the day", c.node.Args[0].Pos(), c.node.End(), with)
	return sh.varying(c.node, assemble.Clock, assemble.Session, fix)
}

func showsTime(date call) bool {
	for _, arg := range date.args {
		if slices.Contains([]string{"-I", "-Idate", "--iso-8601", "--iso-8601=date", "--rfc-3339=date"}, arg.text) {
			return false
		}
		if format, ok := strings.CutPrefix(arg.text, "+"); ok {
			return slices.ContainsFunc(strings.Split(format, "%")[1:], func(field string) bool {
				return strings.IndexAny(strings.TrimLeft(field, "-_^0123456789"), "cHIklMNrRsSTX") == 0
			})
		}
	}
	return true
}

func (sh *shell) git(c call) value {
	for len(c.args) > 1 && (c.args[0].text == "-C" || c.args[0].text == "-c") {
		c.args = c.args[2:]
	}
	operands := c.operands()
	if len(operands) == 0 || c.has("--quiet") {
		return value{text: unknown}
	}
	switch verb := operands[0].text; {
	case c.has("--show-toplevel"):
		return value{text: projectDir}
	case verb == "branch" || (verb == "symbolic-ref" || c.has("--abbrev-ref")) && c.has("HEAD"):
		return sh.varying(c.node, assemble.Environment, assemble.Machine, nil)
	case slices.Contains([]string{"status", "diff", "log"}, verb) || verb == "rev-parse" && c.has("HEAD"):
		return sh.varying(c.node, assemble.Environment, assemble.Session, nil)
	}
	return value{text: unknown}
}
