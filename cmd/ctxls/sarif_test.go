package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
)

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct{ URI string }
		Region           struct{ StartLine, StartColumn int }
	}
}

type sarifResult struct {
	RuleID              string
	RuleIndex           int
	Locations           []sarifLocation
	PartialFingerprints map[string]string
	CodeFlows, Fixes    []any
}

func sarif(t *testing.T) []sarifResult {
	t.Helper()
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []sarifResult
		}
	}
	must(t, json.Unmarshal([]byte(ctxls("", "check", "--format", "sarif").stdout), &log))
	for _, r := range log.Runs[0].Results {
		if id := log.Runs[0].Tool.Driver.Rules[r.RuleIndex].ID; id != r.RuleID {
			t.Errorf("%s has the index of %s", r.RuleID, id)
		}
	}
	return log.Runs[0].Results
}

func TestSARIF(t *testing.T) {
	enter(t, map[string]string{"my agent.yaml": faultyAgent})
	before := sarif(t)
	write(t, "my agent.yaml", "# A comment moves every line.\n"+strings.Replace(faultyAgent, "billing", "billing and refunds", 1))
	after := sarif(t)
	if len(before) != 2 || len(after) != 2 {
		t.Fatalf("results are %+v and %+v", before, after)
	}
	for i := range before {
		if a, b := before[i].PartialFingerprints["ctxls/v1"], after[i].PartialFingerprints["ctxls/v1"]; a != b || a == before[1-i].PartialFingerprints["ctxls/v1"] {
			t.Errorf("the fingerprint went from %q to %q", a, b)
		}
	}
	memory := after[1]
	at := memory.Locations[0].PhysicalLocation
	if at.ArtifactLocation.URI != "my%20agent.yaml" || at.Region.StartLine != 4 || at.Region.StartColumn != 14 || len(memory.CodeFlows) != 1 || len(memory.Fixes) == 0 {
		t.Errorf("got %+v", memory)
	}
}

// sarifObjects are the objects of SARIF 2.1.0 that ctxls writes, with the types
// of their properties. "!" marks what the standard requires, which for a list is
// at least one item. No other property is allowed.
var sarifObjects = map[string]string{
	"log":              "$schema:string version!:2.1.0 runs!:[]run",
	"run":              "tool!:tool columnKind:utf16CodeUnits|unicodeCodePoints results:[]result invocations:[]invocation",
	"tool":             "driver!:component",
	"component":        "name!:string version:string rules:[]descriptor",
	"descriptor":       "id!:string shortDescription:message help:message",
	"message":          "text!:string markdown:string",
	"invocation":       "executionSuccessful!:bool toolExecutionNotifications:[]notification",
	"notification":     "message!:message level:none|note|warning|error locations:[]location",
	"result":           "message!:message ruleId:string ruleIndex:index level:none|note|warning|error locations:[]location partialFingerprints:bag codeFlows:[]codeFlow fixes:[]fix",
	"codeFlow":         "threadFlows!:[]threadFlow",
	"threadFlow":       "locations!:[]step",
	"step":             "location:location",
	"location":         "physicalLocation:physicalLocation message:message",
	"physicalLocation": "artifactLocation!:artifactLocation region:region",
	"artifactLocation": "uri!:uri uriBaseId:string",
	"region":           "startLine!:ordinal startColumn:ordinal endLine:ordinal endColumn:ordinal",
	"fix":              "artifactChanges!:[]change description:message properties:bag",
	"change":           "artifactLocation!:artifactLocation replacements!:[]replacement",
	"replacement":      "deletedRegion!:region insertedContent:content",
	"content":          "text:text",
}

// sarifFaults checks a value against a type, and notes each type that it meets.
func sarifFaults(at string, value any, kind string, met map[string]bool) (faults []string) {
	met[kind] = true
	items, isList := value.([]any)
	if item, ok := strings.CutPrefix(kind, "[]"); ok && isList {
		for i := range items {
			faults = append(faults, sarifFaults(fmt.Sprintf("%s[%d]", at, i), items[i], item, met)...)
		}
		return faults
	}
	object, isObject := value.(map[string]any)
	if !isObject || sarifObjects[kind] == "" {
		if !isSARIFScalar(value, kind) {
			faults = append(faults, fmt.Sprintf("%s is %v, not %s", at, value, kind))
		}
		return faults
	}
	known := 0
	for property := range strings.FieldsSeq(sarifObjects[kind]) {
		name, kind, _ := strings.Cut(property, ":")
		name, required := strings.CutSuffix(name, "!")
		child, present := object[name]
		if list, ok := child.([]any); required && (!present || ok && len(list) == 0) {
			faults = append(faults, at+" lacks "+name)
		}
		if present {
			known++
			faults = append(faults, sarifFaults(at+"."+name, child, kind, met)...)
		}
	}
	if known < len(object) {
		faults = append(faults, at+" has an unknown property")
	}
	return faults
}

func isSARIFScalar(value any, kind string) bool {
	switch v := value.(type) {
	case string:
		u, err := url.Parse(v)
		isRelative := err == nil && u.Scheme == "" && u.EscapedPath() == strings.TrimPrefix(v, "./") && v != ""
		return kind == "text" || kind == "string" && v != "" || kind == "uri" && isRelative || slices.Contains(strings.Split(kind, "|"), v)
	case float64:
		return kind == "index" && v >= 0 || kind == "ordinal" && v >= 1
	case bool:
		return kind == "bool"
	case map[string]any:
		return kind == "bag"
	}
	return false
}

func TestSARIFHasTheStandardStructure(t *testing.T) {
	project := t.TempDir()
	must(t, os.CopyFS(project, os.DirFS("../../examples")))
	t.Chdir(project)
	write(t, "é #1 100%/agent.yaml", faultyAgent)
	write(t, "broken/agent.yaml", faultyAgent+"tools: [")
	met := map[string]bool{}
	for _, folder := range []string{project, t.TempDir()} {
		var log any
		must(t, json.Unmarshal([]byte(ctxls("", "check", folder, "--format", "sarif").stdout), &log))
		for _, fault := range sarifFaults("log", log, "log", met) {
			t.Error(fault)
		}
	}
	for kind := range sarifObjects {
		if !met[kind] {
			t.Errorf("the sample has no %s", kind)
		}
	}
}
