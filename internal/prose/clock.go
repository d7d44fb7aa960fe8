package prose

import (
	"slices"
	"strings"
)

var (
	// The words ahead of it show that the author expects a value. A placeholder that
	// is only mentioned, or that belongs to a form to fill in, has none of them.
	announcesClock = pattern(`(?:\btoday(?:['’]s\s+date)?|\bcurrent\s+(?:date|time|date\s*(?:and|&|/)?\s*time|timestamp|year)|\bthe\s+time(?:\s+now)?)` +
		`[*_]*(?:\s+is:?|:)[*_\s]*$|(?:今天(?:的?日期)?|现在(?:的?时间)?|当前的?(?:时间|日期))(?:是|为|：|:)+\s*$`)
	placeholder = pattern("^(?:\\{\\{[^{}\n]*\\}\\}|\\$?\\{[^{}\n]*\\}|\\$\\([^()\n]*\\)|\\$\\w+)")
	namesClock  = pattern(`date|time|now|today|year`)

	timestamp   = pattern(`\b20\d\d[-/]\d\d[-/]\d\d(?:T|,? +(?:at +)?)\d\d?:\d\d(?::\d\d)?`)
	labelsStamp = pattern(`generated|updated|refreshed|synced|as of|context|timestamp|生成|更新`)
	isGenerated = pattern(`\b(?:auto-?)?generated\b|auto-?updated|do not edit|<!--.*\b(?:begin|start)\b|<[\w-]+-context>|自动生成|生成(?:于|时间)`)
)

// ClockPlaceholders finds placeholders that plainly stand for the present date or time.
func ClockPlaceholders(s string) []Range {
	var starts []int
	check := func(at int) {
		// Most braces are code, and are turned away without a pattern.
		before := strings.TrimRight(s[max(at-16, 0):at], " *_")
		if at > 0 && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "is") || before != "" && before[len(before)-1] >= 0x80) {
			near := strings.ToLower(s[max(at-40, 0):at])
			if slices.ContainsFunc([]string{"today", "current", "time", "今天", "现在", "当前"}, func(w string) bool { return strings.Contains(near, w) }) {
				starts = append(starts, at)
			}
		}
	}
	eachByte(s, '{', check)
	eachByte(s, '$', check)
	slices.Sort(starts)

	var found []Range
	around := outline{text: s}
	for _, at := range starts {
		line := lineAround(s, at)
		before, slot := s[line.Start:at], placeholder().FindString(s[at:line.End])
		if !namesClock().MatchString(slot) || !announcesClock().MatchString(before) || insideQuotes(before) {
			continue
		}
		if around.advance(at); around.fence == "" {
			found = append(found, Range{at, at + len(slot)})
		}
	}
	return found
}

// GeneratedStamps finds the times of day that a generator wrote at the head of its
// output. A date that a person keeps up to date is not one.
func GeneratedStamps(s string) []Range {
	var found []Range
	around := outline{text: s}
	done := 0
	eachByte(s, ':', func(at int) {
		if at < max(done, 1) || at+1 == len(s) || !isDigit(s[at-1]) || !isDigit(s[at+1]) {
			return
		}
		line := lineAround(s, at)
		done = line.End
		stamp := timestamp().FindStringIndex(s[line.Start:line.End])
		if stamp == nil {
			return
		}
		start := line.Start + stamp[0]
		before := s[line.Start:start]
		if !labelsStamp().MatchString(before) || insideQuotes(before) || !isGenerated().MatchString(s[max(start-reach/2, 0):line.End]) {
			return
		}
		if around.advance(start); around.fence == "" {
			found = append(found, Range{start, line.Start + stamp[1]})
		}
	})
	return found
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
