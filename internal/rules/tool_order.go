package rules

import (
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func toolOrder(p *pass) {
	for _, x := range p.prefixes {
		for at := range x.sites() {
			if !at.Source.IsOrder() || !x.spoils(at) {
				continue
			}
			fault := fmt.Sprintf("%s %s, so %s can change %s",
				subject(at.What, "this list"), disorder(at.Source), x.place(at.Position), howOften(at.Volatility))
			p.report(x.spoiled(at, fault, "sort it by name", p.fixes(facts.Sort, at.Span)))
		}
	}
}

func disorder(source assemble.Source) string {
	switch source {
	case assemble.DirectoryOrder:
		return "comes in directory order"
	case assemble.ServerOrder:
		return "comes in the MCP server's order"
	case assemble.CompletionOrder:
		return "comes in the order that tasks finish"
	default:
		return "has no fixed order"
	}
}
