package hook

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/internal/workspace"
)

const (
	maxStatements = 20_000
	maxCallDepth  = 8
	maxLoopItems  = 16
)

// A shell walks a script once, taking every branch.
type shell struct {
	view    *workspace.View
	unheard bool

	script    *script
	dir       string
	name      string // $0
	args      []value
	vars      map[string]value
	undo      []oldValue // lets a subshell put the variables back
	functions map[string]function

	// files holds what was written to each path.
	files map[string]flows
	// appended and measured are the paths that the script adds to, and those whose
	// size it looks at, presumably to leave out a large one.
	appended, measured map[string]bool
	scripts            []string

	statements, depth, branches int
}

type oldValue struct {
	name   string
	value  value
	wasSet bool
}

type function struct {
	body   *syntax.Stmt
	script *script
}

func newShell(view *workspace.View, dir string, folders map[string]string) *shell {
	sh := &shell{view: view, files: map[string]flows{}, appended: map[string]bool{}, measured: map[string]bool{}}
	sh.dir, sh.name = path.Join(projectDir, dir), unknown
	sh.vars, sh.functions = map[string]value{"HOME": {text: homeDir}}, map[string]function{}
	for name, folder := range folders {
		sh.vars[name] = value{text: path.Join(projectDir, folder)}
	}
	return sh
}

func (sh *shell) run(s *script, stmts []*syntax.Stmt, stdin flows) flows {
	outer := sh.script
	sh.script = s
	defer func() { sh.script = outer }()
	return sh.block(stmts, stdin).flows
}

func (sh *shell) runFile(file *workspace.File, args []value, stdin flows) flows {
	if !slices.Contains(sh.scripts, file.Path) {
		sh.scripts = append(sh.scripts, file.Path)
	}
	if sh.unheard && !mayWriteMarkdown(file.Text) {
		return nil
	}
	outer := sh.name
	sh.name = path.Join(projectDir, file.Path)
	defer func() { sh.name = outer }()
	return sh.nested(args, func() value { return value{flows: sh.run(fileScript(file), parseFile(sh.view, file.Path), stdin)} }).flows
}

// nested runs a function or script with its own arguments.
func (sh *shell) nested(args []value, run func() value) value {
	if sh.depth == maxCallDepth {
		return value{text: unknown}
	}
	outer := sh.args
	sh.args, sh.depth = args, sh.depth+1
	defer func() { sh.args, sh.depth = outer, sh.depth-1 }()
	return run()
}

func (sh *shell) subshell(run func() value) value {
	dir, mark := sh.dir, len(sh.undo)
	out := run()
	for _, old := range slices.Backward(sh.undo[mark:]) {
		if old.wasSet {
			sh.vars[old.name] = old.value
		} else {
			delete(sh.vars, old.name)
		}
	}
	sh.dir, sh.undo = dir, sh.undo[:mark]
	return out
}

func (sh *shell) set(name string, v value) {
	old, wasSet := sh.vars[name]
	sh.vars[name], sh.undo = v, append(sh.undo, oldValue{name, old, wasSet})
}

// branch runs statements that may or may not run.
func (sh *shell) branch(stmts []*syntax.Stmt, stdin flows) value {
	sh.branches++
	defer func() { sh.branches-- }()
	return sh.block(stmts, stdin)
}

func (sh *shell) block(stmts []*syntax.Stmt, stdin flows) (out value) {
	diverted := false
	for _, stmt := range stmts {
		if printed := sh.statement(stmt, stdin); !diverted {
			out = out.join(printed)
		}
		diverted = diverted || divertsOutput(stmt)
	}
	return out
}

// divertsOutput reports whether a statement is like `exec >log`, after which
// nothing reaches the harness.
func divertsOutput(stmt *syntax.Stmt) bool {
	c, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(c.Args) == 1 && c.Args[0].Lit() == "exec" && slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return (r.N == nil || r.N.Value == "1") && !strings.HasPrefix(r.Op.String(), "<")
	})
}

