package hook

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ctxls/ctxls/assemble"
)

func (sh *shell) words(words []*syntax.Word) []value {
	values := make([]value, len(words))
	for i, w := range words {
		values[i] = sh.word(w)
	}
	return values
}

func (sh *shell) word(w *syntax.Word) value {
	if w == nil {
		return value{}
	}
	v := sh.parts(w.Parts)
	if rest, ok := strings.CutPrefix(v.text, "~/"); ok {
		v.text = homeDir + "/" + rest
	}
	return v
}

func (sh *shell) parts(parts []syntax.WordPart) (v value) {
	for _, part := range parts {
		v = v.join(sh.part(part))
	}
	return v
}

func (sh *shell) part(part syntax.WordPart) value {
	switch p := part.(type) {
	case *syntax.Lit:
		return value{text: p.Value}
	case *syntax.SglQuoted:
		return value{text: p.Value}
	case *syntax.DblQuoted:
		return sh.parts(p.Parts)
	case *syntax.ParamExp:
		return sh.parameter(p)
	case *syntax.CmdSubst:
		return sh.subshell(func() value { return sh.block(p.Stmts, nil) })
	}
	return value{text: unknown}
}

func (sh *shell) parameter(p *syntax.ParamExp) value {
	if p.Param == nil || p.Length || p.Excl {
		return value{text: unknown}
	}
	v := sh.variable(p)
	switch {
	case p.Slice != nil && p.Slice.Length != nil:
		return value{unknown, v.flows.capped()}
	case p.Slice != nil || p.Repl != nil:
		return value{unknown, v.flows}
	case p.Exp == nil:
		return v
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if v.text == unknown || v.text == "" {
			fallback := sh.word(p.Exp.Word)
			return value{fallback.text, v.flows.with(fallback.flows)}
		}
		return v
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return sh.word(p.Exp.Word)
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return v
	default:
		return value{unknown, v.flows.capped()}
	}
}

func (sh *shell) variable(p *syntax.ParamExp) value {
	name := p.Param.Value
	if v, ok := sh.vars[name]; ok {
		return v
	}
	switch name {
	case "0", "BASH_SOURCE":
		return value{text: sh.name}
	case "PWD":
		return value{text: sh.dir}
	case "@", "*":
		return concat(sh.args)
	case "RANDOM", "SRANDOM", "$":
		return sh.varying(p, assemble.Random, assemble.Session, nil)
	case "EPOCHSECONDS", "EPOCHREALTIME":
		return sh.varying(p, assemble.Clock, assemble.Session, nil)
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(sh.args) {
		return sh.args[n-1]
	}
	return value{text: unknown}
}

func concat(values []value) (all value) {
	for i, v := range values {
		if i > 0 {
			all.text += " "
		}
		all = all.join(v)
	}
	return all
}

// substitutions runs the commands inside a test, for the files that they measure.
func (sh *shell) substitutions(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		subst, ok := n.(*syntax.CmdSubst)
		if ok {
			sh.part(subst)
		}
		return !ok
	})
}

func mentions(w *syntax.Word, variable string) (found bool) {
	syntax.Walk(w, func(n syntax.Node) bool {
		p, ok := n.(*syntax.ParamExp)
		found = found || ok && p.Param != nil && p.Param.Value == variable
		return !found
	})
	return found
}
