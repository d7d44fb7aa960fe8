package hook

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/secret"
)

// A call is a simple command with its words expanded.
type call struct {
	node  *syntax.CallExpr
	name  value
	args  []value
	stdin flows
}

// operands are the arguments that are not options.
func (c call) operands() []value {
	return slices.DeleteFunc(slices.Clone(c.args), func(v value) bool { return strings.HasPrefix(v.text, "-") })
}

// has reports whether an argument starts with one of the prefixes.
func (c call) has(prefixes ...string) bool {
	return slices.ContainsFunc(c.args, func(v value) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(v.text, p) })
	})
}

func (sh *shell) call(node *syntax.CallExpr, stdin flows) value {
	for _, a := range node.Assigns {
		sh.assign(a)
	}
	words := sh.words(node.Args)
	for len(words) > 1 && (slices.Contains([]string{"exec", "command", "env"}, path.Base(words[0].text)) || strings.Contains(words[0].text, "=")) {
		words = words[1:]
	}
	if len(words) == 0 {
		return value{}
	}
	// The values of variables may be secrets, so a message must not quote them.
	node = &syntax.CallExpr{Args: node.Args[len(node.Args)-len(words):]}
	c := call{node, words[0], words[1:], stdin}
	if f, ok := sh.functions[c.name.text]; ok {
		outer := sh.script
		sh.script = f.script
		out := sh.nested(c.args, func() value { return sh.statement(f.body, stdin) })
		sh.script = outer
		out.flows = out.flows.through(outer.spanOf(node), "printed by "+c.name.text)
		return out
	}
	return sh.program(c)
}

func (sh *shell) program(c call) value {
	switch name := path.Base(c.name.text); name {
	case "echo":
		return concat(c.operands())
	case "printf":
		return sh.printf(c)
	case "cat":
		return value{unknown, sh.cat(c)}
	case "jq":
		return value{unknown, sh.jq(c)}
	case "date":
		return sh.date(c)
	case "git":
		return sh.git(c)
	case "uuidgen":
		return sh.varying(c.node, assemble.Random, assemble.Session, nil)
	case "mktemp": // a name of its own, so that what is written there can be followed
		return value{text: fmt.Sprintf("/tmp/%d", sh.statements)}
	case "cd", "pwd", "dirname", "realpath", "readlink":
		return sh.navigate(name, c)
	case "tee", "mv", "cp", "sed", "wc", "stat", "du":
		return value{unknown, sh.touch(name, c)}
	case "source", ".":
		return sh.runScript(c.args, c.stdin, true)
	case "[", "test", "true", ":", "exit", "return", "set":
		return value{}
	default:
		if isShellName(name) {
			return sh.subshell(func() value { return sh.interpret(c) })
		}
		if program, ok := programOf(c); ok {
			return sh.runProgram(program)
		}
		if _, local := inProject(sh.path(c.name)); local && strings.Contains(c.name.text, "/") {
			return sh.subshell(func() value { return sh.runScript(append([]value{c.name}, c.args...), c.stdin, false) })
		}
		return value{unknown, filter(name, c)}
	}
}

// filter is what a program passes on from its input and arguments.
func filter(name string, c call) flows {
	args := concat(c.args)
	switch name {
	case "tr", "sort", "uniq", "fold", "fmt", "nl", "iconv", "expand", "column":
		return c.stdin
	case "head", "tail":
		if c.has("+", "-n+") { // from that line on
			return c.stdin
		}
		return c.stdin.capped()
	case "cut", "awk":
		return c.stdin.capped()
	case "grep":
		if c.has("-q") {
			return nil
		}
		return c.stdin.capped()
	case "python", "python3", "node":
		if strings.Contains(args.text, "json.dumps") && !strings.Contains(args.text, "json.load") ||
			strings.Contains(args.text, "JSON.stringify") && !strings.Contains(args.text, "JSON.parse") {
			return sliced(args.text, args.flows.with(c.stdin))
		}
	}
	return nil
}

// jq passes on its arguments, and the files and the input that it reads as text.
func (sh *shell) jq(c call) flows {
	args := concat(c.args)
	out := args.flows
	for i, arg := range c.args {
		if arg.text == "--rawfile" && i+2 < len(c.args) {
			out = out.with(sh.read(c.node, c.args[i+2], nil))
		}
	}
	if slices.ContainsFunc(c.args, func(v value) bool {
		return v.text == "--raw-input" || strings.HasPrefix(v.text, "-") && strings.Contains(v.text, "R")
	}) {
		out = out.with(c.stdin)
		if operands := c.operands(); len(operands) == 2 { // a filter and a file
			out = out.with(sh.read(c.node, operands[1], nil))
		}
	}
	return sliced(args.text, out)
}

