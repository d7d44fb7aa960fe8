package code

import (
	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/code/rewrite"
	"github.com/ctxls/ctxls/internal/facts"
)

// An injection is an option that makes a framework add varying text to the end
// of the system prompt.
type injection struct {
	// path leads to the option, which is on if it is true or the text value.
	path  []string
	value string
	// text names what is added.
	text       string
	source     assemble.Source
	volatility assemble.Volatility
	// layout is the option beside it that sets a clock's format.
	layout string
	// unless is the option beside it that moves the text out of the prompt.
	unless string
}

func agnoInjections() []injection {
	option := func(name, text string, source assemble.Source, volatility assemble.Volatility) injection {
		return injection{path: []string{name}, text: text, source: source, volatility: volatility}
	}
	clock := option("add_datetime_to_context", "the time", assemble.Clock, assemble.Request)
	clock.layout = "datetime_format"
	return []injection{
		clock,
		option("add_datetime_to_instructions", "the time", assemble.Clock, assemble.Request),
		option("add_location_to_context", "the location", assemble.Environment, assemble.Machine),
		option("add_memories_to_context", "the user's memories", assemble.Memory, assemble.Session),
		option("add_session_summary_to_context", "the session summary", assemble.Memory, assemble.Session),
		option("add_session_state_to_context", "the session state", assemble.Caller, assemble.Session),
	}
}

func crewInjections() []injection {
	return []injection{{path: []string{"inject_date"}, text: "the date", source: assemble.Clock, volatility: assemble.Day, layout: "date_format"}}
}

func claudeInjections() []injection {
	return []injection{{
		path: []string{"options", "systemPrompt", "type"}, value: "preset", unless: "excludeDynamicSections",
		text: "the working directory, git status and memory path", source: assemble.Environment, volatility: assemble.Machine,
	}}
}

func mastraInjections() []injection {
	return []injection{{
		path: []string{"memory", "options", "workingMemory", "enabled"}, unless: "useStateSignals",
		text: "working memory", source: assemble.Memory, volatility: assemble.Session,
	}}
}

func (b *builder) inject(options *eval.Value, in injection) {
	holder := options
	for _, key := range in.path[:len(in.path)-1] {
		if holder = holder.Member(key); holder != nil && holder.Made != nil {
			holder = holder.Made.Options()
		}
	}
	key := in.path[len(in.path)-1]
	option := holder.Field(key)
	if option == nil || !option.Value().IsTrue() && (in.value == "" || option.Value().String() != in.value) || holder.Member(in.unless).IsTrue() {
		return
	}
	cause := &assemble.Cause{Source: in.source, Volatility: in.volatility, What: key, Advice: "turn it off, and send " + in.text + " in the user turn"}
	cause.Span = option.Span()
	if in.value != "" {
		cause.What = option.Text()
	}
	if in.unless != "" {
		cause.Advice = "set `" + in.unless + "`"
	}
	if layout := holder.Member(in.layout); layout != nil {
		if cause.Volatility = eval.FormatPrecision(layout); !cause.Volatility.Varies() {
			return
		}
	}
	b.addSegment(assemble.Segment{
		Kind: assemble.KindSystem, Name: key, Role: "system", Joined: len(b.agent.Segments) > 0 && b.last().Breakpoint == nil,
		Origin: assemble.Origin{Span: cause.Span},
		Parts:  []assemble.Part{{Form: assemble.Hole, Text: in.text, Origin: cause.Origin, Causes: []*assemble.Cause{cause}}},
	})
	if _, written := option.Node.(*ir.Const); written || isLiteral(option.Node) {
		b.offer(facts.Steady, cause.Span, in.fixes(option, holder))
	}
}

func (in injection) fixes(option *eval.Item, holder *eval.Value) []facts.Fix {
	source := rewrite.In(option.Unit())
	if in.unless != "" {
		if holder.Field(in.unless) != nil {
			return nil
		}
		return source.AddOption("Move "+in.text+" out of the system prompt", option.Node, in.unless, source.Boolean(true))
	}
	if in.layout != "" && in.volatility > assemble.Day && holder.Field(in.layout) == nil {
		return source.AddOption("Round the clock to the day", option.Node, in.layout, `"%Y-%m-%d"`)
	}
	return nil // switching the option off would take away what the agent needs
}
