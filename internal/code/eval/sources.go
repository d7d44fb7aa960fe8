package eval

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// editorState is what an editor extension can read of the user's open files.
var editorState = []string{"vscode.window.activeTextEditor", "vscode.window.visibleTextEditors", "vscode.window.tabGroups"}

func addSources(add func(string, model)) {
	add("datetime.now datetime.utcnow datetime.today time.time time.time_ns time.monotonic time.perf_counter performance.now time.ctime time.asctime time.localtime time.gmtime "+
		"timezone.now timezone.localtime dt.now dt.utcnow arrow.now arrow.utcnow pendulum.now Timestamp.now "+
		"Date.now DateTime.now DateTime.utc Now.instant Now.zonedDateTimeISO Now.plainDateTimeISO time.Now "+
		"time.Since time.Until process.uptime os.uptime",
		func(c *Call) *Value { return c.clock(assemble.Request) })
	add("tempfile.mkdtemp mkdtemp mkdtempSync os.MkdirTemp os.getpid os.Getpid",
		func(c *Call) *Value { return c.unknown(c.taint(assemble.Random, assemble.Session)) })
	add("date.today timezone.localdate Now.plainDateISO", func(c *Call) *Value { return c.clock(assemble.Day) })
	add("Date dayjs moment", func(c *Call) *Value {
		if len(c.args) > 0 {
			return c.unknown(c.taints()...)
		}
		return c.clock(assemble.Request)
	})
	add("moment.tz", func(c *Call) *Value {
		if len(c.args) > 1 {
			return c.Arg(0)
		}
		return c.clock(assemble.Request)
	})
	add("datetime.fromtimestamp datetime.utcfromtimestamp DateTime.fromJSDate DateTime.fromMillis "+
		"dt.as_local toZonedTime utcToZonedTime", argumentAt(0))
	add("time.strftime", func(c *Call) *Value {
		now := c.Arg(1)
		if now == nil {
			now = c.clock(assemble.Request)
		}
		return c.showClock(now, FormatPrecision(c.Arg(0)))
	})
	add("date-fns.format datetime.strftime", func(c *Call) *Value { return c.showClock(c.Arg(0), FormatPrecision(c.Arg(1))) })
	add("uuid.uuid4 uuid.uuid1 uuid.uuid7 uuid.v4 uuid.v7 uuid.New uuid.NewString randomUUID nanoid ulid Math.random "+
		"random.random random.randint random.choice random.choices random.sample secrets.token_hex secrets.token_urlsafe "+
		"crypto.randomBytes rand.Int rand.Intn rand.IntN",
		func(c *Call) *Value { return c.unknown(c.taint(assemble.Random, assemble.Request)) })
	add("os.freemem os.loadavg os.getloadavg psutil.cpu_percent",
		func(c *Call) *Value { return c.unknown(c.taint(assemble.Caller, assemble.Request)) })
	add("geolocation ipAddress headers.headers headers.cookies",
		func(c *Call) *Value { return c.unknown(c.taint(assemble.Caller, assemble.Session)) })
	add("load_mcp_tools loadMcpTools mcp_server_tools", (*Call).serverListing)
}

// commandOutput is the output of a shell command that prints the time, or git
// state that changes with every edit or commit. It is nil for any other call.
func (c *Call) commandOutput() *Value {
	if text := c.Unit().Text(c.Node); len(c.args) == 0 || !strings.Contains(text, "git") && !strings.Contains(text, "Git") && !strings.Contains(text, "date") ||
		!template.HasWord(c.Name, "run", "exec", "execa", "spawn", "command", "output", "popen", "getoutput", "sh", "shell", "git") {
		return nil
	}
	var command []string
	if template.HasWord(c.Name, "git") { // a helper that runs git with its arguments
		command = []string{"git"}
	}
	for _, arg := range c.positional() {
		items, _ := arg.Value().Items(arg.Site)
		for _, part := range append(slices.Clip(items), arg) {
			command = append(command, strings.Fields(part.Value().String())...)
		}
	}
	if len(command) > 2 && slices.Contains([]string{"sh", "bash"}, command[0]) {
		command = command[2:]
	}
	switch {
	case len(command) == 0:
	case command[0] == "git" && template.AnyAmong(gitVerbs(command[1:]), "status log diff"):
		return c.unknown(c.taint(assemble.Environment, assemble.Session))
	case command[0] == "date":
		precision := assemble.Request
		if _, layout, ok := strings.Cut(strings.Join(command, " "), "+"); ok {
			precision = layoutPrecision(layout)
		}
		return c.showClock(c.clock(assemble.Request), precision)
	}
	return nil
}

// gitVerbs are the words that may be git's subcommand. An option's value may be unknown, and so left out.
func gitVerbs(args []string) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "--") || strings.Contains(arg, "=") })
	return args[:min(len(args), 3)]
}

var retrievalCalls = strings.Fields("similarity_search asimilarity_search similaritySearch get_relevant_documents getRelevantDocuments recall")

// isRetrieval reports whether a call fetches text that depends on the user's question.
func (c *Call) isRetrieval() bool {
	if slices.Contains(retrievalCalls, c.Method()) {
		return true
	}
	return template.HasWord(c.Method(), "query", "search", "retrieve") && slices.ContainsFunc(c.args, func(a *argument) bool {
		return a.Name == "top_k" || a.Name == "n_results" || strings.Contains(a.Unit().Text(a.Node), "topK")
	})
}

// isGitState reports whether a method of a git library lists changes or commits.
func (c *Call) isGitState() bool {
	return slices.Contains([]string{"status", "log", "diff"}, c.Method()) && template.HasWord(ownerName(c.Node), "git")
}

// requestsToolList reports whether a call names MCP's method, as a home-made client's does.
func (c *Call) requestsToolList() bool {
	return slices.ContainsFunc(c.args, func(a *argument) bool {
		method, ok := a.Node.(*ir.Str)
		return ok && method.Value == "tools/list"
	})
}

func (c *Call) listsServerTools(receiver *Value) bool {
	if c.requestsToolList() {
		return true
	}
	switch name := c.Method(); {
	case ir.SameName(name, "list_tools"), name == "list_tools_sync", name == "Tools" && len(c.args) == 2 && template.HasWord(ownerName(c.Node), "session"):
		text := c.Unit().Source.Text
		return strings.Contains(text, "mcp") || strings.Contains(text, "MCP") || strings.Contains(text, "modelcontextprotocol")
	case ir.SameName(name, "get_tools"), name == "tools":
		return strings.Contains(strings.ToLower(receiver.MadeBy()), "mcp")
	}
	return false
}

func (c *Call) serverListing() *Value {
	v := c.unknown(c.taint(assemble.ServerOrder, assemble.Machine))
	v.Taints[0].Of = v
	return v
}

func (c *Call) directoryListing() *Value {
	v := c.unknown(c.taint(assemble.DirectoryOrder, assemble.Machine))
	v.Taints[0].Of = v
	return v
}