// sliced caps what passes through a one-line program that takes a slice.
func sliced(program string, content flows) flows {
	if strings.Contains(program, "[:") || strings.Contains(program, "[0:") || strings.Contains(program, "[-") || strings.Contains(program, "slice(") {
		return content.capped()
	}
	return content
}

func (sh *shell) printf(c call) value {
	if len(c.args) > 2 && c.args[0].text == "-v" {
		sh.set(c.args[1].text, sh.printf(call{node: c.node, args: c.args[2:]}))
		return value{}
	}
	out := value{unknown, concat(c.args).flows}
	if len(c.args) > 0 && strings.Contains(c.args[0].text, "%.") { // a precision cuts the string
		out.flows = out.flows.capped()
	}
	return out
}

func (sh *shell) cat(c call) flows {
	files := c.operands()
	var out flows
	if len(files) == 0 || slices.ContainsFunc(c.args, func(v value) bool { return v.text == "-" }) {
		out = c.stdin
	}
	var fix *facts.Fix
	if len(files) > 0 && len(files) == len(c.node.Args)-1 {
		title, with := "Print only the first 200 lines", "head -n 200"
		if slices.ContainsFunc(files, func(v value) bool { return grows(v.text) }) {
			title, with = "Print only the last 200 lines", "tail -n 200"
		}
		fix = sh.script.replace(title, c.node.Args[0].Pos(), c.node.Args[0].End(), with)
	}
	for _, file := range files {
		out = out.with(sh.read(c.node, file, fix))
	}
	return out
}

func (sh *shell) read(at syntax.Node, name value, fix *facts.Fix) flows {
	file := sh.path(name)
	return flows{{span: sh.script.spanOf(at), what: secret.Hide(sh.script.source(at)), file: file, fix: fix}}.with(sh.files[file])
}

// navigate follows the commands by which a script finds its own folder.
func (sh *shell) navigate(name string, c call) value {
	operands := c.operands()
	switch {
	case name == "pwd":
		return value{text: sh.dir}
	case len(operands) != 1 || strings.HasSuffix(operands[0].text, unknown) && name != "cd":
		return value{text: unknown}
	case name == "cd":
		sh.dir = sh.path(operands[0])
		return value{}
	case name == "dirname":
		return value{text: path.Dir(operands[0].text)}
	default:
		return value{text: sh.path(operands[0])}
	}
}

// touch follows the programs that write or measure files, and returns what they print.
func (sh *shell) touch(name string, c call) flows {
	operands := c.operands()
	switch {
	case name == "tee":
		for _, file := range operands {
			sh.write(c.node, file, c.stdin, c.has("-a"))
		}
		return c.stdin
	case name == "mv" || name == "cp":
		if len(operands) == 2 {
			sh.write(c.node, operands[1], sh.files[sh.path(operands[0])], false)
		}
		return nil
	case name == "sed" && c.has("-i") && len(operands) > 1:
		last := len(operands) - 1
		sh.write(c.node, operands[last], concat(operands[:last]).flows, false)
		return nil
	case name == "sed" && c.has("s/", "s|") && !c.has("-n"):
		return c.stdin.with(concat(operands).flows.capped())
	case name == "sed":
		return c.stdin.capped()
	}
	for _, file := range operands {
		sh.measured[sh.path(file)] = true
	}
	for _, f := range c.stdin {
		sh.measured[f.file] = true
	}
	return c.stdin.capped()
}

// interpret follows `bash FILE` and `bash -c COMMAND`.
func (sh *shell) interpret(c call) value {
	operands := c.operands()
	if len(operands) == 0 || !c.has("-c", "-lc", "-ec") {
		return sh.runScript(operands, c.stdin, true)
	}
	last := c.node.Args[len(c.node.Args)-1]
	inner := &script{text: operands[0].text, span: sh.script.spanOf(c.node)}
	if outer := sh.script; outer.offset != nil && outer.source(last) == "'"+inner.text+"'" {
		inner.offset = func(i int) int { return outer.offset(int(last.Pos().Offset()) + 1 + i) }
	}
	return sh.nested(nil, func() value { return value{unknown, sh.run(inner, inner.parse(), c.stdin)} })
}

// runScript follows the project file that the first word names, if it is shell code.
func (sh *shell) runScript(words []value, stdin flows, knownShell bool) value {
	out := value{text: unknown}
	if len(words) == 0 {
		return out
	}
	if name, ok := inProject(sh.path(words[0])); ok {
		if file, err := sh.view.Read(name); err == nil && (knownShell || isShell(file)) {
			out.flows = sh.runFile(file, words[1:], stdin)
		}
	}
	return out
}
