// Package stack knows what LangChain's create_agent and DeepAgents'
// create_deep_agent send, in Python and JavaScript and by release. It turns a
// plain description of a call into an agent, and reads no source code.
package stack

import (
	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/ir"
)

// A Definition describes one call that makes an agent.
type Definition struct {
	Language ir.Language
	// Deep is create_deep_agent, as against create_agent.
	Deep bool
	// DeepAgents and Anthropic are the versions of the packages deepagents and
	// langchain-anthropic. Empty means the newest.
	DeepAgents, Anthropic string

	Name  string
	Span  assemble.Span
	Model string
	// Unmarked means that the model is known not to be a ChatAnthropic, the only
	// class for which these frameworks place Anthropic's markers.
	Unmarked bool

	// Prompt is the author's system prompt. IsMessage says that it is a
	// SystemMessage, whose blocks and markers are kept as they are.
	Prompt    []assemble.Segment
	IsMessage bool
	Tools     []assemble.Segment
	// PlainLastTool means that the last tool is a dict, which takes no marker.
	PlainLastTool bool

	// Middleware is the author's list, outermost first.
	Middleware []Entry
	// Arguments are the entries that a deep agent makes from its memory, skills,
	// subagents and backend arguments.
	Arguments []Entry
}

// A Kind is what a middleware does to the request.
type Kind uint8

// The kinds of middleware.
const (
	Unknown Kind = iota // its code cannot be seen
	Inert               // it leaves the prefix alone
	Custom              // the author's own, described by the entry
	Caching             // Anthropic's prompt caching
	Memory
	Skills
	Todo
	Filesystem
	Subagents
	Summarization
	ToolSelector
	cacheBreakpoint // JavaScript DeepAgents' own marker on the last system block
	authorSlot      // where a deep agent puts the author's entries
)

// Inherited is the text of the hole that stands, in an entry's Rewrite, for the
// system prompt that the entry is given.
const Inherited = "the system prompt so far"

// An Entry is one middleware.
type Entry struct {
	Kind Kind
	// Name is the name as written, for people.
	Name string
	// Renamed means that it does not go by its kind's name, as a subclass does
	// not, and so cannot take the place of a deep agent's own.
	Renamed  bool
	Origin   assemble.Origin
	Presence assemble.Presence

	// Marker is the marker that caching places, or that memory puts on itself.
	// Caching without one places the default.
	Marker *assemble.Breakpoint
	// Listing is the memory, the catalogue of skills or the list of subagents.
	Listing []assemble.Part
	// Order is why the listing's order is unstable.
	Order *assemble.Cause
	// Guidance is the author's text in place of a library middleware's own.
	Guidance []assemble.Segment
	// Rewrite is the system prompt that the author's own middleware passes on, and
	// nil if it leaves it alone.
	Rewrite []assemble.Segment
	Tools   []assemble.Segment
	// Job is what the author's own middleware does to the tools or the history.
	Job assemble.Job
	// Unclear means that it may place markers in a way that could not be followed.
	Unclear bool
	// Trigger is when a summary is made, in tokens.
	Trigger int
}
