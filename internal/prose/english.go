package prose

import (
	"bytes"
	"strings"
)

// nearBytes is how far from "file" the other words of an order can be.
const nearBytes = 56

// mayOrder is the cheap test on the lower-case text around "file".
func mayOrder(near []byte) bool {
	holds := func(words ...string) bool {
		for _, word := range words {
			if bytes.Contains(near, []byte(word)) {
				return true
			}
		}
		return false
	}
	return holds("read", "view ", "load ", "open ", "cat ", "cat`") && holds("entire", "whole", "full", "complete", " end", "to-end", "bottom", "finish", "partial", "offset")
}

const (
	verbs  = "(?:`cat`|" + `\b(?:re-?read|read(?:ing)?|view|load|open|cat))(?:\s+(?:in|through|and\s+understand))?`
	gap    = `[\s*_]+`
	extent = `(?:entire|whole|full|complete)`
	// Any other word ahead of "file", as in "the plan file", picks out one document.
	kinds       = `(?:(?:source|code|relevant|related|affected|target|existing)` + gap + `)*`
	determiners = `(?:(?:all(?:\s+of)?\s+the|the|an?|each|every|any|all)` + gap + `)?`
	files       = `files?\b`
)

var (
	readsWhole = pattern(verbs + gap + `(?:` +
		determiners + extent + gap + `(?:(?:contents?|text)\s+of\s+` + determiners + `)?` + kinds + files + `(?:\s+contents?\b)?|` +
		determiners + kinds + files + `(?:\s+(?:that\s+)?you\s+\w+(?:\s+to\s+\w+)?)?` + gap +
		`(?:in\s+full|in\s+(?:its|their)\s+entirety|completely|fully|entirely|whole|(?:from\s+)?(?:end\W+to\W+end|top\W+to\W+bottom|start\W+to\W+(?:finish|end)|beginning\W+to\W+end))\b)`)
	forbidsRanges = pattern(`\b(?:never|do\s+not|don['’]t)` + gap + `(?:read\s+(?:partial\s+files|(?:a\s+)?files?\s+partially)|` +
		"(?:use|pass|set)\\s+(?:the\\s+|an?\\s+)?`?(?:offset|limit)`?(?:\\s*(?:/|or|and)\\s*`?(?:offset|limit)`?)(?:\\s+parameters)?\\s+when\\s+reading\\s+(?:a\\s+)?files?)")

	// commands matches the words ahead of a verb that make it an order.
	commands = pattern(`(?:^|[,:;—–(]|\s-\s|\b(?:and|but|then|always|must|should|please|first|prefer|instead)|` +
		`\b(?:need|have|sure|remember|recommended|required|best|better|prefer)\s+to|\b(?:ensure|sure)\s+(?:that\s+)?you)[^\pL]*$`)
	negates = pattern(`\b(?:not|never|no|avoid\w*|without|rather\s+than|instead\s+of|stop|cannot|rarely|bad|wrong)\b|n['’]t\b|❌|🚫|✗`)
	limits  = pattern(`\b(?:only|if|unless|small(?:er)?|short(?:er)?|tiny|under|fewer|less\s+than|up\s+to|last\s+resort|otherwise|may|can|` +
		`(?:as|when|where)\s+(?:\w+\s+)?(?:needed|necessary|required))\b|[<≤]\s*\d`)
	isGeneral = pattern(`\b(?:files|(?:each|every|any|an?)\s+(?:[\w*]+\s+)?file|(?:each|every)\s+time|always|source\s+file|recommended|` +
		`(?:before|prior\s+to)\s+(?:you\s+)?(?:\w+\s+){0,2}(?:edit|modif|chang|patch|touch)\w*)\b`)
	// endsObject matches what may follow "file" if that is the end of the noun.
	endsObject = pattern(`^[*_]*(?:\s*$|\s*[^\s\w'’/-]|\s+-|\s+(?:before|prior|first|when|whenever|to|and|so|for|with|using|by|in|into|at|on|rather|instead|not|you|that|every|each|as|even|regardless)\b)`)
	// goesOn finds where the sentence turns to when to read, or to what else to do.
	goesOn = pattern(`,?\s+(?:before|prior\s+to|and|then)\s`)
	// insists matches words that still ask for all of the file.
	insists = pattern(`\b(?:entire\w*|whole|full\w*|complete\w*|parts?|partial\w*|lines?|offset|limit|skim\w*|even|regardless|grep|search\w*)\b`)
)

func englishOrder(s string, sentence Range) (Order, bool) {
	words := s[sentence.Start:sentence.End]
	if at := forbidsRanges().FindStringIndex(words); at != nil && !namesFileBefore(s, sentence) {
		return Order{Range: Range{sentence.Start + at[0], sentence.Start + at[1]}}, true
	}
	at := readsWhole().FindStringIndex(words)
	if at == nil {
		return Order{}, false
	}
	before, phrase, after := words[:at[0]], words[at[0]:at[1]], words[at[1]:]
	if but := strings.LastIndex(before, " but "); but >= 0 { // what comes ahead of it qualifies nothing
		before, words = before[but:], words[but:]
	}
	gerund := strings.HasPrefix(strings.ToLower(phrase), "reading")
	if !commands().MatchString(before) || gerund && !strings.Contains(strings.ToLower(before), "prefer") || !endsObject().MatchString(after) ||
		negates().MatchString(before) || limits().MatchString(strings.ReplaceAll(strings.Join(strings.Fields(words), " "), "even if", "")) ||
		!isGeneral().MatchString(words) || namesFileBefore(s, sentence) {
		return Order{}, false
	}
	order := Order{Range: Range{sentence.Start + at[0], sentence.Start + at[1]}}
	if gerund {
		return order, true
	}
	// What follows, such as "rather than parts of it", would contradict the new words.
	order.Rewrite = Range{order.Start, order.End + contradiction(after)}
	order.Bounded = "search the file first and read only the lines you need (about 200 at a time)"
	if strings.Contains(strings.ToLower(phrase), "files") {
		order.Bounded = strings.Replace(order.Bounded, "the file", "files", 1)
	}
	if phrase[0] <= 'Z' {
		order.Bounded = "S" + order.Bounded[1:]
	}
	return order, true
}

// contradiction is how much of what follows an order has to go with it. A last
// clause that says when, or gives another order, stays.
func contradiction(after string) int {
	for _, at := range goesOn().FindAllStringIndex(after, -1) {
		if rest := after[at[0]:]; !insists().MatchString(rest) && strings.Count(rest, "(") == strings.Count(rest, ")") {
			return at[0]
		}
	}
	return len(after)
}
