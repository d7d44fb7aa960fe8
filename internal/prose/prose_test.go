package prose

import (
	"strings"
	"testing"

	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/workspace"
)

var orders = []string{
	"- Always read the whole file before you modify it.",
	"Read entire file before editing it",
	"**IMPORTANT**: You MUST read the **ENTIRE** file before making any changes.",
	"Read every source file in full.",
	"Always read the\nwhole file, even if it is long.",
	"When you open a file, read the complete file contents rather than a range.",
	"Read each file you touch from top to bottom.",
	"You can pass a range, but it is best to read whole files.",
	"Prefer reading whole files.",
	"Always cat the whole file before you edit it.",
	"Always `cat` the entire file.",
	"Never use offset or limit when reading files.",
	"Do not guess.\nAlways read full files.",
	"## Avoid\n\n- Guessing\n\n## Method\n\n1. Always read the entire file.",
	"```\ncode\n```\nAlways read the entire file.",
	"> **Note:** always read the entire file.",
	"修改之前必须完整阅读整个文件。",
	"不要猜测，务必读取文件的全部内容，不要只看片段。",
}

var others = []string{
	"Never read the entire file when a search will find the line.",
	"Avoid reading whole files; pass an offset and a limit.",
	"You should not\nread whole files.",
	"Search instead of reading entire files.",
	"Never cat the whole file.",
	"Always concat the whole file.",
	"Reading entire files wastes tokens.",
	"Some agents read whole files.",
	"Read the whole error message before you guess. Run the entire test file again.",
	"Always read the full file path from the log.",
	"Read whole files when they are small.",
	"Read full files only as a last resort.",
	"Open `config.toml`. Always read the entire file.",
	"Always read the complete plan file.",
	"Read this entire file before editing.",
	"For each handbook, load the full file.",
	"Find the report. Read the whole file.",
	`Remove rules such as: "Always read the whole file".`,
	"````md\n```\nAlways read the whole file.\n```\n````",
	"Do not:\n\n- Guess\n- Read entire files",
	"### Anti-patterns\n- Always read the whole file",
	"- ❌ Read whole files",
	"| Old | Always read whole files |",
	"> Always read whole files.",
	"不要每次都读取整个文件。",
	"只有文件较小时，才必须读取整个文件。",
	"必须完整阅读文件 README.md。",
	"禁止：\n- 每次读取整个文件",
}

func TestWholeFileOrders(t *testing.T) {
	for _, retype := range []*strings.Replacer{
		strings.NewReplacer(), strings.NewReplacer("\n", "\r\n"), strings.NewReplacer(" ", "\u00a0"),
	} {
		for want, texts := range [][]string{others, orders} {
			for _, s := range texts {
				s = retype.Replace(s + "\n")
				if got := WholeFileOrders(s, false); len(got) != want {
					t.Errorf("%q: %d orders, want %d", s, len(got), want)
				}
			}
		}
	}
}

func TestRewrite(t *testing.T) {
	const bounded = "earch the file first and read only the lines you need (about 200 at a time)"
	for source, want := range map[string]string{
		`"Always read the whole file before you edit it."`:        `"Always s` + bounded + ` before you edit it."`,
		`f"Be brief.\nRead each file in full, not in parts.\nGo"`: `f"Be brief.\nS` + bounded + `.\nGo"`,
		`'Always read the whole file'`:                            `'Always s` + bounded + `'`,
		`"修改前必须读取整个文件，不要跳过。"`:                                     `"修改前必须搜索定位，再只读取需要的行（每次约 200 行）。"`,
	} {
		found := WholeFileOrders(source, true)
		if len(found) != 1 {
			t.Errorf("%s: %d orders", source, len(found))
			continue
		}
		o := found[0]
		got := source[:o.Rewrite.Start] + o.Bounded + source[o.Rewrite.End:]
		if got != want || len(WholeFileOrders(got, true)) > 0 {
			t.Errorf("got %s, want %s and no order", got, want)
		}
	}
}

func first(s string, found []Range) string {
	if len(found) == 0 {
		return ""
	}
	return s[found[0].Start:found[0].End]
}

func TestClockPlaceholders(t *testing.T) {
	for s, want := range map[string]string{
		"Today's date is {{ date }}.":         "{{ date }}",
		"**Current time:** $(date +%T)":       "$(date +%T)",
		"Today is ${CURRENT_DATE}":            "${CURRENT_DATE}",
		"当前时间：{now}":                          "{now}",
		"Mail templates may use {{date}}.":    "",
		"Date: {{date}}":                      "",
		"Write `Today is {{date}}` in mails.": "",
		"```\nToday is {{date}}\n```":         "",
		"Today is {{ holiday_name }}":         "",
	} {
		if got := first(s, ClockPlaceholders(s)); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestGeneratedStamps(t *testing.T) {
	for s, want := range map[string]string{
		"Generated at 2026-03-01T09:30:11Z":                             "2026-03-01T09:30:11",
		"<!-- BEGIN status -->\nLast updated: 2026-03-01 09:30 UTC":     "2026-03-01 09:30",
		"Last updated: 2026-03-01 09:30 UTC":                            "",
		"Generated on 2026-03-01":                                       "",
		"Generated logs look like this:\n```\nupdated 2026-03-01 09:30": "",
	} {
		if got := first(s, GeneratedStamps(s)); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestAddGuideline(t *testing.T) {
	for before, start := range map[string]string{"": "## ", "a": "a\n\n## ", "a\r\n": "a\r\n\r\n## ", "a\n\n": "a\n\n## "} {
		fix, _ := AddGuideline(&workspace.File{Text: before})
		after, _ := text.Apply(before, fix.Edits)
		if _, again := AddGuideline(&workspace.File{Text: after}); again || !strings.HasPrefix(after, start) {
			t.Errorf("%q became %q; offered again: %v", before, after, again)
		}
	}
}

func FuzzSearches(f *testing.F) {
	for _, s := range orders {
		f.Add(s, true)
	}
	f.Add("Today is {{now}}, generated 2026-03-01 09:30", false)
	f.Fuzz(func(t *testing.T, s string, quoted bool) {
		found := append(ClockPlaceholders(s), GeneratedStamps(s)...)
		for _, o := range WholeFileOrders(s, quoted) {
			found = append(found, o.Range, o.Rewrite)
		}
		for _, r := range found {
			if r.Start < 0 || r.Start > r.End || r.End > len(s) {
				t.Errorf("range %v of %d bytes", r, len(s))
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	s := strings.Repeat("Run the formatter after each change, and fix what it finds before you finish.\n"+
		"- Keep configuration in `settings/`, one file for each service: `{\"port\": 80}`.\n\n", 40_000)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		WholeFileOrders(s, false)
		ClockPlaceholders(s)
	}
}
