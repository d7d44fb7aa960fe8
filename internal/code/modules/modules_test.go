package modules

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/internal/workspace"
)

// project makes a workspace of files given as "path" or "path: content".
func project(files ...string) *workspace.Workspace {
	fsys := fstest.MapFS{}
	for _, file := range files {
		name, content, _ := strings.Cut(file, ": ")
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return workspace.Open("/project", workspace.Options{FS: fsys})
}

// expect checks lines of "importer module target", where the target "-" is none.
func expect(t *testing.T, w *workspace.Workspace, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		f := strings.Fields(line)
		got, ok := Resolve(w.View(), f[0], f[1])
		if !ok {
			got = "-"
		}
		if got != f[2] {
			t.Errorf("%s imports %s: got %s, want %s", f[0], f[1], got, f[2])
		}
	}
}

func TestPython(t *testing.T) {
	expect(t, project(
		"pyproject.toml: [project]\nname = 'app'\ndependencies = ['slack>=1', 'Core_Lib']",
		"src/app/__init__.py", "src/app/agent.py", "src/app/types.py", "src/app/llm/__init__.py", "src/app/llm/openai.py",
		"src/app/llm/tiktoken.py", "src/app/prompts/base.py",
		"scripts/run.py", "scripts/shared.py", "scripts/json.py", "scripts/slack.py", "scripts/anthropic.py", "docker/Dockerfile", "scripts/exa/search.py",
		"libs/core/pyproject.toml: [project]\nname = 'core-lib'\n[tool.setuptools.packages.find]\nwhere = ['python']",
		"libs/core/python/core_lib/__init__.py", "libs/core/python/core_lib/tools.py", "libs/core/noxfile.py",
		"libs/other/pyproject.toml", "libs/other/slack/__init__.py", "libs/other/extra/__init__.py",
		"server/__init__.py", "server/main.py", "server/routes/chat.py", "server/settings.py",
	), `
		src/app/agent.py         .llm.openai       src/app/llm/openai.py
		src/app/agent.py         .                 src/app/__init__.py
		src/app/llm/openai.py    ..types           src/app/types.py
		src/app/llm/openai.py    app.llm           src/app/llm/__init__.py
		src/app/agent.py         app.prompts       src/app/prompts
		src/app/agent.py         .....outside      -
		src/app/agent.py         types             -
		src/app/llm/openai.py    openai            -
		src/app/llm/openai.py    tiktoken          -
		scripts/run.py           shared            scripts/shared.py
		scripts/run.py           app.prompts.base  src/app/prompts/base.py
		scripts/run.py           json              -
		scripts/run.py           slack             -
		scripts/run.py           anthropic         -
		scripts/run.py           docker            -
		scripts/exa/search.py    exa               -
		scripts/run.py           core_lib.tools    libs/core/python/core_lib/tools.py
		scripts/run.py           extra             libs/other/extra/__init__.py
		scripts/run.py           noxfile           -
		server/routes/chat.py    settings          server/settings.py
		server/routes/chat.py    server.settings   server/settings.py`)
}

func TestJavaScript(t *testing.T) {
	expect(t, project(
		`tsconfig.base.json: {"extends": "./web/tsconfig.json", "compilerOptions": {"paths": {"@/*": ["gone/*", "web/src/*"], "@/lib/*": ["web/lib/*"], "one": ["web/src/a"]}}}`,
		`web/tsconfig.json: {"extends": "../tsconfig.base", /* comment */}`,
		`web/package.json: {"imports": {"#db/*": {"node": "./src/db/*.js"}}}`,
		"web/src/a.ts", "web/src/a.js", "web/src/b.mts", "web/src/db/index.tsx", "web/src/db/query.ts", "web/src/prompt.md", "web/lib/c.ts",
		`old/jsconfig.json: {"compilerOptions": {"baseUrl": "src"}}`, `old/package.json: {"dependencies": {"openai": "^5"}}`,
		"old/src/tools.cjs", "old/src/openai.js", "old/src/path.js",
		`vite/tsconfig.json: {"references": [{"path": "./tsconfig.app.json"}]}`,
		`vite/tsconfig.app.json: {"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}`, "vite/src/d.ts",
		`packages/core/package.json: {"name": "@acme/core", "exports": {".": {"types": "./dist/main.d.ts"}, "./x/*": "./dist/esm/extras/*.js"}}`,
		"packages/core/src/main.ts", "packages/core/src/extras/y.ts", "packages/core/dist/main.d.ts",
		`packages/plain/package.json: {"name": "plain", "main": "lib/start.js"}`, "packages/plain/lib/start.js",
		`examples/ai/package.json: {"name": "ai", "dependencies": {"ai": "7"}}`, "examples/ai/index.ts",
	), `
		web/src/x.ts     ./a.js              web/src/a.ts
		web/src/x.js     ./a.js              web/src/a.js
		web/src/x.ts     ./b.mjs             web/src/b.mts
		web/src/x.ts     ./db                web/src/db/index.tsx
		web/src/db/x.ts  .                   web/src/db/index.tsx
		web/src/x.ts     ./prompt.md?raw     web/src/prompt.md
		web/src/x.ts     ../../../outside    -
		web/src/x.ts     @/db/query          web/src/db/query.ts
		web/src/x.ts     @/lib/c             web/lib/c.ts
		web/src/x.ts     one                 web/src/a.ts
		web/src/x.ts     #db/query           web/src/db/query.ts
		web/src/x.ts     @acme/core          packages/core/src/main.ts
		web/src/x.ts     @acme/core/x/y      packages/core/src/extras/y.ts
		web/src/x.ts     plain               packages/plain/lib/start.js
		web/src/x.ts     ai                  -
		web/src/x.ts     node:fs             -
		old/src/x.js     tools               old/src/tools.cjs
		old/src/x.js     openai              -
		old/src/x.js     path                -
		vite/src/x.ts    ~/d                 vite/src/d.ts`)
}

