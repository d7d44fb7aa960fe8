package eval

import (
	"slices"
	"strings"
	"sync"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/flow"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/template"
)

// A model says what a library's function returns. It gives nil if it cannot tell.
type model func(*Call) *Value

// library holds the models of functions by the last two parts of their names. A
// name of one part matches a built-in, or a function of any package.
var library func() map[string]model

func init() { library = sync.OnceValue(buildLibrary) } // assigned late, as the models refer back to it

func buildLibrary() map[string]model {
	table := map[string]model{}
	add := func(names string, m model) {
		for name := range strings.FieldsSeq(names) {
			table[name] = m
		}
	}
	addSources(add)
	addTextFunctions(add)
	addCollectionFunctions(add)
	addFileFunctions(add)
	addTemplateFunctions(add)
	addHookFunctions(add)

	add("MappingProxyType asdict vars deepcopy copy.copy structuredClone Promise.resolve Promise.all asyncio.wait_for Object.freeze useCallback "+
		"template.Must slices.Clone slices.Clip slices.Compact maps.Clone iter param.NewOpt lo.ToPtr abs int float round Number "+
		"Math.floor Math.round Math.ceil asyncio.run asyncio.create_task asyncio.ensure_future asyncio.shield cloneDeep", argumentAt(0))
	add("cast", argumentAt(1))
	add("Promise", (*Call).promised)
	add("useMemo asyncio.to_thread run_sync", func(c *Call) *Value { return c.callArgument(0) })
	add("useState", func(c *Call) *Value { return c.tuple(func() *Value { return either(c.Arg(0).Invoke(), c.unknown()) }) })
	add("Field field", func(c *Call) *Value {
		return either(c.Arg(0, "default"), c.Arg(-1, "default_factory").madeByFactory(c))
	})
	add("getattr", func(c *Call) *Value {
		if name, ok := c.Arg(1).Known(); ok {
			return c.Arg(0).member(name)
		}
		return nil
	})
	add("require import", func(c *Call) *Value {
		if module, ok := c.Arg(0).Known(); ok {
			return c.importModule(module)
		}
		return nil
	})
	add("len", func(c *Call) *Value { return c.lengthOf(c.Arg(0)) })
	add("min Math.min", (*Call).least)
	add("max Math.max", func(c *Call) *Value { return c.unknown(keep(c.taints(), isContent)...) })
	add("cmp.Or", func(c *Call) *Value { return oneOf(c.positional(), (*Item).Value) })
	return table
}

func argumentAt(position int) model {
	return func(c *Call) *Value { return c.Arg(position) }
}

// promised is whatever the executor of a new Promise passes to its first parameter.
func (c *Call) promised() (v *Value) {
	executor := c.Arg(0)
	if !executor.Is(Func) || len(executor.Node.(*ir.Func).Params) == 0 {
		return nil
	}
	resolve := executor.Node.(*ir.Func).Params[0].Name()
	var search func(f *frame, n ir.Node)
	search = func(f *frame, n ir.Node) {
		switch n := n.(type) {
		case *ir.Func:
			f = f.enter(n, nil)
			f.call, f.depth, f.ascent = c.callWith(), c.frame.depth+1, c.frame.ascent
		case *ir.Call:
			if name, ok := n.Fn.(*ir.Name); ok && name.ID == resolve && len(n.Args) == 1 {
				v = either(v, f.shared(n.Args[0].Value))
			}
		}
		ir.Children(n, func(child ir.Node) { search(f, child) })
	}
	search(executor.frame, executor.Node)
	return v
}

// callArgument calls one argument with those after it.
func (c *Call) callArgument(position int) *Value {
	args := c.positional()
	if position >= len(args) {
		return nil
	}
	call := &Call{Site: c.Site, Name: ir.LastName(args[position].Node)}
	for _, arg := range slices.Concat(args[position+1:], c.named()) {
		call.args = append(call.args, &argument{arg, true})
	}
	if method, ok := args[position].Node.(*ir.Attr); ok && args[position].Value().Kind == Unknown {
		receiver := args[position].Beside(method.X)
		return call.libraryMethod(receiver.Value(), receiver)
	}
	return call.apply(args[position].Value())
}

