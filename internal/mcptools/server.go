package mcptools

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Server is an MCP server as config files declare it, with its variables
// unexpanded. It has either a Command or a URL.
type Server struct {
	Name string
	// Sources are the config files that declare it, relative to the root.
	Sources []string

	Command string
	Args    []string
	Env     map[string]string
	Dir     string

	URL     string
	Headers map[string]string
	// SSE selects the older HTTP transport.
	SSE bool
}

// Describe says what starting s would do, in lines for the user to approve. It
// names variables and headers but gives none of their values.
func (c Client) Describe(s Server) []string {
	filled := c.fill(s)
	var lines []string
	add := func(label string, items []string) {
		if len(items) > 0 {
			lines = append(lines, label+" "+strings.Join(items, " "))
		}
	}
	if s.Command != "" {
		// Only what the config itself holds is hidden: the rest must read as written.
		hide := Client{}.redactor(launch{Server: s})
		words := append([]string{s.Command}, s.Args...)
		for i, word := range words {
			if words[i] = hide.text(word); word == "" || strings.ContainsAny(word, " \t\n\"'") {
				words[i] = strconv.Quote(words[i])
			}
		}
		add("runs", words)
		if s.Dir != "" && s.Dir != "." {
			add("in", []string{s.Dir})
		}
	} else {
		add("connects to", []string{origin(s.URL)})
	}
	add("sets", slices.Sorted(maps.Keys(s.Env)))
	add("sends headers", slices.Sorted(maps.Keys(s.Headers)))
	add("uses your", slices.Sorted(maps.Keys(filled.used)))
	return lines
}

// origin drops the parts of a URL that may hold a key. Variables may stand
// anywhere in it, so it need not parse.
func origin(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	if !ok {
		origin, _, _ := strings.Cut(url, "/")
		return origin
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
}

// A launch is a server with its variables filled in.
type launch struct {
	Server
	used     map[string]string // the environment variables that went in
	unfilled []string          // references with no value, left as written
}

// variable matches the harnesses' notations: ${NAME}, ${NAME:-default},
// ${env:NAME}, {env:NAME} and $NAME, and those that only a harness can fill.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}|\{env:(\w+)\}|\$(\w+)|\$\{input:[^}]*\}|\{file:[^}]*\}`)
})

func (c Client) fill(s Server) launch {
	l := launch{Server: s, used: map[string]string{}}
	environ := c.variables()
	// A bare $NAME in a command line is left to the shell that it was written for.
	expand := func(text string, bare bool) string {
		return variable().ReplaceAllStringFunc(text, func(ref string) string {
			m := variable().FindStringSubmatch(ref)
			name, fallback, isBare := cmp.Or(m[1], m[3], m[4]), m[2], m[4] != ""
			switch value := environ[name]; {
			case isBare && (!bare || value == ""):
				return ref
			case name == "workspaceFolder":
				return c.Root
			case value != "":
				l.used[name] = value
				return value
			case fallback != "":
				return fallback[len(":-"):]
			}
			l.unfilled = append(l.unfilled, ref)
			return ref
		})
	}
	expandValues := func(m map[string]string) map[string]string {
		out := make(map[string]string, len(m))
		for name, value := range m {
			out[name] = expand(value, true)
		}
		return out
	}
	l.Command, l.Dir, l.URL = expand(s.Command, false), expand(s.Dir, false), expand(s.URL, false)
	l.Args = make([]string, len(s.Args))
	for i, arg := range s.Args {
		l.Args[i] = expand(arg, false)
	}
	l.Env, l.Headers = expandValues(s.Env), expandValues(s.Headers)
	// Passing on a variable that is not set leaves it unset.
	maps.DeleteFunc(l.Env, func(_, value string) bool { return slices.Contains(l.unfilled, value) })
	return l
}

func (c Client) variables() map[string]string {
	vars := make(map[string]string, len(c.Environ))
	for _, pair := range c.Environ {
		name, value, _ := strings.Cut(pair, "=")
		vars[name] = value
	}
	return vars
}

// explain adds the likely cause to a failure.
func (l launch) explain(err error) error {
	if len(l.unfilled) == 0 {
		return err
	}
	return fmt.Errorf("%w (no value for %s)", err, strings.Join(slices.Compact(slices.Sorted(slices.Values(l.unfilled))), ", "))
}
