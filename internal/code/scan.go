package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/config"
)

// mayHaveSink is the byte scan that spares most files from being parsed. Each
// word lacks its first letter, so that either case matches.
func mayHaveSink(text string, own []config.Sink) bool {
	followedBy := func(word string, endings ...string) bool {
		for rest := text; ; {
			_, after, found := strings.Cut(rest, word)
			if !found {
				return false
			}
			rest = after
			after = strings.TrimLeft(after[:min(len(after), 16)], " _")
			for _, ending := range endings {
				if len(after) >= len(ending) && strings.EqualFold(after[:len(ending)], ending) {
					return true
				}
			}
		}
	}
	hasTool := strings.Contains(text, "ool") && (strings.Contains(text, "tool") || strings.Contains(text, "Tool")) || strings.Contains(text, "inputSchema")
	return followedBy("ystem", "prompt", "mess", "msg", "instr", "block", "content", "text", `"`, "'", "=", ":", ",") ||
		followedBy("YSTEM", "prompt", "mess", "instr", ",") ||
		followedBy("nstruction", "=", ":", "s=", "s:", "s,", `s"`) ||
		followedBy("gent(", "") && followedBy("model", "=", ":") || followedBy("eep_agent(", "") || followedBy("reate_agent(", "") ||
		strings.Contains(text, "ys_prompt") || strings.Contains(text, "ysPrompt") || strings.Contains(text, `"developer"`) ||
		strings.Contains(text, "input_schema") || strings.Contains(text, "backstory") || strings.Contains(text, "dynamic_prompt") ||
		hasTool && (followedBy("ools", "=", ":", ",", `"`, "'", "(", ")", "}", "req") || followedBy("equired", "=", `"]`, ":", `":`) ||
			followedBy("ool", "def", "schema", "spec") || mayReadFile(text)) ||
		slices.ContainsFunc(own, func(s config.Sink) bool { return strings.Contains(text, lastPart(s.Call)) })
}

func mayReadFile(text string) bool {
	return slices.ContainsFunc([]string{"read_", "eadFile", "eadText", "eadAll", ".read(", "readlines", "open(", ".text()"},
		func(word string) bool { return strings.Contains(text, word) })
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
