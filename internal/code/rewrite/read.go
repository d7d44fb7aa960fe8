package rewrite

import (
	"github.com/ctxls/ctxls/internal/code/ir"
	"github.com/ctxls/ctxls/internal/facts"
)

// BoundRead makes a tool return part of a file.
func (s Source) BoundRead(*ir.Func, ir.Node) []facts.Fix { return nil }
