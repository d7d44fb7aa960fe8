package engine

import (
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/suppress"
)

// IgnoreFix is the fix that silences a finding and changes no hash. It may edit
// the config file, which has to be made first if [Result.File] lacks it.
func (r *Result) IgnoreFix(f rules.Finding) facts.Fix {
	file := r.File(f.Path)
	if file != nil {
		if fix, ok := suppress.Comment(f.Rule, file, f.Start, r.Agents); ok {
			return fix
		}
	}
	settings := ""
	if existing := r.File(config.FileName); existing != nil {
		settings = existing.Text
	}
	return suppress.Entry(f.Rule, f.Span, file, settings)
}
