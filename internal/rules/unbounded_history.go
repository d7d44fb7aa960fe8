package rules

import (
	"fmt"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

// latestTrigger is the share of the window, in percent, past which one more tool
// result can overflow it before a summary is made.
const latestTrigger = 95

func unboundedHistory(p *pass) {
	for _, x := range p.prefixes {
		window := x.model.ContextWindow
		for _, layer := range x.Stack {
			var message string
			switch {
			case layer.Job == assemble.Summarizes && window > 0 && layer.Trigger > window/100*latestTrigger:
				message = sentences(
					fmt.Sprintf("%s waits for %s tokens, but %s takes %s, so a long conversation fails before it is summarised",
						code(layer.Name), number(layer.Trigger), x.model.ID, number(window)),
					"set the trigger to about "+number(window/100*85))
			case layer.Job == assemble.DropsHistory && x.layer(assemble.Summarizes) < 0:
				message = sentences(code(layer.Name)+" drops old messages and keeps nothing of them, and each drop rewrites the cached conversation",
					"summarise them instead")
			default:
				continue
			}
			p.report(Finding{Span: layer.Span, Severity: Warning, Message: message, Fixes: p.fixes(facts.Summarize, layer.Span)})
		}
	}
}
