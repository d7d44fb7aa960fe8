package config_test

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/pelletier/go-toml/v2"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/rules"
)

const schemaPath = "../../editors/vscode/schema/ctxls.schema.json"

var update = flag.Bool("update", false, "rewrite the JSON schema")

type schema = map[string]any

func schemaOf(t reflect.Type) schema {
	switch t {
	case reflect.TypeFor[config.Level]():
		return schema{"enum": config.Levels}
	case reflect.TypeFor[map[string]config.Level]():
		properties := schema{}
		for _, rule := range rules.All() {
			properties[rule.Name] = schema{"description": rule.Summary + ".", "$ref": "#/definitions/severity"}
		}
		return schema{"type": "object", "properties": properties, "additionalProperties": false}
	}
	switch t.Kind() {
	case reflect.Struct:
		properties := schema{}
		for f := range t.Fields() {
			key := f.Tag.Get("toml")
			if key == "-" {
				continue
			}
			property := schemaOf(f.Type)
			if doc := f.Tag.Get("doc"); doc != "" {
				property["description"] = doc
			}
			switch key {
			case "harnesses":
				property["items"] = schema{"enum": config.Harnesses}
			case "rule":
				property["enum"] = rules.Names()
			}
			properties[key] = property
		}
		return schema{"type": "object", "properties": properties, "additionalProperties": false}
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": schemaOf(t.Elem())}
	case reflect.Slice:
		return schema{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Int:
		return schema{"type": "integer", "minimum": 0}
	case reflect.Float64:
		return schema{"type": "number", "minimum": 0}
	case reflect.Bool:
		return schema{"type": "boolean"}
	default:
		return schema{"type": "string"}
	}
}

func TestSchemaIsCurrent(t *testing.T) {
	root := schemaOf(reflect.TypeFor[config.Config]())
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = config.FileName
	root["definitions"] = schema{"severity": schemaOf(reflect.TypeFor[config.Level]())}
	want, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(schemaPath, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(schemaPath); string(got) != string(want) {
		t.Error("the schema is stale; run: go test ./internal/config -update")
	}
}

func TestManualAgreesWithParserAndSchema(t *testing.T) {
	var s jsonschema.Schema
	data, _ := os.ReadFile(schemaPath)
	if err := json.Unmarshal(data, &s); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(source string) error {
		var value map[string]any
		if err := toml.Unmarshal([]byte(source), &value); err != nil {
			return err
		}
		return resolved.Validate(value)
	}
	page, _ := os.ReadFile("../../docs/configuration.md")
	examples := strings.Split(string(page), "```toml\n")[1:]
	if len(examples) == 0 {
		t.Fatal("the page has no example")
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		if _, faults := config.Parse(example, rules.Names()); faults != nil {
			t.Errorf("%v in:\n%s", faults, example)
		}
		if err := validate(example); err != nil {
			t.Errorf("%v in:\n%s", err, example)
		}
	}
	if validate("[rules]\ntool-order = 'loud'") == nil {
		t.Error("the schema takes an unknown severity")
	}
}
