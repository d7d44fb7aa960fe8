package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// collectLess puts off the first garbage collection until the heap is about 128 MB,
// which most passes never reach. After it the heap grows at the usual pace.
func collectLess(*cobra.Command, []string) {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(3200) // of the smallest heap, 4 MB
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