func TestGo(t *testing.T) {
	expect(t, project(
		"go.mod: module example.com/app\nreplace example.org/fork => ./forks/lib\n", "main.go", "internal/llm/llm.go", "fmt/fmt.go",
		"forks/lib/sub/sub.go", "sdk/go.mod: module example.com/sdk/v2\r\n", "sdk/tools/tools.go",
		"short/go.mod: module short", "short/x/x.go",
	), `
		main.go             example.com/app/internal/llm  internal/llm
		sdk/tools/tools.go  example.com/app               .
		main.go             example.com/sdk/v2/tools      sdk/tools
		main.go             example.org/fork/sub          forks/lib/sub
		short/main.go       short/x                       short/x
		main.go             example.com/application       -
		main.go             fmt                           -`)
}

func TestNewFileIsFound(t *testing.T) {
	w := project("a.py")
	expect(t, w, "a.py b -")
	w.SetBuffer("b.py", "")
	expect(t, w, "a.py b b.py")
}

func TestNewest(t *testing.T) {
	for constraint, want := range map[string]string{
		"==0.4.12": "0.4.12", "1.2.3": "1.2.3", "1.2": "1.2.x", "== 0.4.*": "0.4.x", "~=0.4.2": "0.4.x", "~=1.2": "1.x",
		">=0.3, <0.5": "0.4.x", "<0.5.4": "0.5.3", ">=1 <2.0.0": "1.x", "<=0.6": "0.6", "^0.4.1": "0.4.x", "^1.9.0": "1.x", "~1.9.0": "1.9.x",
		"^1 || ^2": "2.x", "1.0.0 - 1.4.2": "1.4.2", "(>=0.4,<0.5)": "0.4.x",
		">=0.4": "", "!=0.4": "", "*": "", "latest": "", "workspace:*": "", "^1 || >=3": "", "": "",
	} {
		if got := newest(constraint); got != want {
			t.Errorf("newest(%q) = %q, want %q", constraint, got, want)
		}
	}
}

func TestVersion(t *testing.T) {
	for _, c := range []struct {
		from, want string
		files      []string
	}{
		{"a/x.py", "0.5.9", []string{"a/pyproject.toml: [project]\ndependencies = ['deepagents>=0.4']",
			"uv.lock: [[package]]\r\nname = \"deepagents-cli\"\r\nversion = \"9.0.0\"\r\n[[package]]\r\nname = \"deepagents\"\r\nversion = \"0.5.9\"\r\n"}},
		{"a/x.py", "0.4.12", []string{"a/requirements.txt: -r base.txt\nDeepAgents[all]==0.4.12 ; python_version > '3' # why",
			"poetry.lock: [[package]]\nname = \"deepagents\"\nversion = \"0.7.0\"\n"}},
		{"x.py", "0.4.x", []string{"pyproject.toml: [tool.poetry.dependencies]\ndeepagents = { version = '^0.4' }"}},
		{"x.py", "", []string{"requirements.txt: deepagents>=0.4", `package.json: {"dependencies": {"deepagents": "1.9.0"}}`}},
		{"x.ts", "1.x", []string{`package.json: {"dependencies": {"deepagents": "^1.9.0"}}`}},
		{"x.ts", "1.9.1", []string{`package-lock.json: {"packages": {"node_modules/deepagents": {` + "\n" + `"version": "1.9.1"}}}`}},
		{"a/x.ts", "1.8.8", []string{`a/package.json: {"dependencies": {"deepagents": "~1.8.0"}}`,
			"pnpm-lock.yaml: packages:\n  deepagents@1.8.8:\n  deepagents@1.16.2(zod@4.0.0):\n"}},
		{"x.ts", "1.10.2", []string{"yarn.lock: #\ndeepagents@^1.9.0:\n  version \"1.10.2\"\n"}},
		{"x.ts", "1.10.5", []string{"yarn.lock: #\n\"deepagents@npm:^1.9.0\":\n  version: 1.10.5\n"}},
		{"x.ts", "1.11.0", []string{`bun.lock: {"packages": {"deepagents": ["deepagents@1.11.0", ""]}}`}},
		{"x.ts", "", nil},
	} {
		if got := Version(project(c.files...).View(), c.from, "deepagents"); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.from, c.files, got, c.want)
		}
	}
}

func FuzzVersion(f *testing.F) {
	f.Add("deepagents[a] >=0.4, <1.x || ^0 - 2.*")
	f.Add("\nname = \"p\"\nversion = \"1\"\n  p@1:\np@^1:\n  version \"1\"")
	f.Fuzz(func(t *testing.T, s string) {
		_, constraint := requirement(s)
		lockedPython(s, "p")
		found := []string{newest(constraint)}
		for _, lock := range []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"} {
			found = append(found, lockedScript(lock, s, "p")...)
		}
		for _, version := range found {
			if version != "" && (version[0] < '0' || version[0] > '9') {
				t.Errorf("%q is no version", version)
			}
		}
	})
}
