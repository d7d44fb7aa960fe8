package rules

import (
	"testing"

	"github.com/ctxls/ctxls/internal/facts"
)

func TestLostContext(t *testing.T) {
	for kind, want := range map[facts.LossKind]string{facts.Cut: "warning", facts.AlwaysLoaded: "info"} {
		loss := facts.Loss{Origin: origin("a.md"), Kind: kind, Detail: "a.md is not read as meant", Advice: "change it"}
		expect(t, want, findings("lost-context", &facts.Set{Losses: []facts.Loss{loss}}), want+": a.md is not read as meant. Change it.")
	}
}
