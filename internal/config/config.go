// Package config reads .ctxls.toml.
package config

// FileName is the name of the optional settings file at the project root.
const FileName = ".ctxls.toml"

// Config is a project's settings.
type Config struct {
	// Model is used for agents that name none.
	Model string `toml:"model"`
	// Harnesses limits the harnesses shown. Empty means those that have files.
	Harnesses []string `toml:"harnesses"`
	Budgets   Budgets  `toml:"budgets"`
	Sinks     []Sink   `toml:"sinks"`
}

// Budgets are limits in tokens.
type Budgets struct {
	// Prefix is for always-loaded project context.
	Prefix int `toml:"prefix"`
	// Tools is for always-loaded tool schemas.
	Tools int `toml:"tools"`
	// Import is for one imported file.
	Import int `toml:"import"`
}

// A Sink is one of the project's own functions that sends a prompt or tools.
type Sink struct {
	// Call is the function or method name.
	Call string `toml:"call"`
	// System and Tools are arguments: a name, or a position counted from 1.
	System string `toml:"system"`
	Tools  string `toml:"tools"`
}

// Default is the settings of a project that has no file.
func Default() *Config {
	return &Config{Budgets: Budgets{Prefix: 10_000, Tools: 10_000, Import: 10_000}}
}
