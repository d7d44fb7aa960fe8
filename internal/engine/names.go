package engine

import (
	"slices"
	"strconv"

	"github.com/ctxls/ctxls/assemble"
)

// nameUniquely tells agents of one name apart by their files, as "name@path",
// and then by their order, as "name#2". No name holds a line number, so that
// names outlast edits. It renames copies, since agents are shared between passes.
func nameUniquely(agents []*assemble.Agent) {
	first := make(map[string]int, len(agents))
	namesakes := map[int][]int{} // by the index of the first
	for i, a := range agents {
		if j, taken := first[a.Name]; taken {
			namesakes[j] = append(namesakes[j], i)
		} else {
			first[a.Name] = i
		}
	}
	for j, others := range namesakes {
		inSeveralFiles := slices.ContainsFunc(others, func(i int) bool { return agents[i].Span.Path != agents[j].Span.Path })
		uses := map[string]int{}
		for _, i := range append([]int{j}, others...) {
			renamed := *agents[i]
			if inSeveralFiles && renamed.Span.Path != "" {
				renamed.Name += "@" + renamed.Span.Path
			}
			if uses[renamed.Name]++; uses[renamed.Name] > 1 {
				renamed.Name += "#" + strconv.Itoa(uses[renamed.Name])
			}
			agents[i] = &renamed
		}
	}
}
