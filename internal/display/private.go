package display

import (
	"path"
	"strings"
	"unicode"
)

// Private reports whether a line of settings or of a hook may hold the value of
// an environment variable, a header or a credential, and so must not be copied.
func Private(name, line string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc", ".toml", ".yaml", ".yml", ".sh", ".bash", ".zsh":
	default:
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "env", "environment", "headers", "authorization", "bearer", "url", "httpurl", "args":
			return true
		}
		// A name may run words together, as PGPASSWORD does.
		for _, end := range []string{"key", "token", "secret", "password"} {
			if strings.HasSuffix(word, end) {
				return true
			}
		}
	}
	return false
}
