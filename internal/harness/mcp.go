package harness

import (
	"cmp"
	"slices"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/mcptools/snapshot"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const mcpFile = ".mcp.json"

// A Transport is the way to reach an MCP server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// A Server is an enabled MCP server. Its values are as written, with no
// variable expanded.
type Server struct {
	Name string
	// Span is its name in the file that declares it.
	Span assemble.Span
	// Dir is the folder that the harness starts in, as a workspace path.
	Dir string
	// PluginRoot is the workspace path of the plugin that declares it, if one does.
	PluginRoot string
	Transport  Transport

	Command string
	Args    []string
	Env     map[string]string
	Cwd     string

	URL     string
	Headers map[string]string

	// config is its entry in each layer of the settings.
	config settings
}

// MCPServers lists the servers of every harness and plugin in the project, each
// declaration once, with the config files that could not be read.
func MCPServers(v *workspace.View, options facts.Options) ([]Server, []facts.Problem) {
	var sessions []*session
	for _, at := range starts(v, options) {
		sessions = append(sessions, newSession(v, at))
	}
	for _, at := range libraries(v, options) {
		sessions = append(sessions, newLibrary(v, at))
	}
	var servers []Server
	var problems []facts.Problem
	for _, s := range sessions {
		for _, server := range s.servers(s) {
			if s.defines(server.Span.Path) && !slices.ContainsFunc(servers, func(other Server) bool { return other.Span == server.Span }) {
				servers = append(servers, server)
			}
		}
		for _, problem := range s.set.Problems {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	return servers, problems
}

// readServers reads maps of servers by name, in any harness's spelling.
func (s *session) readServers(layers settings) []Server {
	var servers []Server
	for _, name := range layers.keys() {
		config := layers.under(name)
		if config.get("enabled").IsFalse() || config.get("disabled").IsTrue() {
			continue
		}
		// A stronger layer may only adjust a server that a weaker one declares.
		for _, entry := range slices.Backward(config) {
			if entry.First("command", "url", "httpUrl") != nil {
				server := parseServer(entry)
				server.Dir, server.config = s.dir, config
				servers = append(servers, server)
				break
			}
		}
	}
	return servers
}

func parseServer(entry *tree.Node) Server {
	server := Server{
		Name: entry.Name(), Span: entry.Key().Span(), Transport: HTTP,
		Env: scalars(entry.First("env", "environment")), Cwd: entry.Get("cwd").Text(),
		URL: entry.First("httpUrl", "url").Text(), Headers: scalars(entry.First("headers", "http_headers")),
	}
	if entry.Get("type").Text() == "sse" {
		server.Transport = SSE
	}
	for _, word := range slices.Concat(entry.Get("command").Items(), entry.Get("args").Items()) {
		server.Args = append(server.Args, word.Scalar())
	}
	if server.URL == "" && len(server.Args) > 0 {
		server.Transport, server.Command, server.Args = Stdio, server.Args[0], server.Args[1:]
	}
	// Codex names the variables to pass on, where the others refer to them.
	for _, name := range entry.Get("env_vars").Strings() {
		server.Env[name] = "${" + name + "}"
	}
	for header, name := range entry.Get("env_http_headers").Fields() {
		server.Headers[header] = "${" + name.Text() + "}"
	}
	if name := entry.Get("bearer_token_env_var").Text(); name != "" {
		server.Headers["Authorization"] = "Bearer ${" + name + "}"
	}
	return server
}

func scalars(node *tree.Node) map[string]string {
	values := map[string]string{}
	for key, value := range node.Fields() {
		values[key] = value.Scalar()
	}
	return values
}

type snapshotKey struct{}

// recorded returns what `ctxls tools` saw of a server, or nil.
func (s *session) recorded(server Server) *snapshot.Server {
	type result struct {
		file *snapshot.File
		err  error
	}
	r := workspace.Memo(s.view, snapshotKey{}, func(v *workspace.View) (r result) {
		file, err := v.Read(snapshot.FileName)
		if r.err = err; err == nil {
			r.file, r.err = snapshot.Parse([]byte(file.Text))
		}
		return r
	})
	if r.err != nil {
		s.failed(snapshot.FileName, r.err)
	}
	return r.file.Server(server.Name, server.Span.Path)
}

func (s *session) serverSegment(kind assemble.Kind, server Server) assemble.Segment {
	return assemble.Segment{
		Kind: kind, Name: "MCP server " + server.Name, Origin: assemble.Origin{Span: server.Span}, Local: s.isLocal(server.Span.Path),
	}
}

// unrecorded stands for something of a server that is in no snapshot.
func (s *session) unrecorded(kind assemble.Kind, server Server, key, what string) piece {
	part := hole(what + " of MCP server " + server.Name + ": run `ctxls tools` to see them")
	return piece{key, s.serverSegment(kind, server), item(server.Name, server.Span, part)}
}

// declaredTools are a server's schemas, in its own order. rename gives a tool's
// name on the wire, or "" to leave the tool out; of "" it gives the server's prefix.
func (s *session) declaredTools(server Server, rename func(tool string) string) []piece {
	record := s.recorded(server)
	if record == nil {
		return []piece{s.unrecorded(assemble.KindTools, server, rename(""), "tools")}
	}
	var pieces []piece
	for _, tool := range record.Tools {
		name := rename(tool.Name)
		if name == "" {
			continue
		}
		part := known(tool.Definition(name))
		if tool.Varies {
			part.Causes = []*assemble.Cause{serverCause(server, "the tool "+name, assemble.Environment,
				"have the server send the same definition on every start")}
		}
		pieces = append(pieces, piece{name, s.serverSegment(assemble.KindTools, server), item(name, server.Span, part)})
	}
	return pieces
}

// inServerOrder marks tools that the harness sends in the order that they came.
func (s *session) inServerOrder(server Server, tools []piece) []piece {
	if record := s.recorded(server); record != nil && record.OrderVaries {
		cause := serverCause(server, server.Name, assemble.ServerOrder,
			"it listed its tools in two different orders, and "+s.title+" does not sort them: have the server sort its list")
		for i := range tools {
			tools[i].like.Order = cause
		}
	}
	return tools
}

func serverCause(server Server, what string, source assemble.Source, advice string) *assemble.Cause {
	return &assemble.Cause{
		Origin: assemble.Origin{Span: server.Span}, Source: source, Volatility: assemble.Session, What: what, Advice: advice,
	}
}

// serverInstructions are the instructions of the servers that have some, each
// made into parts by wrap.
func (s *session) serverInstructions(kind assemble.Kind, servers []Server, wrap func(name string, text assemble.Part) []assemble.Part) []piece {
	var pieces []piece
	for _, server := range servers {
		record := s.recorded(server)
		if record == nil {
			pieces = append(pieces, s.unrecorded(kind, server, server.Name, "instructions"))
			continue
		}
		if record.Instructions == "" {
			continue
		}
		part := written(record.Instructions, server.Span)
		if record.InstructionsVary {
			part.Causes = []*assemble.Cause{serverCause(server, "the instructions of "+server.Name, assemble.Environment,
				"have the server send the same instructions on every start")}
		}
		pieces = append(pieces, piece{server.Name, s.serverSegment(kind, server), wrap(server.Name, part)})
	}
	return pieces
}

func byName(a, b Server) int { return cmp.Compare(a.Name, b.Name) }

// allows applies a server's own lists of the tools to keep and to drop.
func (server Server) allows(tool, keepKey, dropKey string) bool {
	keep := server.config.get(keepKey)
	return tool == "" || (keep == nil || slices.Contains(keep.Strings(), tool)) && !slices.Contains(server.config.get(dropKey).Strings(), tool)
}
