package harness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/workspace"
)

// A survey sorts the project's files by their names alone.
type survey struct {
	// starts are the root and the folders that have files for a harness.
	starts []string
	// libraries are the folders that hold plugins or loose skills and agents.
	libraries []string
	// members are the Markdown files of each library.
	members map[string][]string
}

type surveyKey struct{}

func surveyOf(v *workspace.View) survey {
	return workspace.Memo(v, surveyKey{}, func(v *workspace.View) survey {
		markers := map[string]bool{}
		for _, h := range harnesses() {
			for _, own := range h.own {
				first, _, _ := strings.Cut(own, "/")
				markers[first] = true
			}
		}
		starts, members := map[string]bool{".": true}, map[string][]string{}
		for _, file := range v.Files() {
			if dir, ok := folderAbove(file, func(name string) bool { return markers[name] }); ok {
				starts[dir] = true
			} else if dir, ok := libraryOf(file); ok {
				members[dir] = append(members[dir], file)
			}
		}
		return survey{slices.Sorted(maps.Keys(starts)), slices.Sorted(maps.Keys(members)), members}
	})
}

// folderAbove returns the folder that holds the first matching element of a path.
func folderAbove(file string, match func(name string) bool) (string, bool) {
	at := 0
	for name := range strings.SplitSeq(file, "/") {
		if match(name) {
			return path.Clean(file[:at]), true
		}
		at += len(name) + 1
	}
	return "", false
}

// libraryOf returns the folder of the plugin or collection that a file shows to exist.
func libraryOf(file string) (string, bool) {
	switch {
	case strings.HasSuffix(file, pluginManifest):
		return path.Dir(path.Dir(file)), true
	case path.Base(file) == skillFile:
		if dir, ok := folderAbove(file, func(name string) bool { return name == "skills" }); ok {
			return dir, true
		}
		return path.Dir(path.Dir(file)), true
	case strings.HasSuffix(file, ".md"):
		return folderAbove(path.Dir(file), func(name string) bool { return slices.Contains(promptFolders(), name) })
	}
	return "", false
}
