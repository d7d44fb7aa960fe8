// Package report writes results for people and for programs.
package report

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
)

// A Check is the report of one check.
type Check struct {
	Result *engine.Result
	// Files and Agents count what was checked.
	Files, Agents int
}

// Problems leaves out syntax errors in code, which are the compiler's to report.
func (c *Check) Problems() []facts.Problem {
	return slices.DeleteFunc(slices.Clone(c.Result.Problems), func(p facts.Problem) bool { return p.Quiet })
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

func (c *Check) locate(span assemble.Span) location {
	at := location{span.Path, 1, 1, 1, 1}
	if file := c.Result.File(span.Path); file != nil {
		at.Line, at.Column = file.Lines().Position(span.Start)
		at.EndLine, at.EndColumn = file.Lines().Position(span.End)
	}
	return at
}
