package engine

import (
	"errors"
	"io/fs"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/models"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/workspace"
)

// settings are the project's config file, loaded.
type settings struct {
	config   *config.Config
	models   *models.Catalog
	file     *workspace.File // nil if there is none
	problems []facts.Problem
}

type settingsKey struct {
	file *workspace.File
	err  error
}

// loadSettings gives the same pointer while the file is unchanged, even when its
// folder's listing is not, because every front end's cache is keyed by it.
func loadSettings(v *workspace.View) *settings {
	file, err := v.Read(config.FileName)
	return workspace.Memo(v, settingsKey{file, err}, func(*workspace.View) *settings {
		s := &settings{config: config.Default(), file: file}
		switch {
		case err == nil:
			var faults []config.Fault
			s.config, faults = config.Parse(file.Text, rules.Names())
			for _, f := range faults {
				span := assemble.Span{Path: config.FileName, Start: f.Start, End: f.End}
				s.problems = append(s.problems, facts.Problem{Span: span, Message: f.Message})
			}
		case !errors.Is(err, fs.ErrNotExist):
			s.problems = []facts.Problem{{Span: assemble.Span{Path: config.FileName}, Message: err.Error()}}
		}
		s.models = s.config.Catalog()
		return s
	})
}
