package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/spelling"
	"github.com/ctxls/ctxls/internal/text"
)

// Harnesses are the names that the harnesses setting takes.
var Harnesses = []string{"claude-code", "codex", "gemini-cli", "pi", "opencode", "cursor", "copilot"}

// A Fault is a mistake in the file, at a range of bytes.
type Fault struct {
	Start, End int
	Message    string
}

// Parse reads the settings; rules are the names of all rules. With any fault,
// the settings are the defaults.
func Parse(source string, rules []string) (*Config, []Fault) {
	c := Default()
	p := parser{source: source, rules: rules}
	err := toml.NewDecoder(strings.NewReader(source)).DisallowUnknownFields().Decode(c)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		for i := range unknown.Errors {
			p.unknownKey(&unknown.Errors[i])
		}
	case errors.As(err, &malformed):
		p.faultAt(malformed, explain(malformed))
	case err != nil:
		p.faults = append(p.faults, Fault{Message: strings.TrimPrefix(err.Error(), "toml: ")})
	default:
		p.validate(c)
	}
	if p.faults != nil {
		return Default(), p.faults
	}
	return c, nil
}

type parser struct {
	source string
	rules  []string
	faults []Fault
}

func (p *parser) validate(c *Config) {
	for _, name := range c.Harnesses {
		p.oneOf("harness", name, Harnesses)
	}
	p.globs(c.Exclude)
	p.levels(c.Rules)
	if min(c.Budgets.Prefix, c.Budgets.Tools, c.Budgets.Import) <= 0 {
		p.fault("budgets", "a budget must be above zero; to do without one, turn its rule off")
	}
	for _, o := range c.Overrides {
		if len(o.Paths) == 0 {
			p.fault("overrides", "each [[overrides]] entry needs paths")
		}
		p.globs(o.Paths)
		p.levels(o.Rules)
	}
	for _, i := range c.Ignores {
		if i.Rule == "" || i.Path == "" {
			p.fault("ignore", "each [[ignore]] entry needs a rule and a path")
			continue
		}
		p.oneOf("rule", i.Rule, p.rules)
	}
	for _, s := range c.Sinks {
		if s.Call == "" || s.System == "" && s.Tools == "" {
			p.fault("sinks", "each [[sinks]] entry needs call, and system or tools")
		}
	}
	if len(c.Models) > 0 {
		p.models(c)
	}
}

func (p *parser) models(c *Config) {
	var given struct{ Models map[string]map[string]any }
	_ = toml.Unmarshal([]byte(p.source), &given) // it has been decoded once
	c.modelKeys = map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(c.Models)) {
		for _, key := range slices.Sorted(maps.Keys(given.Models[id])) {
			c.modelKeys[id] = append(c.modelKeys[id], strings.ToLower(key))
			if n, err := strconv.ParseFloat(fmt.Sprint(given.Models[id][key]), 64); err == nil && !(n >= 0 && n < math.Inf(1)) {
				p.fault(key, key+" must be a number from zero up")
			}
		}
		m := c.Models[id]
		if m.Tokenizer != "" {
			p.oneOf("tokenizer", m.Tokenizer, []string{models.O200k, models.Claude3, models.Claude47, models.Claude48})
		}
		for _, ttl := range []string{m.TTL, m.LongTTL} {
			if _, err := time.ParseDuration(ttl); ttl != "" && err != nil {
				p.fault(ttl, fmt.Sprintf(`%q is not a duration such as "5m" or "1h"`, ttl))
			}
		}
	}
}

func (p *parser) levels(levels map[string]Level) {
	for _, rule := range slices.Sorted(maps.Keys(levels)) {
		p.oneOf("rule", rule, p.rules)
		p.oneOf("severity", string(levels[rule]), Levels)
	}
}

func (p *parser) globs(globs []Glob) {
	for _, g := range globs {
		switch {
		case strings.HasPrefix(string(g), "!"):
			p.fault(string(g), fmt.Sprintf("the pattern %q starts with \"!\", but patterns cannot be negated", g))
		case strings.Contains(string(g), `\`) && !strings.ContainsAny(string(g), "[{"):
			p.fault(string(g), fmt.Sprintf("write the pattern %s with forward slashes", g))
		case g == "" || !doublestar.ValidatePattern(string(g)):
			p.fault(string(g), fmt.Sprintf("%q is not a valid pattern", g))
		}
	}
}

func (p *parser) oneOf(kind, word string, known []string) {
	if err := spelling.Check(kind, word, known); err != nil {
		p.fault(word, err.Error())
	}
}

// fault points at the first use of a word outside a comment line, since the
// decoder keeps no positions.
func (p *parser) fault(word, message string) {
	f := Fault{Message: message}
	for _, form := range []string{`"` + word + `"`, `'` + word + `'`, word + " ", word + "=", word} {
		offset := 0
		for line := range strings.Lines(p.source) {
			if i := strings.Index(line, form); i >= 0 && f.End == 0 && !strings.Contains(line[:i], "#") {
				f.Start = offset + i + strings.Index(form, word)
				f.End = f.Start + len(word)
			}
			offset += len(line)
		}
	}
	p.faults = append(p.faults, f)
}

func (p *parser) faultAt(err *toml.DecodeError, message string) {
	line, column := err.Position()
	lines := text.NewLines(p.source)
	end := lines.Start(line-1) + len(lines.Text(line-1))
	p.faults = append(p.faults, Fault{min(lines.Start(line-1)+column-1, end), end, message})
}

func (p *parser) unknownKey(err *toml.DecodeError) {
	t := reflect.TypeFor[Config]()
	for _, key := range err.Key() {
		child := typeUnder(t, key)
		if child == nil {
			p.faultAt(err, spelling.Check("key", key, slices.Sorted(maps.Keys(fieldsOf(t)))).Error())
			return
		}
		t = child
	}
	p.faultAt(err, fmt.Sprintf("unknown key %q", strings.Join(err.Key(), ".")))
}

// explain words a type error in TOML's terms, where the decoder uses Go's.
func explain(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	found, wanted, ok := strings.Cut(strings.TrimPrefix(message, "cannot decode TOML "), " into ")
	if !ok {
		return message
	}
	wanted = wanted[strings.LastIndexByte(wanted, ' ')+1:]
	switch {
	case strings.HasPrefix(wanted, "[]"):
		wanted = "an array"
	case wanted == "string" || wanted == "config.Level" || wanted == "config.Glob":
		wanted = "a string in quotes"
	case wanted == "int":
		wanted = "a whole number"
	case wanted == "float64":
		wanted = "a number"
	case wanted == "bool":
		wanted = "true or false"
	default:
		wanted = "a table"
	}
	return fmt.Sprintf("expected %s, not this %s", wanted, found)
}

// typeUnder is the type of the value at a key of a table of type t, or nil.
func typeUnder(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	child := fieldsOf(t)[strings.ToLower(key)]
	if child != nil && child.Kind() == reflect.Slice {
		return child.Elem()
	}
	return child
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if key := f.Tag.Get("toml"); key != "-" {
				fields[key] = f.Type
			}
		}
	}
	return fields
}
