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
)

// A redactor replaces the values that a server was given with their names, in
// case the server repeats them.
type redactor struct{ replacer *strings.Replacer }

const (
	secretWords = `(?:key|token|secret|passw(?:or)?d|_pass|credentials?|authorization|cookie)(?:[\d_-][\w-]*)?`
	// minSecret is the length below which a value would match all over any text.
	minSecret = 4
	// minInherited is the length from which an inherited value is taken as
	// private whatever its name. Shorter ones are such as SHELL and LANG.
	minInherited = 16
)

var (
	secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretWords + `$`) })
	// flagOrNumber matches what a name such as TOKEN_LIMIT or USE_KEY holds.
	flagOrNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:true|false|[0-9.]{0,5})$`) })
	// setting matches a value such as "debug", "issues" or "8080". Hiding it would
	// corrupt the tool names and schemas that have the same word.
	setting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z_]{0,15}|[A-Z]{0,8}|[0-9.]{0,5})$`) })
	// inlineSecret matches "--api-key X", "token=X", "Authorization: Bearer X"
	// and a URL's password.
	inlineSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:(?:\s--?[\w-]*` + secretWords + `\s+|` + secretWords + `"?[=:]\s*"?)` +
			`(?:bearer |basic )?(\w[\w.~+/=-]*)|://[^/:@\s]*:([^/@\s]+)@)`)
	})
)

func (c Client) redactor(l launch) redactor {
	names := map[string]string{} // by value
	add := func(name, value string) {
		if len(value) < minSecret || variable().FindString(value) == value && strings.Contains(value, "{") {
			return
		}
		for _, form := range []string{value, url.QueryEscape(value), base64.StdEncoding.EncodeToString([]byte(value))} {
			names[form] = "${" + name + "}"
		}
	}
	addAll := func(values map[string]string, isPrivate func(name, value string) bool) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if value := values[name]; secretName().MatchString(name) && !flagOrNumber().MatchString(value) || isPrivate(name, value) {
				add(name, value)
			}
		}
	}
	notSetting := func(_, value string) bool { return !setting().MatchString(value) }

	// A later name replaces an earlier one for the same value.
	written := slices.Concat([]string{l.Command, l.URL}, l.Args, slices.Collect(maps.Values(l.Env)))
	for _, m := range inlineSecret().FindAllStringSubmatch(strings.Join(written, " "), -1) {
		add("secret", m[1]+m[2])
	}
	if u, err := url.Parse(l.URL); err == nil && len(u.RequestURI()) >= minInherited {
		add("url", u.RequestURI())
	}
	addAll(c.variables(), func(name, value string) bool {
		// A path in the project, such as PWD, depends on where ctxls was run.
		return (len(value) >= minInherited || name == "HOME") && !strings.HasPrefix(value, c.Root)
	})
	for _, name := range slices.Sorted(maps.Keys(l.Headers)) {
		if _, credential, ok := strings.Cut(l.Headers[name], " "); ok && secretName().MatchString(name) {
			add(name, credential) // what follows "Bearer"
		}
	}
	addAll(l.Headers, notSetting)
	addAll(l.Env, notSetting)
	addAll(l.used, notSetting)
	add("workspaceFolder", c.Root)

	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, value, names[value])
	}
	return redactor{strings.NewReplacer(pairs...)}
}

func (r redactor) text(s string) string { return r.replacer.Replace(s) }

func (r redactor) entry(s snapshot.Server) (snapshot.Server, error) {
	s.Instructions = r.text(s.Instructions)
	for i := range s.Tools {
		t := &s.Tools[i]
		schema, err := r.json(t.InputSchema)
		if err != nil {
			return snapshot.Server{}, errNotMCP
		}
		t.Name, t.Description, t.InputSchema = r.text(t.Name), r.text(t.Description), schema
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
		if kind, text := token.Kind(), token.String(); kind == '"' || kind == '0' && r.text(text) != text {
			token = jsontext.String(r.text(text))
		}
		if err := enc.WriteToken(token); err != nil {
			return nil, err
		}
	}
}
