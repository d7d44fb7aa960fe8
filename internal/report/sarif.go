package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/engine"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
)

// An object is a JSON object. SARIF nests too deeply for a struct at each level
// to be any clearer.
type object map[string]any

var sarifLevels = [...]string{rules.Hint: "note", rules.Info: "note", rules.Warning: "warning", rules.Error: "error"}

// SARIF writes the report in SARIF 2.1.0.
func (c *Check) SARIF(w io.Writer) error {
	var descriptors []object
	for _, rule := range rules.All() {
		descriptors = append(descriptors, object{
			"id":               rule.Name,
			"shortDescription": object{"text": rule.Summary},
			"help":             object{"text": "Run: ctxls explain " + rule.Name, "markdown": rule.Page()},
		})
	}
	results, seen := []object{}, map[string]int{}
	for i := range c.Result.Findings {
		f := &c.Result.Findings[i]
		result := c.sarifResult(f)
		sum := c.fingerprint(f)
		seen[sum]++
		result["partialFingerprints"] = object{"ctxls/v1": fmt.Sprintf("%s:%d", sum, seen[sum])}
		results = append(results, result)
	}
	notifications := []object{}
	for _, p := range Problems(c.Result) {
		notification := object{"level": "error", "message": sarifMessage(p.Message)}
		if p.Path != "" {
			notification["locations"] = []object{c.sarifLocation(p.Span)}
		}
		notifications = append(notifications, notification)
	}
	return WriteJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "ctxls", "version": c.Version, "rules": descriptors}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
			"invocations": []object{{
				"executionSuccessful":        !slices.ContainsFunc(c.Result.Problems, engine.SpoilsPass),
				"toolExecutionNotifications": notifications,
			}},
		}},
	})
}

func (c *Check) sarifResult(f *rules.Finding) object {
	result := object{
		"ruleId":    f.Rule,
		"ruleIndex": slices.Index(rules.Names(), f.Rule),
		"level":     sarifLevels[f.Severity],
		"message":   sarifMessage(f.Message),
		"locations": []object{c.sarifLocation(f.Span)},
	}
	if len(f.Related) > 0 {
		var flow []object
		steps := f.Related
		if !slices.ContainsFunc(steps, func(s assemble.Step) bool { return s.Span == f.Span }) {
			steps = append([]assemble.Step{{Span: f.Span, Note: f.Rule}}, steps...)
		}
		for _, step := range steps {
			location := c.sarifLocation(step.Span)
			location["message"] = sarifMessage(step.Note)
			flow = append(flow, object{"location": location})
		}
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	var fixes []object
	for _, fix := range f.Fixes {
		fixes = append(fixes, c.sarifFix(fix))
	}
	if fixes != nil {
		result["fixes"] = fixes
	}
	return result
}

func (c *Check) sarifFix(fix facts.Fix) object {
	var names []string
	replacements := map[string][]object{}
	for _, e := range fix.Edits {
		if replacements[e.Path] == nil {
			names = append(names, e.Path)
		}
		replacements[e.Path] = append(replacements[e.Path], object{
			"deletedRegion":   c.sarifRegion(e.Span),
			"insertedContent": object{"text": e.New},
		})
	}
	changes := make([]object, len(names))
	for i, name := range names {
		changes[i] = object{"artifactLocation": c.sarifArtifact(name), "replacements": replacements[name]}
	}
	return object{"description": sarifMessage(fix.Title), "artifactChanges": changes, "properties": object{"safe": fix.Safe}}
}

func (c *Check) sarifLocation(span assemble.Span) object {
	return object{"physicalLocation": object{"artifactLocation": c.sarifArtifact(span.Path), "region": c.sarifRegion(span)}}
}

func (c *Check) sarifArtifact(name string) object {
	return object{"uri": (&url.URL{Path: c.Paths.InRepository(name)}).String(), "uriBaseId": "%SRCROOT%"}
}

func (c *Check) sarifRegion(span assemble.Span) object {
	at := locate(c.Result, span)
	return object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn}
}

// sarifMessage escapes what SARIF would read as a placeholder or a link.
func sarifMessage(text string) object {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}

// fingerprint leaves out positions, white space and the message, whose token
// counts drift, so that a finding keeps its identity through other edits.
func (c *Check) fingerprint(f *rules.Finding) string {
	source := ""
	if file := c.Result.File(f.Path); file != nil && f.Span != file.Whole() {
		source, _, _ = strings.Cut(file.Text[f.Start:f.End], "\n")
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", f.Rule, f.Path, strings.Fields(source)))
	return fmt.Sprintf("%x", sum[:8])
}
