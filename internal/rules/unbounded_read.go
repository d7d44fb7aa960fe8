package rules

import (
	"cmp"
	"fmt"

	"github.com/ctxls/ctxls/internal/facts"
)

func unboundedRead(p *pass) {
	wholeFileOrders(p)
	for i := range p.set.Reads {
		read := &p.set.Reads[i]
		if severity, fault, advice := judgeRead(p, read); severity != 0 {
			p.report(Finding{
				Span:     read.Span,
				Severity: severity,
				Message:  sentences(fault, cmp.Or(read.Advice, advice)),
				Related:  read.Steps,
				Fixes:    p.fixes(facts.Bound, read.Span),
			})
		}
	}
}

// judgeRead gives a severity of zero to a read that does no harm.
func judgeRead(p *pass, read *facts.Read) (severity Severity, fault, advice string) {
	what := subject(read.What, "this read")
	switch {
	case read.Kind == facts.RaisedLimit && read.Limit == 0:
		return Warning, what + " removes the cap on what one call can add to the context", "remove the setting"
	case read.Kind == facts.RaisedLimit && read.Limit > read.Default:
		return Info, fmt.Sprintf("%s raises the cap on one call from %s to %s, and every later turn resends what was read",
			what, number(read.Default), number(read.Limit)), "keep the default, and read large files in ranges"
	case read.Kind == facts.RaisedLimit:
		return 0, "", ""
	case read.File != nil:
		return judgeKnownFile(p, read)
	case read.Kind == facts.ToolRead:
		tool := "a tool"
		if read.By != "" {
			tool = code(read.By)
		}
		return Warning, fmt.Sprintf("%s lets %s return a whole file with no cap, and every later turn resends it", what, tool),
			"take an offset and a limit, with a default of about 200 lines"
	case read.Kind == facts.HookRead:
		return Warning, what + " prints a whole file into the context, however large it grows", "cap it with `head` or `tail`"
	}
	return 0, "", ""
}

func judgeKnownFile(p *pass, read *facts.Read) (severity Severity, fault, advice string) {
	budget := p.env.Config.Budgets.Import
	if len(read.File.Text) <= budget { // a token is at least one byte
		return 0, "", ""
	}
	size := p.count(p.counterFor(read.Path), read.File.Text)
	if size <= budget {
		return 0, "", ""
	}
	return Warning, fmt.Sprintf("%s loads %s into the context, over the budget of %s for one file", subject(read.What, "this"), about(size), number(budget)),
		"name the file instead, so that the agent searches it when needed"
}
