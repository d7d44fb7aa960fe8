//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A series is the repeats of one measurement. Only whole processes have cpu and peak.
type series struct {
	wall, cpu []time.Duration
	peak      int64 // bytes
}

// A target is the most that a percentile may take. The zero target is none.
type target struct {
	percent int
	ms      float64
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)*percent+99)/100-1]
}

func milliseconds(times []time.Duration, percent int) string {
	if len(times) == 0 {
		return ""
	}
	ms, decimals := percentile(times, percent).Seconds()*1000, 0
	switch {
	case ms < 2:
		decimals = 2
	case ms < 20:
		decimals = 1
	}
	return fmt.Sprintf("%.*f ms", decimals, ms)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}

func verdict(goal string, met bool) string {
	if met {
		return goal + ": met"
	}
	return goal + ": **missed**"
}

// report prints a row. If agnix was measured, ctxls must also take at most half its time.
func report(work string, ours, agnix series, goal target, more ...string) {
	var verdicts []string
	if goal.percent != 0 {
		met := percentile(ours.wall, goal.percent).Seconds()*1000 <= goal.ms
		verdicts = append(verdicts, verdict(fmt.Sprintf("p%d %g ms", goal.percent, goal.ms), met))
	}
	if len(agnix.wall) > 0 {
		verdicts = append(verdicts, verdict("half of agnix", 2*percentile(ours.wall, 50) <= percentile(agnix.wall, 50)))
	}
	p95 := ""
	if len(ours.wall) >= 20 {
		p95 = milliseconds(ours.wall, 95)
	}
	printRow(work, milliseconds(ours.wall, 50), p95, milliseconds(ours.cpu, 50), megabytes(ours.peak),
		milliseconds(agnix.wall, 50), strings.Join(append(verdicts, more...), "; "))
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }
