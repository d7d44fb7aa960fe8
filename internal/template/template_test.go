package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

// show writes slots as <paths>, includes as <+name>, and marks what is
// conditional with ? and what is repeated with *.
func show(pieces []Piece) string {
	var out strings.Builder
	for _, p := range pieces {
		out.WriteString([...]string{"", "?", "*"}[p.Presence])
		switch p.Kind {
		case Literal:
			out.WriteString(p.Text)
		case Slot:
			out.WriteString("<" + strings.Trim(fmt.Sprint(p.Paths), "[]") + ">")
		case Include, Extends:
			out.WriteString("<+" + p.Text + ">")
		}
	}
	return out.String()
}

func TestScan(t *testing.T) {
	for _, c := range []struct {
		dialect   Dialect
		src, want string
	}{
		{Jinja, `a {{ u.name | default(x, y=1) }} {# no #}b`, "a <u.name x> b"},
		{Jinja, "a\n{%- if m %}x{% else %}y{% endif -%}\n b", "a?x?yb"},
		{Jinja, `{% for k, t in tools.items() | sort %}{{ t['name'] }}{{ loop.index }}{% endfor %}{{ t }}`, "*<tools.*.name>*<><t>"},
		{Jinja, `{% set n = a.b %}{{ n.c }}{% raw %}{{ x }}{% endraw %}.`, "<a.b.c>{{ x }}."},
		{Jinja, `{% extends "base.j2" %}{% include 'a.md' ignore missing %}{% include name %}`, "<+base.j2><+a.md><+>"},
		{Jinja, `{% macro m(time) %}{{ time }}{% endmacro %}{{ open`, "?<>{{ open"},
		{Handlebars, "{{#each items}}\n{{name}}{{../top}}{{this}}\n{{/each}}\n{{{raw}}}", "*<items.*.name>*<top>*<items.*>*\n<raw>"},
		{Handlebars, `{{> head}}{{!-- }} --}}{{#if a}}{{upper b}}{{else}}c{{/if}}\{{d}}`, "<+head>?<b>?c{{d}}"},
		{Go, `{{/* c */}}{{range $i, $t := .Tools}}{{.Name}}{{$t.Doc}}{{$.Top}}{{end}}`, "*<Tools.*.Name>*<Tools.*.Doc>*<Top>"},
		{Go, `{{with .U}}{{.Name | printf "%s"}}{{end -}} {{$x := .A}}{{$x}}{{template "t" .}}`, "?<U.Name><A><+t>"},
		{PythonFormat, `{{a}} {u.name!r} {d[k]:>4} {0} {"j": 1}`, `{a} <u.name> <d.k> <0> {"j": 1}`},
		{Braces, `{a?} {user:name} {"j": 1} { b } {}`, `<a> <user.name> {"j": 1} { b } {}`},
		{Dollar, `$a ${b.c} $$d $5`, "<a> <b.c> $d $5"},
		{N8N, `{{ $json.a }} {% b %}`, "<$json.a> {% b %}"},
	} {
		if got := show(Scan(c.src, c.dialect)); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.src, got, c.want)
		}
	}
}

func TestGuess(t *testing.T) {
	for text, want := range map[string]Dialect{
		"{{ a }}": Jinja, "{% if a %}": Jinja, "{{a}} {{.B}}": Go, "{{#if a}}": Handlebars, "${a}": Dollar, "{a}": Braces,
		`{a} {{"k": 1}}`: PythonFormat, `{"a": {"b": 1}}`: Plain, "costs $5, $HOME": Plain, "style={{color: 1}}": Plain,
	} {
		if got := Guess("p.md", text); got != want {
			t.Errorf("%s: got dialect %d, want %d", text, got, want)
		}
	}
	if Guess("p.hbs.md", "{{a}}") != Handlebars {
		t.Error("the extension does not decide")
	}
}

func TestVaries(t *testing.T) {
	type meaning struct {
		source     assemble.Source
		volatility assemble.Volatility
	}
	for want, slots := range map[meaning][]string{
		{assemble.Clock, assemble.Request}: {
			"now", `time|default('current time')`, "datetime_rfc3339", "ctx.currentDateTime", "local_now", "datetime.now()",
			`now.strftime("%d %-H")`, "$now.toISO()", "$now.format('h:mm a')", "new Date().toLocaleString()", "CURRENT_TIME",
			"DateTime.fromISO($now).toLocaleString(DateTime.DATETIME_FULL)", "$now.setZone('Asia/Tokyo').toFormat('yyyy-MM-dd HH:mm')",
		},
		{assemble.Clock, assemble.Day}: {
			"date", "today", "utc_date", `now.strftime("%Y-%m-%d")`, "now().date()", "$now.year", "$today",
			"$now.toLocaleString()", "DateTime.local().toFormat('cccc d LLLL yyyy')", "$now.toISO().split('T')[0]",
			"$now.setZone('America/Sao_Paulo').format('dd/MM/yyyy')", "$json.currentDate", "$now.plus({days: 1}).weekdayLong",
		},
		{assemble.Random, assemble.Request}: {"uuid4()", "request_id", "range(9) | random"},
		{assemble.Caller, assemble.Session}: {"user.name", "user_id", "$json.sessionId", "customerEmail"},
		{assemble.Caller, assemble.Request}: {"user_query", "$('Chat').item.json.chatInput"},
		{assemble.Memory, assemble.Session}: {"memories", "view.saved_memory"},
		{0, assemble.Unknown}: {
			"meeting_time", "event.time", "time_limit", "timezone", "due_date", "year", "current_year", "$json.date", "user", "name",
			"memory_path", "order.uuid", "max_input", "'a' if user_id else 'b'", "$now.zoneName", "new Date($json.at)", "user_guide",
		},
	} {
		for _, slot := range slots {
			dialect := Jinja
			if strings.ContainsAny(slot, "$D") {
				dialect = N8N
			}
			if source, volatility := Scan("{{ "+slot+" }}", dialect)[0].Varies(); (meaning{source, volatility}) != want {
				t.Errorf("%s: got source %d, %s", slot, source, volatility)
			}
		}
	}
	if _, v := Scan(`{{ .Now.Format "2006-01-02" }}`, Go)[0].Varies(); v != assemble.Day {
		t.Errorf("a Go date layout varies by %s", v)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("{% for a in b %}{{ a.c['d'] | e }}{% else %}{#f#}{%- endfor -%} ${g} {h:%Y} {{#each ../i}}{{$j := .K}}{{/each}}")
	f.Fuzz(func(t *testing.T, src string) {
		Guess("", src)
		for dialect := range N8N + 1 {
			done := 0
			for _, p := range Scan(src, dialect) {
				if p.Start < done || p.End <= p.Start || p.End > len(src) || p.Kind == Literal && p.Text != src[p.Start:p.End] {
					t.Fatalf("dialect %d: bad piece %+v after %d", dialect, p, done)
				}
				done = p.End
				p.Varies()
			}
		}
	})
}
