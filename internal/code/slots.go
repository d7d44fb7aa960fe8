package code

import (
	"path"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/template"
	"github.com/ctxls/ctxls/internal/workspace"
)

type slotsKey string

// slotsNamed finds the slots for a variable in the project's prompt files. They
// tie a value that fills an unknown template to the findings in those files.
func slotsNamed(v *workspace.View, variable string) []assemble.Span {
	const most = 12
	if variable == "" {
		return nil
	}
	return workspace.Memo(v, slotsKey(variable), func(v *workspace.View) (slots []assemble.Span) {
		for _, name := range v.Files() {
			if workspace.IsSource(name) || !template.HasWord(path.Base(path.Dir(name))+" "+path.Base(name), "prompt", "prompts") {
				continue
			}
			file, err := v.Read(name)
			if err != nil || !strings.Contains(file.Text, variable) {
				continue
			}
			for _, part := range template.Scan(file.Text, template.Guess(name, file.Text)) {
				if part.Kind == template.Slot && len(part.Paths) > 0 && part.Paths[0].String() == variable && len(slots) < most {
					slots = append(slots, file.Span(part.Start, part.End))
				}
			}
		}
		return slots
	})
}
