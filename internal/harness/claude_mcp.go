package harness

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
)

func (c *claude) mcpServers() []Server {
	user := c.loadSettings(c.home(".claude.json"))
	layers := slices.Concat(
		user.under("mcpServers"),
		c.loadSettings(inEach(c.repository(), mcpFile)).under("mcpServers"),
		user.under("projects", filepath.ToSlash(c.view.Root()), "mcpServers"))
	disabled := c.settings.strings("disabledMcpjsonServers")
	servers := slices.DeleteFunc(c.readServers(layers), func(server Server) bool { return slices.Contains(disabled, server.Name) })
	slices.SortFunc(servers, func(a, b Server) int { return compareLocale(a.Name, b.Name) })
	return servers
}

func (c *claude) defersTools() bool { return c.env("ENABLE_TOOL_SEARCH") != "false" }

func (c *claude) defers(server Server) bool {
	return c.defersTools() && !server.config.get("alwaysLoad").IsTrue()
}

// serverTools are the tools of the servers that are deferred, or of the others.
func (c *claude) serverTools(deferred bool) []piece {
	var tools []piece
	for _, server := range c.mcp {
		prefix := "mcp__" + wireName(server.Name, "_-", '_')
		if c.defers(server) != deferred || c.denies(prefix) || c.denies(prefix+"__*") {
			continue
		}
		tools = append(tools, c.declaredTools(server, func(tool string) string {
			if name := prefix + "__" + wireName(tool, "_-", '_'); !c.denies(name) {
				return name
			}
			return ""
		})...)
	}
	return tools
}

func (c *claude) loadedTools() []piece {
	for _, server := range c.mcp {
		if always := server.config.get("alwaysLoad"); always.IsTrue() && c.defersTools() {
			c.offer(facts.Standby, server.Span, "Load the tools of "+server.Name+" on demand", always.Remove)
		}
	}
	return sortPieces(c.serverTools(false), compareLocale)
}

// deferredNote lists by name the tools whose schemas are loaded on demand.
func (c *claude) deferredNote() []piece {
	if !c.defersTools() {
		return nil
	}
	builtIn := builtInPiece(assemble.KindMessage, "deferred tools", "deferred built-in tools", 400)
	return append([]piece{builtIn}, deferredNames(c.serverTools(true))...)
}

// deferredNames reduces tools to a sorted list of their names.
func deferredNames(tools []piece) []piece {
	for i := range tools {
		tools[i].like.Kind = assemble.KindMessage
		if part := &tools[i].parts[0]; part.Form == assemble.Text {
			part.Text, part.Causes = "\n"+tools[i].key, nil
		}
	}
	return sortPieces(tools, strings.Compare)
}

func (c *claude) instructionsNote() []piece {
	note := c.serverInstructions(assemble.KindMessage, c.mcp, func(name string, text assemble.Part) []assemble.Part {
		if scriptLength(text.Text) <= claudeServerTextLimit {
			return []assemble.Part{known("\n\n## " + name + "\n"), text}
		}
		text.Text = shorten(text.Text, claudeServerTextLimit, "")
		return []assemble.Part{known("\n\n## " + name + "\n"), text, opaque("mark of the cut", 15)}
	})
	if len(note) == 0 {
		return nil
	}
	return slices.Insert(note, 0, builtInPiece(assemble.KindMessage, "MCP instructions", "heading of the MCP instructions", 125))
}
