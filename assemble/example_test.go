package assemble_test

import (
	"fmt"
	"strings"

	"github.com/ctxls/ctxls/assemble"
)

// words stands in for a tokenizer.
type words struct{}

func (words) Count(text string) int { return len(strings.Fields(text)) }
func (words) Estimate(size int) int { return size / 5 }

func system(name, text string) assemble.Segment {
	return assemble.Segment{Kind: assemble.KindSystem, Name: name, Role: "system", Parts: []assemble.Part{{Text: text}}}
}

// A clock at the end of the prompt spares the text ahead of it only if the
// provider needs no marker there.
func ExampleAgent_Measure() {
	clock := system("clock", "It is ")
	clock.Parts = append(clock.Parts, assemble.Part{
		Form:   assemble.Hole,
		Text:   "now()",
		Causes: []*assemble.Cause{{Source: assemble.Clock, Volatility: assemble.Request, What: "now()"}},
	})
	clock.Breakpoint = &assemble.Breakpoint{}
	agent := assemble.Agent{Segments: []assemble.Segment{system("base", "You answer questions about billing."), clock}}

	for _, needsMarkers := range []bool{false, true} {
		m := agent.Measure(words{}, needsMarkers)
		fmt.Printf("%d of %d reused; %s changes per %s\n", m.Reusable, m.Tokens, m.Cause.What, m.Cause.Volatility)
	}
	// Output:
	// 7 of 7 reused; now() changes per request
	// 0 of 7 reused; now() changes per request
}

func ExampleCompare() {
	base := system("base", "You answer questions about billing.")
	base.Breakpoint = &assemble.Breakpoint{}
	before := &assemble.Agent{Segments: []assemble.Segment{base, system("tone", "Be brief.")}}
	after := &assemble.Agent{Segments: []assemble.Segment{base, system("tone", "Be kind.")}}

	d := assemble.Compare(before, after, words{}, true)
	fmt.Printf("%s changed; %d of %d tokens are invalidated\n", d.First().Name, d.Invalidated, d.OldTokens)
	fmt.Print(d.Unified())
	// Output:
	// tone changed; 2 of 7 tokens are invalidated
	// @@ -2,4 +2,4 @@
	//  You answer questions about billing.
	//  ⟦cache marker⟧
	//  ⟦tone, new system block⟧
	// -Be brief.
	// +Be kind.
}
