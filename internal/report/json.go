package report

import (
	"encoding/json"
	"io"
)

// WriteJSON writes a value as every command does.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

type jsonCheck struct {
	Files    int           `json:"files"`
	Agents   int           `json:"agents"`
	Fixed    int           `json:"fixed,omitempty"`
	Findings []jsonFinding `json:"findings"`
	Problems []jsonNote    `json:"problems"`
}

type jsonFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	jsonNote
	Related []jsonNote `json:"related"`
	Fixes   []jsonFix  `json:"fixes"`
}

type jsonNote struct {
	location
	Message string `json:"message"`
}

type jsonFix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`
}

// JSON writes the report as one object.
func (c *Check) JSON(w io.Writer) error {
	out := jsonCheck{Files: c.Files, Agents: c.Agents, Fixed: c.Fixed, Findings: []jsonFinding{}, Problems: []jsonNote{}}
	for _, f := range c.Result.Findings {
		finding := jsonFinding{f.Rule, f.Severity.String(), jsonNote{locate(c.Result, f.Span), f.Message}, []jsonNote{}, []jsonFix{}}
		for _, step := range f.Related {
			finding.Related = append(finding.Related, jsonNote{locate(c.Result, step.Span), step.Note})
		}
		for _, fix := range f.Fixes {
			finding.Fixes = append(finding.Fixes, jsonFix{fix.Title, fix.Safe})
		}
		out.Findings = append(out.Findings, finding)
	}
	for _, p := range Problems(c.Result) {
		out.Problems = append(out.Problems, jsonNote{locate(c.Result, p.Span), p.Message})
	}
	return WriteJSON(w, out)
}
