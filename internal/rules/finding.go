// Package rules judges facts. Each rule is one file here and one page in docs/rules.
package rules

import (
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
)

// Severity follows cost, from least to most.
type Severity uint8

// The severities.
const (
	Hint    Severity = iota + 1 // advice
	Info                        // the cache is lost per day or per machine, or a budget is passed
	Warning                     // the cache is lost per request or session, or context is lost or unbounded
	Error                       // the provider will reject the request
)

func (s Severity) String() string { return config.Levels[s] }

// ParseSeverity returns the severity of that name, and zero for "off" or any other.
func ParseSeverity(name string) Severity { return Severity(max(slices.Index(config.Levels, name), 0)) }

// A Finding is one fault at one place.
type Finding struct {
	assemble.Span
	Rule     string
	Severity Severity
	Message  string
	// Related is the path from the source to the sink.
	Related []assemble.Step
	Fixes   []facts.Fix

	// source tells apart causes that share a path.
	source assemble.Source
}

// Spans are the finding's own span and then those of its path.
func (f *Finding) Spans() []assemble.Span {
	spans := append(make([]assemble.Span, 0, 1+len(f.Related)), f.Span)
	for _, step := range f.Related {
		spans = append(spans, step.Span)
	}
	return spans
}
