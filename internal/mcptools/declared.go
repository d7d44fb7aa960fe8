package mcptools

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/harness"
)

// Distinct joins the declarations that differ only in their source, so that a
// server which several harnesses share is started for all of them at once.
func Distinct(declared []harness.Server) []Server {
	var out []Server
	for _, d := range declared {
		s := fromHarness(d)
		i := slices.IndexFunc(out, func(o Server) bool {
			return o.Name == s.Name && o.Command == s.Command && slices.Equal(o.Args, s.Args) && maps.Equal(o.Env, s.Env) &&
				o.Dir == s.Dir && o.URL == s.URL && maps.Equal(o.Headers, s.Headers)
		})
		if i < 0 {
			out = append(out, s)
			continue
		}
		out[i].Sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(out[i].Sources, s.Sources))))
	}
	return out
}

// fromHarness writes the folders that a harness would supply in terms of the root.
func fromHarness(d harness.Server) Server {
	const root = "${workspaceFolder}"
	pairs := []string{"${CLAUDE_PROJECT_DIR}", path.Join(root, d.Dir)}
	if d.PluginRoot != "" {
		pairs = append(pairs, "${CLAUDE_PLUGIN_ROOT}", path.Join(root, d.PluginRoot))
	}
	folders := strings.NewReplacer(pairs...)
	s := Server{
		Name: d.Name, Sources: []string{d.Span.Path},
		Command: folders.Replace(d.Command), Dir: folders.Replace(d.Cwd), Env: map[string]string{},
		URL: d.URL, Headers: d.Headers, SSE: d.Transport == harness.SSE,
	}
	for _, arg := range d.Args {
		s.Args = append(s.Args, folders.Replace(arg))
	}
	for name, value := range d.Env {
		s.Env[name] = folders.Replace(value)
	}
	if !filepath.IsAbs(s.Dir) && !strings.HasPrefix(s.Dir, "$") {
		s.Dir = path.Join(".", d.Dir, s.Dir)
	}
	return s
}
