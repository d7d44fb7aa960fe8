package suppress

import (
	"errors"
	"io"
	"path"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	shell "mvdan.cc/sh/v3/syntax"
)

// A syntax is how a language writes a line comment, and where one may go.
type syntax struct {
	opener string
	// allows reports whether the comment, put at the start of a line, leaves the
	// meaning of the source alone.
	allows func(source string, at int, comment string) bool
}

// syntaxOf leaves out JSX, where a comment among elements is text.
func syntaxOf(name string) (syntax, bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".py":
		return syntax{"#", lexer{python: true}.allows}, true
	case ".ts", ".mts", ".cts", ".js", ".mjs", ".cjs":
		return syntax{"//", lexer{script: true}.allows}, true
	case ".go", ".jsonc":
		return syntax{"//", lexer{}.allows}, true
	case ".yaml", ".yml":
		return syntax{"#", sameMeaning(decodeYAML)}, true
	case ".toml":
		return syntax{"#", sameMeaning(decodeTOML)}, true
	case ".sh", ".bash":
		return syntax{"#", sameMeaning(decodeShell)}, true
	}
	return syntax{}, false
}

func sameMeaning(decode func(string) (any, error)) func(string, int, string) bool {
	return func(source string, at int, comment string) bool {
		before, errBefore := decode(source)
		after, errAfter := decode(source[:at] + comment + source[at:])
		return errBefore == nil && errAfter == nil && reflect.DeepEqual(before, after)
	}
}

func decodeYAML(source string) (any, error) {
	var documents []any
	for decoder := yaml.NewDecoder(strings.NewReader(source)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

func decodeTOML(source string) (value any, err error) {
	err = toml.Unmarshal([]byte(source), &value)
	return value, err
}

func decodeShell(source string) (any, error) {
	script, err := shell.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	err = shell.NewPrinter(shell.Minify(true)).Print(&out, script)
	return out.String(), err
}
