// Package config reads .ctxls.toml.
package config

import (
	"cmp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ctxls/ctxls/internal/models"
)

// FileName is the name of the optional settings file at the project root.
const FileName = ".ctxls.toml"

// Config is a project's settings.
type Config struct {
	Model     string                  `toml:"model" doc:"The model of agents that name none."`
	Harnesses []string                `toml:"harnesses" doc:"The harnesses to check. By default, those that have files."`
	Exclude   []Glob                  `toml:"exclude" doc:"Files and folders for which nothing is reported."`
	Budgets   Budgets                 `toml:"budgets" doc:"Limits in tokens."`
	Rules     map[string]Level        `toml:"rules" doc:"The severity of each rule's findings."`
	Overrides []Override              `toml:"overrides" doc:"Severities for some paths. A later entry wins."`
	Ignores   []Ignore                `toml:"ignore" doc:"Findings to silence without a comment."`
	Sinks     []Sink                  `toml:"sinks" doc:"The project's own functions that send a prompt or tools."`
	Models    map[string]models.Model `toml:"models" doc:"Facts that replace or add to the built-in ones, by model id."`

	// modelKeys are the keys that each entry of Models gives, to tell zero from absent.
	modelKeys map[string][]string `toml:"-"`
}

// Catalog is the built-in models with the project's facts applied.
func (c *Config) Catalog() *models.Catalog {
	overrides := map[string]models.Override{}
	for id, facts := range c.Models {
		overrides[id] = models.Override{Facts: facts, Keys: c.modelKeys[id]}
	}
	return models.New(overrides)
}

// Budgets are limits in tokens.
type Budgets struct {
	Prefix int `toml:"prefix" doc:"For always-loaded project context."`
	Tools  int `toml:"tools" doc:"For always-loaded tool schemas."`
	Import int `toml:"import" doc:"For one imported file."`
}

// An Override sets severities for some paths.
type Override struct {
	Paths []Glob           `toml:"paths" doc:"The files and folders concerned."`
	Rules map[string]Level `toml:"rules" doc:"The severity of each rule's findings there."`
}

// An Ignore silences findings where a comment cannot.
type Ignore struct {
	Rule string `toml:"rule" doc:"The rule to silence."`
	Path string `toml:"path" doc:"One file, relative to the project root."`
	Text string `toml:"text" doc:"Silence only the lines that hold this text."`
}

// A Sink is one of the project's own functions that sends a prompt or tools.
type Sink struct {
	Call   string `toml:"call" doc:"The function or method name."`
	System string `toml:"system" doc:"The argument with the system prompt: a name, or a position counted from 1."`
	Tools  string `toml:"tools" doc:"The argument with the tools: a name, or a position counted from 1."`
}

// A Level is one of [Levels].
type Level string

// Levels are the names of the severities, from least to most.
var Levels = []string{"off", "hint", "info", "warning", "error"}

// A Glob matches files, and everything in the folders that it matches. As in
// .gitignore, one with no slash before its end matches at any depth.
type Glob string

// Match reports whether the glob covers a path relative to the project root.
func (g Glob) Match(name string) bool {
	pattern := strings.TrimSuffix(string(g), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

// Default is the settings of a project that has no file.
func Default() *Config {
	return &Config{Budgets: Budgets{Prefix: 10_000, Tools: 10_000, Import: 10_000}}
}

// Excludes reports whether nothing is to be reported for the path.
func (c *Config) Excludes(name string) bool { return name != "" && matchAny(c.Exclude, name) }

// Level is the severity set for a rule at a path, and empty if none is.
func (c *Config) Level(rule, name string) Level {
	level := c.Rules[rule]
	for _, o := range c.Overrides {
		if matchAny(o.Paths, name) {
			level = cmp.Or(o.Rules[rule], level)
		}
	}
	return level
}

func matchAny(globs []Glob, name string) bool {
	for _, g := range globs {
		if g.Match(name) {
			return true
		}
	}
	return false
}
