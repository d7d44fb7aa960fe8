// Package secret recognises credentials in settings and commands, so that no
// output repeats them.
package secret

import (
	"iter"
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
			value  = `[!@#%^+]*\w[^\s"'\x60\\;&|,()<>{}[\]]*`
		)
		return regexp.MustCompile(`(?i)(?:` + flag + `|` + label + `|` + header + `|` + login + `)` + quote +
			`(?:bearer |basic |token )?(` + value + `)|://[^/:@\s]*:([^/@\s]+)@`)
	})
)

// Named reports whether the name of a variable or a header suggests a credential.
func Named(variable string) bool { return name().MatchString(variable) }

// Inline returns the values in "--api-key X", "token=X", "-H 'Name: X'",
// "-u user:X" and a URL's password.
func Inline(command string) (values []string) {
	for start, end := range inlineSpans(command) {
		values = append(values, command[start:end])
	}
	return values
}

// Hide replaces those values, for a message that quotes a command.
func Hide(command string) string {
	var hidden strings.Builder
	from := 0
	for start, end := range inlineSpans(command) {
		hidden.WriteString(command[from:start] + "***")
		from = end
	}
	return hidden.String() + command[from:]
}

func inlineSpans(command string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if !strings.ContainsAny(command, "=:-") { // most commands, which need not wait for the pattern to compile
			return
		}
		end := 0
		for _, m := range inline().FindAllStringSubmatchIndex(command, -1) {
			start := max(m[2], m[4]) // the group that did not match is at -1
			if start < end {
				continue
			}
			if end = quotedEnd(command, start, max(m[3], m[5])); !yield(start, end) {
				return
			}
		}
	}
}

// quotedEnd takes a value that opens a quote up to the closing one.
func quotedEnd(command string, start, end int) int {
	line, _, _ := strings.Cut(command[end:], "\n")
	if quote := command[start-1]; quote == '"' || quote == '\'' {
		if i := strings.IndexByte(line, quote); i >= 0 {
			return end + len(strings.TrimRight(line[:i], `\`))
		}
	}
	return end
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
