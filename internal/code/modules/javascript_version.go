package modules

import (
	"cmp"
	"path"
	"strings"

	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

func dependencyRange(pkg *tree.Node, name string) string {
	return cmp.Or(pkg.Get("dependencies", name).Text(), pkg.Get("devDependencies", name).Text(), pkg.Get("peerDependencies", name).Text())
}

// declaredRange is what the nearest package.json that depends on a package asks for.
func declaredRange(v *workspace.View, dir, name string) string {
	for at := range upFrom(dir) {
		if wanted := dependencyRange(manifest(v, at), name); wanted != "" {
			return wanted
		}
	}
	return ""
}

// scriptVersion takes, from the nearest lock file that has the package, the
// newest version that the manifest admits: a workspace's lock may hold several.
func scriptVersion(v *workspace.View, dir, pkg string) string {
	bound := newest(declaredRange(v, dir, pkg))
	for at := range upFrom(dir) {
		var best string
		for _, lock := range []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"} {
			for _, version := range lockedScript(lock, text(v, path.Join(at, lock)), pkg) {
				if (bound == "" || Compare(version, bound) <= 0) && (best == "" || Compare(version, best) > 0) {
					best = version
				}
			}
		}
		if best != "" {
			return best
		}
	}
	return bound
}

// lockedScript lists a package's versions in a lock file. It searches the text,
// since these files run to megabytes and their writers keep to one layout.
func lockedScript(name, lock, pkg string) []string {
	var entries []string // how an entry for the package starts
	field := ""          // what then comes ahead of the version
	switch name {
	case "package-lock.json":
		entries, field = []string{"node_modules/" + pkg + `": {`}, `"version":`
	case "yarn.lock":
		entries, field = []string{"\n" + pkg + "@", "\n\"" + pkg + "@"}, "\n  version"
	case "pnpm-lock.yaml":
		entries = []string{"\n  " + pkg + "@", "\n  '" + pkg + "@", "\n  /" + pkg + "@"}
	case "bun.lock":
		entries = []string{`["` + pkg + "@"}
	}
	var versions []string
	for _, entry := range entries {
		for _, rest := range strings.Split(lock, entry)[1:] {
			if field != "" {
				rest, _, _ = strings.Cut(rest, "}") // a link to a workspace package has no version
				_, rest, _ = strings.Cut(rest, field)
			}
			rest = strings.TrimLeft(rest, `: "`)
			if end := strings.IndexAny(rest, "\"':(\r\n"); end > 0 && '0' <= rest[0] && rest[0] <= '9' {
				versions = append(versions, rest[:end])
			}
		}
	}
	return versions
}
