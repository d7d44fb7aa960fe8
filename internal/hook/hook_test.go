package hook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

func open(files map[string]string) *workspace.View {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return workspace.Open("/project", workspace.Options{FS: fsys}).View()
}

func analyze(command, script string) Effects {
	quoted := strconv.Quote(command)
	view := open(map[string]string{"settings.json": quoted, "hooks/start.sh": script, "docs/style.md": "Be brief.\n", "NOTES.md": "one\n"})
	span := assemble.Span{Path: "settings.json", End: len(quoted)}
	return Analyze(view, Command{Text: command, Span: span, Dir: ".", Folders: map[string]string{"CLAUDE_PROJECT_DIR": "."}})
}

func describe(e Effects) string {
	var out []string
	for _, c := range e.Causes {
		out = append(out, fmt.Sprintf("%s: %s", c.Volatility, c.What))
	}
	for _, r := range e.Reads {
		if r.File != nil {
			out = append(out, "fixed: "+r.File.Path)
		} else {
			out = append(out, "whole: "+r.What)
		}
	}
	for name, causes := range e.Writes {
		out = append(out, fmt.Sprintf("%s gets %s", name, causes[0].What))
	}
	return strings.Join(slices.Compact(out), "; ")
}

var scripts = []struct{ script, want string }{
	{`echo "Now: $(date)"`, "session: date"},
	{`date '+%A %-d %B'`, "day: date '+%A %-d %B'"},
	{`date +%-H:%M`, "session: date +%-H:%M"},
	{`date -d "$x" +%s`, ""},
	{`date >&2; date >/dev/null; t=$(date +%s)`, ""},
	{`exec >>/tmp/hook.log 2>&1; date; cat NOTES.md`, ""},
	{`exec 2>/dev/null </dev/null; (exec >&2; git log); date`, "session: date"},
	{`KEY=secret env TZ=UTC date`, "session: date"},
	{`x=$(date); (x=1; y=$(date -u)); echo "$x$y"`, "session: date"},
	{`git symbolic-ref refs/remotes/origin/HEAD`, ""},
	{`r=$PWD; while [ ! -d "$r/.git" ]; do r=${r%/*}; done; cat "$r/docs/style.md"`, "fixed: docs/style.md"},
	{`echo $RANDOM`, "session: $RANDOM"},
	{`git -C . status --short | head -20`, "session: git -C . status --short"},
	{`git rev-parse --abbrev-ref HEAD`, "machine: git rev-parse --abbrev-ref HEAD"},
	{`if git status | grep -q clean; then echo clean; fi`, ""},
	{`now() { date; }`, ""},
	{"say() { local m=$1; printf '%s' \"$m\"; }\nsay \"$(date)\"", "session: date"},
	{"cat <<EOF\n$(date)\nEOF", "session: date"},
	{"cat <<'EOF'\n$(date)\nEOF", ""},
	{`cat ~/.agent/goals.md 2>/dev/null`, "whole: cat ~/.agent/goals.md"},
	{`cat NOTES.md`, "whole: cat NOTES.md"},
	{`echo "$(<NOTES.md)"`, "whole: <NOTES.md"},
	{`cat NOTES.md | tail -n +2`, "whole: cat NOTES.md"},
	{`cat NOTES.md | tail -n 50`, ""},
	{`cat NOTES.md | cut -c1-80`, ""},
	{`cat NOTES.md | ./summarise`, ""},
	{`cat "$PID_FILE" ~/.agent/version.txt "$PLUGIN/prompt.md"`, ""},
	{`n=$(cat NOTES.md); jq -n --arg n "$n" '{n: $n}'`, "whole: cat NOTES.md"},
	{`n=$(cat NOTES.md); if [ ${#n} -gt 99 ]; then n=${n:0:99}; fi; echo "$n"`, ""},
	{`if [[ $(wc -c <NOTES.md) -lt 999 ]]; then cat NOTES.md; fi`, ""},
	{"for f in a.md b.md; do\n  cat \"$HOME/$f\"\ndone | jq -Rs .", `whole: cat "$HOME/$f"`},
	{"here=$(cd \"$(dirname \"$0\")\" && pwd)\ncat \"$here/../docs/style.md\"", "fixed: docs/style.md"},
	{`echo "Updated $(date)" >> "$CLAUDE_PROJECT_DIR/CLAUDE.md"`, "CLAUDE.md gets date"},
	{`t=$(mktemp); git log -3 > "$t"; mv "$t" AGENTS.md`, "AGENTS.md gets git log -3"},
	{`sed -i "s/^At .*/At $(date)/" CLAUDE.md`, "CLAUDE.md gets date"},
	{"f() { f; f; f; f; f; }\nf; . hooks/start.sh", ""},
	{`echo "$(date`, ""},
}

func TestScripts(t *testing.T) {
	for _, test := range scripts {
		for _, newline := range []string{"\n", "\r\n"} {
			script := strings.ReplaceAll(test.script+"\n", "\n", newline)
			if got := describe(analyze(`"$CLAUDE_PROJECT_DIR"/hooks/start.sh`, script)); got != test.want {
				t.Errorf("%q: got %q, want %q", script, got, test.want)
			}
		}
	}
}

func TestFixesInsideAnEscapedString(t *testing.T) {
	for command, want := range map[string]string{
		`echo "At \"$(date -u "+%F %T")\""`: `echo "At \"$(date -u +%F)\""`,
		`echo "x"; cat "NOTES.md"`:          `echo "x"; tail -n 200 "NOTES.md"`,
		`bash -c 'cat ~/plan.md'`:           `bash -c 'head -n 200 ~/plan.md'`,
	} {
		offers := analyze(command, "").Offers
		if len(offers) != 1 {
			t.Fatalf("%s: %d offers", command, len(offers))
		}
		got, err := text.Apply(strconv.Quote(command), offers[0].Fixes()[0].Edits)
		if err != nil || got != strconv.Quote(want) {
			t.Errorf("%s: got %s, %v", command, got, err)
		}
	}
}

func TestUnheardHookIsFollowedOnlyToMemory(t *testing.T) {
	padding := strings.Repeat("# See AGENTS.md > Hooks.\n", 100)
	for script, want := range map[string]string{
		`date >> AGENTS.md`:                   "AGENTS.md gets date",
		"f=\"$PWD/AGENTS.md\"\ndate > \"$f\"": "AGENTS.md gets date",
		`date | tee -a AGENTS.md >&2`:         "AGENTS.md gets date",
		`echo "Read AGENTS.md"; date > log`:   "",
	} {
		e := Analyze(open(map[string]string{"stop.sh": padding + script}), Command{Text: "sh stop.sh", Dir: ".", Unheard: true})
		if got := describe(e); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestReadNeedsProofOfTheRole(t *testing.T) {
	sets := Read(open(map[string]string{
		"show.sh":  "cat ~/journal.md\n",
		"start.sh": "cat ~/journal.md | jq -Rs '{hookSpecificOutput: {additionalContext: .}}'\n",
	}), facts.Options{})
	if len(sets) != 1 || len(sets[0].Reads) != 1 || sets[0].Reads[0].Path != "start.sh" {
		t.Errorf("got %+v", sets)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, test := range scripts {
		f.Add(test.script)
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, c := range analyze(command, command).Causes {
			if c.Start > c.End || c.End > len(strconv.Quote(command)) {
				t.Errorf("span %v", c.Span)
			}
		}
	})
}