func (sh *shell) statement(stmt *syntax.Stmt, stdin flows) value {
	if sh.statements++; sh.statements > maxStatements {
		return value{text: unknown}
	}
	for _, r := range stmt.Redirs {
		switch {
		case r.Hdoc != nil:
			stdin = sh.word(r.Hdoc).flows
		case r.Op == syntax.WordHdoc:
			stdin = sh.word(r.Word).flows
		case r.Op == syntax.RdrIn:
			stdin = sh.read(stmt, sh.word(r.Word), nil)
		}
	}
	out := sh.command(stmt.Cmd, stdin)
	for _, r := range stmt.Redirs {
		if r.N != nil && r.N.Value != "1" {
			continue
		}
		switch r.Op {
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			sh.write(r, sh.word(r.Word), out.flows, r.Op == syntax.AppOut || r.Op == syntax.AppAll)
			out = value{}
		case syntax.DplOut:
			if r.Word.Lit() != "1" {
				out = value{}
			}
		}
	}
	return out
}

func (sh *shell) command(command syntax.Command, stdin flows) (out value) {
	switch c := command.(type) {
	case nil: // $(<file)
		return value{unknown, stdin}
	case *syntax.CallExpr:
		return sh.call(c, stdin)
	case *syntax.BinaryCmd:
		return sh.binary(c, stdin)
	case *syntax.Block:
		return sh.block(c.Stmts, stdin)
	case *syntax.Subshell:
		return sh.subshell(func() value { return sh.block(c.Stmts, stdin) })
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			out = out.join(sh.block(c.Cond, nil)).join(sh.branch(c.Then, stdin))
		}
	case *syntax.CaseClause:
		for _, item := range c.Items {
			out = out.join(sh.branch(item.Stmts, stdin))
		}
	case *syntax.WhileClause:
		out = sh.block(c.Cond, nil).join(sh.branch(c.Do, nil))
	case *syntax.ForClause:
		out = sh.loop(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.functions[c.Name.Value] = function{c.Body, sh.script}
		}
	case *syntax.DeclClause:
		for _, assign := range c.Args {
			sh.assign(assign)
		}
	case *syntax.TestClause, *syntax.ArithmCmd:
		sh.substitutions(c)
	}
	if out.text != "" { // only one of the branches ran
		out.text = unknown
	}
	return out
}

func (sh *shell) binary(c *syntax.BinaryCmd, stdin flows) value {
	left := sh.statement(c.X, stdin)
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		return sh.statement(c.Y, left.flows)
	}
	right := sh.branch([]*syntax.Stmt{c.Y}, stdin)
	if c.Op == syntax.OrStmt && left.text != "" {
		right.text = "" // a fallback
	}
	return left.join(right)
}

func (sh *shell) loop(c *syntax.ForClause) (out value) {
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return sh.branch(c.Do, nil)
	}
	items := sh.words(iter.Items)
	if len(items) == 0 {
		items = []value{{text: unknown}}
	}
	for _, item := range items[:min(len(items), maxLoopItems)] {
		sh.set(iter.Name.Value, item)
		out = out.join(sh.branch(c.Do, nil))
	}
	return out
}

func (sh *shell) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	name := a.Name.Value
	old, v := sh.vars[name], sh.word(a.Value)
	if a.Array != nil {
		v.text = unknown
		for _, element := range a.Array.Elems {
			v.flows = v.flows.with(sh.word(element.Value).flows)
		}
	}
	v.flows = v.flows.through(sh.script.spanOf(a.Name), "kept in "+name)
	// A branch that derives a variable from itself is usually there to cut it short.
	derived := a.Value != nil && mentions(a.Value, name)
	switch {
	case a.Append:
		v = old.join(v)
	case sh.branches > 0 && !derived:
		v.flows = old.flows.with(v.flows)
	case sh.branches > 0 && v.text == unknown && old.text == projectDir:
		v.text = projectDir // a search up the tree for the root, which starts there
	}
	sh.set(name, v)
}

func (sh *shell) path(name value) string {
	if strings.HasPrefix(name.text, "/") || strings.HasPrefix(name.text, unknown) {
		return path.Clean(name.text)
	}
	return path.Join(sh.dir, name.text)
}

func (sh *shell) write(at syntax.Node, name value, content flows, appending bool) {
	target := sh.path(name)
	if strings.HasSuffix(target, unknown) {
		return
	}
	sh.appended[target] = sh.appended[target] || appending
	sh.files[target] = sh.files[target].with(content.through(sh.script.spanOf(at), "written to the file here"))
}
