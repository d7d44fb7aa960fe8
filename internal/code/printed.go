package code

import (
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/code/eval"
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// An Output is a clock or a whole file that a hook's script gives to the model.
type Output struct {
	assemble.Origin
	What string
	// File is the project file that is printed. If it is empty, this is a clock.
	File       string
	Volatility assemble.Volatility
	Fixes      []facts.Fix
}

// Printed follows a Python or JavaScript hook from what it prints.
func Printed(v *workspace.View, name string) (outputs []Output) {
	unit := eval.Load(v, name)
	// A script that asks which event it runs for may print only for another one.
	if unit == nil || unit.Language == ir.Go || scan(unit.Source.Text).has("hook_event_name", "argv") {
		return nil
	}
	measures := scan(unit.Source.Text).has("len(", ".length", "size")
	for _, node := range printedValues(unit) {
		at := eval.New(v).At(unit, node)
		for _, piece := range at.Value().AsText(at) {
			if file, err := v.Read(piece.Span.Path); err == nil && !measures && !piece.Hole && file != unit.Source && piece.Span == file.Whole() {
				outputs = append(outputs, Output{Origin: assemble.Origin{Span: piece.Site.Span()}, What: piece.Site.Text(), File: file.Path})
			}
			for _, t := range reasons(piece) {
				if t.Source == assemble.Clock && isCredible(t, piece, "") {
					origin := assemble.Origin{Span: t.Span, Steps: t.Steps(piece.Span, piece.Site)}
					outputs = append(outputs, Output{origin, t.What, "", t.Volatility, roundFixes([]use{{Taint: t, piece: piece}})})
				}
			}
		}
	}
	return outputs
}

// printedValues are the expressions that the model sees. Of an answer in JSON,
// that is only the additionalContext.
func printedValues(unit *eval.Unit) (values []ir.Node) {
	answersInJSON := scan(unit.Source.Text).has("json.dump", "JSON.stringify", "additionalContext")
	for _, stmt := range unit.Body {
		ir.Walk(stmt, func(n ir.Node) bool {
			switch n := n.(type) {
			case *ir.Record:
				for _, field := range n.Fields {
					if field.KeyName() == "additionalContext" {
						values = append(values, field.Value)
					}
				}
			case *ir.Call:
				prints := slices.Contains([]string{"print", "sys.stdout.write", "console.log", "process.stdout.write"}, unit.Text(n.Fn))
				if prints && !answersInJSON && !strings.Contains(unit.Text(n), "file=") {
					for _, arg := range n.Args {
						values = append(values, arg.Value)
					}
				}
			}
			return true
		})
	}
	return values
}
