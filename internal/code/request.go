package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/config"
)

// options are the keys of the sink, whether it is a record or a call.
func (b *builder) options() *eval.Value {
	if _, ok := b.at.Node.(*ir.Call); ok {
		return b.at.Call().Options()
	}
	return b.at.Value()
}

func (b *builder) call(a *api) {
	b.api, b.agent.Framework = a, a.name
	if a.read != nil {
		a.read(b)
		return
	}
	b.request(b.options(), a)
}

// option finds a key of the request, also in its nested config or by position.
func (b *builder) option(options *eval.Value, keys names) *eval.Item {
	if field := options.Field(keys...); field != nil {
		return field
	}
	if i := slices.IndexFunc(b.api.positions, keys.has); i >= 0 && b.unit.Language == ir.Python {
		return b.at.Call().Positional(i)
	}
	return options.Member("config", "options").Field(keys...)
}

func (b *builder) request(options *eval.Value, a *api) {
	if a.agent {
		b.slowest = assemble.Session
		if name := options.Member("name").String(); name != "" {
			b.agent.Name = name
		}
	}
	if model := b.option(options, modelKeys); model != nil && (b.rank == sent || isWritten(model.Node)) {
		b.agent.Model = modelID(model.Value())
	}
	messages := b.option(options, messageKeys)
	if messages == nil && !a.agent {
		messages = options.Field("prompt")
	}

	hasSystem := false
	keys := a.system
	if keys == nil {
		keys = slices.Concat(promptKeys, loosePromptKeys)
	}
	for _, key := range keys {
		if field := b.option(options, names{key}); field != nil {
			role := "system"
			if key == "instructions" && (a.name == "openai-responses" || a.name == "openai-agents") {
				role = key
			}
			hasSystem = true
			b.prompt(field.Value(), field.Site, role)
		}
	}
	closed := false
	if messages != nil {
		closed = b.messages(messages, hasSystem)
	}
	for _, in := range a.injections {
		b.inject(options, in)
	}

	tools := b.option(options, toolKeys)
	if tools != nil {
		system := b.agent.Segments
		b.agent.Segments = nil
		b.tools(tools.Site, tools.Value().Invoke())
		b.agent.Segments = append(b.agent.Segments, system...)
	}
	b.agent.OneShot = closed && tools == nil
	b.agent.Tail = cmp.Or(b.agent.Tail, marker(options))
	b.agent.Partial = b.rank != sent || a.agent || options.IsOpen()
	b.agent.MarkersKnown = a.direct && !b.agent.Partial && (closed || !b.projectPlacesMarkers())
	b.agent.Approximate = b.agent.Partial || tools != nil
}

// isWritten reports whether a value is spelled out, so that finding it is cheap.
func isWritten(x ir.Expr) bool {
	switch x.(type) {
	case *ir.Str, *ir.Call:
		return true
	}
	return false
}

func (b *builder) projectPlacesMarkers() bool {
	return len(b.e.View().Mentions("cache_control")) > 0 || len(b.e.View().Mentions("CacheControl")) > 0
}

// modelID reads a model given as a string, a constant of an SDK or an object.
func modelID(v *eval.Value) string {
	switch {
	case v == nil:
		return ""
	case v.Made != nil:
		if id := v.Made.Options().Member("model", "model_name", "model_id", "id"); id != nil {
			return id.String()
		}
		if strings.Contains(strings.ToLower(v.Made.Name), "env") {
			return ""
		}
		return v.Made.Arg(0).String()
	}
	return v.String()
}

func (b *builder) ownSink(s config.Sink) {
	call := b.at.Call()
	argument := func(ref string) *eval.Item {
		if position, err := strconv.Atoi(ref); err == nil {
			return call.Positional(position - 1)
		}
		return call.Options().Field(ref)
	}
	if tools := argument(s.Tools); s.Tools != "" && tools != nil {
		b.tools(tools.Site, tools.Value())
	}
	if system := argument(s.System); s.System != "" && system != nil {
		b.prompt(system.Value(), system.Site, "system")
	}
}

// adk sends the instruction as user content once there is a static one.
func (b *builder) adk() {
	options, a := b.options(), *b.api
	a.system = names{"global_instruction", "instruction"}
	if options.Field("static_instruction") != nil {
		a.system = names{"global_instruction", "static_instruction"}
	}
	b.request(options, &a)
}
