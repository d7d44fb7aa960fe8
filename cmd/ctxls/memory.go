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

// collectSteadily suits a server. A large heap grows by only half between
// collections. The ballast, which the caller keeps alive, spares a small heap a
// collection every few keystrokes; it is never touched, so it takes no memory.
func collectSteadily() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 16<<20)
}
