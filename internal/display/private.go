package display

import (
	"path"
	"strings"
	"unicode"
)

// Private reports whether a line of a settings file may hold the value of an
// environment variable, a header or a credential, and so must not be copied.
func Private(name, line string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc", ".toml", ".yaml", ".yml":
	default:
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "env", "environment", "headers", "authorization", "bearer", "key", "apikey", "token", "secret", "password", "url", "httpurl", "args":
			return true
		}
	}
	return false
}
