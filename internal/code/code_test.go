package code_test

import (
	"os"
	"testing"

	"github.com/ctxls/ctxls/internal/code"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// BenchmarkProject reads the project at CTXLS_BENCH_ROOT from cold.
func BenchmarkProject(b *testing.B) {
	root := os.Getenv("CTXLS_BENCH_ROOT")
	if root == "" {
		b.Skip("CTXLS_BENCH_ROOT is not set")
	}
	for b.Loop() {
		code.Read(workspace.Open(root, workspace.Options{}).View(), facts.Options{Config: config.Default()})
	}
}
