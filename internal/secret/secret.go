// Package secret recognises credentials in settings and commands, so that no
// output repeats them.
package secret

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const words = `(?:key|token|secret|passw(?:or)?d|_pass|credentials?|authorization|cookie)(?:[\d_-][\w-]*)?`

var (
	name   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + words + `$`) })
	inline = sync.OnceValue(func() *regexp.Regexp {
		const (
			quote  = `\\?["']?` // in a JSON string, a quote has a backslash
			flag   = `[\s"]--?[\w-]*` + words + `(?:\s+|",\s*")`
			label  = words + quote + `(?:[=:]|\s=)\s*`
			header = `\s(?-i:-H|--header)\s+` + quote + `[\w-]+:\s*`
			login  = `\s(?-i:-u|--user)\s+` + quote + `[\w.@-]+:`
		)
		return regexp.MustCompile(`(?i)(?:` + flag + `|` + label + `|` + header + `|` + login + `)` + quote +
			`(?:bearer |basic |token )?(\w[\w.~+/=-]*)|://[^/:@\s]*:([^/@\s]+)@`)
	})
)

// Named reports whether the name of a variable or a header suggests a credential.
func Named(variable string) bool { return name().MatchString(variable) }

// Inline returns the values in "--api-key X", "token=X", "-H 'Name: X'",
// "-u user:X" and a URL's password.
func Inline(command string) []string {
	if !strings.ContainsAny(command, "=:-") { // most commands, which need not wait for the pattern to compile
		return nil
	}
	var values []string
	for _, m := range inline().FindAllStringSubmatch(command, -1) {
		values = append(values, m[1]+m[2])
	}
	return values
}

// Hide replaces those values, for a message that quotes a command.
func Hide(command string) string {
	for _, value := range Inline(command) {
		command = strings.ReplaceAll(command, value, "***")
	}
	return command
}

// MayHold reports whether a file is of a kind that gives variables, headers or
// commands: settings or a shell script. A hook often has no extension.
func MayHold(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".json", ".jsonc", ".toml", ".yaml", ".yml", ".sh", ".bash", ".zsh", "":
		return true
	}
	return false
}

// MayBeOn reports whether a line of a file may hold the value of an environment
// variable, a header or a credential. It errs towards yes.
func MayBeOn(file, line string) bool {
	if !MayHold(file) {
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
	return inline().MatchString(line)
}
