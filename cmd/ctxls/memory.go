package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/spf13/cobra"
)

// collectLess suits a command that makes one pass. Most end before any collection.
func collectLess(*cobra.Command, []string) {
	paceCollector(func(live int) int { return max(128<<20, 2*live) })
}

// collectSteadily suits a server. A small heap is not collected every few
// keystrokes, and a large one stays close to what it uses.
func collectSteadily(*cobra.Command, []string) {
	paceCollector(func(live int) int { return max(24<<20, min(5*live/2, 68<<20), 3*live/2) })
}

// paceCollector lets the heap grow between garbage collections to a goal that
// depends on the live bytes. Go has a setting only for a fixed percentage.
func paceCollector(goal func(liveBytes int) int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20 // which Go scales by the percentage too
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(liveBytes int)
	adjust = func(liveBytes int) {
		debug.SetGCPercent(100 * (goal(liveBytes) - liveBytes) / max(liveBytes, smallestHeap))
		runtime.AddCleanup(new(*int), func(struct{}) { // runs after the next collection
			metrics.Read(live)
			adjust(int(live[0].Value.Uint64()))
		}, struct{}{})
	}
	adjust(0)
}
