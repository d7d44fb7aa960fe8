package mcptools

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
	"github.com/ctxls/ctxls/internal/secret"
	"github.com/ctxls/ctxls/internal/template"
)

// A redactor replaces the values that a server was given with their names, in
// case the server repeats them.
type redactor struct {
	anywhere *strings.Replacer
	// words are the short values, such as "acme". Inside another word, or as a
	// name in a schema, one is likely to be chance.
	words map[string]string
}

const (
	// minAnywhere is the length below which a value would match all over any text.
	minAnywhere = 4
	// minInherited is the length from which an inherited value is taken as
	// private whatever its name. Shorter ones are such as SHELL and LANG.
	minInherited = 16
)

var (
	// short matches a plain word or a small number.
	short = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z_]{1,15}|[A-Z]{1,8}|\d{1,5}|\w{1,3})$`) })
	flag  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:true|false|yes|no|on|off|none|all|auto|\w)?$`)
	})
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+`) })
)

// isSetting is true of a value such as LOG_LEVEL=info. Hiding it would corrupt
// every description that has the same word.
func isSetting(name, value string) bool {
	return flag().MatchString(value) || short().MatchString(value) && template.HasWord(name,
		"level", "log", "mode", "format", "env", "debug", "transport", "toolsets", "tools", "features", "port", "timeout", "limit", "max", "min", "size")
}

func (c Client) redactor(l launch) redactor {
	names, words := map[string]string{}, map[string]string{} // by value
	add := func(name, value string) {
		isSecret := name == "secret" || secret.Named(name)
		switch {
		case isSetting(name, value) && (!isSecret || flag().MatchString(value) || isNumber(value)):
		case variable().FindString(value) == value && strings.Contains(value, "{"):
		case len(value) < minAnywhere || short().MatchString(value) && (!isSecret || isNumber(value)):
			words[value] = "${" + name + "}"
		default:
			for _, form := range []string{value, url.QueryEscape(value), base64.StdEncoding.EncodeToString([]byte(value))} {
				names[form] = "${" + name + "}"
			}
		}
	}
	addAll := func(values map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			add(name, values[name])
		}
	}

	// A later name replaces an earlier one for the same value.
	written := slices.Concat([]string{l.Command, l.URL}, l.Args, slices.Collect(maps.Values(l.Env)))
	for _, value := range secret.Inline(strings.Join(written, " ")) {
		add("secret", value)
	}
	if u, err := url.Parse(l.URL); err == nil && len(u.RequestURI()) >= minInherited {
		add("url", u.RequestURI())
	}
	inherited := c.variables()
	maps.DeleteFunc(inherited, func(name, value string) bool {
		// A path in the project, such as PWD, depends on where ctxls was run.
		return !secret.Named(name) && (len(value) < minInherited && name != "HOME" || strings.HasPrefix(value, c.Root))
	})
	addAll(inherited)
	for _, name := range slices.Sorted(maps.Keys(l.Headers)) {
		if _, credential, ok := strings.Cut(l.Headers[name], " "); ok && secret.Named(name) {
			add(name, credential) // what follows "Bearer"
		}
	}
	addAll(l.Headers)
	addAll(l.Env)
	addAll(l.used)
	add("workspaceFolder", c.Root)

	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, value, names[value])
	}
	return redactor{strings.NewReplacer(pairs...), words}
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// name redacts an identifier, which a short value may equal by chance.
func (r redactor) name(s string) string { return r.anywhere.Replace(s) }

func (r redactor) text(s string) string {
	return word().ReplaceAllStringFunc(r.name(s), func(w string) string { return cmp.Or(r.words[w], w) })
}

func (r redactor) entry(s snapshot.Server) (snapshot.Server, error) {
	s.Instructions = r.text(s.Instructions)
	for i := range s.Tools {
		t := &s.Tools[i]
		schema, err := r.json(t.InputSchema)
		if err != nil {
			return snapshot.Server{}, errNotMCP
		}
		t.Name, t.Description, t.InputSchema = r.name(t.Name), r.text(t.Description), schema
	}
	return s, nil
}

// json redacts each string and number. It keeps the order of keys, and drops
// needless escapes as a harness does when it passes a schema on.
func (r redactor) json(raw []byte) ([]byte, error) {
	var out bytes.Buffer
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	dec, enc := jsontext.NewDecoder(bytes.NewReader(raw), lenient...), jsontext.NewEncoder(&out, lenient...)
	for {
		token, err := dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), nil
		}
		if err != nil {
			return nil, err
		}
		redact := r.text
		if isSchemaName(dec) {
			redact = r.name
		}
		if kind, text := token.Kind(), token.String(); kind == '"' || kind == '0' && redact(text) != text {
			token = jsontext.String(redact(text))
		}
		if err := enc.WriteToken(token); err != nil {
			return nil, err
		}
	}
}

// isSchemaName reports whether the last token is a key, a type or a required property.
func isSchemaName(dec *jsontext.Decoder) bool {
	kind, length := dec.StackIndex(dec.StackDepth())
	at := dec.StackPointer()
	if kind == '[' {
		at = at.Parent()
	}
	return kind == '{' && length%2 == 1 || at.LastToken() == "type" || at.LastToken() == "required"
}