func (v *Value) madeByFactory(c *Call) *Value {
	if v == nil {
		return nil
	}
	return c.callWith().apply(v)
}

func (c *Call) libraryFunction() *Value {
	qualifier, name := "", c.Method()
	if rest, ok := strings.CutSuffix(c.Name, "."+name); ok {
		qualifier = rest[strings.LastIndexAny(rest, "./")+1:]
	}
	m := library()[qualifier+"."+name]
	if m == nil && (qualifier == "" || len(name) > 3 && !isCollectionMethod(name)) {
		m = library()[name]
	}
	if m != nil {
		if v := m(c); v != nil {
			return v
		}
	}
	return c.unknownCall(nil)
}

// libraryMethod is a method call that leads to no function of the project.
func (c *Call) libraryMethod(receiver *Value, at Site) *Value {
	if receiver.Kind == Unknown && receiver.has(assemble.Clock) && c.Name != "slice" && c.Name != "substring" && c.Name != "substr" {
		return c.clockMethod(receiver)
	}
	if receiver.MadeBy() == "DateTimeFormat" && c.Name == "format" {
		return c.showClock(c.Arg(0).or(c.clock(assemble.Request)), localePrecision(receiver.Made.Arg(1), assemble.Day))
	}
	for _, method := range []func(*Value, Site) *Value{c.hookMethod, c.fileMethod, c.templateMethod, c.textMethod, c.collectionMethod} {
		if v := method(receiver, at); v != nil {
			return v
		}
	}
	return c.unknownCall(receiver)
}

// unknownCall goes by the callee's name. receiver may be nil.
func (c *Call) unknownCall(receiver *Value) *Value {
	name := c.Method()
	if v := c.wholeRead(); v != nil {
		return v
	}
	if v := c.commandOutput(); v != nil {
		return v
	}
	if v := c.renderNamedFile(); v != nil {
		return v
	}
	words := template.Words(name)
	if v := c.memoryRead(words); v != nil {
		return v
	}
	if c.listsServerTools(receiver) {
		return c.serverListing()
	}
	if receiver != nil && receiver.Made == nil || receiver.Is(Record) {
		var base *class
		if receiver.owner != nil && receiver.owner.node.Interface {
			base = receiver.owner
		}
		if v := c.dispatch(base); v != nil {
			return v
		}
	}
	if v := c.conveyed(words, receiver); v != nil {
		return v
	}
	v := c.unknown()
	call, written := c.Node.(*ir.Call)
	switch {
	case written && flow.IsSort(call) && c.Arg(0) != nil:
		return c.sort(c.Arg(0))
	case template.AnyAmong(words, renderWords) && len(c.args) > 0 && name[0] > 'Z':
		return c.renderUnknown(receiver)
	case len(c.args) == 0 && ir.SameName(name, "now") && template.HasWord(ownerName(c.Node), "clock"):
		return c.clock(assemble.Request)
	case c.isGitState():
		v.Taints = []*Taint{c.taint(assemble.Environment, assemble.Session)}
	case c.isRetrieval():
		v.Taints = []*Taint{c.taint(assemble.Memory, assemble.Request)}
	case c.frame.e.inTool && template.AnyAmong(words, resultWords):
		v.Taints = c.variables().wholeFiles(resultDepth)
	case c.frame.e.inTool && template.AnyAmong(words, pathWords):
		v.Taints = keep(union(c.taints(), receiver.ownTaints()), from(Argument))
	case receiver != nil && receiver.Kind == Unknown:
		v.Taints = keep(receiver.Taints, func(t *Taint) bool { return isContent(t) && t.survives(name) })
	}
	if len(v.Taints) == 0 {
		v.Made = c
	}
	return v
}

const (
	// A call with one of these words wraps what a tool returns.
	resultWords = "result response output content ok success"
	// A call with one of these words makes a path out of what it is given.
	pathWords = "path uri resolve normalize expand expanduser expandvars unquote clean abs absolute realpath join parse unmarshal string validate sanitize safe decoder reader"
)
