package config_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/rules"
)

func TestFaultsNameTheCauseAndThePlace(t *testing.T) {
	for _, c := range []struct{ source, at, message string }{
		{"model = 'm'\nexlude = ['a']", "exlude", `unknown key "exlude"; did you mean "exclude"?`},
		{"[budgets]\nprefx = 1", "prefx", `did you mean "prefix"?`},
		{"[budget]\nprefix = 1", "budget]", `did you mean "budgets"?`},
		{"[[overrides]]\npath = ['a']", "path", `did you mean "paths"?`},
		{"[models.mine]\ninput_prize = 1.0", "input_prize", `did you mean "input_price"?`},
		{"zzzz = 1", "zzzz", "expected one of budgets, exclude"},
		{"# tool_order\n[rules]\ntool_order = 'off'", "tool_order = ", `did you mean "tool-order"?`},
		{"[rules]\ntool-order = 'warn'", "warn'", `did you mean "warning"?`},
		{"[rules]\ntool-order = false", "false", "expected a string in quotes"},
		{"harnesses = ['claude']", "claude", `did you mean "claude-code"?`},
		{"exclude = 'legacy'", "'legacy'", "expected an array"},
		{"exclude = ['!keep']", "!keep", "cannot be negated"},
		{"exclude = ['a[']", "a[", "not a valid pattern"},
		{`exclude = ['legacy\old']`, `legacy\old`, "forward slashes"},
		{"[budgets]\r\ntools = '5k'\r\n", "'5k'", "expected a whole number"},
		{"[budgets]\ntools = 0", "budgets", "above zero"},
		{"[[ignore]]\nrule = 'tool-order'", "ignore", "needs a rule and a path"},
		{"[[sinks]]\ncall = 'ask'", "sinks", "needs call, and system or tools"},
		{"[models.mine]\nttl = '5 minutes'", "5 minutes", "not a duration"},
		{"[models.mine]\ninput_price = nan", "input_price", "from zero up"},
		{"[models.mine]\nmax_breakpoints = -1", "max_breakpoints", "from zero up"},
		{"[models.mine]\ntokenizer = 'o200k'", "o200k", `did you mean "o200k_base"?`},
		{"model = 'a'\nmodel = 'b'", "model = 'b'", "already defined"},
		{"model = gpt", "gpt", ""},
	} {
		got, faults := config.Parse(c.source, rules.Names())
		if len(faults) != 1 {
			t.Errorf("%q: faults are %v", c.source, faults)
			continue
		}
		if f := faults[0]; !strings.HasPrefix(c.source[f.Start:], c.at) || !strings.Contains(f.Message, c.message) {
			t.Errorf("%q: got %q at %q, want %q at %q", c.source, f.Message, c.source[f.Start:], c.message, c.at)
		}
		if !reflect.DeepEqual(got, config.Default()) {
			t.Errorf("%q: the defaults do not apply", c.source)
		}
	}
}

func TestAModelTakesZeroAndFalse(t *testing.T) {
	c, faults := config.Parse("[models.claude-sonnet-4-6]\nMin_Cache_Tokens = 0\nneeds_markers = false\n", nil)
	builtIn, _ := config.Default().Catalog().Lookup("claude-sonnet-4-6")
	want := builtIn
	want.MinCacheTokens, want.NeedsMarkers = 0, false
	if got, _ := c.Catalog().Lookup("claude-sonnet-4-6"); faults != nil || got != want || want == builtIn {
		t.Errorf("got %+v, %v", got, faults)
	}
}

func TestGlob(t *testing.T) {
	for _, c := range []struct {
		glob config.Glob
		name string
		want bool
	}{
		{"legacy", "legacy/a.py", true},
		{"legacy/", "src/legacy/a.py", true},
		{"legacy", "legacy2/a.py", false},
		{"/legacy", "src/legacy/a.py", false},
		{"./legacy", "legacy/a.py", true},
		{"*.yaml", "a/b.yaml", true},
		{"src/*.py", "src/deep/a.py", false},
		{"src/**/*.{py,ts}", "src/deep/a.ts", true},
	} {
		if got := c.glob.Match(c.name); got != c.want {
			t.Errorf("%q on %q: got %v", c.glob, c.name, got)
		}
	}
}

func TestLaterOverrideWins(t *testing.T) {
	c, faults := config.Parse(`
rules = { tool-order = "error" }
overrides = [
  { paths = ["scripts"], rules = { tool-order = "off" } },
  { paths = ["scripts/live"], rules = { tool-order = "info" } },
  { paths = ["**"], rules = { tool-bloat = "hint" } },
]
budgets = { tools = 5 }`, rules.Names())
	if faults != nil {
		t.Fatal(faults)
	}
	for name, want := range map[string]config.Level{"a.py": "error", "scripts/a.py": "off", "scripts/live/a.py": "info"} {
		if got := c.Level("tool-order", name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if c.Budgets.Tools != 5 || c.Budgets.Prefix != config.Default().Budgets.Prefix {
		t.Errorf("budgets are %+v", c.Budgets)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[rules]\nx = 'y'\n[[ignore]]\nrule = 1")
	f.Add("é = [\r\n")
	f.Fuzz(func(t *testing.T, source string) {
		_, faults := config.Parse(source, rules.Names())
		for _, fault := range faults {
			if fault.Start < 0 || fault.Start > fault.End || fault.End > len(source) {
				t.Errorf("%+v is outside the text", fault)
			}
		}
	})
}
