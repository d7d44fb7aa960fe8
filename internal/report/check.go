// Package report writes results for people and for programs.
package report

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/display"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
)

// A Check is the report of one check.
type Check struct {
	Result *engine.Result
	// Files and Agents count what was checked, and Fixed the fixes written.
	Files, Agents, Fixed int
	Paths                Paths
	Version              string
}

// Problems leaves out syntax errors in code, which are the compiler's to report.
func Problems(r *engine.Result) []facts.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p facts.Problem) bool { return p.Quiet })
}

// A location is a span in lines and characters, counted from 1. Its end is just
// past the last character.
type location struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

func locate(r *engine.Result, span assemble.Span) location {
	at := location{span.Path, 1, 1, 1, 1}
	if file := r.File(span.Path); file != nil {
		at.Line, at.Column = file.Lines().Position(span.Start)
		at.EndLine, at.EndColumn = file.Lines().Position(span.End)
	}
	return at
}

// NoAgent says what ctxls looks for, to someone whose project gave nothing.
func NoAgent(where string) string {
	return "No agent found in " + display.Line(where) + `. ctxls looks for:
  - files for coding agents, such as AGENTS.md, CLAUDE.md, GEMINI.md, .cursor/rules and .github/copilot-instructions.md
  - YAML, JSON or TOML with a prompt key, such as system_prompt or instructions, beside a model or tools
  - Python, TypeScript, JavaScript or Go that builds a system prompt or a tool list
Tests, fixtures, vendored and git-ignored files are skipped unless you name them.
`
}
