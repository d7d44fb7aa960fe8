package modules

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/ctxls/ctxls/internal/workspace"
)

// resolveGo tries the importer's own module and its local replacements, and then
// the project's other modules, as a go.work would.
func resolveGo(v *workspace.View, dir, module string) string {
	if own := nearest(v, dir, "go.mod"); own != "" {
		if folder := packageIn(v, goModules(v, path.Dir(own)), module); folder != "" {
			return folder
		}
	}
	if host, _, _ := strings.Cut(module, "/"); !strings.Contains(host, ".") { // the standard library
		return ""
	}
	var found []string
	for _, root := range foldersWith(v, "go.mod") {
		if folder := packageIn(v, goModules(v, root), module); folder != "" {
			found = append(found, folder)
		}
	}
	return closest(dir, found)
}

type goModKey string

// goModules maps the module paths that root's go.mod places in the project to their folders.
func goModules(v *workspace.View, root string) map[string]string {
	return workspace.Memo(v, goModKey(root), func(v *workspace.View) map[string]string {
		data := []byte(text(v, path.Join(root, "go.mod")))
		folders := map[string]string{modfile.ModulePath(data): root}
		if file, err := modfile.Parse("go.mod", data, nil); err == nil {
			for _, replace := range file.Replace {
				if strings.HasPrefix(replace.New.Path, ".") {
					folders[replace.Old.Path] = path.Join(root, replace.New.Path)
				}
			}
		}
		return folders
	})
}

// packageIn finds a package's folder in the module with the longest matching path.
func packageIn(v *workspace.View, modules map[string]string, module string) string {
	for prefix := range upFrom(module) {
		if root, ok := modules[prefix]; ok {
			if folder := path.Join(root, strings.TrimPrefix(module, prefix)); v.IsDir(folder) {
				return folder
			}
		}
	}
	return ""
}
