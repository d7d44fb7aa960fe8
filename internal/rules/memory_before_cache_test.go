package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestMemoryBeforeCache(t *testing.T) {
	recall := hole(cause("recall", assemble.Memory, assemble.Session))
	wrapper := assemble.Part{Form: assemble.Opaque, Size: 5000}
	memory := segment(assemble.KindMemory, recall, wrapper)
	prompt := system(words(2000))
	remember, cache := layer("memory", assemble.AddsMemory), layer("caching", assemble.PlacesMarkers)
	agentCases{
		{"the marker is after it", on(claude, prompt, marked(memory)), "recall warning: Memory from `recall` shares a cache entry"},
		{"the marker is ahead of it", on(claude, marked(prompt), marked(memory)), ""},
		{"its wrapper is a segment", on(claude, marked(prompt), segment(assemble.KindMemory, recall), marked(segment(assemble.KindMemory, wrapper))), ""},
		{"one string", on("", system(words(20), recall)), "recall warning"},
		{"a block ahead", on(claude, marked(system(recall)), marked(prompt)), "comes ahead of static text"},
		{"ahead of a marked unknown", on(claude, system(recall), marked(system(hole()))), "comes ahead of static text"},
		{"ahead of an unknown", on(claude, system(recall), system(hole())), ""},
		{"no static text", on(claude, marked(memory)), ""},
		{"last, with no markers", on(gpt, system(words(2000), recall, words(2))), ""},
		{"first, with no markers", on(gpt, system(recall, words(2000))), "recall warning"},
		{"an instruction file", on(claude, prompt, marked(segment(assemble.KindMemory, words(100)))), ""},
		{"stack and blocks", on(claude, prompt, marked(memory)).stack(remember, cache), "memory warning: `memory` runs ahead of `caching`"},
		{"stack alone", on("").stack(remember, cache), "memory warning"},
		{"stack in order", on("").stack(cache, remember), ""},
		{"stack, marked by hand", on(claude, marked(prompt), memory).stack(remember, cache), ""},
		{"stack, with no markers", on(gpt, prompt, memory).stack(remember, cache), ""},
	}.run(t, "memory-before-cache")
}
